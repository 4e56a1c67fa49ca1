//! The short way to read a value whose type is known only at run time.
//!
//! A loop over [`QuickStep`]s has no error to build and hardly any state, so it stays in registers.
//! It reads as many values as it easily can. The caller reads the next one through the decoder,
//! which is also what finds and words any fault, and then comes back.

use super::{Decoder, raw, unlikely, varint};

/// How to read one value that holds no others, and may be nullable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct QuickStep {
    kind: QuickKind,
    /// The byte of the null's branch. It is odd, and so no branch, if the type is not nullable.
    null_byte: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum QuickKind {
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    /// As `Bytes`, but not empty.
    Decimal,
    String,
    /// Only the decoder reads it, unless it is a null.
    Other,
}

/// What a [`QuickStep`] has read.
#[derive(Clone, Copy)]
pub enum Quick<'de> {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bytes(&'de [u8]),
    String(&'de str),
}

impl QuickStep {
    /// Whether it reads every value of its type.
    pub(crate) fn is_complete(self) -> bool {
        self.kind != QuickKind::Other
    }

    /// The step that never reads anything.
    pub(crate) const NEVER: Self = Self::new(QuickKind::Other, None);

    pub(crate) const fn new(kind: QuickKind, null_branch: Option<u8>) -> Self {
        Self { kind, null_byte: if let Some(null) = null_branch { 2 * null } else { 1 } }
    }

    /// Reads the value that `rest` starts with and hands it to `take`, or else leaves `rest` alone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read<'de, T>(
        self,
        rest: &mut &'de [u8],
        take: impl FnOnce(Quick<'de>) -> T,
    ) -> Option<T> {
        self.read_with::<true, T>(rest, take)
    }

    /// As `read`. Without `CHECKS_UTF8` a string comes as bytes, which the caller checks.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_with<'de, const CHECKS_UTF8: bool, T>(
        self,
        rest: &mut &'de [u8],
        take: impl FnOnce(Quick<'de>) -> T,
    ) -> Option<T> {
        let mut bytes = *rest;
        if self.null_byte != 1 {
            let branch;
            (branch, bytes) = bytes.split_first()?;
            if *branch == self.null_byte {
                *rest = bytes;
                return Some(take(Quick::Null));
            } else if *branch != self.null_byte ^ 2 {
                return None;
            }
        }
        let word = first_word(bytes);
        // Each arm calls `take` itself, so that the consumer's own match is compiled away.
        macro_rules! done {
            ($len:expr, $value:expr) => {{
                let value = $value;
                *rest = bytes.get($len..)?;
                Some(take(value))
            }};
        }
        match self.kind {
            QuickKind::Boolean if word as u8 <= 1 => done!(1, Quick::Boolean(word as u8 == 1)),
            // A column of small numbers is common, and is predicted well.
            QuickKind::Int if word & 0x80 == 0 => {
                done!(1, Quick::Int(varint::unzigzag(word & 0x7F) as i32))
            }
            QuickKind::Long if word & 0x80 == 0 => {
                done!(1, Quick::Long(varint::unzigzag(word & 0x7F)))
            }
            QuickKind::Int => {
                let (bits, len) = varint::from_word(word).filter(|(bits, _)| bits >> 32 == 0)?;
                done!(len, Quick::Int(varint::unzigzag(bits) as i32))
            }
            QuickKind::Long => {
                let (bits, len) = varint::from_word(word).or_else(|| long_varint(bytes))?;
                done!(len, Quick::Long(varint::unzigzag(bits)))
            }
            QuickKind::Float => done!(4, Quick::Float(f32::from_bits(word as u32))),
            QuickKind::Double => done!(8, Quick::Double(f64::from_bits(word))),
            QuickKind::Bytes => {
                let (payload, len) = payload(word, bytes)?;
                done!(len, Quick::Bytes(payload))
            }
            QuickKind::Decimal => {
                let (payload, len) =
                    payload(word, bytes).filter(|(payload, _)| !payload.is_empty())?;
                done!(len, Quick::Bytes(payload))
            }
            QuickKind::String => {
                let (payload, len) = payload(word, bytes)?;
                match CHECKS_UTF8 {
                    true => done!(len, Quick::String(raw::utf8(payload)?)),
                    false => done!(len, Quick::Bytes(payload)),
                }
            }
            QuickKind::Boolean | QuickKind::Other => None,
        }
    }

    /// Reads an array that is not null and has at most one block, for which [`Self::read`] has
    /// declined. `read_items` gets the number of items, which is not 0, and their bytes.
    ///
    /// Returns the number of items and the bytes after the array.
    #[inline(always)]
    pub(crate) fn read_array<'de>(
        self,
        mut bytes: &'de [u8],
        read_items: impl FnOnce(usize, &mut &'de [u8]) -> Option<()>,
    ) -> Option<(usize, &'de [u8])> {
        if self.null_byte != 1 {
            bytes = bytes.strip_prefix(&[self.null_byte ^ 2])?;
        }
        let (count, len) = length(first_word(bytes))?;
        bytes = bytes.get(len..)?;
        if count > 0 {
            read_items(count, &mut bytes)?;
            bytes = bytes.strip_prefix(&[0])?;
        }
        Some((count, bytes))
    }
}

