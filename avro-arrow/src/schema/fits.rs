//! Whether columns still are what an Avro type was mapped to.
//!
//! An Arrow schema keeps the Avro schema that it was made from in its metadata. That outlives
//! projections, casts and joins, so it is trusted only if it fits.

use arrow_schema::{DataType, Field, FieldRef};
use avro_runtime::Schema;
use avro_runtime::schema::{Kind, Record, Type, Union};

use super::scalar::{decimal_shape, scalar_type, underlying_type};
use super::{branch_names, column_name, members, not_null, without_placeholder};

pub(super) fn schema_fits(avro: &Schema, columns: &[FieldRef]) -> bool {
    match (avro.root().kind(), columns) {
        (Kind::Record(record), _) => record_fits(record, columns),
        (_, [only]) => only.name() == "value" && field_fits(avro.root(), only),
        _ => false,
    }
}

/// Whether `data_type` is the counterpart of `ty` under some options. Nulls are not considered.
pub(crate) fn fits(ty: Type<'_>, data_type: &DataType) -> bool {
    let ty = not_null(ty);
    match (ty.kind(), data_type) {
        (Kind::Record(record), DataType::Struct(columns)) => record_fits(record, columns),
        (Kind::Array(items), DataType::List(field) | DataType::LargeList(field)) => {
            field_fits(items, field)
        }
        (Kind::Map(values), DataType::Map(entries, _)) => matches!(
            entries.data_type(),
            DataType::Struct(pair) if pair.len() == 2
                && pair[0].data_type().is_string()
                && field_fits(values, &pair[1])
        ),
        (Kind::Union(union), DataType::Union(fields, _)) => {
            let mut pairs = union.branches().zip(fields.iter());
            union.branches().len() == fields.len()
                && pairs.all(|(ty, (_, field))| field_fits(ty, field))
        }
        (Kind::Union(union), DataType::Struct(columns)) => {
            let mut pairs = members(union).zip(columns);
            are_members(union, columns)
                && pairs
                    .all(|((_, ty), column)| column.is_nullable() && fits(ty, column.data_type()))
        }
        (Kind::Union(union), DataType::Null) => members(union).next().is_none(),
        (Kind::Enum(_), DataType::Dictionary(_, values)) => values.is_string(),
        (Kind::Enum(_), _) => data_type.is_string(),
        (Kind::Fixed(fixed), DataType::Binary) => fixed.size() == 0,
        _ => [scalar_type(ty, ""), underlying_type(ty)]
            .iter()
            .any(|usual| usual.as_ref().is_some_and(|usual| means_the_same(usual, data_type))),
    }
}

/// Whether `columns` stand for the branches of `union`, as they do in Parquet.
pub(crate) fn are_members(union: Union<'_>, columns: &[FieldRef]) -> bool {
    let names = branch_names(union);
    members(union).map(|(at, _)| &names[at]).eq(columns.iter().map(|column| column.name()))
}

fn record_fits(record: Record<'_>, columns: &[FieldRef]) -> bool {
    let columns = without_placeholder(record, columns);
    record.fields().len() == columns.len()
        && record.fields().zip(columns).all(|(field, column)| {
            column_name(field) == column.name() && field_fits(field.ty(), column)
        })
}

fn field_fits(ty: Type<'_>, field: &Field) -> bool {
    let is_nullable = match ty.kind() {
        _ if *field.data_type() == DataType::Null => field.is_nullable(),
        Kind::Union(union) => union.null_position().is_some(),
        Kind::Enum(symbols) => symbols.symbols().len() == 0,
        _ => false,
    };
    is_nullable == field.is_nullable() && fits(ty, field.data_type())
}

fn means_the_same(usual: &DataType, other: &DataType) -> bool {
    use DataType::*;
    match (usual, other) {
        (Utf8, LargeUtf8 | Utf8View) | (Binary, LargeBinary | BinaryView) => true,
        (Timestamp(unit, Some(_)), Timestamp(other_unit, Some(_))) => unit == other_unit,
        (Decimal128(..), _) => decimal_shape(usual) == decimal_shape(other),
        _ => usual == other,
    }
}
