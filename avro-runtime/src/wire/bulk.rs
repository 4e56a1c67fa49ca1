//! Reading many numbers of an array at once.
//!
//! Each function appends as many of the `count` items as it easily can, and returns how many. The
//! caller reads the others one by one, which is also what finds and words any fault.

use super::{Decoder, varint};

/// How many bytes are searched for the ends of varints at once.
const WINDOW: usize = 64;

impl Decoder<'_, '_> {
    /// Floats or doubles, which are one copy on a little-endian machine.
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

    /// Ints or longs.
    #[inline(always)]
    pub(crate) fn each_long<T: TryFrom<i64> + Default>(
        &mut self,
        items: &mut Vec<T>,
        count: usize,
    ) -> usize {
        if count < 8 {
            return 0;
        }
        let before = items.len();
        self.advance(longs(self.rest(), items, count));
        items.len() - before
    }
}

/// Returns how many bytes it has used.
///
/// One by one, each load would wait for the length of the varint before it. Here the ends of eight
/// come from one bit mask.
#[inline(never)]
fn longs<T: TryFrom<i64> + Default>(input: &[u8], items: &mut Vec<T>, count: usize) -> usize {
    let mut used = 0;
    for _ in 0..count / 8 {
        let Some(window) = input[used..].first_chunk::<{ WINDOW + 8 }>() else { break };
        let word = |at: usize| window[at..].first_chunk().map_or(0, |&c| u64::from_le_bytes(c));

        let mut ends = 0;
        for index in 0..WINDOW / 8 {
            // The multiplication gathers the top bit of each byte in the top byte.
            let gathered = (!word(8 * index) & varint::MORE).wrapping_mul(0x0002_0408_1020_4081);
            ends |= (gathered >> 56) << (8 * index);
        }

        let (mut words, mut at) = ([0; 8], 0);
        for slot in &mut words {
            *slot = word(at);
            at = (ends | 1 << (WINDOW - 1)).trailing_zeros() as usize + 1;
            ends &= ends.wrapping_sub(1);
        }

        let mut all_fit = true;
        let group = words.map(|word| {
            let ends = !word & varint::MORE;
            let value = varint::unzigzag(varint::squeeze(word & (ends ^ ends.wrapping_sub(1))));
            let item = T::try_from(value).ok();
            all_fit &= (ends != 0) & item.is_some();
            item.unwrap_or_default()
        });
        if !all_fit {
            break;
        }
        items.extend(group);
        used += at;
    }
    used
}
