//! One module for each distinct schema of the fixtures, and tables that lead from a test case to
//! its types.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use avro_codegen::Config;
use avro_idl::{Compilation, Compiler, Schema};
use serde_json::Value;

use crate::Result;
use crate::rust_path::rust_path;

#[derive(Default)]
struct Fixtures {
    code: String,
    /// By the schema's JSON: the paths of its type and of that type's twin.
    types: BTreeMap<String, (String, String)>,
    /// By the name of a macro, and then by a case's id: the arguments for that macro.
    tables: BTreeMap<&'static str, BTreeMap<String, String>>,
}

pub(crate) fn generate(out: &Path) -> Result {
    let mut fixtures = Fixtures::default();
    let vectors = [
        ("encoding", "schema", "plain"),
        ("malformed", "schema", "plain"),
        ("resolution", "reader", "resolving"),
    ];
    for (file, key, table) in vectors {
        for vector in lines(file)? {
            let (owned, twin) = fixtures.add_text(&vector[key].to_string())?;
            let id = format!("{file}/{}", text(&vector["id"]));
            if !vector["logical"].is_null() {
                fixtures.list("displayed", &id, owned.clone());
            }
            fixtures.list(table, &id, format!("{owned}, {twin}"));
        }
    }
    for vector in lines("schema-errors")? {
        if vector["java"] == "accepts" || vector["spec"] == "valid" {
            let (owned, _) = fixtures.add_text(text(&vector["schema"]))?;
            fixtures.list("described", text(&vector["id"]), owned);
        }
    }
    for entry in fs::read_dir("fixtures/cases")? {
        fixtures.add_case(&entry?.path())?;
    }
    Ok(fs::write(out.join("fixtures.rs"), fixtures.finish()?)?)
}

impl Fixtures {
    fn add_case(&mut self, dir: &Path) -> Result {
        let Ok(case) = fs::read(dir.join("case.json")) else { return Ok(()) };
        let case: Value = serde_json::from_slice(&case)?;
        if case["expect"] == "error" && !dir.join("data.avro").exists() {
            return Ok(());
        }
        let entry = dir.join(text(&case["schema"]));
        let mut files: Vec<PathBuf> = fs::read_dir(dir)?.flatten().map(|e| e.path()).collect();
        files.retain(|file| {
            *file == entry
                || file.extension() == Some("avsc".as_ref()) && !file.ends_with("writer.avsc")
        });
        let schema = Compiler::new().import_dir(dir).compile([&entry])?.main_schema()?;
        let (owned, twin) = self.add(&Compiler::new().compile(files)?, &schema)?;
        let id = dir.file_name().unwrap_or_default().to_string_lossy();
        self.list("filed", &id, format!("{owned}, {twin}"));
        Ok(())
    }

    fn add_text(&mut self, text: &str) -> Result<(String, String)> {
        let compilation = Compiler::new().compile_text("schema.avsc", text)?;
        self.add(&compilation, &compilation.main_schema()?)
    }

    fn add(&mut self, compilation: &Compilation, schema: &Schema) -> Result<(String, String)> {
        if let Some(known) = self.types.get(&schema.to_json()) {
            return Ok(known.clone());
        }
        let code = Config::new().borrowed(true).generate_from(compilation)?.code;
        let module = format!("schema_{}", self.types.len());
        writeln!(self.code, "mod {module} {{\n{code}}}")?;

        let owned = format!("{module}::{}", rust_path(schema));
        let name = owned.rsplit("::").next().unwrap_or_default();
        let has_twin = code.contains(&format!(" {name}Ref<'a>"));
        let twin = if has_twin { format!("{owned}Ref<'_>") } else { owned.clone() };
        self.types.insert(schema.to_json(), (owned.clone(), twin.clone()));
        Ok((owned, twin))
    }

    fn list(&mut self, table: &'static str, id: &str, arguments: String) {
        self.tables.entry(table).or_default().insert(id.to_owned(), arguments);
    }

    /// Each table becomes a macro that gives a `match` on an id, with one arm for each type.
    fn finish(mut self) -> Result<String> {
        for (table, cases) in self.tables {
            let mut arms: BTreeMap<String, String> = BTreeMap::new();
            for (id, arguments) in cases {
                write!(arms.entry(arguments).or_default(), "| {id:?} ")?;
            }
            writeln!(self.code, "macro_rules! {table}_fixture {{ ($id:expr) => {{ match $id {{")?;
            for (arguments, ids) in arms {
                writeln!(self.code, "{ids} => {table}!({arguments}),")?;
            }
            writeln!(self.code, "id => panic!(\"no type was generated for {{id}}\") }} }} }}")?;
        }
        Ok(self.code)
    }
}

fn lines(name: &str) -> Result<Vec<Value>> {
    let text = fs::read_to_string(format!("fixtures/vectors/{name}.jsonl"))?;
    Ok(text.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
