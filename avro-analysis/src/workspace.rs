//! The set of files, and which of them have to be checked again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use avro_idl::{Limits, import_path};

use crate::disk;
use crate::file::{File, Text};

/// The schema files under some folders, and the texts that an editor has open.
///
/// Paths are compared as they are spelt, so give them all in one way, such as absolute. A file that
/// is open outside the folders brings along the files beside it, and any file brings its imports.
#[derive(Default)]
pub struct Workspace {
    folders: Vec<PathBuf>,
    pub(crate) import_dirs: Vec<PathBuf>,
    pub(crate) lenient: bool,
    pub(crate) limits: Limits,
    pub(crate) files: HashMap<PathBuf, File>,
    /// The files that define each full name.
    pub(crate) definers: HashMap<String, BTreeSet<PathBuf>>,
    /// The open files, with the one that changed last at the end.
    pub(crate) open: Vec<PathBuf>,
    /// The files whose problems may have changed since their last check.
    pub(crate) stale: BTreeSet<PathBuf>,
    /// For each file, those whose check has read it.
    pub(crate) dependents: HashMap<PathBuf, HashSet<PathBuf>>,
}

impl Workspace {
    /// Adds a folder in which to find imports and types, as [`avro_idl::Compiler::import_dir`].
    #[must_use]
    pub fn import_dir(mut self, dir: impl AsRef<Path>) -> Self {
        self.import_dirs.push(dir.as_ref().to_owned());
        self
    }

    /// Makes warnings of some errors, as [`avro_idl::Compiler::lenient`].
    #[must_use]
    pub fn lenient(self, lenient: bool) -> Self {
        Self { lenient, ..self }
    }

    /// Sets the limits on a schema's nesting and size.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets the folders whose schemas belong to the workspace, and reads them.
    pub fn set_folders(&mut self, folders: Vec<PathBuf>) {
        self.folders = folders;
        self.stale.extend(self.files.keys().cloned());
        self.refresh();
    }

    /// Has `text` stand for the file, which need not exist, until it is closed. Call this again
    /// after each change.
    pub fn open(&mut self, path: &Path, text: &str) {
        let is_new = !self.is_open(path);
        self.open.retain(|open| open != path);
        self.open.push(path.to_owned());
        self.replace(path, Some(File::new(path, text, None, &self.limits)));
        if is_new && !self.is_in_folders(path) {
            self.refresh();
        } else {
            self.read_with_imports(vec![path.to_owned()], |_| false);
        }
    }

    /// Goes back to what the disk has for the file.
    pub fn close(&mut self, path: &Path) {
        self.open.retain(|open| open != path);
        self.read(path);
    }

    /// Looks for files that were added, changed or removed on the disk.
    pub fn refresh(&mut self) {
        let folders = self.folders.iter().chain(&self.import_dirs);
        let mut paths: Vec<_> = folders.flat_map(|it| disk::schemas_in(it, usize::MAX)).collect();
        for path in self.open.iter().filter(|path| !self.is_in_folders(path)) {
            paths.extend(path.parent().into_iter().flat_map(|folder| disk::schemas_in(folder, 1)));
        }
        paths.extend(self.open.iter().cloned());
        let kept = self.read_with_imports(paths, |file| file.stamp != disk::stamp(&file.path));
        let gone: Vec<_> = self.files.keys().filter(|it| !kept.contains(*it)).cloned().collect();
        gone.iter().for_each(|path| self.replace(path, None));
        // The settings of the linter may have changed.
        self.stale.extend(self.open.iter().cloned());
    }

    /// Returns the text of a file of the workspace.
    pub fn text(&self, path: &Path) -> Option<&Text> {
        self.files.get(path).map(|file| &file.text)
    }

    pub(crate) fn is_open(&self, path: &Path) -> bool {
        self.open.iter().any(|open| open == path)
    }

    pub(crate) fn is_in_folders(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }

    /// Returns where the compiler looks for an import, in order.
    pub(crate) fn import_paths(&self, from: &Path, import: &str) -> Vec<PathBuf> {
        let folders = from.parent().into_iter().chain(self.import_dirs.iter().map(|dir| &**dir));
        folders.map(|folder| import_path(folder, import)).collect()
    }

    /// Reads those of `pending` and of all that they import which are new or outdated. Returns
    /// every path that it came by.
    fn read_with_imports(
        &mut self,
        mut pending: Vec<PathBuf>,
        is_outdated: impl Fn(&File) -> bool,
    ) -> HashSet<PathBuf> {
        let mut seen = HashSet::new();
        while let Some(path) = pending.pop() {
            if !seen.insert(path.clone()) {
                continue;
            }
            if self.files.get(&path).is_none_or(|file| file.stamp.is_some() && is_outdated(file)) {
                self.read(&path);
            }
            for (import, _) in self.files.get(&path).iter().flat_map(|file| &file.outline.imports) {
                pending.extend(self.import_paths(&path, import));
            }
        }
        seen
    }

    fn read(&mut self, path: &Path) {
        let stamp = disk::stamp(path).filter(|stamp| stamp.size <= self.limits.schema_size as u64);
        let text = stamp.and_then(|_| fs::read_to_string(path).ok());
        // Editors hide the byte order mark of a file, and count no column for it.
        let text = text.as_ref().map(|text| text.trim_start_matches('\u{feff}'));
        self.replace(path, text.map(|text| File::new(path, text, stamp, &self.limits)));
    }

    fn replace(&mut self, path: &Path, new: Option<File>) {
        let old = self.files.remove(path);
        let keeps_names = match (&old, &new) {
            (None, None) => return,
            (Some(old), Some(new)) => {
                old.types.len() == new.types.len()
                    && old.types.keys().all(|name| new.types.contains_key(name))
            }
            _ => false,
        };
        for name in old.iter().flat_map(|old| old.types.keys()) {
            if let Some(definers) = self.definers.get_mut(name)
                && definers.remove(path)
                && definers.is_empty()
            {
                self.definers.remove(name);
            }
        }
        if let Some(new) = new {
            for name in new.types.keys() {
                self.definers.entry(name.clone()).or_default().insert(path.to_owned());
            }
            self.files.insert(path.to_owned(), new);
        }

        self.stale.insert(path.to_owned());
        self.stale.extend(self.dependents.remove(path).unwrap_or_default());
        // Any file may have missed this one, or one of its names. Each is marked once, and not
        // again for every file that a refresh adds.
        if !keeps_names && !self.dependents.is_empty() {
            self.stale.extend(self.files.keys().cloned());
            self.dependents.clear();
        }
    }
}
