//! What a compiled reader is made of.

use std::sync::Arc;

use super::{Layout, Node};
use crate::wire::{QuickKind, QuickStep, RunId, Skipper};

/// How to read data of a writer's schema as a reader's.
pub struct Program {
    /// The reader's schema.
    pub(crate) layout: Arc<Layout>,
    pub root: Op,
    /// Records refer to each other by their positions here, which is what lets them recurse.
    pub(super) records: Vec<RecordOps>,
    pub(super) skipper: Skipper,
}

/// How to read one value.
#[repr(C)] // What is needed for each value comes first, in one cache line.
pub struct Op {
    pub(super) code: Code,
    /// Set if the writer has a union of null and what `code` reads, and the reader takes both.
    pub(super) null: Option<Null>,
    /// The branch of the reader's union that takes what `code` reads, if the reader has a union.
    pub branch: Option<u32>,
    /// Whether that union is a `Shape::Union`, and not just nullable.
    pub is_in_wide_union: bool,
    /// The reader's type for what `code` reads.
    pub(crate) node: Node,
    /// The reader's type as its schema declares it, which is the union if `node` is a branch.
    #[cfg(feature = "serde")]
    pub(crate) declared: Node,
}

impl Op {
    /// The op that reads the whole of the type `node` by `code`.
    pub(super) fn new(code: Code, node: Node) -> Self {
        Self {
            code,
            null: None,
            branch: None,
            is_in_wide_union: false,
            node,
            #[cfg(feature = "serde")]
            declared: node,
        }
    }

    /// The short way to read the value. It says nothing of branches, so it serves no union of the
    /// reader's but a nullable type.
    #[inline]
    pub fn quick_step(&self) -> QuickStep {
        let kind = match self.code {
            _ if self.is_in_wide_union => return QuickStep::NEVER,
            Code::Boolean => QuickKind::Boolean,
            Code::Int => QuickKind::Int,
            Code::Long => QuickKind::Long,
            Code::Float => QuickKind::Float,
            Code::Double => QuickKind::Double,
            Code::Bytes => QuickKind::Bytes,
            Code::Decimal => QuickKind::Decimal,
            Code::String => QuickKind::String,
            _ => QuickKind::Other,
        };
        QuickStep::new(kind, self.null.map(|null| null.writer_branch))
    }
}

#[cfg(feature = "serde")]
impl Op {
    #[inline(always)]
    pub(crate) fn code(&self) -> &Code {
        &self.code
    }

    /// Whether a branch comes before what the code reads, and may be a null.
    #[inline(always)]
    pub(crate) fn is_nullable(&self) -> bool {
        self.null.is_some()
    }
}

/// Where a nullable value's null is on each side.
#[derive(Clone, Copy)]
pub(super) struct Null {
    pub(super) writer_branch: u8,
    pub(super) reader_branch: u32,
}

#[repr(u8)] // A tag of its own is quicker to test than a niche.
pub(crate) enum Code {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    IntAsLong,
    IntAsFloat,
    IntAsDouble,
    LongAsFloat,
    LongAsDouble,
    FloatAsDouble,
    Bytes,
    /// Bytes that hold a `decimal`.
    Decimal,
    /// Bytes that hold a `big-decimal`.
    BigDecimal,
    String,
    /// A string that holds a `uuid`.
    Uuid,
    Fixed(usize),
    /// An enum of so many symbols, which is the same on both sides.
    Symbol {
        key: u32,
        count: usize,
    },
    /// For each of the writer's symbols, the reader's position, or why there is none.
    MappedSymbol {
        key: u32,
        targets: Box<[Result<usize, String>]>,
    },
    Array(Box<Items>),
    Map(Box<Items>),
    Record(usize),
    /// The writer has a union: an op for each of its branches.
    Union(Box<[Op]>),
    /// A branch of the writer's that the reader can't take. The text says what each side has.
    Fail(Box<str>),
    /// The writer lacks the field, and the reader has this default for it.
    Default(Arc<FieldDefault>),
}

/// How to read an array's items or a map's values.
pub struct Items {
    pub op: Op,
    /// Set if the short way reads a whole item: its one step, or those of a record's fields.
    pub(crate) flat: Option<Box<[QuickStep]>>,
    /// Whether the writer's items take no bytes. Never so for the entries of a map.
    pub are_empty: bool,
}

/// A default in the binary encoding, so that it is read as data is.
pub struct FieldDefault {
    pub bytes: Box<[u8]>,
    /// The same bytes, for a reader that lends them.
    #[cfg(feature = "serde")]
    pub(crate) lasting: std::sync::OnceLock<&'static [u8]>,
    pub op: Op,
}

/// How to read one record.
#[derive(Default)]
pub struct RecordOps {
    /// The reader's record, as a key of the layout.
    pub(crate) key: u32,
    /// One for each of the reader's fields, in the order of the writer's.
    pub fields: Box<[FieldOp]>,
    /// For each of those, its short way. A field that has others to skip before it has none.
    pub steps: Box<[QuickStep]>,
    /// Whether that is the reader's order too.
    pub(crate) is_in_order: bool,
    /// The writer's fields after the last that the reader has.
    pub(super) skip_after: Option<RunId>,
    /// What the limits need to know of the writer's record.
    pub(super) is_empty: bool,
    pub(super) writer_field_count: usize,
}

/// How to read one of the reader's fields.
pub struct FieldOp {
    pub op: Op,
    /// The op's short way.
    pub step: QuickStep,
    /// The position of the reader's field.
    pub target: usize,
    /// The writer's fields just before it that the reader lacks.
    pub(super) skip_before: Option<RunId>,
}

impl FieldOp {
    pub(super) fn new(op: Op, target: usize, skip_before: Option<RunId>) -> Self {
        Self { step: op.quick_step(), op, target, skip_before }
    }
}
