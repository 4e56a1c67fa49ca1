//! Many numbers of an array at once.
//!
//! Each function does as many of the items as it easily can. The caller does the others one by one,
//! which is also what finds and words any fault.

use super::raw::{Cursor, Integer};
#[cfg(target_arch = "x86_64")]
use super::raw::{avx2::Avx2, avx512::Avx512};
use super::{Decoder, varint};

/// How many varints are worked on together.
pub(super) const GROUP: usize = 8;

/// How many bytes are searched for the ends of varints at once.
const WINDOW: usize = 64;

impl Decoder<'_, '_> {
    /// Appends floats or doubles, and returns how many. On a little-endian machine it is one copy.
    #[inline(always)]
    pub(crate) fn each_fixed<T, const N: usize>(
        &mut self,
        items: &mut Vec<T>,
        count: usize,
        from_bytes: impl Fn([u8; N]) -> T,
    ) -> usize {
        let Some(chunks) = self.rest().as_chunks().0.get(..count) else { return 0 };
        items.extend(chunks.iter().map(|&bytes| from_bytes(bytes)));
        self.advance(N * count);
        count
    }

    /// Appends ints or longs, and returns how many.
    #[inline(always)]
    pub(crate) fn each_long<T: Integer>(&mut self, items: &mut Vec<T>, count: usize) -> usize {
        if count < GROUP {
            return 0;
        }
        let before = items.len();
        self.advance(read_varints(self.rest(), items, count));
        items.len() - before
    }
}

/// Writes items from the front of `items`, and returns how many.
#[inline(never)]
pub(super) fn write_varints<T: Integer>(items: &[T], cursor: &mut Cursor<'_>) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = Avx512::detect() {
        return avx512.write(items, cursor);
    } else if let Some(avx2) = Avx2::detect() {
        return avx2.write(items, cursor);
    }
    write_groups(items, cursor)
}

/// Appends up to `count` items to `items`, and returns how many bytes of `input` they took.
#[inline(never)]
pub(super) fn read_varints<T: Integer>(input: &[u8], items: &mut Vec<T>, count: usize) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = Avx512::detect() {
        return avx512.read(input, items, count);
    } else if let Some(avx2) = Avx2::detect() {
        return avx2.read(input, items, count);
    }
    read_groups(input, items, count)
}

/// In groups, so that the arithmetic is vectorized.
fn write_groups<T: Integer>(items: &[T], cursor: &mut Cursor<'_>) -> usize {
    let mut done = 0;
    for group in items.as_chunks::<GROUP>().0 {
        let bits = group.map(|item| varint::zigzag(item.into()));
        if !varint::fits_word(bits.iter().fold(0, |all, bits| all | bits)) {
            break;
        }
        cursor.put_each(&bits.map(varint::to_word), |&(word, len)| (word.to_le_bytes(), len));
        done += GROUP;
    }
    done
}

