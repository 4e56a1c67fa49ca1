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
mod quick;
#[allow(unsafe_code)]
mod raw;
mod skip;
mod stack;
mod varint;

pub(crate) use blocks::BlockCursor;
pub use decoder::Decoder;
#[cfg(feature = "serde")]
pub(crate) use encoder::Aside;
pub use encoder::Encoder;
pub(crate) use encoder::Payloads;
pub use fault::Position;
pub(crate) use parts::{Parts, Pieces};
pub(crate) use quick::QuickKind;
pub use quick::{Quick, QuickStep};
pub(crate) use raw::{assign, owned};
pub(crate) use skip::{RunId, Skipper, SkipperBuilder};
pub use varint::put_long;

/// How many fields of records that take no bytes come free with each datum, and with each such
/// record in an array. Only those beyond count against [`Limits::empty_items`](crate::Limits), so a
/// row of a few null columns counts once, and records that double at each level are still bounded.
const FREE_EMPTY_FIELDS: u32 = 32;

/// The allowance of free fields after `count` more items that take no bytes.
#[inline(always)]
fn add_free_fields(free: u32, count: usize) -> u32 {
    free.saturating_add(u32::try_from(count).unwrap_or(u32::MAX).saturating_mul(FREE_EMPTY_FIELDS))
}

/// Takes `count` fields from the allowance, and returns how many it did not cover.
#[inline(always)]
fn spend_free_fields(free: &mut u32, count: usize) -> usize {
    let covered = u32::try_from(count).unwrap_or(u32::MAX).min(*free);
    *free -= covered;
    count - covered as usize
}

/// Marks the branch that calls it as unlikely.
#[cold]
#[inline(always)]
pub(crate) fn unlikely() {}
