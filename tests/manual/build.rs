//! Generates the types that the samples use, and a module for each page, so that none is missed.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    avro_codegen::compile(["schemas"])?;

    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("../../docs")? {
        pages.push(entry?.path());
    }
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension() == Some("md".as_ref())) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/", {page:?})"#);
        writeln!(modules, "#[doc = include_str!({path})] mod {} {{}}", name.replace('-', "_"))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
