//! What an Arrow field says apart from its type, in Avro's terms: nulls, docs, defaults and ids.

use arrow_schema::{DataType, Field, Metadata};
use avro_runtime::schema::{FieldBuilder, Json, TypeBuilder};

use super::key;

/// Keys of metadata that don't become properties of a field: Avro's own, and those about its type.
const NO_PROPERTIES: &str = "name type doc default order aliases logicalType precision scale size \
                             element-id key-id value-id adjust-to-utc";

/// Whether the Avro type of `field` is a union of null and what its Arrow type stands for.
pub(super) fn is_optional(field: &Field) -> bool {
    match field.data_type() {
        DataType::Null => false,
        DataType::Dictionary(_, values) if values.is_null() => false,
        DataType::RunEndEncoded(_, values) => is_optional(values),
        _ => field.is_nullable(),
    }
}

pub(super) fn symbols(field: &Field, data_type: &DataType) -> Option<Vec<String>> {
    let symbols = field.metadata().get(key::SYMBOLS).filter(|_| data_type.is_string())?;
    serde_json::from_str(symbols).ok()
}

/// Gives `field` the doc, the default and the properties that are in the metadata of `column`.
pub(super) fn annotate(mut field: FieldBuilder, column: &Field) -> FieldBuilder {
    if is_optional(column) || column.data_type().is_null() {
        field = field.default(Json::Null);
    }
    for (key, text) in column.metadata() {
        let is_reserved =
            ["avro.", "ARROW:", "PARQUET:"].iter().any(|start| key.starts_with(start))
                || NO_PROPERTIES.split(' ').any(|reserved| reserved == key);
        field = match key.as_str() {
            key::DOC => field.doc(text),
            key::DEFAULT => field.default(parse(text)),
            _ if is_reserved => field,
            _ => field.property(key, parse(text)),
        };
    }
    id_in(column.metadata()).into_iter().fold(field, |field, id| field.property("field-id", id))
}

pub(super) fn with_id(ty: TypeBuilder, key: &str, field: &Field) -> TypeBuilder {
    id_in(field.metadata()).into_iter().fold(ty, |ty, id| ty.property(key, id))
}

fn id_in(metadata: &Metadata) -> Option<i64> {
    metadata.get(key::FIELD_ID)?.parse().ok()
}

/// Reads metadata as JSON, or else as a string.
fn parse(text: &str) -> Json {
    fn convert(value: serde_json::Value) -> Json {
        use serde_json::Value::*;
        match value {
            Null => Json::Null,
            Bool(value) => Json::Boolean(value),
            Number(number) => Json::Number(number.to_string()),
            String(text) => Json::String(text),
            Array(items) => items.into_iter().map(convert).collect(),
            Object(members) => Json::Object(
                members.into_iter().map(|(key, value)| (key, convert(value))).collect(),
            ),
        }
    }
    serde_json::from_str(text).map_or_else(|_| text.into(), convert)
}
