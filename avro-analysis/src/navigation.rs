//! Definitions, references and lists of symbols.

use std::ops::Range;
use std::path::Path;

use crate::file::Declared;
use crate::place::{Kind, Place, touches};
use crate::workspace::Workspace;

/// Something that a file declares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, without a namespace.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// The namespace of a named type, the type of a field, or the response of a message.
    pub detail: String,
    /// Where its name is.
    pub place: Place,
    /// The whole declaration.
    pub range: Range<usize>,
    /// The position, in its file's [outline](Workspace::outline), of the symbol around it.
    pub parent: Option<usize>,
}

impl Workspace {
    /// Returns where the name at `offset` is declared, or the start of the file that an import
    /// there names.
    pub fn definition(&self, path: &Path, offset: usize) -> Option<Place> {
        let file = self.files.get(path)?;
        match file.outline.imports.iter().find(|(_, range)| touches(range, offset)) {
            Some((import, _)) => {
                Some(Place { path: self.imported(file, import)?.path.clone(), range: 0..0 })
            }
            None => self.name_at(path, offset).map(|(_, declared)| place(declared)),
        }
    }

    /// Returns the uses of the named type at `offset`, without its definition.
    pub fn references(&self, path: &Path, offset: usize) -> Vec<Place> {
        let uses = self.name_at(path, offset).map(|(_, declared)| self.uses_of(declared));
        let uses = uses.into_iter().flatten();
        uses.map(|(file, range)| Place { path: file.path.clone(), range }).collect()
    }

    /// Returns all that a file declares, in the order of its text.
    pub fn outline(&self, path: &Path) -> Vec<Symbol> {
        self.files.get(path).iter().flat_map(|file| file.declarations()).map(symbol).collect()
    }

    /// Returns the named types whose full names have the letters of `query` in that order, in any
    /// case.
    pub fn search(&self, query: &str) -> Vec<Symbol> {
        let query = query.to_lowercase();
        let matches = |declared: &Declared<'_>| {
            declared.full_name.as_ref().is_some_and(|name| {
                let mut letters = name.full().chars().flat_map(char::to_lowercase);
                query.chars().all(|wanted| letters.any(|letter| letter == wanted))
            })
        };
        let all = self.files.values().flat_map(|file| file.declarations());
        let mut found: Vec<_> = all.filter(matches).map(symbol).collect();
        found.sort_by(|a, b| (&a.name, &a.place.path).cmp(&(&b.name, &b.place.path)));
        found
    }
}

fn place(declared: Declared<'_>) -> Place {
    Place { path: declared.file.path.clone(), range: declared.name_range.clone() }
}

fn symbol(declared: Declared<'_>) -> Symbol {
    let namespace = declared.full_name.as_ref().map(|name| name.namespace());
    Symbol {
        name: declared.name.clone(),
        kind: Kind::of(declared.kind),
        detail: namespace.unwrap_or(&declared.detail).to_owned(),
        place: place(declared),
        range: declared.range.clone(),
        parent: declared.parent,
    }
}
