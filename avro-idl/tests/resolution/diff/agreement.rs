//! A diff's verdicts are those of a compatibility report, and it misses no change.

use std::path::PathBuf;
use std::{fs, slice};

use avro_idl::resolve::{ChangeKind, Diff, Direction, Effect, Mode, Report};
use avro_idl::{Compilation, Compiler, Schema};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// Checks the two as one schema each, if they have one, and type by type.
#[track_caller]
fn agree(old: &Compilation, new: &Compilation) {
    let diff = Diff::for_folders(old, new).unwrap();
    check(&diff, |mode| Report::for_folders(mode, slice::from_ref(old), new));
    if let (Ok(old), Ok(new)) = (old.main_schema(), new.main_schema()) {
        agree_as_schemas(&old, &new);
    }
}

#[track_caller]
fn agree_as_schemas(old: &Schema, new: &Schema) -> Diff {
    let diff = Diff::for_schemas(old, new).unwrap();
    check(&diff, |mode| Report::for_schemas(mode, slice::from_ref(old), new));
    if diff.changes().is_empty() {
        let [old, new] =
            [old, new].map(|schema| serde_json::from_str::<Value>(&schema.to_json()).unwrap());
        assert_eq!(old, new);
    }
    diff
}

#[track_caller]
fn check(diff: &Diff, report: impl Fn(Mode) -> Report) {
    for (direction, mode) in
        [(Direction::Backward, Mode::Backward), (Direction::Forward, Mode::Forward)]
    {
        let report = report(mode);
        assert_eq!(diff.is_compatible(direction), report.is_compatible(), "{diff}\n\n{report}");
        if report.is_compatible() {
            let warns = diff
                .changes()
                .iter()
                .any(|change| matches!(change.effect(direction), Effect::Warning(_)));
            assert_eq!(warns, report.warnings().next().is_some(), "{diff}\n\n{report}");
        }
    }
}

/// Makes schemas from so few names and types that two of them have much in common.
fn schema() -> impl Strategy<Value = String> {
    use proptest::sample::{select, subsequence};
    let ty = select(
        &[
            "int",
            "long",
            "date",
            "bytes",
            "string",
            "string?",
            "p.X",
            "p.X?",
            "q.X",
            "Y?",
            "E",
            "F",
            "array<p.X>",
            "array<int>",
            "union { p.X, q.X }",
            "union { null, Y, E, long }",
        ][..],
    );
    let field = (
        ty,
        select(&["", "", "", "@aliases([\"a\"])", "@aliases([\"b\", \"c\"])"][..]),
        any::<bool>(),
    );
    let fields = (subsequence(&["a", "b", "c"][..], 0..=3), [field.clone(), field.clone(), field])
        .prop_map(|(names, fields)| {
            let field = |(name, (ty, aliases, has_default)): (&str, (&str, &str, bool))| {
                let default = if has_default && ty.ends_with('?') { " = null" } else { "" };
                format!("{ty} {aliases} {name}{default};")
            };
            names.into_iter().zip(fields).map(field).collect::<String>()
        });
    let symbols = (subsequence(&["B", "C", "D"][..], 1..=3), select(&["", "= A;"][..]));
    let names = select(&[("", "Y"), ("", "Y"), ("", "Z"), ("@aliases([\"Y\"])", "Z")][..]);
    (proptest::array::uniform4(fields), symbols, names, 1..3).prop_map(|([r, p, q, y], (symbols, default), (alias, name), size)| {
        let [r, p, q, y] = [r, p, q, y].map(|fields| fields.replace('Y', name));
        format!(
            "namespace p; schema R; record R {{ {r} }} record X {{ {p} }} record q.X {{ {} }} {alias} record {name} {{ {y} }}
             enum E {{ A, {} }} {default} fixed F({size});",
            ["E", "F", name].iter().fold(q, |q, name| q.replace(name, &format!("p.{name}"))),
            symbols.join(", "),
        )
    })
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn on_random_schemas(old in schema(), new in schema()) {
        let [old, new] = [old, new].map(|text| Compiler::new().compile_text("schema", text).unwrap());
        agree(&old, &new);
        assert!(Diff::for_folders(&old, &old).unwrap().changes().is_empty());
    }
}

#[test]
fn on_the_vectors() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/vectors/resolution.jsonl");
    for line in fs::read_to_string(path).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let [old, new] = ["writer", "reader"].map(|side| case[side].to_string().parse().unwrap());
        agree_as_schemas(&old, &new);
    }
}

/// Returns copies of a schema's JSON that each differ in one place.
fn mutations(json: &str) -> impl Iterator<Item = String> {
    let edits = [
        (r#""type":"string""#, r#""type":"bytes""#),
        (r#""type":"int""#, r#""type":["null","long"]"#),
        (r#"["null","#, r#"["boolean","#),
        (r#"{"name":""#, r#"{"name":"other_"#),
        (r#""record","name":""#, r#""record","name":"Other"#),
        (r#""symbols":[""#, r#""symbols":["OTHER_"#),
        (r#""fields":[{"#, r#""fields":[{"name":"extra_","type":"int"},{"#),
    ];
    edits.into_iter().flat_map(move |(from, to)| {
        let places = [json.find(from), json.rfind(from)].into_iter().flatten();
        places.map(move |at| format!("{}{to}{}", &json[..at], &json[at + from.len()..]))
    })
}

#[test]
#[ignore = "needs the corpus"]
fn on_the_corpus() {
    let corpus =
        PathBuf::from(std::env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS names the corpus"));
    let manifest: Value =
        serde_json::from_slice(&fs::read(corpus.join("manifest.json")).unwrap()).unwrap();
    let paths = |list: &Value| -> Vec<_> {
        list.as_array()
            .into_iter()
            .flatten()
            .map(|path| corpus.join(path.as_str().unwrap()))
            .collect()
    };
    let entries = manifest["schemas"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["java_accepts"] == true);
    let compile = |entry: &Value| {
        let compiler =
            paths(&entry["import_dirs"]).iter().fold(Compiler::new(), Compiler::import_dir);
        let path = corpus.join(entry["path"].as_str().unwrap());
        compiler.compile(paths(&entry["needs"]).iter().chain([&path])).unwrap()
    };
    let all: Vec<_> = entries.map(compile).collect();
    let names = |all: &Compilation| -> std::collections::HashSet<_> {
        all.schemas()
            .map(|schema| schema.full_name().unwrap().rsplit('.').next().unwrap().to_owned())
            .collect()
    };
    let names: Vec<_> = all.iter().map(names).collect();

    // Files that share the name of a type are often real versions of each other.
    let (mut related, mut mutated) = (0, 0);
    for (at, old) in all.iter().enumerate() {
        assert!(Diff::for_folders(old, old).unwrap().changes().is_empty());
        for other in (at + 1..all.len()).filter(|&other| !names[at].is_disjoint(&names[other])) {
            agree(old, &all[other]);
            related += 1;
        }
        let Ok(old) = old.main_schema() else { continue };
        for new in mutations(&old.to_json()).filter_map(|json| json.parse().ok()) {
            let diff = agree_as_schemas(&old, &new);
            assert!(
                diff.changes().iter().all(|change| change.kind() != ChangeKind::Combined),
                "{diff}"
            );
            mutated += 1;
        }
    }
    println!("{related} pairs of related files, and {mutated} mutations");
    assert!(related > 1000 && mutated > 1000);
}
