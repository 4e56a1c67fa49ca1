//! What a file argument stands for, and what messages call it. `-`, or no path, is the standard
//! stream.

use std::io;
use std::path::Path;

use crate::failure::Failure;

/// Returns `path`, unless it stands for the standard stream.
pub(crate) fn file_path(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

/// Returns what messages call an input.
pub(crate) fn input_name(path: Option<&Path>) -> String {
    file_path(path).map_or_else(|| "<stdin>".to_owned(), |path| path.display().to_string())
}

pub(crate) fn cannot_read(path: Option<&Path>, error: impl std::fmt::Display) -> Failure {
    Failure::input(format!("cannot read `{}`: {error}", input_name(path)))
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::input(in_output(path, error))
}

pub(crate) fn in_output(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}
