//! Data whose schema is known only at run time.

mod explain;
mod json_input;
mod json_output;
mod limits;
mod order;
mod properties;
mod row_writing;
mod rows;
mod schemas;
mod typed;
mod values;
mod vectors;

use avro_runtime::json::{Parser, Printer, Style};
use avro_runtime::value::Reader;
use avro_runtime::{Result, Schema};

/// A schema in JSON, with single quotes for double ones.
#[track_caller]
fn schema(text: &str) -> Schema {
    text.replace('\'', "\"").parse().unwrap()
}

/// The record `R` of these fields.
#[track_caller]
fn record(fields: &str) -> Schema {
    schema(&format!("{{'type': 'record', 'name': 'R', 'fields': [{fields}]}}"))
}

fn hex(text: &str) -> Vec<u8> {
    let pairs = text.as_bytes().chunks(2).map(|pair| str::from_utf8(pair).unwrap());
    pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()).collect()
}

fn print(datum: &[u8], schema: &Schema, style: Style) -> Result<String> {
    Printer::new(Reader::new(schema)).style(style).print_to_string(datum)
}

fn parse(text: &str, schema: &Schema, style: Style) -> Result<Vec<u8>> {
    let mut datum = Vec::new();
    Parser::new(schema).style(style).parse(text, &mut datum).map(|()| datum)
}
