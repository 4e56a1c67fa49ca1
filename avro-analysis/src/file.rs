//! One schema file: its text, and its outline.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use avro_idl::Limits;
use avro_idl::ir::Source;
use avro_idl::outline::{Declaration, Outline};

use crate::disk::Stamp;
use crate::place::touches;

/// The text of a file as the analysis sees it: each line ends in `\n`, and there is no byte order
/// mark.
#[derive(Debug, PartialEq, Eq)]
pub struct Text {
    text: String,
    line_end: &'static str,
    has_byte_order_mark: bool,
}

impl Text {
    /// Returns the text that offsets count in.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Returns the line end that the file really has.
    pub fn line_end(&self) -> &'static str {
        self.line_end
    }

    /// Returns whether the text that was given to [`open`](crate::Workspace::open) started with a
    /// byte order mark.
    pub fn has_byte_order_mark(&self) -> bool {
        self.has_byte_order_mark
    }
}

pub(crate) struct File {
    pub(crate) path: PathBuf,
    pub(crate) text: Text,
    pub(crate) outline: Outline,
    /// The position of each named type among the declarations, by its full name.
    pub(crate) types: HashMap<String, usize>,
    /// What the disk said when the text was read from it. An editor's text has none.
    pub(crate) stamp: Option<Stamp>,
}

impl File {
    pub(crate) fn new(path: &Path, text: &str, stamp: Option<Stamp>, limits: &Limits) -> Self {
        let source = Source::new(path.display().to_string(), text);
        let is_too_large = text.len() > limits.schema_size;
        let outline = if is_too_large { Outline::default() } else { Outline::new(&source, limits) };
        // In reverse, so that the first definition of a name wins.
        let types = outline
            .declarations
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(index, it)| Some((it.full_name.as_ref()?.full().to_owned(), index)));
        let text = Text {
            text: source.text,
            line_end: Source::line_end(text),
            has_byte_order_mark: text.starts_with('\u{feff}'),
        };
        Self { path: path.to_owned(), text, types: types.collect(), outline, stamp }
    }

    pub(crate) fn as_str(&self) -> &str {
        self.text.as_str()
    }

    /// Returns the declarations that `offset` is in, from the innermost to the outermost.
    pub(crate) fn around(&self, offset: usize) -> impl Iterator<Item = Declared<'_>> {
        self.declarations().rev().filter(move |declared| touches(&declared.range, offset))
    }

    pub(crate) fn declarations(&self) -> impl DoubleEndedIterator<Item = Declared<'_>> {
        (0..self.outline.declarations.len()).map(|index| Declared { file: self, index })
    }

    /// Returns the namespace that a short name has at `offset`.
    pub(crate) fn namespace_at(&self, offset: usize) -> &str {
        let name = self.around(offset).find_map(|declared| declared.get().full_name.as_ref());
        name.map_or(&self.outline.namespace, |name| name.namespace())
    }
}

/// A declaration, with the file that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub(crate) file: &'a File,
    pub(crate) index: usize,
}

impl<'a> Declared<'a> {
    /// As `deref`, for as long as the file lives.
    pub(crate) fn get(self) -> &'a Declaration {
        &self.file.outline.declarations[self.index]
    }

    pub(crate) fn outer(self) -> Option<Self> {
        self.parent.map(|index| Self { index, ..self })
    }

    /// Returns the declarations directly inside this one.
    pub(crate) fn members(self) -> impl Iterator<Item = Self> {
        let later = self.index + 1..self.file.outline.declarations.len();
        later
            .map(move |index| Self { index, ..self })
            .take_while(move |inner| inner.range.start < self.range.end)
            .filter(move |inner| inner.parent == Some(self.index))
    }
}

impl std::ops::Deref for Declared<'_> {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        self.get()
    }
}

impl PartialEq for Declared<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.get(), other.get())
    }
}
