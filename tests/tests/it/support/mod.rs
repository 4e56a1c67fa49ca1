//! What the tests share.

#[macro_use]
mod subject;
mod leaves;

use std::path::{Path, PathBuf};

use avro_runtime::json::{Printer, Style};
use avro_runtime::value::{Random, Reader};
use avro_runtime::{Limits, Schema};
pub(crate) use leaves::assert_holds;
use serde::Deserialize;
use serde_json::{Value as Json, json};
pub(crate) use subject::*;

/// A path in this crate.
pub(crate) fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub(crate) fn json_lines(path: &Path) -> Vec<Json> {
    let text = std::fs::read_to_string(path).unwrap();
    text.split_terminator('\n').map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub(crate) fn text(json: &Json) -> &str {
    json.as_str().unwrap()
}

pub(crate) fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

pub(crate) fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

/// `None` if the schema has no finite value.
pub(crate) fn random_datum(schema: &Schema, seed: u64) -> Option<Vec<u8>> {
    Random::new(schema, seed).ok()?.value().ok()?.encode_to_vec(schema).ok()
}

pub(crate) fn to_json(schema: &Schema, datum: &[u8], style: Style) -> Json {
    let text = Printer::new(Reader::new(schema)).style(style).print_to_string(datum).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// Whether two JSON values are equal, however Java has spelt a number. It widens floats.
pub(crate) fn same_json(ours: &Json, java: &Json) -> bool {
    match (ours, java) {
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same_json(a, b))
        }
        (Json::Number(a), Json::Number(b)) if a.is_f64() || b.is_f64() => {
            let (a, b) = (a.as_f64().unwrap(), b.as_f64().unwrap());
            a.to_bits() == b.to_bits() || f64::from(a as f32).to_bits() == b.to_bits()
        }
        _ => ours == java,
    }
}

/// A schema with the same bytes as `schema`, whose every record has to be resolved: each has one
/// more field at its start, of type null.
pub(crate) fn with_null_fields(schema: &Schema) -> Schema {
    fn extend(json: &mut Json) {
        match json {
            Json::Array(items) => items.iter_mut().for_each(extend),
            Json::Object(members) => {
                members.remove("default");
                members.values_mut().for_each(extend);
                if let Some(Json::Array(fields)) = members.get_mut("fields") {
                    fields.insert(0, json!({"name": "addedByTheWriter", "type": "null"}));
                }
            }
            _ => {}
        }
    }
    let text = schema.to_json();
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.disable_recursion_limit();
    let mut json = Json::deserialize(&mut parser).unwrap();
    extend(&mut json);
    Schema::parse_lenient(&json.to_string(), &Limits::DEFAULT).unwrap()
}

/// A schema with the same bytes as `schema`, all of which `limits::Nothing` skips.
pub(crate) fn skipped(schema: &Schema) -> Schema {
    let field = format!(r#"{{"name": "skipped", "type": {}}}"#, schema.to_json());
    let record = format!(r#"{{"type": "record", "name": "Nothing", "fields": [{field}]}}"#);
    Schema::parse_lenient(&record, &Limits::DEFAULT).unwrap()
}
