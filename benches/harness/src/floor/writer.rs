//! The floor's primitives for encoding.

use super::bits::{cold, copy, spread, zigzag};

/// Appends to a `Vec` through a cursor kept in registers; the length is stored once, by `finish`.
pub struct Writer<'a> {
    out: &'a mut Vec<u8>,
    at: *mut u8,
    end: *mut u8,
    /// A lower bound on the room left. In inlined code it is a constant, so checks of it cost nothing,
    /// and a run of fixed-size fields shares one real capacity check.
    known: usize,
}

/// How much more than needed each capacity check asks for.
const SLACK: usize = 128;

/// Makes room for `n` bytes after `at`, and returns the new cursor and end.
#[cold]
#[inline(never)]
unsafe fn grow(out: &mut Vec<u8>, at: *mut u8, n: usize) -> (*mut u8, *mut u8) {
    // SAFETY: the caller passes its cursor, and everything before that has been written.
    unsafe { out.set_len(at as usize - out.as_ptr() as usize) };
    out.reserve(n);
    spare(out)
}

#[inline(always)]
fn spare(out: &mut Vec<u8>) -> (*mut u8, *mut u8) {
    let base = out.as_mut_ptr();
    (base.wrapping_add(out.len()), base.wrapping_add(out.capacity()))
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        let (at, end) = spare(out);
        Writer { out, at, end, known: 0 }
    }

    #[inline(always)]
    pub fn finish(self) {
        // SAFETY: everything before the cursor has been written.
        unsafe { self.out.set_len(self.at as usize - self.out.as_ptr() as usize) }
    }

    /// Makes room for `n` bytes, which the caller is about to use.
    #[inline(always)]
    fn reserve(&mut self, n: usize) {
        if (self.end as usize - self.at as usize) < n + SLACK {
            // SAFETY: `at` is this writer's cursor.
            (self.at, self.end) = unsafe { grow(self.out, self.at, n + SLACK) };
        }
        self.known = SLACK;
    }

    /// Stores all of `bytes` and keeps the first `keep`.
    #[inline(always)]
    pub fn prefix<const N: usize>(&mut self, bytes: [u8; N], keep: usize) {
        assert!(keep <= N);
        if self.known >= N {
            self.known -= N
        } else {
            self.reserve(N)
        }
        // SAFETY: there is room for N bytes.
        unsafe {
            self.at.cast::<[u8; N]>().write(bytes);
            self.at = self.at.add(keep);
        }
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.prefix([byte], 1);
    }

    #[inline(always)]
    fn varint_by_bytes(&mut self, mut z: u64) {
        while z >= 0x80 {
            self.byte(z as u8 | 0x80);
            z >>= 7;
        }
        self.byte(z as u8);
    }

    /// The slow path beside a fast one that stores `fast` bytes. Leaves `known` as that one would.
    #[inline(always)]
    fn rare_varint(&mut self, z: u64, fast: usize) {
        cold();
        let known = self.known.checked_sub(fast).unwrap_or(SLACK);
        self.varint_by_bytes(z);
        self.reserve(0);
        self.known = known;
    }

    #[inline(always)]
    pub fn long(&mut self, v: i64) {
        let z = zigzag(v);
        if z >> 56 == 0 {
            let (word, len) = spread(z);
            self.prefix(word.to_le_bytes(), len);
        } else {
            self.rare_varint(z, 8);
        }
    }

    /// Eight at a time, so that the arithmetic is vectorized.
    #[inline(always)]
    pub fn longs(&mut self, values: &[i64]) {
        let (groups, rest) = values.as_chunks::<8>();
        for group in groups {
            // Forgetting the room at the top of a loop keeps `known` a constant inside it.
            self.known = 0;
            let z = group.map(zigzag);
            if z.iter().fold(0, |all, z| all | z) >> 56 == 0 {
                for (word, len) in z.map(spread) {
                    self.prefix(word.to_le_bytes(), len);
                }
            } else {
                for &v in group {
                    self.long(v);
                }
            }
        }
        for &v in rest {
            self.known = 0;
            self.long(v);
        }
        self.known = 0;
    }

    /// A length or count, without a branch between one byte and two.
    #[inline(always)]
    pub fn count(&mut self, n: usize) {
        let z = 2 * n as u64;
        if z < 1 << 14 {
            let two = z >= 0x80;
            self.prefix([z as u8 | u8::from(two) << 7, (z >> 7) as u8], 1 + usize::from(two));
        } else {
            self.rare_varint(z, 2);
        }
    }

    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.reserve(bytes.len());
        // SAFETY: that many bytes were just reserved, in a buffer that is borrowed exclusively.
        unsafe {
            copy(bytes, self.at);
            self.at = self.at.add(bytes.len());
        }
    }

    #[inline(always)]
    pub fn doubles(&mut self, values: &[f64]) {
        self.reserve(8 * values.len());
        // SAFETY: 8 bytes per value were just reserved.
        unsafe {
            for (i, v) in values.iter().enumerate() {
                self.at.cast::<[u8; 8]>().add(i).write(v.to_le_bytes());
            }
            self.at = self.at.add(8 * values.len());
        }
    }
}
