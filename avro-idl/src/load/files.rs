//! Where schema files come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::syntax::Format;

/// A tree of files: the disk, a commit, or an editor's buffers.
pub trait Files {
    /// Returns what is the same for every spelling of the file's path. Fails if there is no such
    /// file.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;

    /// Reads the file's bytes, but no more than `most`.
    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>>;

    /// Returns whether `path` is a folder.
    fn is_dir(&self, path: &Path) -> bool {
        path.is_dir()
    }

    /// Returns the schema files anywhere under `folder`, in order, without hidden entries.
    fn schemas_in(&self, folder: &Path) -> Vec<io::Result<PathBuf>> {
        schemas_in(folder).map(|file| file.map_err(io::Error::other)).collect()
    }

    /// Returns what diagnostics call the file.
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }

    /// Returns the file from which to take a type that is used, but neither defined nor imported.
    /// An editor knows that, and so spares the compiler a search of the import folders.
    fn defining(&self, _full_name: &str) -> Option<PathBuf> {
        None
    }

    /// Returns whether [`defining`](Self::defining) takes the place of that search.
    fn knows_definitions(&self) -> bool {
        false
    }
}

/// The file system.
pub struct Disk;

impl Files for Disk {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        // A pipe, such as the shell's `<(...)`, exists but has no canonical path.
        path.canonicalize().or_else(|_| path.metadata().map(|_| path.to_owned()))
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// For text that must not reach the file system.
pub(crate) struct NoFiles;

impl Files for NoFiles {
    fn identify(&self, _: &Path) -> io::Result<PathBuf> {
        Err(io::Error::other(
            "a schema that is parsed from a string has no imports; use `Compiler`",
        ))
    }

    fn read(&self, path: &Path, _: usize) -> io::Result<Vec<u8>> {
        self.identify(path).map(|_| Vec::new())
    }
}

/// Returns whether `path` ends in `.avdl`, `.avsc` or `.avpr`.
pub fn has_schema_extension(path: &Path) -> bool {
    Format::of(path) != Format::Either
}

/// Returns the schema files under `folder`, in order. Hidden entries are editors' and tools' own.
fn schemas_in(folder: &Path) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> + use<> {
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        })
        .filter_map(|entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir() && has_schema_extension(entry.path()))
                .then(|| Ok(entry.into_path())),
            // A link in a circle, or to nothing, hides no schema unless it is named like one.
            Err(error)
                if error.path().is_some_and(|path| {
                    error.loop_ancestor().is_some()
                        || (!path.exists() && !has_schema_extension(path))
                }) =>
            {
                None
            }
            Err(error) => Some(Err(error)),
        })
}

/// Returns `folder` and `relative` joined, with `..` resolved by spelling as in Java.
pub fn import_path(folder: &Path, relative: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for component in folder.join(relative).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(component),
        }
    }
    path
}
