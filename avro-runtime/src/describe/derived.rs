//! The records and enums of derived types, with their docs and defaults.

use std::collections::HashSet;
use std::fmt::Display;

use avro_idl::ir::Name;
use avro_idl::schema::{EnumBuilder, FieldBuilder, Json, Order, RecordBuilder, TypeBuilder};

use super::definitions::{Body, DerivedField};
use super::describer::{Describer, Target};
use super::description::Description;
use super::instances::Instance;
use super::marker::Marker;
use crate::Result;

/// What every named type has.
pub struct Head<'a> {
    pub name: &'a str,
    /// For an instance of a generic type, its name without the arguments.
    pub generic_name: Option<&'a str>,
    pub namespace: &'a str,
    pub members: Members<'a>,
}

/// What the attributes of a type or a field add to its definition.
pub struct Members<'a> {
    /// The lines of a doc comment.
    pub doc: &'a [&'a str],
    pub aliases: &'a [&'a str],
    /// The key of each custom property, and its value in JSON.
    pub properties: &'a [(&'a str, &'a str)],
}

impl Members<'_> {
    /// Joins the lines of the doc comment, without the space that follows each `///`.
    fn doc(&self) -> Option<String> {
        let text = self.doc.join("\n");
        let lines: Vec<_> =
            text.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        Some(lines.join("\n").trim().to_owned()).filter(|doc| !doc.is_empty())
    }
}

/// Gives `members` to the builder of a record, an enum or a field.
macro_rules! with_members {
    ($builder:expr, $members:expr, $describer:expr) => {{
        let mut builder = $builder;
        if let Some(doc) = $members.doc() {
            builder = builder.doc(doc);
        }
        for &alias in $members.aliases {
            builder = builder.alias(alias);
        }
        for &(key, json) in $members.properties {
            match json.parse::<Json>() {
                Ok(value) => builder = builder.property(key, value),
                Err(why) => $describer.fail(why),
            }
        }
        builder
    }};
}

/// Returns the name of one instance of a generic type: `Page_long`.
pub fn instance_name(name: &str, arguments: &[&dyn Display]) -> String {
    let append = |name, argument| format!("{name}_{argument}").replace('-', "minus");
    arguments.iter().fold(name.to_owned(), append)
}

/// A field of a derived record.
pub struct FieldDescription<'a> {
    name: &'a str,
    ty: Description,
    members: Members<'a>,
    order: Order,
    /// Encoded.
    default: Option<Result<Vec<u8>>>,
}

impl<'a> FieldDescription<'a> {
    pub fn new(name: &'a str, ty: Description, members: Members<'a>) -> Self {
        Self { name, ty, members, order: Order::Ascending, default: None }
    }

    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Gives the field a default, as its datum or as the error from encoding it.
    pub(crate) fn with_encoded_default(self, default: Result<Vec<u8>>) -> Self {
        Self { default: Some(default), ..self }
    }
}

impl Describer {
    /// Describes a record. `fields` gets the record's namespace.
    pub fn record<'a, M: ?Sized>(
        &mut self,
        head: Head<'_>,
        fields: impl FnOnce(&mut Self, &str) -> Vec<FieldDescription<'a>>,
    ) -> Description {
        self.define::<M>(Name::new(head.name, head.namespace), |describer, name| {
            let fields = fields(describer, name.namespace());
            describer.record_body(name, &head, fields)
        })
    }

    fn record_body(
        &mut self,
        name: &Name,
        head: &Head<'_>,
        fields: Vec<FieldDescription<'_>>,
    ) -> Body {
        self.instances.extend(head.generic_name.map(|generic| Instance::new(name, generic)));
        let mut seen = HashSet::new();
        if let Some(twice) = fields.iter().find(|field| !seen.insert(field.name)) {
            self.fail(format_args!(
                "`{}` has two fields called `{}` once it is flattened; give one another name with \
                 `#[avro(rename = \"...\")]`",
                name.full(),
                twice.name,
            ));
        }
        let record = with_members!(RecordBuilder::new(name.full()), head.members, self);
        Body::Record(record, fields.into_iter().map(|field| self.field(name, field)).collect())
    }

    /// Describes an enum whose variants hold no data.
    pub fn symbols<M: ?Sized>(
        &mut self,
        head: Head<'_>,
        symbols: &[&str],
        default: Option<&str>,
    ) -> Description {
        self.define::<M>(Name::new(head.name, head.namespace), |describer, name| {
            let builder = EnumBuilder::new(name.full(), symbols.iter().copied());
            let builder = default.into_iter().fold(builder, EnumBuilder::default);
            Body::Complete(with_members!(builder, head.members, describer).into())
        })
    }

    /// Describes `M` with a logical type of the user's. That goes on its first primitive or fixed
    /// that has none yet, or failing that on its innermost array or map.
    pub fn with_logical_type<M: Marker>(&mut self, name: &str, namespace: &str) -> Description {
        for target in [Target::Scalar, Target::Collection] {
            self.logical_type = Some((name.to_owned(), target));
            let description = M::describe(self, namespace);
            if self.logical_type.take().is_none() {
                return description;
            }
        }
        let description = M::describe(self, namespace);
        let rule = "a logical type goes on a primitive or a fixed that has none yet, or on an array or a map";
        self.fail(format_args!("`{}` can't have the logical type `{name}`: {rule}", M::label()));
        description
    }

    fn field(&mut self, record: &Name, field: FieldDescription<'_>) -> DerivedField {
        let FieldDescription { name, ty, members, order, default } = field;
        let is_null_by_default = ty.is_option && default.is_none();
        let mut builder = FieldBuilder::new(name, TypeBuilder::from(ty)).order(order);
        if is_null_by_default {
            builder = builder.default(Json::Null);
        }
        let default = default.transpose().unwrap_or_else(|why| {
            self.fail(format_args!("the default of `{}.{name}`: {why}", record.full()));
            None
        });
        DerivedField { builder: with_members!(builder, members, self), default }
    }
}
