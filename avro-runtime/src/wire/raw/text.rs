//! Checking and copying short strings, with no call and no loop.

use std::alloc::{self, Layout};
use std::ptr;

use crate::wire::{unlikely, varint};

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
pub(in crate::wire) fn utf8(bytes: &[u8]) -> Option<&str> {
    if is_short_ascii(bytes) {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    unlikely();
    any_utf8(bytes)
}

#[inline(never)]
fn any_utf8(bytes: &[u8]) -> Option<&str> {
    // Below this length simdutf8 goes byte by byte, and mispredicts at each character beyond ASCII.
    let mut padded = [0; 64];
    let Some(start) = padded.get_mut(..bytes.len()) else {
        return simdutf8::basic::from_utf8(bytes).ok();
    };
    start.copy_from_slice(bytes);
    // SAFETY: a zero is a whole character, so what is UTF-8 with zeros after it is UTF-8 without.
    simdutf8::basic::from_utf8(&padded).ok().map(|_| unsafe { str::from_utf8_unchecked(bytes) })
}

/// `memcpy`, inlined for short lengths.
///
/// # Safety
/// `to` must be valid for writing `from.len()` bytes, none of which are `from`'s.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn copy(from: &[u8], to: *mut u8) {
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

/// `text.to_owned()`, which stays a call in each arm of a resolver's `match`, inlined.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn owned(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let layout = Layout::for_value(text);
    // SAFETY: the layout's size is not 0. The new buffer has a `String`'s alignment and room for
    // exactly `text`, which is UTF-8 and fills it.
    unsafe {
        let buffer = alloc::alloc(layout);
        if buffer.is_null() {
            alloc::handle_alloc_error(layout);
        }
        copy(text.as_bytes(), buffer);
        String::from_raw_parts(buffer, text.len(), text.len())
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
    fn a_character_that_is_cut_short_is_found_at_every_length() {
        for len in 0..=140 {
            let bytes = [sample(len), "😀".into()].concat();
            assert_eq!(utf8(&bytes).map(str::as_bytes), Some(&bytes[..]));
            assert!((1..4).all(|kept| utf8(&bytes[..len + kept]).is_none()), "{len}");
        }
    }

    #[test]
    fn every_length_is_assigned_whole() {
        let mut reused = "é".repeat(40);
        for len in 0..=140 {
            let text = String::from_utf8(sample(len)).unwrap();
            assert_eq!(owned(&text), text);
            for string in [&mut String::new(), &mut reused] {
                assign(string, &text);
                assert_eq!(*string, text);
            }
        }
    }
}
