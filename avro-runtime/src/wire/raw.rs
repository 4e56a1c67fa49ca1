//! All of the project's `unsafe`, behind safe functions. `docs/performance.md` has what each use
//! is worth.

use std::{mem, ptr};

use super::{unlikely, varint};

/// Where `COUNT` chunks of `SIZE` bytes start so that they cover `len` bytes exactly, by
/// overlapping. This takes one branch for a whole class of lengths, where a loop would mispredict.
///
/// `len` must be between `SIZE` and `COUNT * SIZE`.
#[inline(always)]
fn chunks<const COUNT: usize, const SIZE: usize>(len: usize) -> [usize; COUNT] {
    let mut starts = [0; COUNT];
    for (index, start) in starts.iter_mut().enumerate() {
        *start = (index * SIZE).min(len - SIZE);
    }
    starts
}

/// Whether `bytes` are few and all ASCII.
#[inline(always)]
fn is_short_ascii(bytes: &[u8]) -> bool {
    let len = bytes.len();
    let mut seen = 0;
    match len {
        4..=16 => {
            for at in chunks::<4, 4>(len) {
                seen |= bytes[at..].first_chunk().map_or(0, |&c| u32::from_ne_bytes(c).into());
            }
        }
        17..=128 => {
            let mut wide = 0;
            for at in chunks::<8, 16>(len) {
                wide |= bytes[at..].first_chunk().map_or(0, |&c| u128::from_ne_bytes(c));
            }
            seen = wide as u64 | (wide >> 64) as u64;
        }
        1..=3 => seen = (bytes[0] | bytes[len / 2] | bytes[len - 1]).into(),
        _ => return len == 0,
    }
    seen & varint::MORE == 0
}

/// `bytes` as text, if they are UTF-8.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn utf8(bytes: &[u8]) -> Option<&str> {
    if is_short_ascii(bytes) {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    unlikely();
    simdutf8::basic::from_utf8(bytes).ok()
}

/// `memcpy`, inlined for short lengths.
///
/// # Safety
/// `to` must be valid for writing `from.len()` bytes, none of which are `from`'s.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn copy(from: &[u8], to: *mut u8) {
    let (len, from) = (from.len(), from.as_ptr());
    // SAFETY: each chunk lies within the first `len` bytes of both.
    unsafe {
        match len {
            4..=16 => {
                for at in chunks::<4, 4>(len) {
                    ptr::copy_nonoverlapping(from.add(at), to.add(at), 4);
                }
            }
            17..=128 => {
                for at in chunks::<8, 16>(len) {
                    ptr::copy_nonoverlapping(from.add(at), to.add(at), 16);
                }
            }
            _ => ptr::copy_nonoverlapping(from, to, len),
        }
    }
}

/// Replaces the contents of `string`, which keeps its buffer if that is large enough.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn assign(string: &mut String, text: &str) {
    if string.capacity() < text.len() {
        *string = String::with_capacity(text.len());
    }
    // SAFETY: the buffer has room for `text` and is borrowed exclusively, so they don't overlap.
    // Afterwards it holds exactly `text`, which is UTF-8.
    unsafe {
        let bytes = string.as_mut_vec();
        copy(text.as_bytes(), bytes.as_mut_ptr());
        bytes.set_len(text.len());
    }
}

/// How many bytes may be stored after one look at the capacity.
const SLACK: usize = 16;

/// Writes to the spare capacity of a vector, which is unchanged until [`Cursor::commit`].
pub(super) struct Cursor<'b> {
    /// `None` while the cursor is detached, and then `limit` is 0.
    buffer: Option<&'b mut Vec<u8>>,
    /// Points into the buffer's allocation, and every byte before it is initialized.
    next: *mut u8,
    /// Any address in the allocation below this one has `SLACK` bytes of room.
    limit: usize,
}

impl<'b> Cursor<'b> {
    #[inline(always)]
    pub(super) fn new(buffer: &'b mut Vec<u8>) -> Self {
        let (next, limit) = bounds(buffer.len(), buffer);
        Self { buffer: Some(buffer), next, limit }
    }

    /// Moves the cursor out. Writing to what is left behind panics.
    #[inline(always)]
    pub(super) fn detach(&mut self) -> Self {
        mem::replace(self, Self { buffer: None, next: ptr::null_mut(), limit: 0 })
    }

    /// The length that the buffer would have after a commit.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.buffer.as_ref().map_or(0, |buffer| self.next.addr() - buffer.as_ptr().addr())
    }

    #[inline(always)]
    pub(super) fn commit(self) {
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
    pub(super) fn put<const N: usize>(&mut self, bytes: [u8; N], keep: usize) {
        self.put_with(bytes, keep, &[]);
    }

    /// Appends the first `keep` of `head`, and then `body`.
    #[inline(always)]
    pub(super) fn put_with<const N: usize>(&mut self, head: [u8; N], keep: usize, body: &[u8]) {
        assert!(keep <= N && N <= SLACK);
        self.reserve(body.len());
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
    pub(super) fn put_each<T, const N: usize>(
        &mut self,
        items: &[T],
        encode: impl Fn(&T) -> ([u8; N], usize),
    ) {
        self.reserve(items.len().saturating_mul(N));
        for item in items {
            let (bytes, keep) = encode(item);
            assert!(keep <= N);
            // SAFETY: there is room for `N` bytes for each item.
            unsafe {
                self.next.cast::<[u8; N]>().write(bytes);
                self.next = self.next.add(keep);
            }
        }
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

    fn sample(len: usize) -> Vec<u8> {
        (0..len).map(|index| b'!' + (index % 90) as u8).collect()
    }

    #[test]
    fn a_bad_byte_is_found_at_every_position_of_every_length() {
        for len in 0..=140 {
            let mut bytes = sample(len);
            assert_eq!(utf8(&bytes).map(str::as_bytes), Some(&bytes[..]));
            for at in 0..len {
                bytes[at] |= 0x80;
                assert_eq!(utf8(&bytes), None, "byte {at} of {len}");
                bytes[at] &= 0x7F;
            }
        }
    }

    #[test]
    fn every_length_is_assigned_whole() {
        let mut reused = "é".repeat(40);
        for len in 0..=140 {
            let text = String::from_utf8(sample(len)).unwrap();
            for string in [&mut String::new(), &mut reused] {
                assign(string, &text);
                assert_eq!(*string, text);
            }
        }
    }

    #[test]
    fn a_cursor_appends_at_every_capacity_and_only_on_commit() {
        for (capacity, len) in (1..40).flat_map(|capacity| (0..140).map(move |l| (capacity, l))) {
            let mut buffer = Vec::with_capacity(capacity);
            buffer.push(9);
            let body = sample(len);
            for commit in [false, true] {
                assert_eq!(buffer, [9]);
                let mut cursor = Cursor::new(&mut buffer);
                cursor.put([1; 16], 1);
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
