//! The short way past one value that holds no others.
//!
//! It has no table of jumps, which a processor predicts worse than a few tests. Most values are
//! done after the first test, whatever their type.

use super::{Code, Op};
use crate::wire::quick::{first_word, length, long_varint};
use crate::wire::varint::MORE;

#[derive(Clone, Copy)]
pub(super) struct SkipStep {
    /// The value takes `width` bytes, with its branch, if its first two under `mask` are `expected`.
    mask: u16,
    expected: u16,
    width: u32,
    /// For a varint, the top bit of each byte in which it may end and surely fit its type.
    last_bytes: u64,
    /// The first byte of a null. It is more than a byte can be if the type is not nullable.
    null_byte: u16,
    /// How many symbols an enum has.
    symbols: u8,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Fixed,
    Int,
    Long,
    Sized,
    Symbol,
    /// Only the decoder skips it, unless it is a null.
    Other,
}

impl SkipStep {
    pub(super) fn new(op: &Op) -> Self {
        let (null_byte, branch_width) =
            op.null_branch.map_or((0x100, 0), |null| (2 * u16::from(null), 1));
        let never = Self {
            mask: 0,
            expected: 1,
            width: 0,
            last_bytes: 0,
            null_byte,
            symbols: 0,
            kind: Kind::Other,
        };
        // `mask` has the bits that must be clear in the value's first byte.
        let fixed =
            |width: usize, mask: u16| match u32::try_from(width.saturating_add(branch_width)) {
                Ok(width) if branch_width == 0 => {
                    Self { mask, expected: 0, width, kind: Kind::Fixed, ..never }
                }
                Ok(width) => Self {
                    mask: mask << 8 | 0xFF,
                    expected: null_byte ^ 2,
                    width,
                    kind: Kind::Fixed,
                    ..never
                },
                Err(_) => never,
            };
        match op.code {
            Code::Boolean => fixed(1, 0xFE),
            Code::Fixed(width) => fixed(width, 0),
            // A column of small numbers is common, and is predicted well.
            Code::Int => Self { last_bytes: MORE >> 32, kind: Kind::Int, ..fixed(1, 0x80) },
            Code::Long => Self { last_bytes: MORE, kind: Kind::Long, ..fixed(1, 0x80) },
            Code::Sized => Self { kind: Kind::Sized, ..never },
            Code::Symbol(count @ ..=64) => {
                Self { symbols: count as u8, kind: Kind::Symbol, ..never }
            }
            _ => never,
        }
    }

    /// Whether it skips nearly every value of its type.
    pub(super) fn is_complete(&self) -> bool {
        self.kind != Kind::Other
    }

    /// Returns the bytes after the value that `bytes` start with, unless the decoder must look at it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn skip<'de>(&self, mut bytes: &'de [u8]) -> Option<&'de [u8]> {
        let mut word = first_word(bytes);
        if word as u16 & self.mask == self.expected {
            return bytes.get(self.width as usize..);
        }
        if self.null_byte < 0x100 {
            bytes = bytes.get(1..)?;
            match word as u16 & 0xFF ^ self.null_byte {
                0 => return Some(bytes),
                2 => word = first_word(bytes),
                _ => return None,
            }
        }
        let len = if self.last_bytes != 0 {
            self.varint_len(word, bytes)?
        } else if self.kind == Kind::Sized {
            length(word).and_then(|(len, start)| start.checked_add(len))?
        } else if (word as u8).rotate_right(1) < self.symbols {
            1
        } else {
            return None;
        };
        bytes.get(len..)
    }

    #[inline(always)]
    fn varint_len(&self, word: u64, bytes: &[u8]) -> Option<usize> {
        let ends = !word & self.last_bytes;
        if ends != 0 {
            Some(ends.trailing_zeros() as usize / 8 + 1)
        } else if self.kind == Kind::Long {
            long_varint(bytes).map(|(_, len)| len)
        } else {
            // The fifth byte of an int has only four bits to give.
            ((word >> 32) as u8 <= 0x0F).then_some(5)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::wire::{Decoder, Skipper};

    #[test]
    fn the_short_way_stops_where_the_decoder_does() {
        let (mut random, mut skipped) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..50_000 {
            let code = match random.u8(..6) {
                0 => Code::Boolean,
                1 => Code::Int,
                2 => Code::Long,
                3 => Code::Sized,
                4 => Code::Fixed(random.usize(..20)),
                _ => Code::Symbol(random.usize(..70)),
            };
            let op = Op { null_branch: random.choice([None, Some(0), Some(1)]).unwrap(), code };
            let (len, more, mask) = (random.usize(..30), random.u8(..), random.u8(..) | 3);
            let byte = |_| random.u8(..0x80) & mask | u8::from(random.u8(..) < more) << 7;
            let bytes: Vec<_> = (0..len).map(byte).collect();
            if let Some(rest) = SkipStep::new(&op).skip(&bytes) {
                let mut input = Decoder::new(&bytes, &Limits::DEFAULT);
                Skipper::default().op(&op, &mut input).unwrap();
                assert_eq!(rest.len(), input.rest().len(), "{bytes:?}");
                skipped += 1;
            }
        }
        assert!(skipped > 5000, "{skipped}");
    }
}
