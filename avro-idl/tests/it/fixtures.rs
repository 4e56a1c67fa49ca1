//! The project's vectors and cases, whose answers are those of Java and the specification.

use std::fs;
use std::path::{Path, PathBuf};

use avro_idl::{Compiler, Limits, Schema};

use crate::{compile, value};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures")
}

#[test]
fn a_schema_is_refused_only_where_java_and_the_specification_agree() {
    let text = fs::read_to_string(fixtures().join("vectors/schema-errors.jsonl")).unwrap();
    assert!(!text.is_empty());
    for case in text.lines().map(value) {
        let warned = compile(case["schema"].as_str().unwrap()).map(|ok| !ok.warnings().is_empty());
        let expected = match (case["java"] == "accepts", case["spec"] == "valid") {
            (false, false) => None,
            // The specification has an invalid logical type ignored, but its author should know.
            (_, is_valid) => {
                Some(!is_valid || case["id"].as_str().unwrap().starts_with("logical-"))
            }
        };
        assert_eq!(warned.as_ref().ok().copied(), expected, "{}: {warned:?}", case["id"]);
    }
}

#[test]
fn the_schemas_of_the_cases_get_their_verdicts() {
    let cases = fs::read_dir(fixtures().join("cases")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = cases.filter(|path| path.is_dir()).collect();
    assert!(!cases.is_empty());
    for dir in cases {
        let case = value(&fs::read_to_string(dir.join("case.json")).unwrap());
        let files = fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().path());
        let json = files.filter(|path| {
            path.extension() == Some("avsc".as_ref()) && !path.ends_with("writer.avsc")
        });
        let result =
            Compiler::new().compile(json.chain([dir.join(case["schema"].as_str().unwrap())]));
        let is_valid = case["expect"] == "ok" || dir.join("data.avro").exists();
        assert_eq!(result.is_ok(), is_valid, "{}: {result:?}", dir.display());
        if let Ok(writer) = fs::read_to_string(dir.join("writer.avsc")) {
            Schema::parse_lenient(&writer, &Limits::DEFAULT).unwrap();
        }
    }
}
