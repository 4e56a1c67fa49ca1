//! Real files, through types generated from their own schemas.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::File;

use avro_codegen::Config;
use avro_idl::Compiler;
use avro_runtime::file::RawReader;
use avro_runtime::json::Style;
use avro_runtime::{Result, Schema};

use super::rust_path::rust_path;
use super::scratch::Scratch;
use super::{corpus, manifest};
use crate::support::{json_lines, same_json, to_json};

/// Prints each record of a file, encoded again, as a line of hex digits.
const REWRITE: &str = r#"
fn rewrite<T: avro_runtime::DecodeOwned + avro_runtime::Encode>(path: &str) {
    for record in avro_runtime::file::Reader::<T, _>::new(std::fs::File::open(path).unwrap()).expect(path) {
        let datum = record.expect(path).encode_to_vec().expect(path);
        println!("{}", datum.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
}
"#;

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn every_file_decodes_into_generated_types_and_encodes_to_the_same_values() {
    let mut entries = manifest("containers");
    entries.retain(|entry| entry["java_reads"] == true);
    let reader = |path| RawReader::new(File::open(corpus(path)).unwrap()).unwrap();

    let (mut modules, mut calls, mut known) = (String::new(), String::new(), BTreeMap::new());
    for entry in &entries {
        let (schema, index) = (reader(&entry["path"]).header().schema().clone(), known.len());
        let rust = known.entry(schema.to_json()).or_insert_with(|| {
            writeln!(modules, "mod schema_{index} {{\n{}}}", generate(&schema)).unwrap();
            format!("schema_{index}::{}", rust_path(&schema))
        });
        writeln!(calls, "rewrite::<{rust}>({:?});", corpus(&entry["path"])).unwrap();
    }
    let main = format!("{modules}{REWRITE}fn main() {{\n{calls}}}\n");
    let features = "deflate snappy zstandard bzip2 xz".split(' ');
    let features: String = features.map(|name| format!(" -Favro-runtime/{name}")).collect();
    let printed =
        Scratch::new("corpus-files", 2024, "main.rs", &main).cargo(&format!("run{features}"));

    let mut rewritten = printed.lines().map(|line| hex::decode(line).unwrap());
    for entry in &entries {
        let (path, mut count) = (&entry["path"], 0);
        let java = entry["jsonl"].as_str().map(|_| json_lines(&corpus(&entry["jsonl"])));
        let (file, mut java) = (reader(path), java.into_iter().flatten());
        let schema = file.header().schema().clone();
        for block in file.collect::<Result<Vec<_>>>().unwrap() {
            for original in block.datums().map(Result::unwrap) {
                let (ours, json) =
                    (rewritten.next().unwrap(), |d| to_json(&schema, d, Style::Standard));
                assert!(
                    ours == original || json(&ours) == json(original),
                    "{path}, record {count}"
                );
                assert!(
                    java.next().is_none_or(|java| same_json(&json(&ours), &java)),
                    "{path}, line {count}"
                );
                count += 1;
            }
        }
        assert_eq!((entry["records"].as_u64(), java.next()), (Some(count), None), "{path}");
    }
    assert_eq!(rewritten.next(), None);
    println!("{} files of {} schemas", entries.len(), known.len());
}

fn generate(schema: &Schema) -> String {
    let compiled = Compiler::new().lenient(true).compile_text("schema.avsc", schema.to_json());
    Config::new().generate_from(&compiled.unwrap()).unwrap().code
}
