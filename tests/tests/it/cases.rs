//! `fixtures/cases`: small container files, read into the types of their reader's schemas.

use std::fs;

use avro_runtime::json::Style;

use crate::fixtures;
use crate::support::{json_lines, path, same_json, to_json};

#[test]
fn each_file_reads_as_in_java_owned_in_place_and_borrowed() {
    let mut count = 0;
    for entry in fs::read_dir(path("fixtures/cases")).unwrap() {
        let dir = entry.unwrap().path();
        let Ok(file) = fs::read(dir.join("data.avro")) else { continue };
        let id = dir.file_name().unwrap().to_str().unwrap();
        let case: serde_json::Value =
            serde_json::from_slice(&fs::read(dir.join("case.json")).unwrap()).unwrap();
        let (schema, outcomes) = fixtures::filed(id, &file);
        for outcome in outcomes {
            if case["expect"] == "error" {
                assert!(outcome.is_err(), "{id}");
                continue;
            }
            let datums = outcome.unwrap_or_else(|error| panic!("{id}: {error}"));
            let found = datums.iter().map(|d| to_json(schema, d, Style::Standard)).collect();
            let expected = json_lines(&dir.join("expected.jsonl")).into();
            assert!(same_json(&found, &expected), "{id}:\n{found}\n{expected}");
        }
        count += 1;
    }
    assert_eq!(count, 34);
}
