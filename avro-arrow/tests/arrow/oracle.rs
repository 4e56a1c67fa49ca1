//! Spells a row of a batch and a `Value` alike, with none of the code under test.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, RecordBatch};
use arrow_schema::DataType;
use avro_runtime::Schema;
use avro_runtime::file::{ReadOptions, ValueReader};
use avro_runtime::logical::{BigDecimal, Uuid};
use avro_runtime::schema::{Kind, LogicalType, Type};
use avro_runtime::value::Value;

/// The records of a file as `reader`, up to and with its first error.
pub(crate) fn records(file: &[u8], reader: &Schema, options: ReadOptions) -> Vec<String> {
    let values = ValueReader::resolving(file, reader, options).unwrap();
    values
        .map(|value| {
            value.map_or_else(|error| error.to_string(), |value| spell(reader.root(), &value))
        })
        .collect()
}

/// The rows of batches, which must also pass all of Arrow's own checks.
pub(crate) fn rows(schema: &Schema, batches: &[RecordBatch]) -> Vec<String> {
    let of_batch = |batch: &RecordBatch| {
        batch.columns().iter().for_each(|column| column.to_data().validate_full().unwrap());
        let row = |row| match schema.root().kind() {
            Kind::Record(_) => {
                cell(schema.root(), &arrow_array::StructArray::from(batch.clone()), row)
            }
            _ => cell(schema.root(), batch.column(0), row),
        };
        (0..batch.num_rows()).map(row).collect::<Vec<_>>()
    };
    batches.iter().flat_map(of_batch).collect()
}

pub(crate) fn spell(ty: Type<'_>, value: &Value) -> String {
    match (ty.kind(), value) {
        (Kind::Union(union), Value::Union(index, value)) => {
            branch(union.branches().nth(*index as _).unwrap(), |ty| spell(ty, value))
        }
        (Kind::Record(record), Value::Record(fields)) => {
            list(record.fields().zip(fields).map(|(field, (_, value))| spell(field.ty(), value)))
        }
        (Kind::Array(items), Value::Array(values)) => {
            list(values.iter().map(|value| spell(items, value)))
        }
        (Kind::Map(values), Value::Map(entries)) => {
            sorted(entries.iter().map(|(key, value)| format!("{key:?}: {}", spell(values, value))))
        }
        (_, Value::Null) => "null".into(),
        (_, Value::Boolean(value)) => value.to_string(),
        (_, Value::Int(value)) => value.to_string(),
        (_, Value::Long(value)) => value.to_string(),
        (_, Value::Float(value)) => value.to_string(),
        (_, Value::Double(value)) => value.to_string(),
        (_, Value::Enum(symbol)) => format!("{symbol:?}"),
        (_, Value::String(text)) => string(ty, text),
        (_, Value::Bytes(value) | Value::Fixed(value)) => bytes(ty, value),
        _ => panic!("{value} is no {ty}"),
    }
}

fn cell(ty: Type<'_>, array: &dyn Array, row: usize) -> String {
    use DataType::*;
    let all = |ty, items: &dyn Array| list((0..items.len()).map(|row| cell(ty, items, row)));
    let word = |width| {
        let data = array.to_data();
        data.buffers()[0][(data.offset() + row) * width..][..width].to_vec()
    };
    match (ty.kind(), array.data_type()) {
        _ if array.is_null(row) || array.data_type().is_null() => "null".into(),
        (Kind::Union(union), _) if union.optional().is_some() => {
            branch(union.optional().unwrap(), |ty| cell(ty, array, row))
        }
        (Kind::Union(union), Union(..)) => {
            let (array, id) = (array.as_union(), array.as_union().type_id(row));
            branch(union.branches().nth(id as usize).unwrap(), |ty| {
                cell(ty, array.child(id), array.value_offset(row))
            })
        }
        (Kind::Union(union), Struct(_)) => {
            let members = union.branches().filter(|ty| !matches!(ty.kind(), Kind::Null));
            let set =
                members.zip(array.as_struct().columns()).filter(|(_, column)| column.is_valid(row));
            set.map(|(ty, column)| branch(ty, |ty| cell(ty, column, row))).collect()
        }
        (Kind::Record(record), _) => list(
            record
                .fields()
                .zip(array.as_struct().columns())
                .map(|(field, column)| cell(field.ty(), column, row)),
        ),
        (Kind::Array(items), List(_)) => all(items, &array.as_list::<i32>().value(row)),
        (Kind::Array(items), LargeList(_)) => all(items, &array.as_list::<i64>().value(row)),
        (Kind::Map(values), _) => {
            let entries = array.as_map().value(row);
            let key = |row| entries.column(0).as_string::<i32>().value(row);
            sorted(
                (0..entries.len())
                    .map(|row| format!("{:?}: {}", key(row), cell(values, entries.column(1), row))),
            )
        }
        (_, Dictionary(..)) => {
            let symbols = array.as_dictionary::<Int32Type>();
            cell(ty, symbols.values(), symbols.key(row).unwrap())
        }
        (_, Boolean) => array.as_boolean().value(row).to_string(),
        (Kind::Float, _) => array.as_primitive::<Float32Type>().value(row).to_string(),
        (Kind::Double, _) => array.as_primitive::<Float64Type>().value(row).to_string(),
        (Kind::Int, _) => i32::from_le_bytes(word(4).try_into().unwrap()).to_string(),
        (Kind::Long, _) => i64::from_le_bytes(word(8).try_into().unwrap()).to_string(),
        (_, Utf8) => string(ty, array.as_string::<i32>().value(row)),
        (_, LargeUtf8) => string(ty, array.as_string::<i64>().value(row)),
        (_, Utf8View) => string(ty, array.as_string_view().value(row)),
        (_, Binary) => bytes(ty, array.as_binary::<i32>().value(row)),
        (_, LargeBinary) => bytes(ty, array.as_binary::<i64>().value(row)),
        (_, BinaryView) => bytes(ty, array.as_binary_view().value(row)),
        (Kind::String, _) => string(
            ty,
            &Uuid::from_slice(array.as_fixed_size_binary().value(row)).unwrap().to_string(),
        ),
        (_, FixedSizeBinary(_)) => bytes(ty, array.as_fixed_size_binary().value(row)),
        (_, Interval(_)) => {
            let value = array.as_primitive::<IntervalMonthDayNanoType>().value(row);
            let parts =
                [value.months as u32, value.days as u32, (value.nanoseconds / 1_000_000) as u32];
            bytes(ty, parts.map(u32::to_le_bytes).as_flattened())
        }
        (_, decimal) => bytes(
            ty,
            &word(decimal.primitive_width().unwrap()).into_iter().rev().collect::<Vec<_>>(),
        ),
    }
}

fn branch(ty: Type<'_>, value: impl FnOnce(Type<'_>) -> String) -> String {
    if matches!(ty.kind(), Kind::Null) {
        "null".into()
    } else {
        format!("{}({})", ty.type_name(), value(ty))
    }
}

fn string(ty: Type<'_>, text: &str) -> String {
    format!("{:?}", if ty.logical_type().is_some() { text.to_lowercase() } else { text.into() })
}

fn bytes(ty: Type<'_>, bytes: &[u8]) -> String {
    if !matches!(ty.logical_type(), Some(LogicalType::Decimal { .. })) {
        return format!("{bytes:?}");
    }
    let sign = BigDecimal::from(-i32::from(bytes[0] >= 0x80));
    bytes.iter().fold(sign, |number, &byte| number * 256 + BigDecimal::from(byte)).to_plain_string()
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

fn sorted(entries: impl Iterator<Item = String>) -> String {
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    list(entries.into_iter())
}
