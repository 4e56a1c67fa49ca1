//! Schema texts, and places in them.

/// One schema text.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's path as the user would spell it, or a label such as `<stdin>`.
    pub name: String,
    pub text: String,
}

/// A range of bytes in one of [`Table::sources`](crate::ir::Table::sources).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub source: usize,
    pub start: usize,
    pub end: usize,
}
