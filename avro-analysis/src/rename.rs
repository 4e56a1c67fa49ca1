//! Renames a type or a field, and adds the old name as an alias so that old data can still be read.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use avro_idl::ir::{Json, Name};
use avro_idl::outline::DeclarationKind;
use avro_idl::{PRIMITIVES, idl_identifier, quote};

use crate::file::{Declared, File};
use crate::place::Edit;
use crate::tokens::{indentation_before, tokens};
use crate::workspace::Workspace;

/// Why a rename is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(String);

impl fmt::Display for RenameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenameError {}

impl Workspace {
    /// Returns the part of the name at `offset` that a rename would replace, which leaves out its
    /// namespace and quotes.
    ///
    /// # Errors
    ///
    /// If there is no named type or field at `offset`.
    pub fn prepare_rename(&self, path: &Path, offset: usize) -> Result<Range<usize>, RenameError> {
        let (range, _) = self.renamable_at(path, offset)?;
        Ok(simple_name(&self.files[path], range))
    }

    /// Returns the edits, by file, that give the named type or field at `offset` a new simple name.
    /// Call [`refresh`](Self::refresh) first, so that they fit the files that are not open.
    ///
    /// # Errors
    ///
    /// If the name is invalid or taken, or if an error in a file may hide a use of the old name.
    pub fn rename(
        &self,
        path: &Path,
        offset: usize,
        new_name: &str,
    ) -> Result<BTreeMap<PathBuf, Vec<Edit>>, RenameError> {
        let (_, target) = self.renamable_at(path, offset)?;
        let new_name = new_name.trim_matches('`');
        if new_name == target.name {
            return Ok(BTreeMap::new());
        }
        let Some(identifier) = idl_identifier(new_name) else {
            return Err(RenameError(format!(
                "{} is not a valid name: it takes a letter or `_`, and then letters, digits and `_`",
                quote(new_name)
            )));
        };
        let mut uses = self.all_uses(target)?;
        self.check_is_free(target, &uses, new_name)?;

        uses.push((target.file, target.name_range.clone()));
        let mut edits =
            BTreeMap::from([(target.file.path.clone(), Vec::from_iter(alias(target, new_name)))]);
        for (file, range) in uses {
            let is_string = file.as_str()[range.clone()].starts_with('"');
            let text = if is_string { new_name.to_owned() } else { identifier.clone() };
            let edit = Edit { range: simple_name(file, range), text };
            edits.entry(file.path.clone()).or_default().push(edit);
        }
        for edits in edits.values_mut() {
            edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
            join_touching(edits);
        }
        Ok(edits)
    }

    fn renamable_at(
        &self,
        path: &Path,
        offset: usize,
    ) -> Result<(Range<usize>, Declared<'_>), RenameError> {
        let reason = match self.name_at(path, offset) {
            Some((range, it)) if it.full_name.is_some() || it.kind == DeclarationKind::Field => {
                return Ok((range, it));
            }
            Some((_, it)) if it.kind == DeclarationKind::Symbol => {
                "a symbol can't have an alias, so after a rename old data would not be read as it"
            }
            _ => "only a named type or a field can be renamed",
        };
        Err(RenameError(reason.to_owned()))
    }

    /// Returns every use of a type or field, or fails if there may be others.
    fn all_uses(&self, target: Declared<'_>) -> Result<Vec<(&File, Range<usize>)>, RenameError> {
        let in_the_way = |file: &File| {
            let (file, name) = (file.path.display(), quote(&target.name));
            RenameError(format!("mend the errors in `{file}` first, since it may use {name}"))
        };
        let is_field = target.kind == DeclarationKind::Field;
        let mut uses = self.uses_of(target);
        for file in self.files.values() {
            if file.outline.has_syntax_error
                && (file.path == target.file.path || mentions(file, &target.name, is_field))
            {
                return Err(in_the_way(file));
            }
            if is_field {
                let keys = self.keys_for(file, target).ok_or_else(|| in_the_way(file))?;
                uses.extend(keys.into_iter().map(|key| (file, key)));
            }
        }
        Ok(uses)
    }

