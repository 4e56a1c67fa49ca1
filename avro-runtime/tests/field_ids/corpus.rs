//! Iceberg's own files, read by id under other names, against Java's reading of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use avro_runtime::file::{ReadOptions, Reader, ValueReader};
use avro_runtime::prelude::*;
use avro_runtime::value::Value;
use serde_json::Value as Json;

/// An entry of a manifest list. Its files call the count `added_files_count` or
/// `added_data_files_count`.
#[derive(Avro)]
struct Manifest {
    #[avro(field_id = 504)]
    added: Option<i32>,
    #[avro(field_id = 500)]
    path: String,
    #[avro(field_id = 515, default)]
    sequence: i64,
}

/// Some manifests have no ids, and so the aliases are needed.
#[derive(Avro)]
struct Entry {
    #[avro(field_id = 2, alias = "data_file")]
    file: File,
}

#[derive(Avro)]
struct File {
    #[avro(field_id = 108, alias = "column_sizes", map_as_array, key_id = 117, value_id = 118)]
    sizes: Option<BTreeMap<i64, i64>>,
    #[avro(field_id = 100, alias = "file_path")]
    path: String,
}

/// Returns each record of the files whose names have `word`, with Java's JSON of it.
fn records<T: DecodeOwned + Avro>(word: &str) -> Vec<(T, Json)> {
    let root = PathBuf::from(std::env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS is not set"));
    let (options, mut all) = (ReadOptions::new().match_field_ids(true), Vec::new());
    for entry in fs::read_dir(root.join("files/iceberg")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if !name.contains(word) || !name.ends_with(".avro") {
            continue;
        }
        let file = fs::read(&path).unwrap();
        let typed: Vec<T> =
            Reader::with_options(&file[..], options).unwrap().map(Result::unwrap).collect();
        let values = ValueReader::resolving(&file[..], T::schema(), options).unwrap();
        let values: Vec<Value> = values.map(Result::unwrap).collect();
        let java = fs::read_to_string(path.with_extension("jsonl")).unwrap();
        assert_eq!([typed.len(), values.len()], [java.lines().count(); 2], "{name}");
        all.extend(
            typed.into_iter().zip(java.lines().map(|line| serde_json::from_str(line).unwrap())),
        );
    }
    assert!(all.len() >= 4);
    all
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn manifest_lists_of_both_versions_are_read_by_id() {
    for (manifest, java) in records::<Manifest>("list") {
        assert_eq!(manifest.path, java["manifest_path"]);
        assert_eq!(manifest.sequence, java["sequence_number"].as_i64().unwrap_or(0));
        let added = java.get("added_data_files_count").unwrap_or(&java["added_files_count"]);
        assert_eq!(manifest.added.map(i64::from), added.get("int").unwrap_or(added).as_i64());
    }
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn manifests_of_both_versions_are_read_by_id() {
    for (Entry { file }, java) in records::<Entry>("partition_manifest") {
        assert_eq!(file.path, java["data_file"]["file_path"]);
        let pair = |pair: &Json| (pair["key"].as_i64().unwrap(), pair["value"].as_i64().unwrap());
        let sizes = java["data_file"]["column_sizes"]["array"].as_array();
        assert_eq!(file.sizes, sizes.map(|pairs| pairs.iter().map(pair).collect()));
    }
}
