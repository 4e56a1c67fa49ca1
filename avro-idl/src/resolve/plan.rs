//! How to read data of a writer's schema as a reader's: made once, then run for each datum.

use crate::Schema;
use crate::ir::{NamedId, Type};

#[derive(Clone, Debug)]
pub struct Plan {
    /// The writer's schema or, when fields match by id, one that has the same bytes.
    pub writer: Schema,
    pub reader: Schema,
    pub root: Step,
    /// One entry for each pair of records that differ, which is what lets types recurse.
    pub records: Vec<RecordPlan>,
}

/// How to read one value.
///
/// Where the reader has a union, the step is `Same`, `Branch`, `WriterUnion` or `Fail`.
#[derive(Clone, Debug)]
#[repr(u8)] // A tag of its own is quicker to test than a niche, and it is tested for each field.
pub enum Step {
    /// The bytes are those of the reader's own type, all the way down.
    Same,
    /// The writer has this narrower number.
    Promote(Number),
    /// An array's items or a map's values differ.
    Items {
        step: Box<Step>,
        /// Whether the writer's items take no bytes. Never so for the entries of a map.
        are_empty: bool,
    },
    /// A position in [`Plan::records`].
    Record(usize),
    /// For each of the writer's symbols, the reader's index, or why there is none.
    Symbols(Vec<Result<usize, String>>),
    /// The writer has a union: a step for each of its branches.
    WriterUnion(Vec<Step>),
    /// The value goes to this branch of the reader's union.
    Branch(usize, Box<Step>),
    /// A branch of the writer's that the reader can't take. The text says what each side has.
    Fail(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Int,
    Long,
    Float,
}

#[derive(Clone, Debug)]
pub struct RecordPlan {
    pub writer: NamedId,
    pub reader: NamedId,
    /// One for each of the writer's fields, in its order, and then the defaults. Each of the
    /// reader's fields is the target of exactly one.
    pub fields: Vec<FieldStep>,
}

#[derive(Clone, Debug)]
pub struct FieldStep {
    /// The position of the reader's field, or [`FieldStep::NO_TARGET`] for a skip.
    pub target: usize,
    pub action: Action,
}

impl FieldStep {
    pub const NO_TARGET: usize = usize::MAX;
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Action {
    Read(Step),
    /// The writer lacks the field, and the reader has a default for it.
    Default,
    /// The reader lacks this field of the writer's.
    Skip {
        name: String,
        ty: Type,
    },
}