    fn check_is_free(
        &self,
        target: Declared<'_>,
        uses: &[(&File, Range<usize>)],
        new_name: &str,
    ) -> Result<(), RenameError> {
        let is_taken = match &target.full_name {
            Some(old) => {
                let new = Name::new(new_name, old.namespace());
                // A short name in another namespace could come to mean a type of that namespace.
                let is_captured = |(file, range): &(&File, Range<usize>)| {
                    !file.as_str()[range.clone()].contains('.')
                        && self.resolve_word(file, new_name, range.start).is_some()
                };
                PRIMITIVES.contains(&new_name)
                    || self.definers.contains_key(new.full())
                    || uses.iter().any(is_captured)
            }
            None => target.outer().into_iter().flat_map(Declared::members).any(|other| {
                let mut aliases = other.aliases.iter().flat_map(|aliases| &aliases.items);
                other != target && (other.name == new_name || aliases.any(|(it, _)| it == new_name))
            }),
        };
        if is_taken {
            Err(RenameError(format!("the name {} is taken", quote(new_name))))
        } else {
            Ok(())
        }
    }
}

/// Returns whether `file` has `name` as a whole word, or as the key of an object.
fn mentions(file: &File, name: &str, as_key: bool) -> bool {
    let (text, is_in_name) = (file.as_str(), |c: char| c.is_alphanumeric() || c == '_');
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_key = after.strip_prefix('"').is_some_and(|rest| rest.trim_start().starts_with(':'));
        !before.ends_with(is_in_name) && !after.starts_with(is_in_name) && (is_key || !as_key)
    })
}

/// Returns the part of a written name that follows its last dot, without the quotes.
fn simple_name(file: &File, written: Range<usize>) -> Range<usize> {
    let text = &file.as_str()[written.clone()];
    let quotes = usize::from(text.starts_with('"'));
    written.start + text.rfind('.').map_or(quotes, |dot| dot + 1)..written.end - quotes
}

/// Returns the edit that makes the old name an alias, unless it is one.
fn alias(target: Declared<'_>, new_name: &str) -> Option<Edit> {
    let (text, old) = (target.file.as_str(), Json::from(&*target.name).to_string());
    if let Some(aliases) = &target.aliases {
        let find = |name: &str| aliases.items.iter().find(|(alias, _)| alias == name);
        return match (find(&target.name), find(new_name), aliases.items.last()) {
            (Some(_), ..) => None,
            // The name goes back to what it once was.
            (_, Some((_, range)), _) => Some(Edit { range: range.clone(), text: old }),
            (.., Some((_, last))) => Some(Edit::insert(last.end, format!(", {old}"))),
            _ => Some(Edit { range: aliases.range.clone(), text: format!("[{old}]") }),
        };
    }
    // The alias gets a line of its own if what stands at `offset` has one.
    let separator =
        |offset| indentation_before(text, offset).map_or(" ".to_owned(), |it| format!("\n{it}"));
    if target.file.outline.is_idl {
        let is_field = target.kind == DeclarationKind::Field;
        let at = if is_field { target.name_range.start } else { target.range.start };
        return Some(Edit::insert(at, format!("@aliases([{old}]){}", separator(at))));
    }
    let before = tokens(&text[target.range.start..target.name_range.start]);
    let key = target.range.start + before.iter().nth_back(1).map_or(0, |key| key.start);
    Some(Edit::insert(target.name_range.end, format!(",{}\"aliases\": [{old}]", separator(key))))
}

/// Editors disagree about the order of two edits at one place, so such edits become one.
fn join_touching(edits: &mut Vec<Edit>) {
    edits.dedup_by(|second, first| {
        let touches = first.range.end == second.range.start;
        if touches {
            first.range.end = second.range.end;
            first.text += &second.text;
        }
        touches
    });
}
