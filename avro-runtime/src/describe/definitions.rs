//! Puts the named types that a marker reaches together into one schema.

use std::collections::HashMap;

use avro_idl::ir::{self, Name};
use avro_idl::schema::{FieldBuilder, RecordBuilder, SchemaBuilder, TypeBuilder};

use crate::{Error, ErrorKind, Limits, Result, Schema, defaults};

/// A named type, and the Rust type that it is from.
pub(super) struct Definition {
    pub(super) name: Name,
    pub(super) body: Body,
    pub(super) rust_type: &'static str,
}

#[derive(PartialEq)]
pub(super) enum Body {
    /// A derived record. Its fields stay apart, since their defaults are added later.
    Record(RecordBuilder, Vec<DerivedField>),
    Complete(TypeBuilder),
}

#[derive(PartialEq)]
pub(super) struct DerivedField {
    pub(super) builder: FieldBuilder,
    /// A default that is a Rust value, encoded.
    pub(super) default: Option<Vec<u8>>,
}

/// The parts of one schema.
pub(super) struct Parts {
    pub(super) root: TypeBuilder,
    pub(super) definitions: Vec<Definition>,
    pub(super) is_lenient: bool,
}

impl Parts {
    /// Builds the schema. Only a schema can say what an encoded default means, so one that has any
    /// is built twice, first without them.
    pub(super) fn into_schema(mut self) -> Result<Schema> {
        let draft = self.build()?;
        let mut has_defaults = false;
        self.for_each_default(&draft, |builder, datum, field| {
            let value = defaults::decode(draft.table(), &field.ty, datum);
            let value = value.map_err(|why| format!("is of no use: {why}"))?;
            *builder = builder.clone().default(value.to_json(draft.table(), &field.ty));
            *datum = defaults::encode(&value);
            has_defaults = true;
            Ok(())
        })?;
        if !has_defaults {
            return Ok(draft);
        }

        // JSON doesn't say which branch of a union a default is for.
        let schema = self.build()?;
        self.for_each_default(&schema, |_, datum, field| {
            if field.default.as_ref().map(defaults::encode).as_ref() == Some(datum) {
                return Ok(());
            }
            let why = "would be read as another branch of its union, since Avro takes the first that \
                       can hold it; move its variant further up";
            Err(why.to_owned())
        })?;
        Ok(schema)
    }

    /// Visits each field whose default is a Rust value, together with that field in `schema`.
    /// An error of `visit` ends a sentence about the default.
    fn for_each_default(
        &mut self,
        schema: &Schema,
        mut visit: impl FnMut(&mut FieldBuilder, &mut Vec<u8>, &ir::Field) -> Result<(), String>,
    ) -> Result<()> {
        let linked: HashMap<_, _> =
            schema.table().named.iter().map(|named| (&named.name, named.fields())).collect();
        for Definition { name, body, .. } in &mut self.definitions {
            let Body::Record(_, fields) = body else { continue };
            for (DerivedField { builder, default }, field) in fields.iter_mut().zip(linked[name]) {
                let Some(datum) = default else { continue };
                visit(builder, datum, field).map_err(|why| {
                    let message = format!("the default of `{}.{}` {why}", name.full(), field.name);
                    Error::new(ErrorKind::Schema, message)
                })?;
            }
        }
        Ok(())
    }

    fn build(&self) -> Result<Schema> {
        // The schema of a program's own types needs no protection from its size.
        let mut limits = Limits::DEFAULT;
        (limits.nesting, limits.schema_size) = (usize::MAX / 16, usize::MAX / 16);
        let mut schema =
            SchemaBuilder::new(self.root.clone()).limits(limits).lenient(self.is_lenient);
        for definition in &self.definitions {
            schema = match &definition.body {
                Body::Record(record, fields) => schema.define(
                    record.clone().fields(fields.iter().map(|field| field.builder.clone())),
                ),
                Body::Complete(ty) => schema.define(ty.clone()),
            };
        }
        schema.build().map_err(|error| self.clash().unwrap_or(error.into()))
    }

    /// Finds two Rust types that define one name differently, which may be why building failed.
    fn clash(&self) -> Option<Error> {
        let mut sorted: Vec<_> = self.definitions.iter().collect();
        sorted.sort_by_key(|definition| &definition.name);
        let pair = sorted.windows(2).find(|p| p[0].name == p[1].name && p[0].body != p[1].body)?;
        let message = format!(
            "the Rust types `{}` and `{}` both have the Avro name `{}`; tell them apart with \
             `#[avro(rename = \"...\")]` or `#[avro(namespace = \"...\")]`",
            pair[0].rust_type,
            pair[1].rust_type,
            pair[0].name.full(),
        );
        Some(Error::new(ErrorKind::Schema, message))
    }
}
