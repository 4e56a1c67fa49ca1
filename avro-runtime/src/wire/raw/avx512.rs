//! Arrays of varints with AVX-512, eight to a register, on the processors that have it.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Cursor, Integer};
use crate::wire::varint::MORE;

/// The number of each byte of a lane.
const BYTES: i64 = i64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7]);
/// 1 in each byte of a lane.
const ONES: i64 = i64::from_le_bytes([1; 8]);

/// Shows that the processor has the instructions.
#[derive(Clone, Copy)]
pub(in crate::wire) struct Avx512(());

impl Avx512 {
    #[inline]
    pub(in crate::wire) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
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

#[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512cd,bmi2,popcnt")]
fn write<T: Integer>(items: &[T], cursor: &mut Cursor<'_>) -> usize {
    let more = _mm512_set1_epi64(MORE as i64);
    for (index, group) in items.chunks(8).enumerate() {
        let (lanes, from) = (_bzhi_u32(!0, group.len() as u32), group.as_ptr());
        // SAFETY: the mask has a lane for each item of `group`, and others are not loaded.
        let values = unsafe {
            match size_of::<T>() {
                8 => _mm512_maskz_loadu_epi64(lanes as u8, from.cast()),
                _ => _mm512_cvtepi32_epi64(_mm512_castsi512_si256(_mm512_maskz_loadu_epi32(
                    lanes as u16,
                    from.cast(),
                ))),
            }
        };
        let bits =
            _mm512_xor_si512(_mm512_slli_epi64::<1>(values), _mm512_srai_epi64::<63>(values));
        if _mm512_test_epi64_mask(bits, _mm512_set1_epi64(-1 << 56)) != 0 {
            return 8 * index;
        }
        let sevens = _mm512_multishift_epi64_epi8(_mm512_set1_epi64(7 * BYTES), bits);
        let words = _mm512_andnot_si512(more, sevens);
        // All bits up to a word's highest: some of its last byte, and all of those before it.
        let unused = _mm512_lzcnt_epi64(_mm512_or_si512(words, _mm512_set1_epi64(1)));
        let used = _mm512_maskz_srlv_epi64(lanes as u8, _mm512_set1_epi64(-1), unused);
        let words = _mm512_or_si512(words, _mm512_and_si512(used, more));
        let keep = _mm512_test_epi8_mask(used, used);
        // SAFETY: any 64 bytes are both.
        let bytes =
            unsafe { transmute::<__m512i, [u8; 64]>(_mm512_maskz_compress_epi8(keep, words)) };
        cursor.put(bytes, keep.count_ones() as usize);
    }
    items.len()
}

#[target_feature(enable = "avx512vbmi,avx512vbmi2,bmi2,popcnt")]
fn read<T: Integer>(input: &[u8], items: &mut Vec<T>, mut count: usize) -> usize {
    // In each byte: the number of its lane, and its own number.
    let lanes = [0, 1, 2, 3, 4, 5, 6, 7].map(|lane| lane * ONES);
    let lane = _mm512_setr_epi64(
        lanes[0], lanes[1], lanes[2], lanes[3], lanes[4], lanes[5], lanes[6], lanes[7],
    );
    let place = _mm512_add_epi8(_mm512_slli_epi64::<3>(lane), _mm512_set1_epi64(BYTES));

    let mut rest = input;
    loop {
        let present = _bzhi_u64(!0, rest.len().min(64) as u32);
        // SAFETY: the mask has no more bytes than `rest`, and others are not loaded.
        let window = unsafe { _mm512_maskz_loadu_epi8(present, rest.as_ptr().cast()) };
        let ends = !_mm512_movepi8_mask(window) & present;
        let taken = (ends.count_ones() as usize).min(count).min(16);
        if taken == 0 {
            break;
        }
        let starts = _mm512_maskz_compress_epi8(ends << 1 | 1, place);
        let group = |first| {
            let start =
                _mm512_permutexvar_epi8(_mm512_add_epi8(lane, _mm512_set1_epi8(first)), starts);
            let places = _mm512_add_epi8(start, _mm512_set1_epi64(BYTES));
            values::<T>(_mm512_permutexvar_epi8(places, window))
        };
        let ((low, low_unfit), (high, high_unfit)) = (group(0), group(8));
        let wanted = _bzhi_u32(!0, taken as u32) as u16;
        if u16::from_le_bytes([low_unfit, high_unfit]) & wanted != 0 {
            break;
        }
        items.reserve(taken);
        let to = items.spare_capacity_mut().as_mut_ptr();
        // SAFETY: there is room for `taken` items, and the masks have a lane for each. Others are
        // not stored. Any bits are an integer.
        unsafe {
            for (values, to, lanes) in [(low, to, wanted), (high, to.wrapping_add(8), wanted >> 8)]
            {
                match size_of::<T>() {
                    8 => _mm512_mask_storeu_epi64(to.cast(), lanes as u8, values),
                    _ => _mm512_mask_cvtepi64_storeu_epi32(to.cast(), lanes as u8, values),
                }
            }
            items.set_len(items.len() + taken);
        }
        let last_end = _pdep_u64(1 << (taken - 1), ends).trailing_zeros() as usize;
        (rest, count) = (&rest[last_end + 1..], count - taken);
    }
    input.len() - rest.len()
}

/// The value of the varint that each lane starts with, and the lanes in which it is longer than
/// the lane or too large for a `T`.
#[inline]
#[target_feature(enable = "avx512bw")]
fn values<T: Integer>(words: __m512i) -> (__m512i, u8) {
    let (more, one) = (_mm512_set1_epi64(MORE as i64), _mm512_set1_epi64(1));
    let ends = _mm512_andnot_si512(words, more);
    let own = _mm512_xor_si512(ends, _mm512_sub_epi64(ends, one));
    let sevens = _mm512_andnot_si512(more, _mm512_and_si512(words, own));
    let fourteens =
        _mm512_maddubs_epi16(_mm512_set1_epi16(i16::from_le_bytes([1, 1 << 7])), sevens);
    let halves = _mm512_madd_epi16(fourteens, _mm512_set1_epi32(1 | 1 << (16 + 14)));
    let low = _mm512_and_si512(halves, _mm512_set1_epi64(u32::MAX.into()));
    let bits = _mm512_or_si512(low, _mm512_slli_epi64::<28>(_mm512_srli_epi64::<32>(halves)));

    let mut unfit = _mm512_testn_epi64_mask(ends, ends);
    if size_of::<T>() == 4 {
        unfit |= _mm512_test_epi64_mask(bits, _mm512_set1_epi64(-1 << 32));
    }
    let sign = _mm512_sub_epi64(_mm512_setzero_si512(), _mm512_and_si512(bits, one));
    (_mm512_xor_si512(_mm512_srli_epi64::<1>(bits), sign), unfit)
}
