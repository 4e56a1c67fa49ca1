//! Generates the types that the samples use, and a module for each page, so that none is missed.

use std::error::Error;
use std::fmt::Write;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use avro_codegen::{Config, Mode};

fn main() -> Result<(), Box<dyn Error>> {
    avro_codegen::compile(["schemas"])?;
    Config::new().file_name("tutorial_v1.rs").compile(["tutorial/released/v1"])?;
    Config::new()
        .compatible_with("tutorial/released/v1", Mode::Backward)
        .file_name("tutorial_v2.rs")
        .compile(["tutorial/schemas"])?;

    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("../../docs")? {
        pages.push(entry?.path());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension() == Some("md".as_ref())) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let page = if name == "tutorial" { &tutorial(page, &out)? } else { &path::absolute(page)? };
        let path = format!("{page:?}");
        writeln!(modules, "#[doc = include_str!({path})] mod {} {{}}", name.replace('-', "_"))?;
    }
    Ok(fs::write(out.join("pages.rs"), modules)?)
}

/// Writes a copy of the tutorial whose samples get the version of the schema that its reader has at
/// that point, and checks that the page shows those versions.
fn tutorial(page: &Path, out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let text = fs::read_to_string(page)?;
    for folder in ["tutorial/released/v1", "tutorial/schemas"] {
        if !text.contains(&fs::read_to_string(Path::new(folder).join("order.avdl"))?) {
            return Err(format!("the tutorial does not show the schema in `{folder}`").into());
        }
    }
    let second = text.find("A second version").ok_or("the tutorial has no second version")?;
    let (first, second) = text.split_at(second);
    let with = |part: &str, file| {
        part.replace("include_schemas!()", &format!("include_schemas!({file:?})"))
    };
    let copy = out.join("tutorial.md");
    fs::write(&copy, with(first, "tutorial_v1.rs") + &with(second, "tutorial_v2.rs"))?;
    Ok(copy)
}