/// A varint of nine or ten bytes, as ids and hashes are.
#[inline(always)]
pub(super) fn long_varint(bytes: &[u8]) -> Option<(u64, usize)> {
    let (word, &[ninth, tenth]) =
        bytes.split_first_chunk().and_then(|(word, rest)| Some((word, rest.first_chunk()?)))?;
    let bits = varint::squeeze(u64::from_le_bytes(*word)) | u64::from(ninth & 0x7F) << 56;
    match (ninth, tenth) {
        (..0x80, _) => Some((bits, 9)),
        (_, ..=1) => Some((bits | u64::from(tenth) << 63, 10)),
        _ => None,
    }
}

/// The first eight of `bytes`, with zeros for any that they lack. A value that takes in one of those
/// is then found to be longer than the input.
#[inline(always)]
pub(super) fn first_word(bytes: &[u8]) -> u64 {
    #[cold]
    #[inline(never)]
    fn padded(bytes: &[u8]) -> u64 {
        bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    bytes.first_chunk().map_or_else(|| padded(bytes), |&word| u64::from_le_bytes(word))
}

/// The length or the count that `word` starts with, unless it is negative, and the size of its varint.
#[inline(always)]
pub(super) fn length(word: u64) -> Option<(usize, usize)> {
    if word & 0x81 == 0 {
        Some(((word & 0x7F) as usize >> 1, 1))
    } else if word & 0x8001 == 0 {
        Some(((word & 0x7F) as usize >> 1 | (word & 0x7F00) as usize >> 2, 2))
    } else {
        unlikely();
        let (bits, len) = varint::from_word(word).filter(|(bits, _)| bits & 1 == 0)?;
        Some(((bits >> 1).try_into().ok()?, len))
    }
}

/// The payload that `bytes`, which begin with `word`, start with, and its length with that of its
/// prefix.
#[inline(always)]
fn payload(word: u64, bytes: &[u8]) -> Option<(&[u8], usize)> {
    let (len, start) = length(word)?;
    let end = start.checked_add(len)?;
    Some((bytes.get(start..end)?, end))
}

impl<'de> Decoder<'de, '_> {
    /// Whether `levels` more levels and `memory` more bytes are within the limits.
    #[inline(always)]
    pub(crate) fn allows(&self, levels: usize, memory: usize) -> bool {
        let (levels_left, memory_left) = self.left();
        levels <= levels_left && memory <= memory_left
    }

    /// Runs `read` on what is left of the input, and moves to where it stops.
    #[inline(always)]
    pub(crate) fn quickly<T>(&mut self, read: impl FnOnce(&mut &'de [u8]) -> T) -> T {
        let mut rest = self.rest();
        let outcome = read(&mut rest);
        self.set_rest(rest);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, Result};

    /// The same value through the decoder, as text so that NaN equals itself.
    fn slowly(step: QuickStep, input: &mut Decoder<'_, '_>) -> Result<String> {
        if step.null_byte != 1 && 2 * input.branch_index(2)? == usize::from(step.null_byte) {
            return Ok("null".into());
        }
        Ok(match step.kind {
            QuickKind::Boolean => input.boolean()?.to_string(),
            QuickKind::Int => input.int()?.to_string(),
            QuickKind::Long => input.long()?.to_string(),
            QuickKind::Float => input.float()?.to_string(),
            QuickKind::Double => input.double()?.to_string(),
            QuickKind::String => input.str()?.into(),
            _ => format!("{:?}", input.bytes()?),
        })
    }

    #[test]
    fn what_is_read_quickly_is_what_the_decoder_reads() {
        use QuickKind::*;
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let kind =
                random.choice([Boolean, Int, Long, Float, Double, Bytes, Decimal, String]).unwrap();
            let step = QuickStep::new(kind, random.choice([None, Some(0), Some(1)]).unwrap());
            let (len, more, mask) = (random.usize(..200), random.u8(..), random.u8(..) | 3);
            let mut byte = |_| random.u8(..0x80) & mask | u8::from(random.u8(..) < more) << 7;
            let bytes: Vec<_> = (0..len).map(&mut byte).collect();
            let mut rest = &bytes[..];
            let quick = step.read(&mut rest, |value| match value {
                Quick::Null => "null".into(),
                Quick::Boolean(value) => value.to_string(),
                Quick::Int(value) => value.to_string(),
                Quick::Long(value) => value.to_string(),
                Quick::Float(value) => value.to_string(),
                Quick::Double(value) => value.to_string(),
                Quick::Bytes(bytes) => format!("{bytes:?}"),
                Quick::String(text) => text.into(),
            });
            let mut input = Decoder::new(&bytes, &Limits::DEFAULT);
            if let Some(quick) = quick {
                assert_eq!(quick, slowly(step, &mut input).unwrap(), "{step:?} {bytes:?}");
                read += 1;
            }
            assert_eq!(rest, input.rest());
        }
        assert!(read > 10_000, "{read}");
    }
}
