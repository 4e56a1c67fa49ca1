//! Generated code gives no warning.

use std::collections::{BTreeMap, BTreeSet};

use avro_codegen::Config;
use serde_json::Value as Json;

use super::scratch::Scratch;
use super::{corpus, manifest};
use crate::support::{path, text};

const CLIPPY: &str = "clippy --no-deps -- -D warnings";

#[test]
#[ignore = "builds other crates"]
fn awkward_schemas_are_clean_in_any_place_and_edition() {
    let schemas = ["schemas/hostile", "schemas/lenient"].map(path);
    let code = |borrowed, serde| {
        let mut config = Config::new();
        config.lenient(true).borrowed(borrowed).serde(serde).generate(&schemas).unwrap().code
    };
    let lints = "//! Types.\n#![warn(missing_docs, unreachable_pub, unused_qualifications)]\n\
                 #![warn(rust_2018_idioms, clippy::pedantic, clippy::nursery)]";
    let shadows = include_str!("../../../src/shadows.rs");
    for (edition, borrowed) in [(2021, false), (2024, true)] {
        let (at_root, hidden) = (code(borrowed, !borrowed), code(borrowed, false));
        let lib = format!("{lints}\n{at_root}\nmod shadowed {{\n{shadows}\n{hidden}}}\n");
        let scratch =
            Scratch::new(&format!("awkward-{edition}-{borrowed}"), edition, "lib.rs", &lib);
        scratch.cargo(CLIPPY);
        scratch.cargo("doc --no-deps --document-private-items");
    }
}

#[test]
#[ignore = "builds other crates"]
fn a_warning_about_serde_fails_no_build_that_denies_warnings() {
    let program = "#[derive(avro_runtime::Avro, serde::Serialize)]\n\
                   pub struct User { #[serde(skip)] pub password: String }";
    let ways = [
        ("#![deny(warnings)]", "check --message-format json"),
        ("#![forbid(warnings)]", "check --message-format json"),
        ("#![deny(deprecated)]", "check --message-format json"),
        ("", "rustc --profile check --message-format json -- -D warnings"),
        ("", "clippy --no-deps --message-format json -- -D warnings"),
    ];
    for (lints, command) in ways {
        let scratch = Scratch::new("serde-warning", 2024, "lib.rs", &format!("{lints}\n{program}"));
        let messages = scratch.cargo(command);
        assert!(messages.contains("`password` has `#[serde(skip)]`"), "{lints} {command}");
    }
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn every_set_and_standalone_schema_of_the_corpus_is_clean() {
    let mut groups: BTreeMap<_, Vec<Json>> = BTreeMap::new();
    for entry in manifest("schemas").into_iter().filter(|entry| entry["java_accepts"] == true) {
        let key = if entry["standalone"] == true { "path" } else { "set" };
        groups.entry(text(&entry[key]).to_owned()).or_default().push(entry);
    }
    let mut distinct = BTreeSet::new();
    for (name, entries) in &groups {
        let listed =
            |key| entries.iter().flat_map(move |e| e[key].as_array()).flatten().map(corpus);
        let mut config = Config::new();
        let files: Vec<_> =
            entries.iter().map(|entry| corpus(&entry["path"])).chain(listed("needs")).collect();
        // Twins double the code, and those of a huge schema would take minutes to show nothing new.
        let is_huge = files.iter().any(|file| file.metadata().unwrap().len() > 300_000);
        listed("import_dirs").fold(config.borrowed(!is_huge), |config, dir| config.import_dir(dir));
        distinct.insert(config.generate(files).unwrap_or_else(|e| panic!("{name}: {e}")).code);
    }
    println!("{} sets and files give {} distinct outputs", groups.len(), distinct.len());
    let module = |(index, code)| format!("pub mod set_{index} {{\n{code}}}\n");
    let lib: String = distinct.iter().enumerate().map(module).collect();
    Scratch::new("corpus-schemas", 2024, "lib.rs", &lib).cargo(CLIPPY);
}
