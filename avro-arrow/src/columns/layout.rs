//! Chooses the buffers for a reader's Avro type and the Arrow field that stands for it.

use std::sync::Arc;

use arrow_array::StringArray;
use arrow_buffer::i256;
use arrow_schema::{DataType, Field, IntervalUnit, UnionMode};
use avro_runtime::Result;
use avro_runtime::schema::{Kind, LogicalType, Type};

use super::column::{Column, Level, Values};
use super::number::Narrowed;
use super::payloads::Payloads;
use crate::schema::{Clock, decimal_shape, incompatible, members, not_null, scalar_type};

pub(super) fn level(ty: Type<'_>, field: &Field) -> Result<Level> {
    column(ty, field).map(Level::new)
}

fn column(ty: Type<'_>, field: &Field) -> Result<Column> {
    let has_null = match ty.kind() {
        Kind::Union(union) => union.null_position().is_some(),
        kind => matches!(kind, Kind::Null),
    };
    if has_null && !field.is_nullable() {
        return Err(incompatible("the column holds nulls, so its field must be nullable"));
    }
    let values = values(not_null(ty), field.data_type())?;
    let is_nullable = field.is_nullable() && !matches!(values, Values::Null | Values::Union { .. });
    Ok(Column { validity: Vec::new(), values, is_nullable })
}

fn required(values: Values) -> Column {
    Column { validity: Vec::new(), values, is_nullable: false }
}

fn values(ty: Type<'_>, data_type: &DataType) -> Result<Values> {
    let unsupported = || incompatible(format_args!("`{ty}` can't be read as {data_type}"));
    let list = |items| Values::List { lengths: Vec::new(), items: Box::new(items) };
    Ok(match (ty.kind(), data_type) {
        (Kind::Null | Kind::Union(_), DataType::Null) => Values::Null,
        (Kind::Record(record), DataType::Struct(fields))
            if record.fields().len() < fields.len() =>
        {
            // The placeholder is never filled.
            Values::Record(vec![Column {
                is_nullable: true,
                ..required(Values::Boolean(Vec::new()))
            }])
        }
        (Kind::Record(record), DataType::Struct(fields)) => {
            let columns = record.fields().zip(fields).map(|(avro, arrow)| {
                column(avro.ty(), arrow).map_err(|error| error.in_field(avro.name()))
            });
            Values::Record(columns.collect::<Result<_>>()?)
        }
        (_, DataType::Map(entries, _)) if !has_required_keys(entries) => return Err(unsupported()),
        (
            Kind::Array(items),
            DataType::List(field) | DataType::LargeList(field) | DataType::Map(field, _),
        ) => list(level(items, field)?),
        (Kind::Map(values), DataType::Map(entries, _)) => {
            let DataType::Struct(pair) = entries.data_type() else { return Err(unsupported()) };
            let keys = required(Values::Payloads(Payloads::new(true)));
            list(Level::new(required(Values::Record(vec![keys, column(values, &pair[1])?]))))
        }
        (Kind::Union(union), DataType::Union(fields, UnionMode::Dense))
            if union.branches().len() == fields.len() && !fields.is_empty() =>
        {
            let branches =
                union.branches().zip(fields.iter()).map(|(ty, (_, field))| match ty.kind() {
                    Kind::Null => Ok(Level::new(required(Values::Null))),
                    _ => level(ty, field),
                });
            Values::Union { tags: Vec::new(), branches: branches.collect::<Result<_>>()? }
        }
        (Kind::Union(union), DataType::Struct(fields)) => {
            let columns = members(union).zip(fields).map(|((_, ty), field)| column(ty, field));
            Values::Members {
                columns: columns.collect::<Result<_>>()?,
                null_branch: union.null_position(),
            }
        }
        _ => scalar(ty, data_type).ok_or_else(unsupported)?,
    })
}

/// Arrow allows neither the entries of a map nor its keys to be nullable.
fn has_required_keys(entries: &Field) -> bool {
    let is_pair = matches!(entries.data_type(), DataType::Struct(pair) if pair.len() == 2 && !pair[0].is_nullable());
    is_pair && !entries.is_nullable()
}

fn scalar(ty: Type<'_>, data_type: &DataType) -> Option<Values> {
    use DataType::*;
    let (usual, logical) = (scalar_type(ty, "")?, ty.logical_type());
    let is_decimal = matches!(logical, Some(LogicalType::Decimal { .. }));
    let is_as_written = |width| {
        let is_signed = data_type.is_signed_integer() || Clock::of(data_type) == Clock::of(&usual);
        data_type.primitive_width() == Some(width) && is_signed && !data_type.is_unsigned_integer()
    };
    let narrowed =
        || Narrowed::new(&usual, data_type).map(|numbers| Values::Narrowed(numbers.into()));
    Some(match (ty.kind(), data_type) {
        (Kind::Boolean, Boolean) => Values::Boolean(Vec::new()),
        (Kind::Int, _) if is_as_written(4) => Values::Int(Vec::new()),
        (Kind::Long, _) if is_as_written(8) => Values::Long(Vec::new()),
        (Kind::Int | Kind::Long, _) => narrowed()?,
        (Kind::Float, Float32) => Values::Float(Vec::new()),
        (Kind::Double, Float64) => Values::Double(Vec::new()),
        (Kind::String | Kind::Enum(_), Utf8 | LargeUtf8 | Utf8View) => {
            Values::Payloads(Payloads::new(true))
        }
        (Kind::Bytes | Kind::Fixed(_), Binary | LargeBinary | BinaryView) => {
            Values::Payloads(Payloads::new(false))
        }
        (Kind::Enum(symbols), _) if *data_type == usual => {
            let symbols = Arc::new(StringArray::from_iter_values(symbols.symbols()));
            Values::Symbol { keys: Vec::new(), symbols }
        }
        (Kind::String, FixedSizeBinary(16)) => Values::Fixed { bytes: Vec::new(), size: 16 },
        (Kind::Fixed(fixed), FixedSizeBinary(_)) => {
            Values::Fixed { bytes: Vec::new(), size: fixed.size() }
        }
        (_, &Decimal256(precision, _)) if decimal_shape(&usual) == decimal_shape(data_type) => {
            Values::WideDecimal(
                Vec::new(),
                i256::from_i128(10).checked_pow(precision.into())?.into(),
            )
        }
        _ if is_decimal => narrowed()?,
        (_, Interval(IntervalUnit::MonthDayNano)) if logical == Some(LogicalType::Duration) => {
            Values::Duration(Vec::new())
        }
        // One of the custom types, whose bytes are Arrow's own.
        (Kind::Fixed(fixed), _) if *data_type == usual => {
            Values::Fixed { bytes: Vec::new(), size: fixed.size() }
        }
        _ => return None,
    })
}
