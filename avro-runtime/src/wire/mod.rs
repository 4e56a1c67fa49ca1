//! The binary encoding's primitives, which know nothing of Rust's types.
//!
//! Everything on the good path is inlined into the function of the record that uses it, and
//! everything else takes its arguments by value, so that the cursor can stay in registers.

mod blocks;
mod bulk;
mod decoder;
mod encoder;
mod fault;
mod parts;
#[allow(unsafe_code)]
mod raw;
mod skip;
mod varint;

pub use decoder::Decoder;
pub use encoder::Encoder;
pub(crate) use encoder::Payloads;
pub use fault::Position;
pub(crate) use parts::{Parts, Pieces};
pub(crate) use raw::{assign, owned};

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline(always)]
fn unlikely() {}
