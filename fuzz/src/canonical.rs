//! One spelling for each value, so that `==` says whether two mean the same.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use avro_runtime::logical::Uuid;
use avro_runtime::value::{Reader, Value};

/// Floats become their bits, a map keeps the last entry of each key in the order of the keys, and
/// decimals and UUIDs lose their padding and case.
pub fn canonical(value: Value) -> Value {
    of_field("", value)
}

fn of_field(name: &str, value: Value) -> Value {
    let inner = |value| of_field(name, value);
    match value {
        Value::Float(number) => Value::Int(number.to_bits().cast_signed()),
        Value::Double(number) => Value::Long(number.to_bits().cast_signed()),
        Value::Array(items) => Value::Array(items.into_iter().map(inner).collect()),
        Value::Map(entries) => {
            let entries = entries.into_iter().map(|(key, value)| (key, inner(value)));
            Value::Map(entries.collect::<BTreeMap<_, _>>().into_iter().collect())
        }
        Value::Record(fields) => Value::Record(
            fields
                .into_iter()
                .map(|(name, value)| (name.clone(), of_field(&name, value)))
                .collect(),
        ),
        Value::Union(index, value) => Value::Union(index, inner(*value).into()),
        Value::String(text) if name == "uuid_text" => {
            Value::String(Uuid::try_parse(&text).map_or(text, |uuid| uuid.to_string()))
        }
        Value::Bytes(bytes) if name.starts_with("decimal") => Value::Bytes(unpadded(&bytes).into()),
        Value::Bytes(bytes) if name == "big_decimal" => {
            static PARTS: LazyLock<Reader> = LazyLock::new(|| {
                Reader::new(&"record Parts { bytes decimal_digits; int scale; }".parse().unwrap())
            });
            PARTS.decode(&bytes).map_or(Value::Bytes(bytes), canonical)
        }
        value => value,
    }
}

fn unpadded(bytes: &[u8]) -> &[u8] {
    match bytes {
        [0x00, 0..=0x7F, ..] | [0xFF, 0x80..=0xFF, ..] => unpadded(&bytes[1..]),
        [] => &[0],
        _ => bytes,
    }
}
