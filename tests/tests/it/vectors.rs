//! `fixtures/vectors`, through generated types.

use avro_runtime::json::Style;
use avro_runtime::logical::Duration;
use avro_runtime::value::Value;
use avro_runtime::{ErrorKind, ResolveOptions, Schema};
use serde_json::Value as Json;

use crate::fixtures;
use crate::support::{
    Seen, assert_holds, json_lines, path, random_datum, same_json, schema, text, to_json,
};

/// Each vector with its id and its datum.
fn vectors(file: &str, count: usize) -> impl Iterator<Item = (String, Vec<u8>, Json)> {
    let lines = json_lines(&path(&format!("fixtures/vectors/{file}.jsonl")));
    assert_eq!(lines.len(), count);
    lines.into_iter().map(move |vector| {
        let datum = hex::decode(text(&vector["hex"])).unwrap();
        (format!("{file}/{}", text(&vector["id"])), datum, vector)
    })
}

fn assert_is(seen: &Seen, schema: &Schema, json: &str, context: &str) {
    let found = to_json(schema, &seen.datum, Style::Standard);
    assert!(same_json(&found, &serde_json::from_str(json).unwrap()), "{context}: {found}");
    if !schema.to_json().contains("logicalType") {
        let value = Value::from_json(json, schema, Style::Standard).unwrap();
        assert_holds(&seen.debug, &value, context);
    }
}

#[test]
fn datums_decode_to_javas_values_and_encode_to_its_bytes() {
    for (id, datum, vector) in vectors("encoding", 115) {
        let subject = fixtures::plain(&id);
        assert_eq!(subject.schema.to_json(), schema(&vector["schema"].to_string()).to_json());
        let is_canonical = vector["decode_only"].is_null();
        for (way, outcome) in (subject.decode)(&random_datum(subject.schema, 1).unwrap(), &datum) {
            let context = format!("{id}, {way}");
            let seen = outcome.unwrap_or_else(|error| panic!("{context}: {error}"));
            if is_canonical || vector["logical"].is_null() {
                assert_is(&seen, subject.schema, text(&vector["json"]), &context);
            }
            if is_canonical && (vector["unordered"].is_null() || way == "borrowed") {
                assert_eq!(seen.datum, datum, "{context}");
            }
        }
    }
}

#[test]
fn logical_types_show_javas_values() {
    for (id, datum, vector) in vectors("encoding", 115) {
        match &vector["logical"] {
            Json::Null => {}
            Json::String(expected) => assert_eq!(fixtures::displayed(&id, &datum), *expected),
            expected => {
                let found: Duration = fixtures::displayed(&id, &datum).parse().unwrap();
                let expected = ["months", "days", "millis"].map(|part| &expected[part]);
                assert_eq!(
                    expected,
                    [&found.months, &found.days, &found.millis].map(|&n| Json::from(n)).each_ref()
                );
            }
        }
    }
}

#[test]
fn malformed_datums_are_errors_with_an_offset_and_no_large_allocation() {
    for (id, datum, _) in vectors("malformed", 43) {
        let subject = fixtures::plain(&id);
        let old = random_datum(subject.schema, 1).unwrap();
        let allocated = allocation_counter::measure(|| {
            let errors = (subject.decode)(&old, &datum).map(|(_, seen)| seen.expect_err(&id));
            for error in &errors {
                assert_eq!(error.to_string(), errors[0].to_string(), "{id}");
                assert!(error.offset().is_some_and(|at| at <= datum.len()), "{id}: {error}");
                assert_eq!(error.kind() == ErrorKind::Limit, id.contains("/limit-"), "{error}");
            }
        });
        assert!(allocated.bytes_max < 1 << 16, "{id}: {allocated:?}");
    }
}

#[test]
fn datums_of_another_schema_resolve_as_listed() {
    for (id, datum, vector) in vectors("resolution", 136) {
        let (subject, writer) = (fixtures::resolving(&id), schema(&vector["writer"].to_string()));
        let old = random_datum(subject.schema, 1).unwrap();
        for (way, outcome) in (subject.decode)(&writer, ResolveOptions::new(), &old, &datum) {
            let (context, expected) = (format!("{id}, {way}"), &vector["expect"]);
            if expected == "error" {
                outcome.expect_err(&context);
                continue;
            }
            let seen = outcome.unwrap_or_else(|error| panic!("{context}: {error}"));
            assert_is(&seen, subject.schema, text(&expected["json"]), &context);
            if way == "borrowed" {
                assert_eq!(hex::encode(seen.datum), text(&expected["hex"]), "{context}");
            }
        }
    }
}

#[test]
fn each_accepted_borderline_schema_gives_a_type_of_that_schema() {
    let mut vectors = json_lines(&path("fixtures/vectors/schema-errors.jsonl"));
    vectors.retain(|vector| vector["java"] == "accepts" || vector["spec"] == "valid");
    assert_eq!(vectors.len(), 22);
    for vector in vectors {
        let found = fixtures::described(text(&vector["id"]));
        assert_eq!(found.to_json(), schema(text(&vector["schema"])).to_json());
    }
}
