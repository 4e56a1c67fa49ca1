//! Types generated from random schemas must agree with `Value`, which the peers vouch for.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use avro_codegen::Config;
use avro_runtime::value::Reader;
use avro_runtime::{ResolveOptions, Schema};
use serde_json::{Value as Json, json};

use crate::Result;
use crate::case::{Case, comparable, same};
use crate::evolve::Evolver;
use crate::schemas::{Dialect, Inventor};

/// For each datum, prints what comes of it in each way: the value encoded again, or the error.
const REWRITE: &str = r#"
use avro_runtime::prelude::*;
use avro_runtime::{Resolver, Result};

fn rewrite<T: Encode + Decode<'static>>(writer: &str, datums: &[&'static [u8]]) {
    let resolver = Resolver::<T>::new(&writer.parse().unwrap()).unwrap();
    let print = |datum: Result<Vec<u8>>| match datum {
        Ok(datum) => println!("{}", datum.iter().map(|b| format!("{b:02x}")).collect::<String>()),
        Err(error) => println!("{:?}", error.kind()),
    };
    let mut reused = datums.iter().rev().find_map(|datum| resolver.decode(datum).ok());
    for datum in datums {
        print(resolver.decode(datum).and_then(|value| value.encode_to_vec()));
        print(match &mut reused {
            Some(value) => resolver.decode_in_place(value, datum).and_then(|()| value.encode_to_vec()),
            None => resolver.decode(datum).map(|_| Vec::new()),
        });
    }
}
"#;

/// A reader's schema, and datums of it and of an older schema.
struct Pair {
    seed: u64,
    cases: [Case; 2],
    /// The reader's Rust types: the owned one, and its twin if it has one.
    types: Vec<&'static str>,
    code: String,
}

impl Pair {
    fn invent(seed: u64, folder: &Path) -> Result<Self> {
        let mut inventor = Inventor::new(seed, Dialect::ALL);
        let writer = inventor.any(3);
        let reader = Evolver { inventor, rich_defaults: true }.reader_for(&writer)?;
        let case = |ty: &Json| {
            let top =
                json!({"type": "record", "name": "Top", "fields": [{"name": "x", "type": ty}]});
            Case::new(top.to_string(), seed, 10).map(|case| case.with_extremes(seed, true))
        };
        let (cases, file) = ([case(&reader)?, case(&writer)?], folder.join("reader.avsc"));
        fs::write(&file, &cases[0].text)?;
        let code = Config::new().borrowed(true).generate([file])?.code;
        let twin = code.contains("pub struct TopRef<").then_some("TopRef<'static>");
        Ok(Self { seed, cases, types: ["Top"].into_iter().chain(twin).collect(), code })
    }

    fn module(&self) -> Result<String> {
        let mut module = format!("mod seed_{} {{\n{}\npub fn run() {{\n", self.seed, self.code);
        for case in &self.cases {
            let datums: String = case.datums()?.iter().map(|d| format!("&{d:?},")).collect();
            for ty in &self.types {
                writeln!(module, "crate::rewrite::<{ty}>({:?}, &[{datums}]);", case.text)?;
            }
        }
        Ok(module + "}}\n")
    }

    /// Takes this pair's lines of the program's output, and returns how many those are.
    fn check<'a>(&self, lines: &mut impl Iterator<Item = &'a str>) -> Result<usize> {
        let (reader, mut expected) = (&self.cases[0].schema, Vec::new());
        for case in &self.cases {
            let resolving = Reader::resolving(&case.schema, reader, ResolveOptions::new())?;
            let mut outcomes = Vec::new();
            for datum in case.datums()? {
                let outcome = match resolving.decode(&datum) {
                    Ok(value) => comparable(value, reader)?,
                    Err(error) => format!("{:?}", error.kind()),
                };
                outcomes.extend([outcome.clone(), outcome]);
            }
            self.types.iter().for_each(|_| expected.extend_from_slice(&outcomes));
        }
        let found = lines.take(expected.len()).map(|line| outcome(line, reader));
        same(&expected, &found.collect::<Result<Vec<_>>>()?)
    }
}

fn outcome(line: &str, reader: &Schema) -> Result<String> {
    match hex::decode(line) {
        Ok(datum) => comparable(Reader::new(reader).decode(&datum)?, reader),
        Err(_) => Ok(line.to_owned()),
    }
}

/// Builds and runs a crate in `folder`, with a module for each seed.
pub(crate) fn check(folder: &Path, first: u64, count: u64) -> Result {
    fs::create_dir_all(folder.join("src"))?;
    let pairs = (first..first + count).map(|seed| Pair::invent(seed, folder));
    let pairs = pairs.collect::<Result<Vec<_>>>()?;
    let modules = pairs.iter().map(Pair::module).collect::<Result<String>>()?;
    let calls: String = pairs.iter().map(|pair| format!("seed_{}::run();\n", pair.seed)).collect();
    fs::write(folder.join("src/main.rs"), format!("{REWRITE}{modules}fn main() {{\n{calls}}}\n"))?;

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let runtime = root.join("avro-runtime");
    let manifest = format!(
        "[package]\nname = \"compiled\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
         avro-runtime = {{ path = {runtime:?}, default-features = false }}\n\
         [profile.dev]\ndebug = false\nincremental = false\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    let run = Command::new(env!("CARGO")).args(["run", "--quiet"]).current_dir(folder).output()?;
    if !run.status.success() {
        return Err(format!("{:.9000}", String::from_utf8_lossy(&run.stderr)).into());
    }

    let (printed, mut total) = (String::from_utf8(run.stdout)?, 0);
    let mut lines = printed.lines();
    for pair in &pairs {
        let [reader, writer] = [0, 1].map(|side| &pair.cases[side].text);
        let blame =
            |why| format!("seed {}: {why}\n  reader: {reader}\n  writer: {writer}", pair.seed);
        total += pair.check(&mut lines).map_err(blame)?;
    }
    println!("generated types: all {total} cases of {count} pairs of schemas agree with Value");
    Ok(())
}
