//! What could be typed at a place. The text there is rarely whole, so `idl` and `json` tell from the
//! tokens before the cursor what is wanted.

mod idl;
mod json;

use std::ops::Range;
use std::path::Path;

use avro_idl::outline::DeclarationKind;
use avro_idl::{Lexeme, PRIMITIVES, idl_identifier, lexemes, logical};

use crate::file::{Declared, File};
use crate::place::{Edit, Kind};
use crate::tokens::{tokens, word_at};
use crate::workspace::Workspace;

const ORDERS: &[&str] = &["ascending", "descending", "ignore"];

/// Something that could be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// What to show in a list.
    pub label: String,
    /// What to match against the part that has been typed.
    pub filter: String,
    /// What it is.
    pub kind: Kind,
    /// The doc of a named type, as plain text.
    pub doc: Option<String>,
    /// The change that puts it in the place of the word at the cursor.
    pub edit: Edit,
}

/// A class of things that may stand at the cursor.
enum Wanted<'a> {
    /// These words, without quotes.
    Keywords(&'static [&'static str]),
    /// These words, in quotes.
    Strings(&'static [&'static str]),
    /// The primitive types, and in IDL the other built-in ones.
    BuiltInTypes,
    NamedTypes,
    LogicalTypes,
    /// The symbols of the type that this word names, if that is an enum.
    SymbolsOfWord(&'a str),
    /// The symbols of this declaration, if it is an enum, and whether they take quotes.
    Symbols(Declared<'a>, bool),
    Files,
}

impl Workspace {
    /// Returns all that could stand at `offset`, whatever has been typed of it so far.
    pub fn completions(&self, path: &Path, offset: usize) -> Vec<Completion> {
        let Some(mut list) = self.files.get(path).and_then(|file| List::at(file, offset)) else {
            return Vec::new();
        };
        let file = list.file;
        let before = &file.as_str()[..list.range.start - usize::from(list.is_in_string)];
        let tokens: Vec<_> = tokens(before).into_iter().map(|range| &before[range]).collect();
        let wanted = match file.outline.is_idl {
            true => idl::wanted(file, &tokens, before.len()),
            false => json::wanted(file, &tokens, offset),
        };
        wanted.into_iter().for_each(|wanted| self.offer(&mut list, wanted));
        list.completions
    }

    fn offer<'a>(&'a self, list: &mut List<'a>, wanted: Wanted<'a>) {
        let (file, offset) = (list.file, list.range.start);
        let is_json = !file.outline.is_idl;
        match wanted {
            Wanted::Keywords(words) => list.add_keywords(words.iter().copied(), false),
            Wanted::Strings(words) => list.add_keywords(words.iter().copied(), true),
            Wanted::LogicalTypes => {
                list.add_keywords(logical::TABLE.iter().map(|row| row.name), true)
            }
            Wanted::BuiltInTypes => {
                let logical = logical::TABLE.iter().filter_map(|row| row.idl_keyword);
                let of_idl = ["array", "map", "union", "decimal"].into_iter().chain(logical);
                list.add_keywords(
                    PRIMITIVES.into_iter().chain(of_idl.filter(|_| !is_json)),
                    is_json,
                );
            }
            Wanted::NamedTypes => {
                let mut names: Vec<_> = self.definers.keys().collect();
                names.sort();
                let namespace = file.namespace_at(offset);
                for declared in names.into_iter().filter_map(|name| self.find_type(file, name)) {
                    list.add_type(declared, namespace);
                }
            }
            Wanted::SymbolsOfWord(word) => {
                if let Some(declared) = self.resolve_word(file, word, offset) {
                    self.offer(list, Wanted::Symbols(declared, true));
                }
            }
            Wanted::Symbols(declared, is_string) => {
                for symbol in declared.members().filter(|it| it.kind == DeclarationKind::Symbol) {
                    list.add(&symbol.name, Kind::Symbol, is_string);
                }
            }
            Wanted::Files => {
                let folders =
                    file.path.parent().into_iter().chain(self.import_dirs.iter().map(|it| &**it));
                let others = self.files.keys().filter(|path| **path != file.path);
                let relative = folders.flat_map(|folder| {
                    others.clone().filter_map(move |path| path.strip_prefix(folder).ok()?.to_str())
                });
                let mut paths: Vec<_> = relative.map(|path| path.replace('\\', "/")).collect();
                paths.sort();
                for path in paths {
                    list.add(&path, Kind::File, true);
                }
            }
        }
    }
}

/// The completions so far, and what they replace.
struct List<'a> {
    file: &'a File,
    range: Range<usize>,
    is_in_string: bool,
    completions: Vec<Completion>,
}

impl<'a> List<'a> {
    /// Returns `None` inside a comment.
    fn at(file: &'a File, offset: usize) -> Option<Self> {
        let before = file.as_str().get(..offset)?;
        let mut range = word_at(file.as_str(), offset);
        let mut is_in_string = false;
        match lexemes(before).last() {
            Some((Lexeme::OpenComment, _)) => return None,
            Some((Lexeme::Comment, at))
                if at.end == offset && before[at.start..].starts_with("//") =>
            {
                return None;
            }
            Some((Lexeme::OpenString, at)) if before[at.clone()].contains('\n') => return None,
            Some((Lexeme::OpenString, at)) => (range.start, is_in_string) = (at.start + 1, true),
            _ => {}
        }
        Some(Self { file, range, is_in_string, completions: Vec::new() })
    }

    fn add_keywords(&mut self, words: impl Iterator<Item = &'static str>, is_string: bool) {
        for word in words {
            self.add(word, Kind::Keyword, is_string);
        }
    }

    fn add_type(&mut self, declared: Declared<'_>, namespace: &str) {
        let Some(name) = &declared.full_name else { return };
        let is_idl = self.file.outline.is_idl;
        let has_dot = self.file.as_str()[self.range.clone()].contains('.');
        let spelling = match name.namespace() == namespace && !has_dot {
            true => {
                idl_identifier(name.simple()).filter(|_| is_idl).unwrap_or(name.simple().to_owned())
            }
            false => name.absolute(),
        };
        if let Some(added) = self.add(&spelling, Kind::of(declared.kind), !is_idl) {
            added.doc.clone_from(&declared.doc);
            if !has_dot {
                name.simple().clone_into(&mut added.filter);
            }
        }
    }

    /// Adds the quotes that a string still lacks. A word that is no string can't go inside one.
    fn add(&mut self, word: &str, kind: Kind, is_string: bool) -> Option<&mut Completion> {
        let is_closed = self.file.as_str()[self.range.end..].starts_with('"');
        let text = match (is_string, self.is_in_string) {
            (false, true) => return None,
            (true, false) => format!("\"{word}\""),
            (true, true) if !is_closed => format!("{word}\""),
            _ => word.to_owned(),
        };
        let (label, edit) = (word.to_owned(), Edit { range: self.range.clone(), text });
        self.completions.push(Completion { filter: label.clone(), label, kind, doc: None, edit });
        self.completions.last_mut()
    }
}
