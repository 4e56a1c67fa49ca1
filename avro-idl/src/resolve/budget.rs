//! A bound on the work of comparing two schemas.

/// Many types of one unqualified name can each meet many others, so that two small schemas make a
/// huge plan. This is ample for the largest schemas that are not built to do so.
pub(super) const MAX_STEPS: usize = 1 << 21;

/// The comparison took more than [`MAX_STEPS`].
pub(super) struct TooLarge;

/// The steps that a comparison has taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.0 += steps;
        if self.0 > MAX_STEPS { Err(TooLarge) } else { Ok(()) }
    }
}
