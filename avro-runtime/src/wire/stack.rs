//! A bound on the stack that one datum takes.
//!
//! Counting levels is not enough for a Rust type: the function that reads a wide record has a large
//! frame, above all in a debug build, and a recursive one has that frame at each level.

use super::raw::stack_pointer;
use crate::Limits;

/// The stack that each level of [`Limits::nesting`] allows. The default limit then leaves a quarter
/// of a thread's usual 2 MiB to the caller.
const BYTES_PER_LEVEL: usize = 12 << 10;

/// How far down the stack a datum may go.
#[derive(Clone, Copy)]
pub(super) struct StackBudget {
    /// The lowest address that is allowed.
    floor: usize,
    /// The stack pointer at the call before this one.
    caller: usize,
}

impl StackBudget {
    /// Starts where the stack is now. A limit below the default bounds the levels only.
    #[inline(always)]
    pub(super) fn new(limits: &Limits) -> Self {
        let bytes = limits.nesting.max(Limits::DEFAULT.nesting).saturating_mul(BYTES_PER_LEVEL);
        let caller = stack_pointer();
        Self { floor: caller.saturating_sub(bytes), caller }
    }

    /// Notes that a call is about to be made, and says whether there is room for it. Its frame is
    /// taken to be as large as the one before.
    #[inline(always)]
    pub(super) fn allows_call(&mut self) -> bool {
        let here = stack_pointer();
        let frame = std::mem::replace(&mut self.caller, here).wrapping_sub(here);
        here.wrapping_sub(frame) >= self.floor
    }
}