/// One by one, each load would wait for the length of the varint before it. Here the ends of a
/// group come from one bit mask.
fn read_groups<T: Integer>(input: &[u8], items: &mut Vec<T>, count: usize) -> usize {
    let mut used = 0;
    for _ in 0..count / GROUP {
        let Some(window) = input[used..].first_chunk::<{ WINDOW + 8 }>() else { break };
        let word = |at: usize| window[at..].first_chunk().map_or(0, |&c| u64::from_le_bytes(c));

        let mut ends = 0;
        for index in 0..WINDOW / 8 {
            // The multiplication gathers the top bit of each byte in the top byte.
            let gathered = (!word(8 * index) & varint::MORE).wrapping_mul(0x0002_0408_1020_4081);
            ends |= (gathered >> 56) << (8 * index);
        }

        let (mut words, mut at) = ([0; GROUP], 0);
        for slot in &mut words {
            *slot = word(at);
            at = (ends | 1 << (WINDOW - 1)).trailing_zeros() as usize + 1;
            ends &= ends.wrapping_sub(1);
        }

        // The top bit of `own` is set both by an end in the last byte and by none.
        let mut endless = 0;
        for word in &mut words {
            let ends = !*word & varint::MORE;
            let own = ends ^ ends.wrapping_sub(1);
            (*word, endless) = (*word & own, endless | (own & !ends));
        }
        let values = words.map(|word| varint::unzigzag(varint::squeeze(word)));
        if endless >> 63 != 0 || values.iter().any(|&value| T::try_from(value).is_err()) {
            break;
        }
        items.extend(values.map(T::truncate));
        used += at;
    }
    used
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;
    use crate::Limits;
    use crate::wire::Encoder;

    type Write<T> = fn(&[T], &mut Cursor<'_>) -> usize;
    type Read<T> = fn(&[u8], &mut Vec<T>, usize) -> usize;

    /// The portable way, the best that this processor has, and AVX2 even if that is not the best.
    fn ways<T: Integer>() -> Vec<(Write<T>, Read<T>)> {
        #[cfg(target_arch = "x86_64")]
        let avx2 = Avx2::detect().map::<(Write<T>, Read<T>), _>(|_| {
            (
                |items, cursor| Avx2::detect().unwrap().write(items, cursor),
                |input, items, count| Avx2::detect().unwrap().read(input, items, count),
            )
        });
        #[cfg(not(target_arch = "x86_64"))]
        let avx2 = None;
        let others: [(Write<T>, Read<T>); 2] =
            [(write_groups, read_groups), (write_varints, read_varints)];
        others.into_iter().chain(avx2).collect()
    }

    fn one_by_one<T: Integer>(items: &[T]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut out = Encoder::new(&mut bytes, &Limits::DEFAULT);
        items.iter().for_each(|&item| out.long(item.into()));
        out.commit();
        bytes
    }

    /// Both ways agree with one by one on numbers of up to `width` bits, and do all but a few of
    /// those that fit a word.
    fn agree<T: Integer + PartialEq + Debug>(width: u32) {
        let mut random = fastrand::Rng::with_seed(width.into());
        for len in 0..100 {
            let mut number = || random.i64(..) >> (64 - random.u32(1..=width));
            let items: Vec<T> = (0..len).map(|_| T::try_from(number()).ok().unwrap()).collect();
            for (write, read) in ways::<T>() {
                let mut bytes = Vec::new();
                let mut cursor = Cursor::new(&mut bytes);
                let written = write(&items, &mut cursor);
                cursor.commit();
                assert_eq!(bytes, one_by_one(&items[..written]));

                let input = [one_by_one(&items), vec![0; WINDOW + 8]].concat();
                let mut got = vec![T::default()];
                let used = read(&input, &mut got, len);
                assert_eq!(input[..used], one_by_one(&got[1..]));
                assert_eq!(got[1..], items[..got.len() - 1]);
                assert!(width > 56 || written.min(got.len() - 1) + GROUP > len);
            }
        }
    }

    #[test]
    fn every_way_agrees_with_one_by_one() {
        [1, 7, 8, 20, 32].into_iter().for_each(agree::<i32>);
        [1, 7, 8, 33, 49, 56, 57, 64].into_iter().for_each(agree::<i64>);
    }

    /// What is read of any bytes is what a decoder finds in them.
    fn reads_only_what_is_there<T: Integer>(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let more = random.u8(..);
        let byte = |_| random.u8(..0x80) & random.u8(..) | u8::from(random.u8(..) < more) << 7;
        let input: Box<[u8]> = (0..seed % 300).map(byte).collect();
        for (_, read) in ways::<T>() {
            let (mut items, mut decoder) = (Vec::new(), Decoder::new(&input, &Limits::DEFAULT));
            let used = read(&input, &mut items, 50);
            assert!(items.len() <= 50);
            for item in items {
                assert_eq!(item.into(), decoder.long().unwrap(), "seed {seed}");
            }
            assert_eq!(used, input.len() - decoder.rest().len(), "seed {seed}");
        }
    }

    #[test]
    fn a_varint_that_is_cut_off_or_too_large_is_left() {
        (0..3000).for_each(reads_only_what_is_there::<i32>);
        (0..3000).for_each(reads_only_what_is_there::<i64>);
    }
}
