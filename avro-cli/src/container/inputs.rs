//! Opening the files that a command reads.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use avro_idl::Limits;
use avro_runtime::file::RawReader;

use super::progress::{self, Reading};
use crate::failure::{Failure, Result};
use crate::io;

/// Opens a container file and reads its header.
pub(super) fn open(path: Option<&Path>, limits: &Limits) -> Result<RawReader<Reading>> {
    RawReader::with_limits(progress::reading(path)?, *limits).map_err(in_file(path))
}

/// Says which file an error is about.
pub(super) fn in_file<E: Display>(path: Option<&Path>) -> impl Fn(E) -> Failure {
    move |error| Failure::input(format!("{}: {error}", io::input_name(path)))
}

/// `paths` with each folder replaced by its files, or else standard input.
pub(super) fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    if paths.is_empty() {
        return Ok(vec!["-".into()]);
    }
    let mut files = Vec::new();
    for path in paths {
        match io::file_path(Some(path)).filter(|path| path.is_dir()) {
            Some(folder) => files.extend(files_in(folder)?),
            None => files.push(path.clone()),
        }
    }
    Ok(files)
}

/// By name, without those that Hadoop hides, such as `_SUCCESS` and `.part-0.avro.crc`.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let cannot_read = |error| io::cannot_read(Some(folder), error);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot_read)? {
        let entry = entry.map_err(cannot_read)?;
        let is_hidden = matches!(entry.file_name().as_encoded_bytes(), [b'.' | b'_', ..]);
        if !is_hidden && !entry.path().is_dir() {
            files.push(entry.path());
        }
    }
    if files.is_empty() {
        return Err(io::cannot_read(Some(folder), "the folder has no data files"));
    }
    files.sort();
    Ok(files)
}
