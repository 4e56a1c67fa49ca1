//! Which declaration a name means.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use avro_idl::ir::Name;

use crate::file::{Declared, File};
use crate::place::touches;
use crate::tokens::word_at;
use crate::workspace::Workspace;

impl Workspace {
    /// Returns the definition of a full name, as `from` sees it. Several files may have one, such as
    /// the versions of a schema. Then the first choice is `from`, the second a file that it imports,
    /// and the third the nearest file, by preference one where the type is the outermost.
    pub(crate) fn find_type<'a>(&'a self, from: &'a File, full_name: &str) -> Option<Declared<'a>> {
        let declared = |file: &'a File| Some(Declared { file, index: *file.types.get(full_name)? });
        if let own @ Some(_) = declared(from) {
            return own;
        }
        let definers = self.definers.get(full_name)?;
        let imported = if definers.len() > 1 { self.all_imports(from) } else { HashSet::new() };
        let candidates = definers.iter().filter_map(|path| declared(self.files.get(path)?));
        candidates.min_by_key(|candidate| {
            let path = &*candidate.file.path;
            let shared = path.iter().zip(&from.path).take_while(|(a, b)| a == b).count();
            (
                !imported.contains(path),
                Reverse(shared),
                path.iter().count(),
                candidate.parent.is_some(),
            )
        })
    }

    /// As [`find_type`](Self::find_type), where a short name may also mean a type with no namespace.
    pub(crate) fn resolve<'a>(
        &'a self,
        from: &'a File,
        name: &Name,
        is_short: bool,
    ) -> Option<Declared<'a>> {
        let fallback = || self.find_type(from, name.simple()).filter(|_| is_short);
        self.find_type(from, name.full()).or_else(fallback)
    }

    /// Returns the type that `word` would mean at `offset`.
    pub(crate) fn resolve_word<'a>(
        &'a self,
        from: &'a File,
        word: &str,
        offset: usize,
    ) -> Option<Declared<'a>> {
        let name = Name::new(&word.replace('`', ""), from.namespace_at(offset));
        self.resolve(from, &name, !word.contains('.'))
    }

    /// Returns the name at `offset`, and what it declares or refers to.
    pub(crate) fn name_at(
        &self,
        path: &Path,
        offset: usize,
    ) -> Option<(Range<usize>, Declared<'_>)> {
        let file = self.files.get(path)?;
        if let Some(declared) = file.declarations().find(|it| touches(&it.name_range, offset)) {
            return Some((declared.name_range.clone(), declared));
        }
        if let Some(used) = file.outline.references.iter().find(|it| touches(&it.range, offset)) {
            return Some((used.range.clone(), self.resolve(file, &used.name, used.is_short)?));
        }
        // The parser may have skipped the line that is being typed.
        let word =
            Some(word_at(file.as_str(), offset)).filter(|_| file.outline.has_syntax_error)?;
        Some((word.clone(), self.resolve_word(file, &file.as_str()[word], offset)?))
    }

    /// Returns each use of a named type, in the order of paths and then of the text.
    pub(crate) fn uses_of(&self, target: Declared<'_>) -> Vec<(&File, Range<usize>)> {
        let mut uses = Vec::new();
        for file in self.files.values().filter(|_| target.full_name.is_some()) {
            let references = file.outline.references.iter().filter(|used| {
                used.name.simple() == target.name
                    && self.resolve(file, &used.name, used.is_short) == Some(target)
            });
            uses.extend(references.map(|used| (file, used.range.clone())));
        }
        uses.sort_by_key(|(file, range)| (&file.path, range.start));
        uses
    }

    pub(crate) fn imported(&self, from: &File, import: &str) -> Option<&File> {
        self.import_paths(&from.path, import).iter().find_map(|path| self.files.get(path))
    }

    fn all_imports<'a>(&'a self, from: &'a File) -> HashSet<&'a Path> {
        let (mut found, mut pending) = (HashSet::new(), vec![from]);
        while let Some(file) = pending.pop() {
            let imports = file.outline.imports.iter();
            let imports = imports.filter_map(|(import, _)| self.imported(file, import));
            pending.extend(imports.filter(|import| found.insert(&*import.path)));
        }
        found
    }
}
