//! Finds types that are used but not defined, in the import folders.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::Loader;
use crate::diagnostic::Report;
use crate::ir::Source;
use crate::syntax::{self, Format, Item, Uses};

impl Loader<'_> {
    /// Loads only the files that are needed, so that the others may be faulty or in conflict.
    pub(super) fn load_referenced_types(&mut self) {
        if self.import_dirs.is_empty() && !self.files.knows_definitions() {
            return;
        }
        let mut index = None;
        let mut defined = HashSet::new();
        let (mut next_reference, mut next_definition) = (0, 0);
        while let Some(reference) = self.unlinked.uses.references.get(next_reference) {
            next_reference += 1;
            let new = &self.unlinked.definitions[next_definition..];
            defined.extend(new.iter().map(|named| named.name.full().to_owned()));
            next_definition += new.len();

            let fallback = reference.is_short.then(|| reference.name.simple().to_owned());
            for name in [reference.name.full().to_owned()].into_iter().chain(fallback) {
                if defined.contains(&name) {
                    break;
                }
                let path = if self.files.knows_definitions() {
                    self.files.defining(&name)
                } else {
                    let index = index.get_or_insert_with(|| self.index());
                    index.get(&name).map(|(_, path)| path.clone())
                };
                if let Some(path) = path {
                    self.load_file(&path);
                    break;
                }
            }
        }
    }

    /// Finds, for each full name, the file to take it from: in the first folder that has it, and
    /// there by preference a file in which it is the outermost type.
    fn index(&mut self) -> HashMap<String, ((usize, bool), PathBuf)> {
        let mut index = HashMap::new();
        for (position, folder) in self.import_dirs.iter().enumerate() {
            for path in self.files.schemas_in(folder).into_iter().flatten() {
                let Ok(bytes) = self.files.read(&path, self.limits.schema_size) else { continue };
                self.read.push(path.clone());
                let source = Source::new("", &String::from_utf8_lossy(&bytes));
                let (mut uses, mut report) = (Uses::default(), Report::default());
                let document = syntax::read(
                    &source,
                    0,
                    Format::of(&path),
                    self.limits,
                    &mut uses,
                    &mut report,
                );
                // A damaged file must not hide a good one that has the same type.
                let document = document.filter(|document| !document.is_partial);
                let items = document.map(|document| document.items).unwrap_or_default();
                for (from_end, item) in items.iter().rev().enumerate() {
                    let Item::Named(named) = item else { continue };
                    let rank = (position, from_end > 0);
                    if index.get(named.name.full()).is_none_or(|(best, _)| rank < *best) {
                        index.insert(named.name.full().to_owned(), (rank, path.clone()));
                    }
                }
            }
        }
        index
    }
}
