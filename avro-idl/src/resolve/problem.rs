//! What can be wrong where two types meet.

use crate::ir::{Field, Kind, Logical, Name, Span, Table, Type};

pub(super) enum Problem<'a> {
    /// The types are of different kinds, or the reader's union has no branch for the writer's.
    Types,
    /// The writer's name and the reader's, which has no alias for it.
    Names(&'a Name, &'a Name),
    Sizes(usize, usize),
    Logicals(Logical, Logical),
    /// The key of an array's or a map's id, with the writer's id and the reader's.
    Ids(&'static str, [i32; 2]),
    /// This field of the writer's or the reader's has a `field-id` that is no `int`.
    InvalidId(&'a Field),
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
    /// The reader's decimal has the writer's scale, and more digits.
    WiderDecimal(Logical, Logical),
    /// A field of the writer's is skipped, and one of the reader's that could hold it takes its default.
    RenamedField {
        dropped: &'a Field,
        added: &'a Field,
    },
    /// A symbol of the writer's becomes the default, and the reader has one that the writer lacks.
    RenamedSymbol {
        dropped: &'a str,
        added: &'a str,
    },
    PlainAsLogical(Logical),
    TwoBranches {
        source: &'a Type,
        targets: [&'a Type; 2],
    },
}

impl<'a> Problem<'a> {
    /// Returns whether the schemas match in spite of this problem.
    pub(super) fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::BytesAsString
                | Self::PlainAsLogical(_)
                | Self::TwoBranches { .. }
                | Self::WiderDecimal(..)
                | Self::RenamedField { .. }
                | Self::RenamedSymbol { .. }
        )
    }

    /// Returns whether it fails every value of its node.
    pub(super) fn is_blocking(&self) -> bool {
        !self.is_warning() && !matches!(self, Self::Symbols { are_all: false, .. })
    }

    /// Returns where it is in the writer's text and in the reader's.
    pub(super) fn spans(
        &self,
        (writer_type, reader_type): (&Type, &Type),
        tables: (&Table, &Table),
    ) -> (Span, Span) {
        let definition = |table: &Table, ty: &Type| match ty.kind {
            Kind::Named(id) => table[id].span,
            _ => ty.span,
        };
        let (writer, reader) =
            (definition(tables.0, writer_type), definition(tables.1, reader_type));
        match self {
            Self::Types | Self::Names(..) => (writer_type.span, reader_type.span),
            Self::NoDefault(field) => (writer, field.span),
            Self::RenamedField { dropped: source, added: target }
            | Self::TwoSources { sources: [_, source], target }
            | Self::TwoTargets { source, targets: [_, target] } => (source.span, target.span),
            Self::TwoBranches { source, targets: [target, _] } => (source.span, target.span),
            _ => (writer, reader),
        }
    }

    /// Returns the reader's field that it is about, if its node is that field's record.
    pub(super) fn field(&self) -> Option<&'a Field> {
        match *self {
            Self::NoDefault(field)
            | Self::RenamedField { added: field, .. }
            | Self::TwoSources { target: field, .. }
            | Self::TwoTargets { targets: [_, field], .. } => Some(field),
            _ => None,
        }
    }
}
