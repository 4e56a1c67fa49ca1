//! Generates the types under test: from `schemas/`, and from each schema of `fixtures/`.

mod fixtures;
mod large;
mod rust_path;

use std::path::{Path, PathBuf};
use std::{env, fs};

use avro_codegen::Config;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    println!("cargo::rerun-if-changed=schemas");
    println!("cargo::rerun-if-changed=fixtures");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fixtures::generate(&out)?;

    fs::write(out.join("wide.avdl"), large::wide())?;
    fs::write(out.join("doubling.avdl"), large::doubling())?;
    let mut borrowed = Config::new();
    borrowed.borrowed(true);

    // Doubtful schemas are meant to be, so their warnings are not passed on.
    let with_builders = borrowed.clone().builders(true).clone();
    let hostile = with_builders.generate(["schemas/hostile".into(), out.join("wide.avdl")])?;
    fs::write(out.join("hostile.rs"), hostile.code)?;
    let lenient = with_builders.clone().lenient(true).generate(["schemas/lenient"])?;
    fs::write(out.join("lenient.rs"), lenient.code)?;

    borrowed
        .shared_bytes("Frame")
        .compile(["schemas/samples".into(), out.join("doubling.avdl")])?;
    options(&out)
}

fn options(out: &Path) -> Result {
    fs::write(out.join("columns.avdl"), large::columns())?;
    let logical = ["schemas/options/logical.avdl".into(), out.join("columns.avdl")];
    Config::new().serde(true).file_name("serde.rs").compile(["schemas/options"])?;
    Config::new().chrono(true).rust_decimal(true).file_name("chrono.rs").compile(&logical)?;
    Config::new().jiff(true).serde(true).file_name("jiff.rs").compile(&logical)?;
    Config::new()
        .logical_type("decimal", "Vec<u8>")
        .logical_type("uuid", "::avro_runtime::Bytes")
        .file_name("raw.rs")
        .compile(["schemas/raw"])?;
    Config::new()
        .borrowed(true)
        .runtime_path("crate::options::renamed_runtime")
        .logical_type("uuid", "String")
        .logical_type("timestamp-millis", "::std::time::SystemTime")
        .logical_type("port", "u16")
        .extern_path("common", "crate::options::with_serde::common")
        .btree_map("Order.totals")
        .boxed("Order.note")
        .boxed("Order.payment")
        .shared_bytes("Order.receipt")
        .derive("Card", "Default")
        .type_attribute("shop.Card", "#[repr(align(64))]")
        .field_attribute("Order.note", "#[doc(alias = \"remark\")]")
        .file_name("custom.rs")
        .compile(["schemas/options"])?;
    Ok(())
}
