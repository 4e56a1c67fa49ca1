//! Matching fields by Iceberg's ids, and the derive's attributes for them.

mod corpus;
mod derived;
mod rules;
mod shortcuts;

use avro_runtime::json::Style;
use avro_runtime::value::{self, Value};
use avro_runtime::{ResolveOptions, Result, Schema, row};

fn by_id() -> ResolveOptions {
    ResolveOptions::new().match_field_ids(true)
}

/// Parses a schema. In JSON, single quotes stand for double ones.
#[track_caller]
fn schema(text: &str) -> Schema {
    text.replace('\'', "\"").parse().unwrap()
}

/// Encodes plain JSON, in which single quotes stand for double ones.
#[track_caller]
fn datum(schema: &Schema, json: &str) -> Vec<u8> {
    let value = Value::from_json(&json.replace('\'', "\""), schema, Style::Plain).unwrap();
    value.encode_to_vec(schema).unwrap()
}

/// Reads `json` of the `writer` schema by id, as a value and as a row, and returns it as JSON.
#[track_caller]
fn read(writer: &str, reader: &str, json: &str) -> Result<String> {
    let (writer, reader) = (schema(writer), schema(reader));
    let datum = datum(&writer, json);
    let value = value::Reader::resolving(&writer, &reader, by_id())?.decode(&datum)?;
    let row = row::Reader::resolving(&writer, &reader, by_id()).unwrap().decode(&datum).unwrap();
    assert_eq!(row.root().to_value(), value);
    Ok(value.to_json(&reader, Style::Plain)?.replace('"', "'"))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
