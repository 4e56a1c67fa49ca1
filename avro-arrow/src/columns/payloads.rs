//! A column of strings or of bytes. It has this crate's only `unsafe`.
//!
//! Strings are copied as bytes, and checked in bulk while they are still in the cache. This module
//! keeps track of how far that check has come, so that Arrow need not make it again.

use std::mem;
use std::ops::Range;

use arrow_array::{BinaryArray, StringArray};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};

/// A payload of up to so many bytes is copied with its surroundings, which takes no branch.
const SHORT: usize = 32;

#[derive(Clone, Default)]
#[repr(C)] // What is needed for each value comes first.
pub(super) struct Payloads {
    /// The length of each slot's payload, at the position after the slot's own. None is negative.
    lengths: Vec<i32>,
    data: Vec<u8>,
    /// The first `checked_rows` lengths add up to `checked_bytes`. In a column of text, they also
    /// cut the start of `data` into pieces that are each UTF-8.
    checked_rows: usize,
    checked_bytes: usize,
    /// How many bytes the next batch is likely to have.
    expected: usize,
    is_text: bool,
}

impl Payloads {
    pub(super) fn new(is_text: bool) -> Self {
        Self { is_text, ..Self::default() }
    }

    pub(super) fn grow(&mut self, slots: usize) {
        self.lengths.reserve_exact(slots + 1 - self.lengths.len());
        self.lengths.resize(slots + 1, 0);
        self.data.reserve(mem::take(&mut self.expected));
    }

    /// Sets the payload of `row`, which comes after every row that has one. `input` may be bytes
    /// that `payload` is a part of.
    #[inline(always)]
    pub(super) fn push(&mut self, row: usize, payload: &[u8], input: &[u8]) {
        assert!(row >= self.checked_rows && payload.len() <= i32::MAX as usize);
        self.lengths[row + 1] = payload.len() as i32;
        let start = payload.as_ptr().addr().wrapping_sub(input.as_ptr().addr());
        match input.get(start..).and_then(<[u8]>::first_chunk::<SHORT>) {
            Some(padded) if payload.len() <= SHORT => {
                let end = self.data.len() + payload.len();
                self.data.extend_from_slice(padded);
                self.data.truncate(end);
            }
            _ => self.data.extend_from_slice(payload),
        }
    }

    /// Drops the payloads of `rows`, which are the last that are in use.
    pub(super) fn clear(&mut self, rows: Range<usize>) {
        if rows.start < self.checked_rows {
            self.checked_bytes -= total(&self.lengths[rows.start + 1..=self.checked_rows]);
            self.checked_rows = rows.start;
        }
        let lengths = &mut self.lengths[rows.start + 1..=rows.end];
        self.data.truncate(self.data.len().saturating_sub(total(lengths)).max(self.checked_bytes));
        lengths.fill(0);
    }

    /// Whether each of the first `rows` payloads is UTF-8, or need not be.
    pub(super) fn check_text(&mut self, rows: usize) -> bool {
        let lengths = self.lengths.get(self.checked_rows + 1..=rows).unwrap_or_default();
        let bytes = &self.data[self.checked_bytes..][..total(lengths)];
        if self.is_text && !bytes.is_ascii() {
            let Ok(text) = simdutf8::basic::from_utf8(bytes) else { return false };
            // Two strings that are each cut short may add up to a whole character.
            let mut end = 0;
            let ends_well = |&len: &i32| {
                end += len as usize;
                text.is_char_boundary(end)
            };
            if !lengths.iter().all(ends_well) {
                return false;
            }
        }
        self.checked_rows += lengths.len();
        self.checked_bytes += bytes.len();
        true
    }

    pub(super) fn finish_bytes(&mut self, rows: usize, nulls: Option<NullBuffer>) -> BinaryArray {
        let (offsets, data) = self.take(rows);
        BinaryArray::new(offsets, data, nulls)
    }

    #[allow(unsafe_code)]
    pub(super) fn finish_text(&mut self, rows: usize, nulls: Option<NullBuffer>) -> StringArray {
        assert!(self.is_text && nulls.as_ref().is_none_or(|nulls| nulls.len() == rows));
        let (offsets, data) = self.take(rows);
        // SAFETY: `take` has made sure that the offsets are those of the checked rows. So they lie
        // within `data`, and what is between two of them is UTF-8. There is a null bit for each row.
        unsafe { StringArray::new_unchecked(offsets, data, nulls) }
    }

    fn take(&mut self, rows: usize) -> (OffsetBuffer<i32>, Buffer) {
        assert!(self.check_text(rows), "text is checked before a batch is taken");
        assert!(self.checked_rows == rows && self.checked_bytes <= i32::MAX as usize);
        let expected = self.data.len() + self.data.len() / 8 + SHORT;
        let next = Self { expected, ..Self::new(self.is_text) };
        let Self { lengths, mut data, .. } = mem::replace(self, next);
        if data.capacity() / 2 > expected {
            data.shrink_to_fit();
        }
        (offsets(lengths, rows), Buffer::from_vec(data))
    }
}

/// Turns the `lengths` of `rows` slots, which come after a zero, into offsets.
pub(super) fn offsets(mut lengths: Vec<i32>, rows: usize) -> OffsetBuffer<i32> {
    lengths.resize(rows + 1, 0);
    let mut end = 0;
    for len in &mut lengths {
        end += *len;
        *len = end;
    }
    OffsetBuffer::new(lengths.into())
}

fn total(lengths: &[i32]) -> usize {
    lengths.iter().map(|&len| len as u32 as usize).sum()
}
