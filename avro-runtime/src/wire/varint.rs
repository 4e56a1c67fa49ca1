//! Zig-zag varints, a machine word at a time: no branch depends on a value's length.

/// The bit of each byte that says another byte follows.
pub(super) const MORE: u64 = u64::from_ne_bytes([0x80; 8]);

/// For each place of a varint's last byte, [`MORE`] in the bytes before it.
const BEFORE_LAST: [u64; 8] =
    [0, MORE >> 56, MORE >> 48, MORE >> 40, MORE >> 32, MORE >> 24, MORE >> 16, MORE >> 8];

/// The most bytes that a `long` takes.
pub(super) const MAX_LEN: usize = 10;

#[inline(always)]
pub(super) fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

#[inline(always)]
pub(super) fn unzigzag(bits: u64) -> i64 {
    ((bits >> 1) ^ (bits & 1).wrapping_neg()) as i64
}

/// Whether the varint of `bits` fits in one word.
#[inline(always)]
pub(super) fn fits_word(bits: u64) -> bool {
    bits < 1 << 56
}

/// The varint of `bits`, which must fit, as a little-endian word, and its length.
#[inline(always)]
pub(super) fn to_word(bits: u64) -> (u64, usize) {
    // Adding `2^n - 1` times the upper half of each group moves that half up by `n` bits.
    let word = bits + (bits & 0x00FF_FFFF_F000_0000) * 15;
    let word = word + (word & 0x0FFF_C000_0FFF_C000) * 3;
    let word = word + (word & 0x3F80_3F80_3F80_3F80);
    let last = (word | 1).ilog2() as usize / 8;
    (word | BEFORE_LAST[last], last + 1)
}

/// The varint at the start of a little-endian word, and its length, unless it is longer.
#[inline(always)]
pub(super) fn from_word(word: u64) -> Option<(u64, usize)> {
    let ends = !word & MORE;
    (ends != 0)
        .then(|| (squeeze(word & (ends ^ (ends - 1))), ends.trailing_zeros() as usize / 8 + 1))
}

/// Joins the low seven bits of each byte.
#[inline(always)]
pub(super) fn squeeze(word: u64) -> u64 {
    let word = (word & 0x007F_007F_007F_007F) | ((word & 0x7F00_7F00_7F00_7F00) >> 1);
    let word = (word & 0x0000_3FFF_0000_3FFF) | ((word & 0x3FFF_0000_3FFF_0000) >> 2);
    (word & 0x0FFF_FFFF) | ((word >> 32) << 28)
}

/// How many bytes the first `count` varints of `bytes` take, found a word at a time.
///
/// Gives `None` if that can't be vouched for: near the end of `bytes`, for a varint of over eight
/// bytes and, if some of them are `int`s, for one of over four.
#[inline]
pub(super) fn span(bytes: &[u8], mut count: usize, has_ints: bool) -> Option<usize> {
    let mut len = 0;
    loop {
        let word = u64::from_le_bytes(*bytes.get(len..)?.first_chunk()?);
        let (more, mut ends) = (word & MORE, !word & MORE);
        // The multiplication adds up the bytes, each of which is 0 or 1.
        let found = ((ends >> 7).wrapping_mul(MORE >> 7) >> 56) as usize;
        let is_last = found >= count;
        let used = if is_last {
            (1..count).for_each(|_| ends &= ends - 1);
            ends.trailing_zeros() as usize / 8 + 1
        } else {
            ends.checked_ilog2()? as usize / 8 + 1
        };
        let long_ones = more & (more >> 8) & (more >> 16) & (more >> 24);
        if has_ints && (long_ones.trailing_zeros() as usize) < 8 * used {
            return None;
        }
        len += used;
        if is_last {
            return Some(len);
        }
        count -= found;
    }
}

/// The varint of any `bits`, padded with zeros, and its length.
#[inline]
pub(super) fn to_bytes(mut bits: u64) -> ([u8; MAX_LEN], usize) {
    let (mut bytes, mut len) = ([0; MAX_LEN], 0);
    while bits >= 0x80 {
        bytes[len] = bits as u8 | 0x80;
        (bits, len) = (bits >> 7, len + 1);
    }
    bytes[len] = bits as u8;
    (bytes, len + 1)
}

/// Puts the varint of a `long` at the start of `room`, and returns its length.
#[inline(always)]
pub fn put_long(value: i64, room: &mut [u8; MAX_LEN]) -> usize {
    let bits = zigzag(value);
    if fits_word(bits) {
        let (word, len) = to_word(bits);
        room[..8].copy_from_slice(&word.to_le_bytes());
        return len;
    }
    let len;
    (*room, len) = to_bytes(bits);
    len
}

/// Why some bytes don't start with a varint.
#[derive(Debug, PartialEq)]
pub(super) enum Invalid {
    Truncated,
    Overflow,
}

/// The varint of any length at the start of `bytes`, and its length.
#[inline]
pub(super) fn from_bytes(bytes: &[u8]) -> Result<(u64, usize), Invalid> {
    let mut bits = 0;
    for (index, &byte) in bytes.iter().take(MAX_LEN).enumerate() {
        if index == MAX_LEN - 1 && byte > 1 {
            return Err(Invalid::Overflow);
        }
        bits |= u64::from(byte & 0x7F) << (7 * index);
        if byte < 0x80 {
            return Ok((bits, index + 1));
        }
    }
    Err(Invalid::Truncated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_that_of_the_varints_one_by_one() {
        let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let (width, count, has_ints) = (random.u32(1..=64), random.usize(1..20), random.bool());
            let numbers: Vec<_> =
                (0..30).map(|_| random.u64(..) >> (64 - random.u32(1..=width))).collect();
            let varints: Vec<_> = numbers.iter().map(|&bits| to_bytes(bits)).collect();
            let bytes: Vec<_> = varints.iter().flat_map(|(b, len)| &b[..*len]).copied().collect();
            if let Some(len) = span(&bytes, count, has_ints) {
                assert_eq!(len, varints[..count].iter().map(|(_, len)| len).sum::<usize>());
                assert!(!has_ints || numbers[..count].iter().all(|&bits| bits < 1 << 32));
                found += 1;
            }
        }
        assert!(found > 3000, "{found}");
    }

    #[test]
    fn words_and_bytes_agree_around_every_power_of_two() {
        for bits in (0..64).flat_map(|shift| [(1 << shift) - 1, 1 << shift, (1u64 << shift) + 1]) {
            let (bytes, len) = to_bytes(bits);
            assert_eq!(from_bytes(&bytes), Ok((bits, len)));
            assert_eq!(zigzag(unzigzag(bits)), bits);

            let word = u64::from_le_bytes(*bytes.first_chunk().unwrap());
            if fits_word(bits) {
                assert_eq!(to_word(bits), (word, len));
                for junk in [u64::MAX, 0x5555_5555_5555_5555] {
                    let after = junk.checked_shl(8 * len as u32).unwrap_or(0);
                    assert_eq!(from_word(word | after), Some((bits, len)));
                }
            } else {
                assert_eq!(from_word(word), None);
            }
        }
    }
}
