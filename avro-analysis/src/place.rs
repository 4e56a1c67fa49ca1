//! The words that all answers share.

use std::ops::Range;
use std::path::PathBuf;

use avro_idl::outline::DeclarationKind;

/// A range of bytes in the [`Text`](crate::Text) of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file.
    pub path: PathBuf,
    /// The bytes.
    pub range: Range<usize>,
}

/// A change to a [`Text`](crate::Text). Edits that come together are in order, and don't overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes to replace, counted before any edit is made.
    pub range: Range<usize>,
    /// What takes their place. Its lines end in `\n`.
    pub text: String,
}

impl Edit {
    pub(crate) fn insert(offset: usize, text: String) -> Self {
        Self { range: offset..offset, text }
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A protocol.
    Protocol,
    /// A message of a protocol.
    Message,
    /// A record or an error.
    Record,
    /// An enum.
    Enum,
    /// A fixed.
    Fixed,
    /// A field, or a parameter of a message.
    Field,
    /// A symbol of an enum.
    Symbol,
    /// A word of Avro itself, such as `long` or `logicalType`.
    Keyword,
    /// A file to import.
    File,
}

impl Kind {
    pub(crate) fn of(kind: DeclarationKind) -> Self {
        match kind {
            DeclarationKind::Protocol => Self::Protocol,
            DeclarationKind::Message => Self::Message,
            DeclarationKind::Record | DeclarationKind::Error => Self::Record,
            DeclarationKind::Enum => Self::Enum,
            DeclarationKind::Fixed => Self::Fixed,
            DeclarationKind::Field => Self::Field,
            DeclarationKind::Symbol => Self::Symbol,
        }
    }
}

/// Returns whether a cursor at `offset` is in `range`, or at either end of it.
pub(crate) fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}
