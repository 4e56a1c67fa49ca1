//! The compiled reader and writer, for schemas that are known only at run time.
//!
//! A schema compiles once to a [`Layout`], which says what each value is, with names bound and
//! nullable types fused. Writers follow a layout. A writer's schema and a reader's compile to a
//! [`Program`], which readers pull values from. `Value`, rows, JSON and `explain` are all written
//! on these two, and so accept the same input and word its faults alike.

mod branch;
mod compile;
mod layout;
mod logical;
mod ops;
mod pull;
mod reader;
mod scalar;
mod wording;

use std::sync::{Arc, OnceLock};

pub(crate) use branch::Fit;
pub(crate) use layout::{Layout, Node, Shape};
pub(crate) use logical::{check_written, padded};
#[cfg(feature = "serde")]
pub(crate) use ops::Code;
pub use ops::{FieldDefault, FieldOp, Items, Op, Program, RecordOps};
pub use pull::{Checks, Selected, Token};
#[cfg(feature = "serde")]
pub(crate) use pull::{decimal_bytes, uuid_text};
pub use reader::ProgramReader;
pub(crate) use scalar::Scalar;
#[cfg(feature = "serde")]
pub(crate) use scalar::narrows_exactly;
pub(crate) use wording::unknown;

use crate::wire::{Decoder, RunId, Skipper, SkipperBuilder};
use crate::{Result, Schema};

/// What is compiled from a schema alone. It is kept with the schema, so that a call that takes a
/// schema and one datum does not pay for the schema's size.
#[derive(Default)]
struct Compiled {
    layout: OnceLock<Arc<Layout>>,
    program: OnceLock<Arc<Program>>,
    skipper: OnceLock<(Skipper, RunId)>,
}

impl Layout {
    /// The layout of `schema`.
    #[inline]
    pub(crate) fn of(schema: &Schema) -> &Arc<Self> {
        schema.attachment::<Compiled>().layout.get_or_init(|| Arc::new(Self::compile(schema)))
    }
}

impl Program {
    /// The program that reads data of `schema` as that same schema.
    pub(crate) fn of(schema: &Schema) -> &Arc<Self> {
        schema.attachment::<Compiled>().program.get_or_init(|| Arc::new(Self::unresolved(schema)))
    }
}

/// Moves past one datum of `schema`, and checks only as much as it takes to find its end.
pub(crate) fn skip_datum(schema: &Schema, input: &mut Decoder<'_, '_>) -> Result<()> {
    let (skipper, run) = schema.attachment::<Compiled>().skipper.get_or_init(|| {
        let mut builder = SkipperBuilder::new(schema.table());
        let run = builder.value(schema.root_type());
        (builder.finish(), run)
    });
    skipper.skip(*run, input)
}
