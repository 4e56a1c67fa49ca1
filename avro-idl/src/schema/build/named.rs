//! The builders of records, enums and fixed types, and of fields.

use super::types::{Existing, Shape, TypeBuilder, set};
use crate::ir::Order;
use crate::json::{Json, Properties};
use crate::logical::LogicalType;

/// What named types and fields all have.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Head {
    pub(super) name: String,
    pub(super) doc: Option<String>,
    pub(super) aliases: Vec<String>,
    pub(super) properties: Properties,
    /// Whether the name is from a finished schema, which may have been read leniently.
    pub(super) is_copied: bool,
}

impl Head {
    fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// What is particular to each kind of named type.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Body {
    Record(RecordBody),
    Enum(EnumBody),
    Fixed(FixedBody),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RecordBody {
    pub(super) fields: Vec<FieldBuilder>,
    pub(super) is_error: bool,
    /// The record that this is a changed copy of, and takes the place of.
    pub(super) original: Option<Existing>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct EnumBody {
    pub(super) symbols: Vec<String>,
    pub(super) default: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FixedBody {
    pub(super) size: usize,
    pub(super) logical: Option<LogicalType>,
}

/// A record that is being built.
///
/// `RecordBuilder::from` a [view](crate::schema::Record) starts a changed copy of a record. In the
/// schema that is built, the copy takes the place of the original wherever that is used.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct RecordBuilder {
    pub(super) head: Head,
    pub(super) body: RecordBody,
}

/// An enum that is being built.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct EnumBuilder {
    head: Head,
    body: EnumBody,
}

/// A fixed that is being built.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FixedBuilder {
    head: Head,
    body: FixedBody,
}

/// A field of a record that is being built. `FieldBuilder::from` a [view](crate::schema::Field)
/// copies an existing one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FieldBuilder {
    pub(super) head: Head,
    pub(super) ty: TypeBuilder,
    pub(super) default: Option<Json>,
    pub(super) order: Order,
}

impl RecordBuilder {
    /// Starts a record with no fields.
    ///
    /// `name` is a full name, such as `shop.Order`, or a name with no dot, which takes the namespace
    /// of the record around it. `.Order` has no namespace wherever it is.
    pub fn new(name: impl Into<String>) -> Self {
        Self { head: Head::new(name), body: RecordBody::default() }
    }

    /// Adds a field at the end.
    pub fn field(self, field: FieldBuilder) -> Self {
        self.fields([field])
    }

    /// Adds fields at the end.
    pub fn fields(mut self, fields: impl IntoIterator<Item = FieldBuilder>) -> Self {
        self.body.fields.extend(fields);
        self
    }
}

impl EnumBuilder {
    /// Starts an enum, whose `name` is as for a [record](RecordBuilder::new).
    pub fn new(
        name: impl Into<String>,
        symbols: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let symbols = symbols.into_iter().map(Into::into).collect();
        Self { head: Head::new(name), body: EnumBody { symbols, default: None } }
    }

    /// Sets the symbol that a reader takes in place of one that it doesn't know.
    pub fn default(mut self, symbol: impl Into<String>) -> Self {
        self.body.default = Some(symbol.into());
        self
    }
}

impl FixedBuilder {
    /// Starts a type of `size` bytes, whose `name` is as for a [record](RecordBuilder::new).
    pub fn new(name: impl Into<String>, size: usize) -> Self {
        Self { head: Head::new(name), body: FixedBody { size, logical: None } }
    }

    /// Makes it a decimal, a UUID or a duration. Building fails if the size does not suit that.
    pub fn logical_type(mut self, logical: LogicalType) -> Self {
        for (key, value) in logical.to_properties() {
            set(&mut self.head.properties, key, value);
        }
        self.body.logical = Some(logical);
        self
    }
}

impl FieldBuilder {
    /// Starts a field with no default.
    pub fn new(name: impl Into<String>, ty: impl Into<TypeBuilder>) -> Self {
        Self { head: Head::new(name), ty: ty.into(), default: None, order: Order::Ascending }
    }

    /// Sets the value that a reader takes when the writer's record lacks this field. It is spelt as
    /// in a JSON schema: the default of a [nullable](TypeBuilder::nullable) field is [`Json::Null`].
    pub fn default(self, value: impl Into<Json>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    /// Sets how the field counts when records are sorted.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }
}

macro_rules! head_methods {
    ($($builder:ident),*) => {$(
        impl $builder {
            /// Sets the documentation.
            pub fn doc(mut self, doc: impl Into<String>) -> Self {
                self.head.doc = Some(doc.into());
                self
            }

            /// Adds another name that a writer's schema may have for it.
            pub fn alias(mut self, alias: impl Into<String>) -> Self {
                let alias = alias.into();
                if !self.head.aliases.contains(&alias) {
                    self.head.aliases.push(alias);
                }
                self
            }

            /// Sets a custom property. Building fails if `key` is one of the specification's own,
            /// such as `name`.
            pub fn property(mut self, key: impl Into<String>, value: impl Into<Json>) -> Self {
                set(&mut self.head.properties, key.into(), value.into());
                self
            }
        }
    )*};
}

head_methods!(RecordBuilder, EnumBuilder, FixedBuilder, FieldBuilder);

macro_rules! into_type {
    ($($builder:ident => $variant:ident),*) => {$(
        impl From<$builder> for TypeBuilder {
            fn from(builder: $builder) -> Self {
                Self::of(Shape::Definition(Box::new((builder.head, Body::$variant(builder.body)))))
            }
        }
    )*};
}

into_type!(RecordBuilder => Record, EnumBuilder => Enum, FixedBuilder => Fixed);
