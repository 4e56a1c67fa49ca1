//! From schema files to code: the steps that `build.rs`, the macro and the command line share.

use std::path::{Path, PathBuf};

use avro_idl::resolve::Report;
use avro_idl::{Compilation, Compiler};
use proc_macro2::TokenStream;

use crate::emit::tree::Tree;
use crate::model::Model;
use crate::options::Options;
use crate::{Config, Error, Result};

/// Generated code, and what was noticed on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated<Code = String> {
    /// The code, formatted to be read.
    pub code: Code,
    /// The warnings, as they should be shown.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

impl Config {
    /// Generates code from schema files and folders of them, and writes and prints nothing.
    pub fn generate(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Generated> {
        self.generate_from(&self.compiler().compile(paths)?)
    }

    /// As [`generate`](Self::generate), for schemas that are compiled already.
    pub fn generate_from(&self, schemas: &Compilation) -> Result<Generated> {
        let Generated { code, warnings, files } = self.tree(schemas)?;
        let invalid = |why| Error::new(format!("the options make the code invalid: {why}"));
        Ok(Generated { code: code.into_text().map_err(invalid)?, warnings, files })
    }

    pub(crate) fn compiler(&self) -> Compiler {
        let compiler = Compiler::new().lenient(self.lenient).limits(self.limits);
        self.import_dirs.iter().fold(compiler, Compiler::import_dir)
    }

    fn tree(&self, schemas: &Compilation) -> Result<Generated<Tree>> {
        let options = Options::new(self)?;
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
        let code = Tree::new(&Model::new(schemas, &options), &options);
        warnings.extend(options.unmatched());
        Ok(Generated { code, warnings, files })
    }
}

/// What `generate!` expands to.
pub fn expand(config: &Config, paths: &[PathBuf]) -> Result<Generated<TokenStream>> {
    let Generated { code, warnings, files } = config.tree(&config.compiler().compile(paths)?)?;
    Ok(Generated { code: code.into_tokens(), warnings, files })
}
