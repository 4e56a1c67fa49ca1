//! The options of every command that takes a schema.

use std::io::Read;
use std::path::{Path, PathBuf};

use avro_idl::{Compilation, Compiler, Limits, Schema};

use crate::failure::{Failure, Result, eprint};
use crate::io;

/// How many warnings are printed in full.
const WARNINGS_SHOWN: usize = 100;

#[derive(clap::Args)]
pub(crate) struct CompileArgs {
    /// A folder in which to find imports and referenced types; may be repeated
    #[arg(short = 'I', long = "import-dir", value_name = "DIR")]
    pub(crate) import_dirs: Vec<PathBuf>,
    /// Accept any schema whose data can be decoded, despite odd names or bad defaults
    #[arg(long)]
    pub(crate) lenient: bool,
}

impl CompileArgs {
    /// Compiles files and folders together, or else standard input, and prints the warnings.
    pub(crate) fn compile(
        &self,
        paths: &[impl AsRef<Path>],
        limits: &Limits,
    ) -> Result<Compilation> {
        self.compile_quietly(paths, limits).map(warned)
    }

    /// As [`compile`](Self::compile), for a command that reports the warnings itself.
    pub(crate) fn compile_quietly(
        &self,
        paths: &[impl AsRef<Path>],
        limits: &Limits,
    ) -> Result<Compilation> {
        let files: Vec<_> =
            paths.iter().filter_map(|path| io::file_path(Some(path.as_ref()))).collect();
        if files.is_empty() {
            return Ok(self
                .compiler(limits)
                .compile_text(&io::input_name(None), read_stdin(limits)?)?);
        }
        if files.len() < paths.len() {
            return Err(Failure::usage("standard input cannot be compiled together with files"));
        }
        Ok(self.compiler(limits).compile(files)?)
    }

    pub(crate) fn compile_text(
        &self,
        name: &str,
        text: impl AsRef<[u8]>,
        limits: &Limits,
    ) -> Result<Compilation> {
        Ok(warned(self.compiler(limits).compile_text(name, text)?))
    }

    pub(crate) fn compiler(&self, limits: &Limits) -> Compiler {
        self.import_dirs
            .iter()
            .fold(Compiler::new(), Compiler::import_dir)
            .lenient(self.lenient)
            .limits(*limits)
    }
}

#[derive(clap::Args)]
pub(crate) struct SchemaArgs {
    /// The named type to use [default: the top-level type, the `schema` line, or the one type that no other uses]
    #[arg(long = "type", value_name = "FULLNAME")]
    pub(crate) type_name: Option<String>,
    #[command(flatten)]
    pub(crate) compile: CompileArgs,
}

impl SchemaArgs {
    /// Returns the schema that a file, a folder or standard input stands for.
    pub(crate) fn load(&self, path: Option<&Path>, limits: &Limits) -> Result<Schema> {
        self.pick(&self.compile.compile(path.as_slice(), limits)?)
    }

    pub(crate) fn pick(&self, compilation: &Compilation) -> Result<Schema> {
        Ok(self
            .type_name
            .as_ref()
            .map_or_else(|| compilation.main_schema(), |name| compilation.schema(name))?)
    }
}

/// Reads just past the limit, so that the compiler reports it.
fn read_stdin(limits: &Limits) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let most = (limits.schema_size as u64).saturating_add(1);
    io::open(None)?
        .take(most)
        .read_to_end(&mut bytes)
        .map_err(|error| io::cannot_read(None, error))?;
    Ok(bytes)
}

fn warned(compilation: Compilation) -> Compilation {
    let warnings = compilation.warnings();
    for warning in warnings.iter().take(WARNINGS_SHOWN) {
        eprint(&(warning.to_ansi() + "\n"));
    }
    if warnings.len() > WARNINGS_SHOWN {
        eprint(&format!("... and {} more warnings", warnings.len() - WARNINGS_SHOWN));
    }
    compilation
}
