use std::path::Path;
use std::{error, fmt, io};

/// The result of generating code, fit to return from the `main` of `build.rs`.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why no code was generated: the diagnostics, as they should be shown.
pub struct Error(String);

impl Error {
    pub(crate) fn new(text: impl fmt::Display) -> Self {
        Self(text.to_string())
    }

    pub(crate) fn writing(path: &Path, error: &io::Error) -> Self {
        Self(format!("can't write `{}`: {error}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The readable message, since that is what a failing `build.rs` prints. It starts on a new line,
/// after the `Error: ` that Rust puts first.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no code was generated from the Avro schemas\n\n{}", self.0)
    }
}

impl error::Error for Error {}

impl From<avro_idl::Error> for Error {
    fn from(error: avro_idl::Error) -> Self {
        Self::new(error)
    }
}
