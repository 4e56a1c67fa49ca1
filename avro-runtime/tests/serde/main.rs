//! Reading and writing serde types.

mod carriers;
mod enums;
mod logical;
mod records;

use std::fmt::Debug;

use avro_runtime::Schema;
use avro_runtime::json::{Parser, Printer, Style};
use avro_runtime::serde::{from_slice, to_vec};
use avro_runtime::value::Reader;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[track_caller]
fn schema(idl: &str) -> Schema {
    idl.parse().unwrap()
}

/// The datum's JSON with single quotes: plain if the schema has a logical type, and else standard.
fn text(datum: &[u8], schema: &Schema) -> String {
    let style =
        if schema.to_json().contains("logicalType") { Style::Plain } else { Style::Standard };
    Printer::new(Reader::new(schema)).style(style).print_to_string(datum).unwrap().replace('"', "'")
}

/// What `value` is written as.
#[track_caller]
fn written(value: &impl Serialize, idl: &str) -> String {
    let schema = schema(idl);
    text(&to_vec(value, &schema).unwrap(), &schema)
}

/// Checks that `value` is written as `expected`, and is read back.
#[track_caller]
fn round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    value: T,
    idl: &str,
    expected: &str,
) {
    let schema = schema(idl);
    let datum = to_vec(&value, &schema).unwrap();
    assert_eq!(text(&datum, &schema), expected);
    assert_eq!(from_slice::<T>(&datum, &schema).unwrap(), value);
}

#[track_caller]
fn write_error(value: &impl Serialize, idl: &str) -> String {
    to_vec(value, &schema(idl)).unwrap_err().to_string()
}

/// Reads the datum whose plain JSON, with single quotes, is `json`.
#[track_caller]
fn read<T: DeserializeOwned>(json: &str, idl: &str) -> Result<T, String> {
    let (schema, mut datum) = (schema(idl), Vec::new());
    Parser::new(&schema).style(Style::Plain).parse(&json.replace('\'', "\""), &mut datum).unwrap();
    from_slice(&datum, &schema).map_err(|error| error.to_string())
}
