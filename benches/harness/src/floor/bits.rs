//! What the floor's reader and writer share: errors, varint arithmetic and short strings.

/// The top bit of each byte.
pub const HIGH: u64 = 0x8080_8080_8080_8080;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Error {
    Truncated,
    Overflow,
    Length,
    Utf8,
    Index,
    Boolean,
    TrailingBytes,
    Container,
}
pub type Result<T> = std::result::Result<T, Error>;

/// Marks the branch that it is called in as unlikely.
#[cold]
#[inline(always)]
pub fn cold() {}

#[inline(always)]
pub fn fail<T>(error: Error) -> Result<T> {
    cold();
    Err(error)
}

#[inline(always)]
pub fn zigzag(v: i64) -> u64 {
    ((v << 1) ^ (v >> 63)) as u64
}

#[inline(always)]
pub fn unzigzag(z: u64) -> i64 {
    (z >> 1) as i64 ^ -((z & 1) as i64)
}

/// Packs the low 7 bits of each byte into 56 bits.
#[inline(always)]
pub fn pack(w: u64) -> u64 {
    let w = (w & 0x007F_007F_007F_007F) | (w & 0x7F00_7F00_7F00_7F00) >> 1;
    let w = (w & 0x0000_3FFF_0000_3FFF) | (w & 0x3FFF_0000_3FFF_0000) >> 2;
    (w & 0x0FFF_FFFF) | (w >> 32) << 28
}

/// The varint of `z` (below 2^56) as a little-endian word, and its length.
#[inline(always)]
pub fn spread(z: u64) -> (u64, usize) {
    let w = (z & 0x0FFF_FFFF) | (z >> 28) << 32;
    let w = w + (w & 0x0FFF_C000_0FFF_C000) * 3;
    let w = w + (w & 0x3F80_3F80_3F80_3F80);
    let last = (w | 1).ilog2() as usize / 8;
    const CONTINUE: [u64; 8] =
        [0, HIGH >> 56, HIGH >> 48, HIGH >> 40, HIGH >> 32, HIGH >> 24, HIGH >> 16, HIGH >> 8];
    (w | CONTINUE[last], last + 1)
}

#[inline(always)]
pub fn chunk<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes[at..].first_chunk().unwrap()
}

/// The offsets of `K` overlapping `N`-byte chunks that cover `len` bytes, for `len` from `N` to `K * N`.
/// Handling a whole class of lengths this way takes no branch on the length.
#[inline(always)]
fn cover<const K: usize, const N: usize>(len: usize) -> [usize; K] {
    let mut offsets = [0; K];
    for (i, at) in offsets.iter_mut().enumerate() {
        *at = (i * N).min(len - N);
    }
    offsets
}

/// True only if `bytes` is ASCII; false also for lengths that have no fast path.
#[inline(always)]
fn short_ascii(bytes: &[u8]) -> bool {
    match bytes.len() {
        len @ 4..=16 => {
            let mut all = 0;
            for at in cover::<4, 4>(len) {
                all |= u32::from_ne_bytes(chunk(bytes, at));
            }
            all & HIGH as u32 == 0
        }
        len @ 17..=128 => {
            let mut all = 0;
            for at in cover::<8, 16>(len) {
                all |= u128::from_ne_bytes(chunk(bytes, at));
            }
            (all as u64 | (all >> 64) as u64) & HIGH == 0
        }
        _ => false,
    }
}

#[inline(always)]
pub fn utf8(bytes: &[u8]) -> Result<&str> {
    if short_ascii(bytes) {
        // SAFETY: every byte is ASCII.
        return Ok(unsafe { std::str::from_utf8_unchecked(bytes) });
    }
    cold();
    simdutf8::basic::from_utf8(bytes).or(Err(Error::Utf8))
}

/// # Safety
/// `to` must be valid for writing `from.len()` bytes and must not overlap `from`.
#[inline(always)]
pub unsafe fn copy(from: &[u8], to: *mut u8) {
    let (len, from) = (from.len(), from.as_ptr());
    // SAFETY: `cover` yields only chunks that lie within `len`.
    unsafe {
        match len {
            4..=16 => {
                for at in cover::<4, 4>(len) {
                    to.add(at).copy_from_nonoverlapping(from.add(at), 4);
                }
            }
            17..=128 => {
                for at in cover::<8, 16>(len) {
                    to.add(at).copy_from_nonoverlapping(from.add(at), 16);
                }
            }
            _ => to.copy_from_nonoverlapping(from, len),
        }
    }
}

/// Replaces the contents of `to`.
#[inline(always)]
pub fn assign(to: &mut String, from: &str) {
    to.clear();
    if to.capacity() < from.len() {
        *to = String::with_capacity(from.len());
    }
    // SAFETY: the capacity is there, and the bytes come from a `str`.
    unsafe {
        copy(from.as_bytes(), to.as_mut_vec().as_mut_ptr());
        to.as_mut_vec().set_len(from.len());
    }
}
