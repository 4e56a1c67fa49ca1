//! Arrays of varints with AVX2, four to a register, on the processors that have it.
//!
//! It does without `pdep` and `pext`, which are very slow on AMD's processors before Zen 3.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Cursor, Integer};
use crate::wire::varint::MORE;

/// Shows that the processor has the instructions.
#[derive(Clone, Copy)]
pub(in crate::wire) struct Avx2(());

impl Avx2 {
    #[inline]
    pub(in crate::wire) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")).then_some(Self(()))
    }

    /// As [`crate::wire::bulk::write_varints`].
    pub(in crate::wire) fn write<T: Integer>(self, items: &[T], cursor: &mut Cursor<'_>) -> usize {
        // SAFETY: the features were detected.
        unsafe { write(items, cursor) }
    }

    /// As [`crate::wire::bulk::read_varints`].
    pub(in crate::wire) fn read<T: Integer>(
        self,
        input: &[u8],
        items: &mut Vec<T>,
        count: usize,
    ) -> usize {
        // SAFETY: the features were detected.
        unsafe { read(input, items, count) }
    }
}

#[inline(always)]
fn vector(lanes: [i64; 4]) -> __m256i {
    // SAFETY: any 32 bytes are both.
    unsafe { transmute(lanes) }
}

#[inline(always)]
fn lanes(vector: __m256i) -> [i64; 4] {
    // SAFETY: any 32 bytes are both.
    unsafe { transmute(vector) }
}

#[target_feature(enable = "avx2")]
fn write<T: Integer>(items: &[T], cursor: &mut Cursor<'_>) -> usize {
    /// So many varints wait in memory, from where it is cheaper to load them than from a lane.
    const BATCH: usize = 32;
    let (mut words, mut lens, mut done) = ([[0; 4]; BATCH / 4], [[0; 4]; BATCH / 4], 0);
    for batch in items.as_chunks::<4>().0.chunks(BATCH / 4) {
        let mut all_bits = _mm256_setzero_si256();
        for ((group, word), len) in batch.iter().zip(&mut words).zip(&mut lens) {
            let values = vector(group.map(Into::into));
            let signs = _mm256_cmpgt_epi64(_mm256_setzero_si256(), values);
            let bits = _mm256_xor_si256(_mm256_add_epi64(values, values), signs);
            all_bits = _mm256_or_si256(all_bits, bits);
            [*word, *len] = varints(bits).map(lanes);
        }
        if _mm256_testz_si256(all_bits, _mm256_set1_epi64x(-1 << 56)) == 0 {
            break;
        }
        let count = 4 * batch.len();
        let (words, lens) = (&words.as_flattened()[..count], &lens.as_flattened()[..count]);
        cursor.put_numbered(count, |at| (words[at].to_le_bytes(), (lens[at] & 7) as usize + 1));
        done += count;
    }
    done
}

/// The varint of the 56 bits in each lane, and how many bytes it has after its first.
#[inline]
#[target_feature(enable = "avx2")]
fn varints(bits: __m256i) -> [__m256i; 2] {
    let part = |of, mask: u64| _mm256_and_si256(of, _mm256_set1_epi64x(mask as i64));
    let upper = part(_mm256_slli_epi64::<4>(bits), 0x0FFF_FFFF_0000_0000);
    let halves = _mm256_or_si256(part(bits, 0x0FFF_FFFF), upper);
    let upper = part(_mm256_slli_epi64::<2>(halves), 0x3FFF_0000_3FFF_0000);
    let fourteens = _mm256_or_si256(part(halves, 0x0000_3FFF_0000_3FFF), upper);
    let sevens = _mm256_add_epi64(fourteens, part(fourteens, 0x3F80_3F80_3F80_3F80));

    // A byte says that another follows if any byte above it is not 0.
    let mut more = _mm256_srli_epi64::<8>(_mm256_cmpgt_epi8(sevens, _mm256_setzero_si256()));
    more = _mm256_or_si256(more, _mm256_srli_epi64::<8>(more));
    more = _mm256_or_si256(more, _mm256_srli_epi64::<16>(more));
    more = _mm256_or_si256(more, _mm256_srli_epi64::<32>(more));
    let count = _mm256_sad_epu8(part(more, MORE >> 7), _mm256_setzero_si256());
    [_mm256_or_si256(sevens, part(more, MORE)), count]
}

#[target_feature(enable = "avx2,bmi1")]
fn read<T: Integer>(input: &[u8], items: &mut Vec<T>, count: usize) -> usize {
    let mut rest = input;
    for _ in 0..count / 8 {
        // Eight varints that each fit a lane end in the first 64 bytes.
        let Some(window) = rest.first_chunk::<{ 64 + 8 }>() else { break };
        let word = |at: usize| window[at..].first_chunk().map_or(0, |&c| i64::from_le_bytes(c));
        let top_bits = |at| {
            let bytes = vector([word(at), word(at + 8), word(at + 16), word(at + 24)]);
            u64::from(_mm256_movemask_epi8(bytes) as u32)
        };
        let (mut ends, mut at) = (!(top_bits(0) | top_bits(32) << 32), 0);
        let mut next = || {
            let start = at;
            (at, ends) = ((ends.trailing_zeros() as usize & 63) + 1, ends & ends.wrapping_sub(1));
            word(start)
        };
        let (low, low_unfit) = values::<T>(vector([next(), next(), next(), next()]));
        let (high, high_unfit) = values::<T>(vector([next(), next(), next(), next()]));
        let unfit = _mm256_or_si256(low_unfit, high_unfit);
        if _mm256_testz_si256(unfit, unfit) == 0 {
            break;
        }
        let ([a, b, c, d], [e, f, g, h]) = (lanes(low), lanes(high));
        items.extend_from_slice(&[a, b, c, d, e, f, g, h].map(T::truncate));
        rest = &rest[at..];
    }
    input.len() - rest.len()
}

/// The value of the varint that each lane starts with, and bits that are set in the lanes in which
/// it is longer than the lane or too large for a `T`.
#[inline]
#[target_feature(enable = "avx2")]
fn values<T: Integer>(words: __m256i) -> (__m256i, __m256i) {
    let (more, one) = (_mm256_set1_epi64x(MORE as i64), _mm256_set1_epi64x(1));
    let ends = _mm256_andnot_si256(words, more);
    let own = _mm256_xor_si256(ends, _mm256_sub_epi64(ends, one));
    let sevens = _mm256_andnot_si256(more, _mm256_and_si256(words, own));
    let fourteens =
        _mm256_maddubs_epi16(_mm256_set1_epi16(i16::from_le_bytes([1, 1 << 7])), sevens);
    let halves = _mm256_madd_epi16(fourteens, _mm256_set1_epi32(1 | 1 << (16 + 14)));
    let low = _mm256_and_si256(halves, _mm256_set1_epi64x(u32::MAX.into()));
    let bits = _mm256_or_si256(low, _mm256_slli_epi64::<28>(_mm256_srli_epi64::<32>(halves)));

    let mut unfit = _mm256_cmpeq_epi64(ends, _mm256_setzero_si256());
    if size_of::<T>() == 4 {
        unfit = _mm256_or_si256(unfit, _mm256_srli_epi64::<32>(bits));
    }
    let sign = _mm256_sub_epi64(_mm256_setzero_si256(), _mm256_and_si256(bits, one));
    (_mm256_xor_si256(_mm256_srli_epi64::<1>(bits), sign), unfit)
}
