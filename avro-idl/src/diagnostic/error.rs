//! The error of this crate: a list of diagnostics.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::Diagnostic;

/// How many diagnostics the text of an error shows.
const SHOWN: usize = 100;

/// The result of reading or writing a schema.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that is wrong with some schemas.
///
/// Both `Display` and `Debug` give the rendered diagnostics, since `Debug` is what a failing
/// `build.rs` or `unwrap` prints.
#[derive(Clone)]
pub struct Error(Arc<Inner>);

struct Inner {
    diagnostics: Vec<Diagnostic>,
    files: Vec<PathBuf>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>, files: Vec<PathBuf>) -> Self {
        Self(Arc::new(Inner { diagnostics, files }))
    }

    pub(crate) fn without_warnings(self) -> Self {
        let errors = self.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
        Self::new(errors.cloned().collect(), self.files().to_vec())
    }

    /// Returns at least one error, followed by any warnings.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Returns every file that was read, so that a build can run again when one changes.
    pub fn files(&self) -> &[PathBuf] {
        &self.0.files
    }

    #[doc(hidden)]
    pub fn is_past_limit(&self) -> bool {
        self.diagnostics().iter().any(|found| found.is_error && found.is_past_limit)
    }

    /// Returns the text of `Display`, with ANSI colours.
    #[doc(hidden)]
    pub fn to_ansi(&self) -> String {
        self.render(Diagnostic::to_ansi)
    }

    fn render(&self, render: impl Fn(&Diagnostic) -> String) -> String {
        let mut parts: Vec<_> = self.diagnostics().iter().take(SHOWN).map(render).collect();
        if self.diagnostics().len() > SHOWN {
            parts.push(format!("... and {} more", self.diagnostics().len() - SHOWN));
        }
        parts.join("\n\n")
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic], Vec::new())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Diagnostic::to_string))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
