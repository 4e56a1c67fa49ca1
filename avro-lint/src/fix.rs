//! Changes to a text that mend a finding.

use std::collections::BTreeMap;
use std::ops::Range;

/// One replacement in the file of a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The bytes to replace. They are counted in the text as the compiler reads it, with no byte
    /// order mark and with LF for each line end. [`apply`] allows for that.
    pub range: Range<usize>,
    /// What takes their place.
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }
}

/// Edits that together make a finding go away.
#[derive(Clone, Debug)]
pub struct Fix {
    title: String,
    edits: Vec<Edit>,
    is_safe: bool,
}

impl Fix {
    /// Creates a fix that a person should look at.
    pub(crate) fn new(title: impl AsRef<str>, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| edit.range.start);
        Self { title: avro_idl::printable(title.as_ref()).into_owned(), edits, is_safe: false }
    }

    pub(crate) fn safe(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }

    /// Returns what it does, as an entry of a menu.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Returns the edits, in the order of the text. They don't overlap.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Returns whether it can be applied with no review: it is no guess, and all data is still
    /// written as the same bytes and read as the same values.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }
}

/// Returns `text` with `fixes` applied, where `text` is the file that they were found in, as it is
/// saved. It keeps its byte order mark and its line ends. A fix that touches the place of an earlier
/// one is left out.
///
/// # Panics
///
/// It may panic if the fixes were found in another text.
pub fn apply<'a>(text: &str, fixes: impl IntoIterator<Item = &'a Fix>) -> String {
    let mut edits = BTreeMap::<usize, &Edit>::new();
    for fix in fixes {
        let is_free = |edit: &Edit| {
            let before = edits.range(..=edit.range.end).next_back();
            before.is_none_or(|(_, other)| other.range.end < edit.range.start)
        };
        if fix.edits.iter().all(is_free) {
            edits.extend(fix.edits.iter().map(|edit| (edit.range.start, edit)));
        }
    }

    let body = text.trim_start_matches('\u{feff}');
    let mark = text.len() - body.len();
    // Where each CRLF is in the compiler's text, in which it takes one byte.
    let pairs: Vec<_> = body.match_indices("\r\n").zip(0..).map(|((at, _), n)| at - n).collect();
    let saved = |offset| mark + offset + pairs.partition_point(|&pair| pair < offset);
    let line_end = if pairs.is_empty() { "\n" } else { "\r\n" };

    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits.values() {
        out += &text[copied..saved(edit.range.start)];
        out += &edit.text.replace('\n', line_end);
        copied = saved(edit.range.end);
    }
    out + &text[copied..]
}
