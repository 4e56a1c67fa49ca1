//! The bytes of a file that have arrived and are not yet read.

use std::ops::Range;

use bytes::Bytes;

use super::buffer::Buffer;
use crate::wire::Decoder;
use crate::{ErrorKind, Limits, Result};

/// The least to ask a source for, so that small blocks don't cost a system call each.
const MIN_READ: usize = 8 << 10;
/// The most room that is made for bytes that are only claimed, beyond those that have come.
const MAX_UNPROVEN: usize = 128 << 10;

#[derive(Default)]
pub(super) struct Window {
    buffer: Buffer,
    start: usize,
    end: usize,
    /// Where in the file `start` is.
    offset: u64,
    /// How many unread bytes the next step is known to need.
    wanted: usize,
    is_final: bool,
}

impl Window {
    pub(super) fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    /// Whether the source has ended.
    pub(super) fn is_final(&self) -> bool {
        self.is_final
    }

    pub(super) fn want(&mut self, len: usize) {
        self.wanted = len;
    }

    pub(super) fn advance(&mut self, len: usize) {
        (self.start, self.offset, self.wanted) = (self.start + len, self.offset + len as u64, 0);
    }

    /// Shares a `range` of the unread bytes, with no copy.
    pub(super) fn lend(&self, range: Range<usize>) -> Bytes {
        self.buffer.lend(self.start + range.start..self.start + range.end)
    }

    /// Forgets what has arrived: the source has moved to `offset`.
    pub(super) fn moved_to(&mut self, offset: u64) {
        *self = Self { buffer: std::mem::take(&mut self.buffer), offset, ..Self::default() };
    }

    /// Returns what `read` makes of the unread bytes and how many it takes, or `None` if they run
    /// short.
    pub(super) fn peek<'w, T>(
        &'w self,
        read: impl FnOnce(&mut Decoder<'w, '_>) -> Result<T>,
    ) -> Result<Option<(T, usize)>> {
        let mut input = Decoder::new(self.unread(), &Limits::DEFAULT);
        match read(&mut input) {
            Ok(value) => Ok(Some((value, self.unread().len() - input.rest().len()))),
            Err(error) if error.kind() == ErrorKind::Truncated => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Returns the place for the source's next bytes. It ends where the wanted bytes do, so that
    /// little is left to move to the front afterwards.
    pub(super) fn room(&mut self) -> &mut [u8] {
        let held = self.end - self.start;
        let goal = self.wanted.max(held + MIN_READ);
        let trusted = goal.min(MAX_UNPROVEN + 3 * held);
        if self.start >= held || self.end == self.buffer.len() || self.buffer.is_lent() {
            // A buffer that is full grows by half or more, which keeps the moving linear.
            let len = trusted.max(held + held / 2);
            self.buffer.reclaim(self.start..self.end, len);
            (self.start, self.end) = (0, held);
        }
        let stop = self.buffer.len().min(self.start.saturating_add(goal));
        &mut self.buffer.unique()[self.end..stop]
    }

    /// Notes that the source has put `len` bytes into the [room](Self::room). None means that it
    /// has ended.
    pub(super) fn filled(&mut self, len: usize) {
        self.end += len;
        self.is_final = len == 0;
    }
}
