//! A buffer that is lent out as [`Bytes`], and used again once they are all dropped.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bytes::Bytes;

/// Where several buffers may lie idle, one with more bytes than this is freed and not kept.
pub(super) const LARGE: usize = 16 << 20;

/// Its length only grows, so that it is zeroed once and not for each block.
#[derive(Clone, Default)]
pub(super) struct Buffer(Arc<Vec<u8>>);

impl Buffer {
    pub(super) fn is_lent(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Returns at least `len` bytes to overwrite. They start with the bytes that were at `keep`.
    pub(super) fn reclaim(&mut self, keep: Range<usize>, len: usize) -> &mut [u8] {
        if self.is_lent() || self.len() < len {
            // The margin saves growing again for each block that is a little larger than the last.
            let mut fresh = vec![0; len + (len / 8).min(1 << 20)];
            fresh[..keep.len()].copy_from_slice(&self[keep]);
            self.0 = Arc::new(fresh);
        } else if keep.start > 0 {
            self.unique().copy_within(keep, 0);
        }
        self.unique()
    }

    pub(super) fn release_if_large(&mut self) {
        if self.len() > LARGE {
            *self = Self::default();
        }
    }

    /// Returns the bytes of a buffer that is not lent.
    pub(super) fn unique(&mut self) -> &mut [u8] {
        Arc::make_mut(&mut self.0).as_mut_slice()
    }

    pub(super) fn lend(&self, range: Range<usize>) -> Bytes {
        Bytes::from_owner(self.clone()).slice(range)
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
