//! Running in a build script.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Config, Error, Result};

/// Generates Rust types from schema files and folders of them, with the default options. Call it
/// in `build.rs`, and `avro_runtime::include_schemas!()` in the crate.
pub fn compile(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result {
    Config::new().compile(paths)
}

impl Config {
    /// Generates Rust types from schema files and folders of them, and writes them to one file.
    ///
    /// It tells Cargo to run the script again when a file that was read changes or a folder gets a
    /// new one, and passes warnings on.
    pub fn compile(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let generated = self.generate(&paths)?;

        // Cargo takes a path that doesn't exist as changed, and would never be done.
        let folders = self.import_dirs.iter().chain(self.released.iter().map(|(dir, _)| dir));
        for path in paths.iter().chain(folders).chain(&generated.files).filter(|p| p.exists()) {
            // A line break in a name must not start another instruction.
            println!("cargo::rerun-if-changed={}", path.display().to_string().replace('\n', " "));
        }
        for line in generated.warnings.iter().flat_map(|warning| warning.lines()) {
            // Cargo says "warning" itself.
            println!("cargo::warning={}", line.strip_prefix("warning: ").unwrap_or(line));
        }

        let dir = self.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(PathBuf::from));
        let dir = dir.ok_or_else(|| {
            Error::new("`OUT_DIR` is not set: call this in `build.rs`, or set `out_dir`")
        })?;
        write_if_changed(
            &dir.join(self.file_name.as_deref().unwrap_or("schemas.rs".as_ref())),
            &generated.code,
        )
    }
}

/// An untouched file spares the crate a rebuild.
fn write_if_changed(path: &Path, code: &str) -> Result {
    if fs::read(path).is_ok_and(|old| old == code.as_bytes()) {
        return Ok(());
    }
    let write =
        || path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, code));
    write().map_err(|error| Error::writing(path, &error))
}
