//! The builder of any type.

use std::fmt;
use std::sync::Arc;

use super::named::{Body, Head};
use crate::ir::{NamedId, Table};
use crate::json::{Json, Properties};
use crate::logical::{LogicalType, Underlying};

/// Any type of a schema that is being built.
///
/// A [`RecordBuilder`](super::RecordBuilder), an [`EnumBuilder`](super::EnumBuilder), a
/// [`FixedBuilder`](super::FixedBuilder) and a [`LogicalType`] each convert into one. So do an
/// existing [`Schema`](crate::Schema) and a [view](crate::schema::Type) of a part of one, which
/// bring along the named types that they use.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct TypeBuilder {
    pub(super) shape: Shape,
    pub(super) properties: Properties,
    /// The logical type that the properties are meant to spell. It is an error if they don't.
    pub(super) logical: Option<LogicalType>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    /// A primitive, by its name.
    Primitive(&'static str),
    Array(Box<TypeBuilder>),
    Map(Box<TypeBuilder>),
    Union(Vec<TypeBuilder>),
    /// A use of a named type, as it was spelt.
    Reference(String),
    Definition(Box<(Head, Body)>),
    Existing(Existing),
    /// JSON that generated code holds.
    Text(String),
}

/// A named type of a finished schema.
#[derive(Clone)]
pub(super) struct Existing(pub(super) Arc<Table>, pub(super) NamedId);

impl Existing {
    pub(super) fn identity(&self) -> (*const Table, NamedId) {
        (Arc::as_ptr(&self.0), self.1)
    }
}

impl PartialEq for Existing {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl fmt::Debug for Existing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[self.1].name.fmt(f)
    }
}

macro_rules! primitives {
    ($($name:ident: $doc:literal,)*) => {$(
        #[doc = concat!("Makes the type `", stringify!($name), "`, ", $doc, ".")]
        pub fn $name() -> Self {
            Self::of(Shape::Primitive(stringify!($name)))
        }
    )*};
}

impl TypeBuilder {
    primitives! {
        null: "which has no value",
        boolean: "for a `bool`",
        int: "for an `i32`",
        long: "for an `i64`",
        float: "for an `f32`",
        double: "for an `f64`",
        bytes: "for any number of bytes",
        string: "for text",
    }

    /// Makes an array of `items`.
    pub fn array(items: impl Into<Self>) -> Self {
        Self::of(Shape::Array(Box::new(items.into())))
    }

    /// Makes a map from strings to `values`.
    pub fn map(values: impl Into<Self>) -> Self {
        Self::of(Shape::Map(Box::new(values.into())))
    }

    /// Makes a union, whose values are of any one of `branches`.
    pub fn union(branches: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::of(Shape::Union(branches.into_iter().map(Into::into).collect()))
    }

    /// Refers to a record, an enum or a fixed that is defined anywhere in the same schema. This is
    /// how a record holds itself. A name with no dot is looked for in the enclosing namespace.
    pub fn named(name: impl Into<String>) -> Self {
        Self::of(Shape::Reference(name.into()))
    }

    /// Makes the type optional: a union of `null` and this type. A union gets `null` as its first
    /// branch, unless it has that branch already.
    pub fn nullable(mut self) -> Self {
        let Shape::Union(branches) = &mut self.shape else {
            return Self::union([Self::null(), self]);
        };
        if branches.iter().all(|branch| branch.shape != Shape::Primitive("null")) {
            branches.insert(0, Self::null());
        }
        self
    }

    /// Sets a custom property. A union and a reference to a named type can have none.
    pub fn property(mut self, key: impl Into<String>, value: impl Into<Json>) -> Self {
        let properties = match &mut self.shape {
            Shape::Definition(definition) => &mut definition.0.properties,
            _ => &mut self.properties,
        };
        set(properties, key.into(), value.into());
        self
    }

    /// Stands for a type or a definition in JSON, whose references are to the whole schema.
    #[doc(hidden)]
    pub fn from_json(json: impl Into<String>) -> Self {
        Self::of(Shape::Text(json.into()))
    }

    /// Returns the keyword and the properties of this type and of those inside it, outermost first.
    /// It passes through an optional type, and through the last field of a record that is defined
    /// in place, as the entry of a map is. It ends at any other union or named type.
    #[doc(hidden)]
    pub fn layers_mut(&mut self) -> Vec<(&'static str, &mut Properties)> {
        let (mut layers, mut next) = (Vec::new(), Some(self));
        while let Some(Self { shape, properties, .. }) = next {
            let (keyword, inner) = match shape {
                Shape::Primitive(name) => (Some(*name), None),
                Shape::Array(items) => (Some("array"), Some(&mut **items)),
                Shape::Map(values) => (Some("map"), Some(&mut **values)),
                Shape::Union(branches) => {
                    let is_value = |ty: &&mut Self| ty.shape != Shape::Primitive("null");
                    let mut values = branches.iter_mut().filter(is_value);
                    (None, values.next().filter(|_| values.next().is_none()))
                }
                Shape::Definition(definition) => match &mut definition.1 {
                    Body::Record(record) => (None, record.fields.last_mut().map(|f| &mut f.ty)),
                    _ => (None, None),
                },
                _ => (None, None),
            };
            layers.extend(keyword.map(|keyword| (keyword, properties)));
            next = inner;
        }
        layers
    }

    pub(super) fn of(shape: Shape) -> Self {
        Self { shape, properties: Properties::new(), logical: None }
    }
}

/// Makes the logical type on its usual underlying type. For `duration` that is a fixed, which is
/// given the name `Duration`. For any other fixed, see
/// [`FixedBuilder::logical_type`](super::FixedBuilder::logical_type).
impl From<LogicalType> for TypeBuilder {
    fn from(logical: LogicalType) -> Self {
        let row = logical.row();
        if let Underlying::Fixed(size) = row.underlying[0] {
            return super::FixedBuilder::new(row.rust_name, size).logical_type(logical).into();
        }
        let primitive = Self::of(Shape::Primitive(row.underlying[0].name()));
        Self { properties: logical.to_properties(), logical: Some(logical), ..primitive }
    }
}

/// Sets a property. One that is set again keeps its position.
pub(super) fn set(properties: &mut Properties, key: String, value: Json) {
    match properties.iter_mut().find(|(known, _)| *known == key) {
        Some((_, old)) => *old = value,
        None => properties.push((key, value)),
    }
}
