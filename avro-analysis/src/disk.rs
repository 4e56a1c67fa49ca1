//! Finds and reads schema files, and tells when one has changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use avro_idl::has_schema_extension;
use walkdir::{DirEntry, WalkDir};

/// Builds put copies of schemas there, and thousands of other files.
const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];

/// What changes when a file is written.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp {
    modified: Option<SystemTime>,
    pub(crate) size: u64,
}

/// Returns the stamp of a regular file.
pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some(Stamp { modified: metadata.modified().ok(), size: metadata.len() })
}

/// Returns the schema files down to `depth` levels under `folder`. Links are not followed, or a
/// rename would edit one file under two names.
pub(crate) fn schemas_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && (name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name))
    };
    WalkDir::new(folder)
        .max_depth(depth)
        .into_iter()
        .filter_entry(move |entry| !is_skipped(entry))
        .flatten()
        .filter(|entry| entry.file_type().is_file() && has_schema_extension(entry.path()))
        .map(DirEntry::into_path)
}
