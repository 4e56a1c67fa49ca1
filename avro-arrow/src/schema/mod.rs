//! Which Arrow type stands for which Avro type, in both directions. Nothing here touches data.

mod annotations;
mod fits;
mod scalar;
mod to_arrow;
mod to_avro;

use std::fmt::Display;

use avro_runtime::schema::{Kind, Record, Type, Union};
use avro_runtime::{Error, ErrorKind, Schema};

pub(crate) use fits::{are_members, fits};
pub(crate) use scalar::{Clock, decimal_shape, scalar_type};
pub(crate) use to_arrow::{Mapping, branch_names};
pub use to_avro::to_avro_schema;
pub(crate) use to_avro::{derive, reader_schema_for};

/// The keys of Arrow's metadata that mean something here. Those that arrow-avro has are spelt alike.
mod key {
    pub(super) const SCHEMA: &str = "avro.schema";
    pub(super) const NAME: &str = "avro.name";
    pub(super) const NAMESPACE: &str = "avro.namespace";
    pub(super) const DOC: &str = "avro.doc";
    pub(super) const SYMBOLS: &str = "avro.enum.symbols";
    pub(super) const DEFAULT: &str = "avro.field.default";
    pub(super) const LOGICAL_TYPE: &str = "logicalType";
    pub(super) const SIZE: &str = "size";
    pub(super) const FIELD_ID: &str = "PARQUET:field_id";
    pub(super) const EXTENSION: &str = "ARROW:extension:name";
}

/// The property of an Avro field that keeps a column's name, if that is no valid name in Avro.
const ORIGINAL_NAME: &str = "arrow.name";

/// The one column of a struct that stands for a record with no fields, where a struct can't be empty.
const PLACEHOLDER: &str = "_empty";

/// Returns the name of the column for an Avro field.
pub(crate) fn column_name(field: avro_runtime::schema::Field<'_>) -> &str {
    field.property(ORIGINAL_NAME).and_then(|name| name.as_str()).unwrap_or(field.name())
}

/// Returns the columns that hold the fields of `record`: all, unless they are just the placeholder.
pub(crate) fn without_placeholder<'a>(
    record: Record<'_>,
    columns: &'a [arrow_schema::FieldRef],
) -> &'a [arrow_schema::FieldRef] {
    match columns {
        [only] if only.name() == PLACEHOLDER && record.fields().len() == 0 => &[],
        _ => columns,
    }
}

/// Returns the type that is not null in a nullable type, and any other type as it is.
pub(crate) fn not_null(ty: Type<'_>) -> Type<'_> {
    match ty.kind() {
        Kind::Union(union) => union.optional().unwrap_or(ty),
        _ => ty,
    }
}

/// Returns the branches of `union` that are not null, each with its position.
pub(crate) fn members(union: Union<'_>) -> impl Iterator<Item = (usize, Type<'_>)> + Clone {
    union.branches().enumerate().filter(|(_, ty)| !matches!(ty.kind(), Kind::Null))
}

/// Returns the name with which the path in an error starts.
pub(crate) fn root_name(schema: &Schema) -> &str {
    match schema.root().kind() {
        Kind::Record(record) => record.name(),
        _ => "",
    }
}

/// Makes the error for a type that has no counterpart on the other side.
pub(crate) fn incompatible(why: impl Display) -> Error {
    Error::new(ErrorKind::Incompatible, why)
}
