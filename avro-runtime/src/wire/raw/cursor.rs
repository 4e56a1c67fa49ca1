//! Appending to a vector through a pointer that stays in a register.

use std::{mem, ptr};

use super::text::copy;

/// How many bytes may be stored after one look at the capacity.
const SLACK: usize = 16;

/// Writes to the spare capacity of a vector, which is unchanged until [`Cursor::commit`].
pub(in crate::wire) struct Cursor<'b> {
    /// `None` while the cursor is detached, and then `limit` is 0.
    buffer: Option<&'b mut Vec<u8>>,
    /// Points into the buffer's allocation, and every byte before it is initialized.
    next: *mut u8,
    /// Any address in the allocation below this one has `SLACK` bytes of room.
    limit: usize,
}

impl<'b> Cursor<'b> {
    #[inline(always)]
    pub(in crate::wire) fn new(buffer: &'b mut Vec<u8>) -> Self {
        let (next, limit) = bounds(buffer.len(), buffer);
        Self { buffer: Some(buffer), next, limit }
    }

    /// Moves the cursor out. Writing to what is left behind panics.
    #[inline(always)]
    pub(in crate::wire) fn detach(&mut self) -> Self {
        mem::replace(self, Self { buffer: None, next: ptr::null_mut(), limit: 0 })
    }

    /// The length that the buffer would have after a commit.
    #[inline(always)]
    pub(in crate::wire) fn len(&self) -> usize {
        self.buffer.as_ref().map_or(0, |buffer| self.next.addr() - buffer.as_ptr().addr())
    }

    #[inline(always)]
    pub(in crate::wire) fn commit(self) {
        let len = self.len();
        if let Some(buffer) = self.buffer {
            // SAFETY: the bytes before `next` are initialized.
            unsafe { buffer.set_len(len) }
        }
    }

    /// Makes room for `len + SLACK` bytes.
    #[inline(always)]
    fn reserve(&mut self, len: usize) {
        if self.next.addr().checked_add(len).is_none_or(|end| end >= self.limit) {
            // SAFETY: `next` is this buffer's cursor.
            (self.next, self.limit) = unsafe { grow(self.buffer.as_deref_mut(), self.next, len) };
        }
    }

    /// Appends the first `keep` of `bytes`. Storing all of them is faster than counting.
    #[inline(always)]
    pub(in crate::wire) fn put<const N: usize>(&mut self, bytes: [u8; N], keep: usize) {
        self.put_with(bytes, keep, &[]);
    }

    /// Appends the first `keep` of `head`, and then `body`.
    #[inline(always)]
    pub(in crate::wire) fn put_with<const N: usize>(
        &mut self,
        head: [u8; N],
        keep: usize,
        body: &[u8],
    ) {
        assert!(keep <= N);
        self.reserve(N.saturating_sub(SLACK) + body.len());
        // SAFETY: there is room for `N + body.len()` bytes, in a buffer that is borrowed
        // exclusively, and the cursor moves only over bytes that were written.
        unsafe {
            self.next.cast::<[u8; N]>().write(head);
            copy(body, self.next.add(keep));
            self.next = self.next.add(keep + body.len());
        }
    }

    /// Appends, for each item, the first few of the `N` bytes that `encode` gives.
    #[inline(always)]
    pub(in crate::wire) fn put_each<T, const N: usize>(
        &mut self,
        items: &[T],
        encode: impl Fn(&T) -> ([u8; N], usize),
    ) {
        self.put_numbered(
            items.len(),
            #[inline(always)]
            |at| encode(&items[at]),
        );
    }

    /// As [`Self::put_each`], for the numbers below `count`.
    #[inline(always)]
    pub(in crate::wire) fn put_numbered<const N: usize>(
        &mut self,
        count: usize,
        encode: impl Fn(usize) -> ([u8; N], usize),
    ) {
        self.reserve(count.saturating_mul(N));
        // A local, since a store to the buffer might change `self` for all the optimizer knows.
        let mut next = self.next;
        for at in 0..count {
            let (bytes, keep) = encode(at);
            assert!(keep <= N);
            // SAFETY: there is room for `N` bytes for each item.
            unsafe {
                next.cast::<[u8; N]>().write(bytes);
                next = next.add(keep);
            }
        }
        self.next = next;
    }
}

/// The `next` and `limit` of a cursor that is `len` bytes into `buffer`.
#[inline(always)]
fn bounds(len: usize, buffer: &mut Vec<u8>) -> (*mut u8, usize) {
    let start = buffer.as_mut_ptr();
    (start.wrapping_add(len), (start.addr() + buffer.capacity()).saturating_sub(SLACK))
}

/// Makes room for more than `len + SLACK` bytes after `next`, and returns the new bounds.
///
/// # Safety
/// `next` must point into `buffer`'s allocation, with only initialized bytes before it.
#[cold]
#[inline(never)]
unsafe fn grow(buffer: Option<&mut Vec<u8>>, next: *mut u8, len: usize) -> (*mut u8, usize) {
    let buffer = buffer.expect("a detached cursor is not written to");
    let (committed, written) = (buffer.len(), next.addr() - buffer.as_ptr().addr());
    // SAFETY: the caller says that these bytes are initialized.
    unsafe { buffer.set_len(written) };
    buffer.reserve(len.saturating_add(4 * SLACK));
    buffer.truncate(committed);
    bounds(written, buffer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_appends_at_every_capacity_and_only_on_commit() {
        for (capacity, len) in (1..40).flat_map(|capacity| (0..140).map(move |l| (capacity, l))) {
            let mut buffer = Vec::with_capacity(capacity);
            buffer.push(9);
            let body = (0..len).collect::<Vec<u8>>();
            for commit in [false, true] {
                assert_eq!(buffer, [9]);
                let mut cursor = Cursor::new(&mut buffer);
                cursor.put([1; 64], 1);
                cursor.put_with([2; 16], 16, &body);
                cursor.put_each(&body, |&byte| ([byte; 8], 1));
                if commit {
                    cursor.commit();
                }
            }
            assert_eq!(buffer, [&[9, 1][..], &[2; 16], &body, &body].concat());
        }
    }
}
