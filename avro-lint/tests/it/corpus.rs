//! Real schemas. `AVRO_CORPUS` names the corpus's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use avro_idl::{Compilation, Compiler, Disk, Files};
use avro_lint::{Config, Finding, Linter, Rule, apply};
use serde_json::Value;

/// The disk, with another text for one file.
struct Edited<'a>(&'a Path, &'a str);

impl Files for Edited<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.identify(path)
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.into()) } else { Disk.read(path, most) }
    }
}

fn fingerprints(compilation: &Compilation) -> BTreeMap<String, u64> {
    let entry =
        |schema: avro_idl::Schema| (schema.full_name().unwrap().to_owned(), schema.fingerprint());
    compilation.schemas().map(entry).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn findings_agree_with_the_manifest_and_their_fixes_hold() {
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
    let mut total = 0;
    for entry in
        manifest["schemas"].as_array().unwrap().iter().filter(|entry| entry["java_accepts"] == true)
    {
        let path = corpus.join(entry["path"].as_str().unwrap());
        let (name, text) = (path.display().to_string(), fs::read_to_string(&path).unwrap());
        let compiler =
            paths(&entry["import_dirs"]).iter().fold(Compiler::new(), Compiler::import_dir);
        let lint = |text: &str| {
            let inputs = paths(&entry["needs"]).into_iter().chain([path.clone()]);
            let compilation = compiler.compile_from(&Edited(&path, text), inputs).unwrap();
            (Linter::new(&compilation).lint(&name, &Config::default()), compilation)
        };
        let (found, before) = lint(&text);
        total += found.len();
        for (quirk, rule) in [
            ("union-default-not-first", Rule::DefaultNotFirstBranch),
            ("logical-type-on-field", Rule::LogicalTypeOnField),
        ] {
            let is_tagged =
                entry["quirks"].as_array().is_some_and(|quirks| quirks.contains(&quirk.into()));
            assert!(!is_tagged || found.iter().any(|found| found.rule() == rule), "{name}: {rule}");
        }
        if found.is_empty() {
            continue;
        }

        let safe: Vec<_> = found.iter().filter_map(Finding::safe_fix).collect();
        let (left, after) = lint(&apply(&text, safe.iter().copied()));
        assert_eq!(left.len(), found.len() - safe.len(), "{name}");
        assert_eq!(fingerprints(&after), fingerprints(&before), "{name}");

        let (left, _) = lint(&apply(&text, found.iter().filter_map(|found| found.fixes().first())));
        assert!(left.len() < found.len(), "{name}");
        let (left, _) =
            lint(&apply(&text, found.iter().map(|found| found.fixes().last().unwrap())));
        assert!(left.is_empty(), "{name}: {}", left[0]);
    }
    assert!(total > 1000);
}
