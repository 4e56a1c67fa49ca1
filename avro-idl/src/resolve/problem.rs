//! What can be wrong where two types meet.

use super::graph::Node;
use super::rules::Sides;
use crate::ir::{Field, Kind, Logical, Name, Span, Table, Type};

pub(super) enum Problem<'a> {
    /// The types are of different kinds, or the reader's union has no branch for the writer's.
    Types,
    /// The writer's name and the reader's, which has no alias for it.
    Names(&'a Name, &'a Name),
    Sizes(usize, usize),
    Logicals(Logical, Logical),
    /// The writer lacks this field of the reader's.
    NoDefault(&'a Field),
    TwoSources {
        sources: [&'a Field; 2],
        target: &'a Field,
    },
    TwoTargets {
        source: &'a Field,
        targets: [&'a Field; 2],
    },
    Symbols {
        missing: Vec<&'a str>,
        are_all: bool,
    },
    BytesAsString,
    PlainAsLogical(Logical),
    TwoBranches {
        source: &'a Type,
        targets: [&'a Type; 2],
    },
}

impl<'a> Problem<'a> {
    /// Whether the schemas match in spite of it.
    pub(super) fn is_warning(&self) -> bool {
        matches!(self, Self::BytesAsString | Self::PlainAsLogical(_) | Self::TwoBranches { .. })
    }

    /// Whether it fails every value of its node.
    pub(super) fn is_blocking(&self) -> bool {
        !self.is_warning() && !matches!(self, Self::Symbols { are_all: false, .. })
    }

    /// Where it is in the writer's text and in the reader's.
    pub(super) fn spans(&self, node: &Node<'_>, sides: Sides<'_>) -> (Span, Span) {
        let definition = |table: &Table, ty: &Type| match ty.kind {
            Kind::Named(id) => table[id].span,
            _ => ty.span,
        };
        let (writer, reader) =
            (definition(sides.writer, node.writer), definition(sides.reader, node.reader));
        match self {
            Self::Types | Self::Names(..) => (node.writer.span, node.reader.span),
            Self::NoDefault(field) => (writer, field.span),
            Self::TwoSources { sources: [_, source], target }
            | Self::TwoTargets { source, targets: [_, target] } => (source.span, target.span),
            Self::TwoBranches { source, targets: [target, _] } => (source.span, target.span),
            _ => (writer, reader),
        }
    }

    /// The reader's field that it is about, if its node is that field's record.
    pub(super) fn field(&self) -> Option<&'a Field> {
        match *self {
            Self::NoDefault(field)
            | Self::TwoSources { target: field, .. }
            | Self::TwoTargets { targets: [_, field], .. } => Some(field),
            _ => None,
        }
    }
}
