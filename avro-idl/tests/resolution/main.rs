//! Resolution plans and compatibility reports.

#[cfg(feature = "tooling")]
mod diff;
mod folders;
mod names;
mod plans;
mod reports;

use avro_idl::resolve::plan::Plan;
use avro_idl::resolve::{Mode, Report};
use avro_idl::{Limits, Schema};
use serde_json::Value;

/// JSON in which `'` stands for `"`.
fn schema(json: &str) -> Schema {
    let mut limits = Limits::DEFAULT;
    limits.nesting = 10_000;
    Schema::parse_lenient(&json.replace('\'', "\""), &limits).unwrap()
}

/// Fields are `name: type`, which more members may follow.
fn record(name: &str, fields: &[&str]) -> String {
    let fields = fields.iter().map(|field| field.split_once(':').unwrap());
    let fields: Vec<_> =
        fields.map(|(name, ty)| format!("{{'name':'{name}','type':{ty}}}")).collect();
    format!("{{'type':'record','name':'{name}','fields':[{}]}}", fields.join(","))
}

fn enumeration(name: &str, symbols: &str) -> String {
    format!("{{'type':'enum','name':'{name}','symbols':[{symbols}]}}")
}

#[test]
fn every_vector_gets_its_verdict() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/vectors/resolution.jsonl");
    let vectors = std::fs::read_to_string(path).unwrap();
    assert!(vectors.lines().count() > 100);
    for line in vectors.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let id = &case["id"];
        let [writer, reader] =
            ["writer", "reader"].map(|side| case[side].to_string().parse::<Schema>().unwrap());
        let verdict = case.get("strict_compatible").unwrap_or(&case["compatible"]) == true;

        let backward = Report::for_schemas(Mode::Backward, std::slice::from_ref(&writer), &reader);
        assert_eq!(backward.is_compatible(), verdict, "{id}: {backward}");
        let forward = Report::for_schemas(Mode::Forward, std::slice::from_ref(&reader), &writer);
        assert_eq!(forward.is_compatible(), verdict, "{id}: {forward}");
        if verdict && case["expect"] == "error" {
            assert_eq!(backward.warnings().count(), 1, "{id}");
        }
        if let Err(error) = Plan::new(&writer, &reader, false) {
            assert!(!verdict && case["expect"] == "error", "{id}: {error}");
        }
    }
}
