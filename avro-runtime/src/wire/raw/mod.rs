//! All of this crate's `unsafe`, behind safe functions. `docs/performance.md` has what each use
//! is worth.

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(super) mod avx512;
mod cursor;
mod stack;
mod text;

pub(super) use cursor::Cursor;
pub(super) use stack::stack_pointer;
pub(super) use text::utf8;
pub(crate) use text::{assign, owned};

/// `i32` or `i64`. The vector code relies on there being no other.
pub(crate) trait Integer: Copy + Default + Into<i64> + TryFrom<i64> {
    /// Converts a value that is known to fit.
    fn truncate(value: i64) -> Self;
}

impl Integer for i32 {
    #[inline(always)]
    fn truncate(value: i64) -> Self {
        value as Self
    }
}

impl Integer for i64 {
    #[inline(always)]
    fn truncate(value: i64) -> Self {
        value
    }
}
