//! The test vectors, through `Value` and through JSON.

use std::fs;

use avro_runtime::json::{Printer, Style};
use avro_runtime::value::{Reader, explain};
use avro_runtime::{ErrorKind, Limits, ResolveOptions, Schema};
use serde_json::Value as Json;

use crate::{hex, parse, print};

fn vectors(name: &str) -> Vec<Json> {
    let path = format!("{}/../tests/fixtures/vectors/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let text = fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn schema_of(json: &Json) -> Schema {
    json.to_string().parse().unwrap()
}

fn bytes_of(vector: &Json) -> Vec<u8> {
    hex(vector["hex"].as_str().unwrap())
}

/// One spelling for each JSON value, in which the sign of zero shows.
fn normal(text: &str) -> String {
    serde_json::from_str::<Json>(text).unwrap().to_string()
}

#[test]
fn encodings_hold_for_values_and_json() {
    for vector in vectors("encoding") {
        let (id, schema, bytes) = (&vector["id"], schema_of(&vector["schema"]), bytes_of(&vector));
        let json = vector["json"].as_str().unwrap();
        assert_eq!(normal(&print(&bytes, &schema, Style::Standard).unwrap()), normal(json), "{id}");

        let value = Reader::new(&schema).decode(&bytes).unwrap();
        assert_eq!(normal(&value.to_json(&schema, Style::Standard).unwrap()), normal(json), "{id}");
        let parsed = parse(json, &schema, Style::Standard).unwrap();
        assert_eq!(
            normal(&print(&parsed, &schema, Style::Standard).unwrap()),
            normal(json),
            "{id}"
        );
        if vector["decode_only"] != true {
            assert_eq!(value.encode_to_vec(&schema).unwrap(), bytes, "{id}");
            assert!(parsed == bytes || vector["unordered"] == true, "{id}");
        }
    }
}

#[test]
fn the_human_values_of_logical_types_are_plain_json() {
    for vector in vectors("encoding").iter().filter(|vector| vector["logical"].is_string()) {
        let (id, schema) = (&vector["id"], schema_of(&vector["schema"]));
        let parsed = parse(&vector["logical"].to_string(), &schema, Style::Plain).unwrap();
        let plain = |datum| print(datum, &schema, Style::Plain).unwrap();
        let bytes = bytes_of(vector);
        if vector["schema"]["logicalType"] == "big-decimal" {
            let number = |datum| plain(datum).trim_matches('"').parse::<bigdecimal::BigDecimal>();
            assert_eq!(number(&parsed).unwrap(), number(&bytes).unwrap(), "{id}");
        } else {
            assert_eq!(plain(&parsed), plain(&bytes), "{id}");
            assert!(parsed == bytes || vector["decode_only"] == true, "{id}");
        }
    }
}

#[test]
fn malformed_datums_are_refused() {
    for vector in vectors("malformed") {
        let (schema, bytes) = (schema_of(&vector["schema"]), bytes_of(&vector));
        let id = vector["id"].as_str().unwrap();
        let error = Reader::new(&schema).decode(&bytes).expect_err(id);
        assert_eq!(error.kind() == ErrorKind::Limit, id.starts_with("limit-"), "{id}: {error}");
        assert_eq!(
            print(&bytes, &schema, Style::Plain).expect_err(id).to_string(),
            error.to_string()
        );
        assert_eq!(
            print(&bytes, &schema, Style::Standard).is_ok(),
            id.starts_with("logical-"),
            "{id}"
        );

        let (mut limits, mut faults) = (Limits::DEFAULT, 0);
        limits.empty_items = 1000;
        let explained = explain::datum(&bytes, &schema, &limits, |span| {
            faults += usize::from(span.is_fault);
            Ok(())
        });
        assert_eq!(
            (explained.is_ok(), faults),
            (faults == 0, usize::from(!id.starts_with("logical-")))
        );
    }
}

#[test]
fn resolution_gives_the_readers_value() {
    for vector in vectors("resolution") {
        let (id, expected, bytes) = (&vector["id"], &vector["expect"], bytes_of(&vector));
        let (writer, schema) = (schema_of(&vector["writer"]), schema_of(&vector["reader"]));
        let Ok(reader) = Reader::resolving(&writer, &schema, ResolveOptions::new()) else {
            assert_eq!(expected, "error", "{id}");
            continue;
        };
        let value = reader.decode(&bytes);
        let text = Printer::new(reader).print_to_string(&bytes);
        if expected == "error" {
            assert!(value.is_err() && text.is_err(), "{id}");
            continue;
        }
        assert_eq!(normal(&text.unwrap()), normal(expected["json"].as_str().unwrap()), "{id}");
        assert_eq!(value.unwrap().encode_to_vec(&schema).unwrap(), bytes_of(expected), "{id}");
    }
}
