//! Real schemas, against the answers of Java 1.12.1. `AVRO_CORPUS` names the corpus's folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use avro_idl::{Compilation, Compiler, Schema};
use serde_json::Value;

pub(crate) fn corpus() -> PathBuf {
    std::env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS names the corpus").into()
}

pub(crate) fn read_json(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

pub(crate) fn paths(list: &Value) -> impl Iterator<Item = PathBuf> {
    list.as_array().into_iter().flatten().map(|path| corpus().join(path.as_str().unwrap()))
}

fn hex(schema: &Schema) -> String {
    format!("{:016x}", schema.fingerprint())
}

fn fingerprints(compilation: &Compilation) -> BTreeMap<String, String> {
    compilation
        .schemas()
        .map(|schema| (schema.full_name().unwrap().to_owned(), hex(&schema)))
        .collect()
}

/// The first place where two values differ. Numbers are compared by value.
fn difference(ours: &Value, java: &Value) -> Option<String> {
    match (ours, java) {
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).find_map(|(a, b)| difference(a, b))
        }
        (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
            a.values().zip(b.values()).find_map(|(a, b)| difference(a, b))
        }
        _ => (ours != java)
            .then(|| format!("{:.300} is not Java's {:.300}", ours.to_string(), java.to_string())),
    }
}

fn ensure(holds: bool, what: &str) -> Result<(), Box<dyn std::error::Error>> {
    if holds { Ok(()) } else { Err(what.into()) }
}

fn check(entry: &Value) -> Result<(), Box<dyn std::error::Error>> {
    let path = corpus().join(entry["path"].as_str().unwrap());
    let compiler = paths(&entry["import_dirs"]).fold(Compiler::new(), Compiler::import_dir);
    let compiled = compiler.compile(paths(&entry["needs"]).chain([path.clone()]));
    if entry["java_accepts"] == false {
        return ensure(compiled.is_err(), "accepted, unlike in Java");
    }
    let compilation = compiled?;

    if let Some(output) = entry["java_output"].as_str() {
        let ours = serde_json::from_str(&compilation.to_json_pretty())?;
        difference(&ours, &read_json(&corpus().join(output))).map_or(Ok(()), Err)?;
        ensure(
            serde_json::to_value(fingerprints(&compilation))? == entry["types"],
            "the types' fingerprints differ",
        )?;
    }
    let main = || match entry["full_name"].as_str() {
        Some(name) => compilation.schema(name),
        None if paths(&entry["needs"]).next().is_none() => compilation.main_schema(),
        None => {
            let needs: Vec<_> =
                paths(&entry["needs"]).map(|path| fs::read_to_string(path).unwrap()).collect();
            let needs: Vec<_> = needs.iter().map(String::as_str).collect();
            Schema::link(&fs::read_to_string(&path).unwrap(), &needs, &Default::default())
        }
    };
    if let Some(fingerprint) = entry["fingerprint"].as_str() {
        let schema = main()?;
        ensure(hex(&schema) == fingerprint, "the fingerprint differs")?;
        ensure(schema.to_json().parse::<Schema>()? == schema, "changed by a trip through JSON")?;
        match schema.to_idl() {
            Err(error) if error.to_string().contains("an empty union") => return Ok(()),
            idl => ensure(hex(&idl?.parse()?) == fingerprint, "changed by a trip through IDL")?,
        }
    }
    let again = Compiler::new().compile_text("again.avdl", &compilation.to_idl()?)?;
    ensure(
        fingerprints(&again) == fingerprints(&compilation),
        "types changed by a trip through IDL",
    )?;
    if entry["kind"] == "avpr" || entry["form"] == "protocol" {
        let json = compilation.to_json_pretty();
        let messages = |json: &str| serde_json::from_str::<Value>(json).unwrap()["messages"].take();
        ensure(
            messages(&again.to_json_pretty()) == messages(&json),
            "messages changed by a trip through IDL",
        )?;
        let reread = Compiler::new().compile_text("again.avpr", &json)?;
        ensure(
            messages(&reread.to_json_pretty()) == messages(&json),
            "messages changed by a trip through JSON",
        )?;
    }
    Ok(())
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn every_schema_gets_javas_verdict_json_and_fingerprints() {
    let manifest = read_json(&corpus().join("manifest.json"));
    let entries = manifest["schemas"].as_array().unwrap();
    let failures: Vec<_> = entries
        .iter()
        .filter_map(|entry| Some(format!("{}: {}", entry["path"], check(entry).err()?)))
        .collect();
    assert!(
        failures.is_empty(),
        "{} of {} fail:\n{}",
        failures.len(),
        entries.len(),
        failures.join("\n")
    );
    assert!(!entries.is_empty());
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn canonical_forms_and_fingerprints_match_the_reference_suite() {
    let text = fs::read_to_string(corpus().join("canonical/schema-tests.txt")).unwrap();
    let mut cases = 0;
    for case in text.split("\n<<INPUT").skip(1) {
        let (input, answers) = case.split_once("\n<<canonical ").unwrap();
        let schema: Schema = input.trim_end().trim_end_matches("\nINPUT").parse().unwrap();
        assert_eq!(Some(&*schema.canonical_form()), answers.lines().next());
        if let Some(expected) = answers.lines().find_map(|line| line.strip_prefix("<<fingerprint "))
        {
            assert_eq!(schema.fingerprint().cast_signed(), expected.parse::<i64>().unwrap());
        }
        cases += 1;
    }
    assert_eq!(cases, 34);
}
