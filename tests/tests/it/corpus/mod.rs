//! Tests that build a crate of generated code. Those on real schemas and files find them through
//! `AVRO_CORPUS`.

mod files;
mod lints;
#[path = "../../../build/rust_path.rs"]
mod rust_path;
mod scratch;

use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value as Json;

use crate::support::text;

fn corpus(path: &Json) -> PathBuf {
    PathBuf::from(env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS names the corpus"))
        .join(text(path))
}

/// The entries of one list in the manifest.
fn manifest(list: &str) -> Vec<Json> {
    let text = fs::read(corpus(&"manifest.json".into())).unwrap();
    serde_json::from_value(serde_json::from_slice::<Json>(&text).unwrap()[list].take()).unwrap()
}
