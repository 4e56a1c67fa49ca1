//! From schema files to code: the steps that `build.rs`, the macro and the command line share.

use std::path::{Path, PathBuf};

use avro_idl::ir::{Named, Table};
use avro_idl::resolve::Report;
use avro_idl::{Compilation, Compiler};
use proc_macro2::TokenStream;

use crate::emit::tree::Tree;
use crate::model::Model;
use crate::options::Options;
use crate::text::text;
use crate::{Config, Error, Result, graph};

/// Modules are walked by recursion, here and in rustc.
const MAX_MODULE_DEPTH: usize = 128;

/// A cycle of more records than this is likely to pass rustc's default `recursion_limit`.
const LARGE_CYCLE: usize = 64;
/// rustc counts the `Option`, the `Box` and their insides on its way from one record to the next.
const RECURSION_PER_RECORD: usize = 8;

/// Generated code, and what was noticed on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The code, formatted to be read.
    pub code: String,
    /// The warnings, as they should be shown.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// A [`Generated`] with any form of code.
struct Draft<T> {
    code: T,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
}

impl Config {
    /// Generates code from schema files and folders of them, and writes and prints nothing.
    pub fn generate(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Generated> {
        self.generate_from(&self.compiler().compile(paths)?)
    }

    /// As [`generate`](Self::generate), for schemas that `avroc` has compiled already.
    #[doc(hidden)]
    pub fn generate_from(&self, schemas: &Compilation) -> Result<Generated> {
        let Draft { code, warnings, files } = self.draft(schemas, text)?;
        Ok(Generated { code, warnings, files })
    }

    fn compiler(&self) -> Compiler {
        let compiler = Compiler::new().lenient(self.lenient).limits(self.limits);
        self.import_dirs.iter().fold(compiler, Compiler::import_dir)
    }

    fn draft<T>(
        &self,
        schemas: &Compilation,
        emit: fn(&Compilation, &Options<'_>) -> Result<T>,
    ) -> Result<Draft<T>> {
        let options = Options::new(self)?;
        check_namespaces(schemas)?;
        let mut warnings: Vec<_> = schemas.warnings().iter().map(ToString::to_string).collect();
        let (mut files, mut breaks) = (schemas.files().to_vec(), Vec::new());
        for (dir, mode) in &self.released {
            // What is released can't be mended any more.
            let released = self.compiler().lenient(true).compile([dir])?;
            files.extend_from_slice(released.files());
            let report = Report::for_folders(*mode, &[released], schemas);
            breaks.extend((!report.is_compatible()).then(|| report.to_string()));
            warnings.extend(report.warnings().map(ToString::to_string));
        }
        if !breaks.is_empty() {
            return Err(Error::new(breaks.join("\n\n")));
        }
        let code = emit(schemas, &options)?;
        warnings.extend(options.warnings());
        warnings.extend(recursion_warning(schemas.table()));
        Ok(Draft { code, warnings, files })
    }
}

/// Says what rustc needs for many records that refer to each other, since its own error does not.
fn recursion_warning(table: &Table) -> Option<String> {
    let cycles = graph::of_named_types(table);
    let count = cycles.iter().map(Vec::len).max().filter(|&count| count > LARGE_CYCLE)?;
    let limit = (count * RECURSION_PER_RECORD).next_power_of_two();
    Some(format!(
        "warning: {count} records refer to each other; if rustc reports an overflow, put \
         `#![recursion_limit = \"{limit}\"]` at the top of each crate that uses them"
    ))
}

pub(crate) fn check_namespaces(schemas: &Compilation) -> Result {
    let table = schemas.table();
    let is_deep = |named: &&Named| named.name.namespace().split('.').count() > MAX_MODULE_DEPTH;
    let Some(named) = table.named.iter().find(is_deep) else { return Ok(()) };
    let place = table.location(named.span).map(|at| format!(" at {at}")).unwrap_or_default();
    Err(Error::new(format!(
        "the namespace of the type{place} has more than {MAX_MODULE_DEPTH} parts, and each would be a module"
    )))
}

/// What `generate!` expands to, and the files that were read. A macro can't show warnings.
pub fn expand(config: &Config, paths: &[PathBuf]) -> Result<(TokenStream, Vec<PathBuf>)> {
    let schemas = config.compiler().compile(paths)?;
    let Draft { code, files, .. } = config.draft(&schemas, |schemas, options| {
        Ok(Tree::new(&Model::new(schemas, options), options).to_tokens())
    })?;
    Ok((code, files))
}
