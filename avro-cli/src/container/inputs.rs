//! Finds and opens the files that a command reads.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use avro_idl::Limits;
use avro_runtime::file::RawReader;
use walkdir::{DirEntry, WalkDir};

use super::progress::{self, Reading};
use crate::failure::{Failure, Result, note};
use crate::io;
use crate::output::is_same_file;

/// Opens a container file and reads its header.
pub(super) fn open(path: Option<&Path>, limits: &Limits) -> Result<RawReader<Reading>> {
    RawReader::with_limits(progress::reading(path)?, *limits).map_err(in_file(path))
}

/// Says which file an error is about.
pub(crate) fn in_file<E: Display>(path: Option<&Path>) -> impl Fn(E) -> Failure {
    move |error| {
        // A diagnostic about a schema starts with the word that the command puts first anyway.
        let error = error.to_string();
        let why = error.strip_prefix("error: ").unwrap_or(&error);
        Failure::input(format!("{}: {why}", io::input_name(path)))
    }
}

/// The files that a command's arguments stand for.
pub(crate) struct Inputs {
    pub(crate) files: Vec<PathBuf>,
    /// Those of the files that were found in a folder.
    listed: Vec<PathBuf>,
    /// The keys of the `key=value` folders that the files were found in.
    partition_keys: BTreeSet<String>,
}

impl Inputs {
    /// Replaces each folder among `paths` by its files. No path at all is standard input.
    pub(crate) fn find(paths: &[PathBuf]) -> Result<Self> {
        let mut inputs =
            Self { files: Vec::new(), listed: Vec::new(), partition_keys: BTreeSet::new() };
        for path in paths {
            let before = inputs.files.len();
            match io::file_path(Some(path)).filter(|path| path.is_dir()) {
                Some(folder) => inputs.add_folder(folder)?,
                None => inputs.files.push(path.clone()),
            }
            if inputs.files.len() == before {
                let failure = io::cannot_read(Some(path), "the folder has no data files");
                return Err(failure.help("of its subfolders, only those named key=value are read"));
            }
        }
        if paths.is_empty() {
            inputs.files.push("-".into());
        }
        Ok(inputs)
    }

    /// Adds the files of `folder` and of its partitions, in the order of their names.
    fn add_folder(&mut self, folder: &Path) -> Result {
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
        let is_read = |entry: &DirEntry| match entry.file_type().is_dir() {
            true => partition_key(entry.file_name()).is_some(),
            false => !is_hidden(entry.file_name()),
        };
        for entry in walk.into_iter().filter_entry(is_read) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    self.partition_keys.extend(partition_key(entry.file_name()));
                }
                Ok(entry) => {
                    self.files.push(entry.path().into());
                    self.listed.push(entry.into_path());
                }
                Err(error) if is_about_unread_entry(&error) => {}
                Err(error) => return Err(io::cannot_read(Some(folder), error)),
            }
        }
        Ok(())
    }

    /// Tells the user if `output` is among the files of a folder. It may be a part that they mean
    /// to merge the others into, but more often it is the result of the last run.
    pub(crate) fn note_if_listed(&self, output: Option<&Path>) {
        if let Some(output) = io::file_path(output)
            && self.listed.iter().any(|file| is_same_file(Some(file), output))
        {
            note(format_args!(
                "the output `{}` lies in an input folder, so the records that it has now are read too",
                output.display()
            ));
        }
    }

    /// Tells the user that a partitioned table has columns that its records lack.
    pub(crate) fn note_partitions(&self) {
        if !self.partition_keys.is_empty() {
            let keys: Vec<_> = self.partition_keys.iter().map(|key| format!("`{key}`")).collect();
            note(format_args!(
                "the values of the partitions ({}) are in the folders' names, and not in the records",
                keys.join(", ")
            ));
        }
    }
}

/// Whether Hadoop hides a file of this name, as it does `_SUCCESS` and `.part-0.avro.crc`.
fn is_hidden(name: &OsStr) -> bool {
    matches!(name.as_encoded_bytes(), [b'.' | b'_', ..])
}

/// Returns the key of a folder that is named `key=value`, as Hive and Spark name a partition.
fn partition_key(name: &OsStr) -> Option<String> {
    let name = name.to_string_lossy();
    let (key, _) = name.split_once('=')?;
    (!key.is_empty() && !key.starts_with('.')).then(|| key.to_owned())
}

/// Whether `error` is about a link that is broken or leads back, and that would be left out anyway.
fn is_about_unread_entry(error: &walkdir::Error) -> bool {
    let name = error.path().and_then(Path::file_name).filter(|_| error.depth() > 0);
    name.is_some_and(|name| {
        partition_key(name).is_none() && (is_hidden(name) || error.loop_ancestor().is_some())
    })
}
