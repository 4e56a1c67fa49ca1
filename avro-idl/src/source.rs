//! Schema texts, and places in them.

use std::fmt;
use std::sync::OnceLock;

/// The distance in bytes between two positions whose line and column are remembered.
const MARK_DISTANCE: usize = 512;

/// One schema text.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's path as the user would spell it, or a label such as `<stdin>`.
    pub name: String,
    pub text: String,
    /// Built for the first diagnostic, so that a thousand more don't each scan the text.
    marks: OnceLock<Vec<(usize, usize)>>,
}

impl Source {
    /// The name of the outline that stands in for the text of a schema that was built in code.
    pub const BUILT: &str = "<builder>";

    /// Drops a byte order mark and makes each line end an LF, so that neither changes a doc comment.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        Self { name: name.into(), text, marks: OnceLock::new() }
    }

    /// Returns the line end that `text` has, going by its first line.
    pub fn line_end(text: &str) -> &'static str {
        match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    pub(crate) fn location(&self, offset: usize) -> Location {
        let bytes = self.text.as_bytes();
        let marks = self.marks.get_or_init(|| {
            let ends = bytes.chunks(MARK_DISTANCE).scan((1, 1), |position, chunk| {
                *position = advance(*position, chunk);
                Some(*position)
            });
            std::iter::once((1, 1)).chain(ends).collect()
        });
        let mark = offset / MARK_DISTANCE;
        let (line, column) = advance(marks[mark], &bytes[mark * MARK_DISTANCE..offset]);
        Location { file: self.name.clone(), line, column }
    }
}

fn advance(start: (usize, usize), utf8: &[u8]) -> (usize, usize) {
    utf8.iter().fold(start, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        0x80..=0xBF => (line, column),
        _ => (line, column + 1),
    })
}

/// A range of bytes in one of [`Table::sources`](crate::ir::Table::sources).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: usize,
    pub start: usize,
    pub end: usize,
}

/// A place in a schema text. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, or a label such as `<stdin>`.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", crate::text::printable(&self.file), self.line, self.column)
    }
}
