//! The entry point for schema files.

use std::path::{Path, PathBuf};

use crate::load::{Disk, Files, Loader};
use crate::syntax::Format;
use crate::{Compilation, Limits, Result};

/// Compiles `.avdl`, `.avsc` and `.avpr` files that refer to each other.
///
/// ```no_run
/// let compilation = avro_idl::Compiler::new().import_dir("vendor").compile(["schemas"])?;
/// println!("{}", compilation.schema("shop.Order")?.to_json_pretty());
/// # Ok::<(), avro_idl::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    import_dirs: Vec<PathBuf>,
    lenient: bool,
    limits: Limits,
}

impl Compiler {
    /// Creates a strict compiler with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder in which to find imports, after the importing file's own, and types that are
    /// used but not defined.
    pub fn import_dir(mut self, dir: impl AsRef<Path>) -> Self {
        self.import_dirs.push(dir.as_ref().to_owned());
        self
    }

    /// Makes a warning of every fault that leaves data decodable, such as an odd name or a bad
    /// default.
    pub fn lenient(mut self, lenient: bool) -> Self {
        self.lenient = lenient;
        self
    }

    /// Sets the limits on a schema's nesting and size.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Compiles files, and the schema files anywhere under folders. Their order makes no difference.
    ///
    /// # Errors
    ///
    /// Reports all independent faults together.
    pub fn compile(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Compilation> {
        self.compile_from(&Disk, paths)
    }

    /// As [`compile`](Self::compile), with the inputs and imports taken from `files`.
    #[doc(hidden)]
    pub fn compile_from(
        &self,
        files: &dyn Files,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Compilation> {
        let mut loader = self.loader(files);
        loader.add_paths(paths.into_iter().map(|path| path.as_ref().to_owned()).collect());
        loader.finish().map(Compilation)
    }

    /// Compiles JSON or IDL text in UTF-8, which diagnostics will call `name`. Its imports are
    /// relative to the current folder.
    ///
    /// # Errors
    ///
    /// Reports all independent faults together.
    pub fn compile_text(&self, name: &str, text: impl AsRef<[u8]>) -> Result<Compilation> {
        let mut loader = self.loader(&Disk);
        loader.add_text(name, text.as_ref(), Format::Either);
        loader.finish().map(Compilation)
    }

    fn loader<'a>(&'a self, files: &'a dyn Files) -> Loader<'a> {
        Loader::new(files, &self.import_dirs, &self.limits, self.lenient)
    }
}
