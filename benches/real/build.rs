//! Writes each workload's schema, whole and cut to two fields, and generates Rust types for both.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

const MANIFEST: &str = "files/iceberg/unpartition_manifest_v1.avro";
const ALERTS: &str = "files/fink-lsst/part-2-918301.avro";

fn main() {
    println!("cargo::rerun-if-env-changed=AVRO_CORPUS");
    println!("cargo::rerun-if-changed=schemas");
    println!("cargo::rustc-check-cfg=cfg(corpus)");
    let own = |path| fs::read_to_string(path).unwrap();
    workload("table", &own("schemas/table.avsc"), ["customer_id", "weight"]);
    workload("log", &own("schemas/log.avsc"), ["level", "path"]);

    // The real records are other people's, so they are kept outside the project.
    let Some(corpus) = env::var_os("AVRO_CORPUS").map(PathBuf::from) else { return };
    println!("cargo::rustc-cfg=corpus");
    println!("cargo::rustc-env=MANIFEST={}", corpus.join(MANIFEST).display());
    println!("cargo::rustc-env=ALERTS={}", corpus.join(ALERTS).display());
    let alert = header_schema(&corpus.join(ALERTS));
    let parsed: Value = serde_json::from_str(&alert).unwrap();
    let history =
        parsed["fields"].as_array().unwrap().iter().find(|field| field["name"] == "prvDiaSources");
    let source = history.unwrap()["type"][0]["items"][0].to_string();

    workload("manifest", &header_schema(&corpus.join(MANIFEST)), ["status", "snapshot_id"]);
    workload("alert", &alert, ["diaSourceId", "brokerIngestMjd"]);
    workload("source", &source, ["diaSourceId", "psfFlux"]);
}

fn workload(name: &str, schema: &str, two: [&str; 2]) {
    let mut cut: Value = serde_json::from_str(schema).unwrap();
    cut["fields"]
        .as_array_mut()
        .unwrap()
        .retain(|field| two.iter().any(|name| field["name"] == *name));
    generate(name, schema);
    generate(&format!("{name}_two"), &cut.to_string());
}

fn generate(name: &str, schema: &str) {
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join(format!("{name}.avsc"));
    // Cargo watches the file, so a needless write would make it build again.
    if fs::read_to_string(&path).ok().as_deref() != Some(schema) {
        fs::write(&path, schema).unwrap();
    }
    if cfg!(feature = "typed") {
        avro_codegen::Config::new()
            .lenient(true)
            .file_name(format!("{name}.rs"))
            .compile([path])
            .unwrap();
    }
}

/// The value of `avro.schema`: what follows that key and the varint of its length.
fn header_schema(path: &Path) -> String {
    const KEY: &[u8] = b"avro.schema";
    let file = fs::read(path).unwrap();
    let rest =
        &file[file.windows(KEY.len()).position(|window| window == KEY).unwrap() + KEY.len()..];
    let (varint, rest) = rest.split_at(rest.iter().position(|byte| *byte < 0x80).unwrap() + 1);
    let len = varint.iter().rfold(0, |len, byte| len << 7 | usize::from(byte & 0x7f)) / 2;
    String::from_utf8(rest[..len].to_vec()).unwrap()
}
