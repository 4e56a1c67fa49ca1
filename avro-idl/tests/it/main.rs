//! The front end, through its public interface.

mod builder;
mod corpus;
mod defaults;
mod diagnostics;
mod files;
mod fixtures;
#[cfg(feature = "tooling")]
mod format;
mod idl;
mod lenient;
mod limits;
mod projection;
mod recovery;
mod round_trip;
mod sameness;
mod views;

use std::fs;

use avro_idl::{Compilation, Compiler, Result};
use serde_json::Value;
use tempfile::TempDir;

fn compile(text: &str) -> Result<Compilation> {
    Compiler::new().compile_text("test", text)
}

fn value(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The messages of the errors and warnings.
fn messages(result: &Result<Compilation>) -> Vec<&str> {
    let diagnostics = result.as_ref().map_or_else(|error| error.diagnostics(), |ok| ok.warnings());
    diagnostics.iter().map(|diagnostic| diagnostic.message()).collect()
}

fn folder(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}
