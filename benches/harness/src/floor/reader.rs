//! The floor's primitives for decoding.

use super::bits::{Error, HIGH, Result, chunk, fail, pack, unzigzag, utf8};

/// Only inlined code takes `&mut Reader`, so that the cursor stays in registers.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub rest: &'a [u8],
    /// The last 8 bytes of the input, which let varints near its end be read as words too.
    tail: u64,
}

#[inline(always)]
fn varint_by_bytes(bytes: &[u8]) -> Result<(u64, usize)> {
    let mut z = 0;
    for i in 0..10 {
        let Some(&byte) = bytes.get(i) else { return fail(Error::Truncated) };
        z |= u64::from(byte & 0x7F) << (7 * i);
        if byte < 0x80 {
            return if i == 9 && byte > 1 { fail(Error::Overflow) } else { Ok((z, i + 1)) };
        }
    }
    fail(Error::Overflow)
}

#[cold]
#[inline(never)]
fn rare_varint(bytes: &[u8]) -> Result<(u64, usize)> {
    varint_by_bytes(bytes)
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(input: &'a [u8]) -> Self {
        let tail = match input.last_chunk() {
            Some(&last) => u64::from_le_bytes(last),
            None => input.iter().fold(0, |w, &b| w >> 8 | u64::from(b) << 56),
        };
        Reader { rest: input, tail }
    }

    #[inline(always)]
    pub fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { fail(Error::TrailingBytes) }
    }

    #[inline(always)]
    pub fn take(&mut self, n: usize) -> Result<&'a [u8]> {
        let Some((head, rest)) = self.rest.split_at_checked(n) else {
            return fail(Error::Truncated);
        };
        self.rest = rest;
        Ok(head)
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(chunk(self.take(N)?, 0))
    }

    #[inline(always)]
    fn advance(&mut self, varint: Result<(u64, usize)>) -> Result<u64> {
        let (z, len) = varint?;
        self.take(len)?;
        Ok(z)
    }

    /// A varint of any size, without a branch on its length up to 8 bytes.
    #[inline(always)]
    fn varint(&mut self) -> Result<u64> {
        let word = match self.rest.first_chunk() {
            Some(&first) => u64::from_le_bytes(first),
            // Zeros come in from the top. If one of them ends the varint, `advance` fails.
            None => self.tail.wrapping_shr(64 - 8 * self.rest.len() as u32),
        };
        let stops = !word & HIGH;
        if stops == 0 {
            return self.advance(rare_varint(self.rest));
        }
        self.advance(Ok((
            pack(word & (stops ^ (stops - 1))),
            stops.trailing_zeros() as usize / 8 + 1,
        )))
    }

    #[inline(always)]
    pub fn long(&mut self) -> Result<i64> {
        self.varint().map(unzigzag)
    }

    #[inline(always)]
    pub fn int(&mut self) -> Result<i32> {
        let z = self.varint()?;
        if z >> 32 == 0 { Ok(unzigzag(z) as i32) } else { fail(Error::Overflow) }
    }

    /// An enum or union index below `n` (at most 64).
    #[inline(always)]
    pub fn index(&mut self, n: usize) -> Result<usize> {
        if let [byte, rest @ ..] = self.rest
            && usize::from(byte.rotate_right(1)) < n
        {
            self.rest = rest;
            return Ok(byte.rotate_right(1).into());
        }
        let i = self.advance(rare_varint(self.rest))?.rotate_right(1);
        if i < n as u64 { Ok(i as usize) } else { fail(Error::Index) }
    }

    /// A varint that is usually one or two bytes long.
    #[inline(always)]
    fn small(&mut self) -> Result<u64> {
        match *self.rest {
            [a, ..] if a < 0x80 => self.advance(Ok((a.into(), 1))),
            [a, b, ..] if b < 0x80 => {
                self.advance(Ok((u64::from(a & 0x7F) | u64::from(b) << 7, 2)))
            }
            _ => self.advance(rare_varint(self.rest)),
        }
    }

    #[inline(always)]
    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        // Rotating turns a negative length into one that no input has.
        let len = self.small()?.rotate_right(1);
        self.take(usize::try_from(len).or(Err(Error::Length))?)
    }

    #[inline(always)]
    pub fn str(&mut self) -> Result<&'a str> {
        utf8(self.bytes()?)
    }

    /// The item count of the next array or map block, 0 at the end. Items here take a byte or more,
    /// so it is checked against the bytes left, which makes it safe to allocate for.
    #[inline(always)]
    pub fn block(&mut self) -> Result<usize> {
        let count = unzigzag(self.small()?);
        if count < 0 {
            self.advance(rare_varint(self.rest))?;
        }
        let count = count.unsigned_abs();
        if count <= self.rest.len() as u64 { Ok(count as usize) } else { fail(Error::Length) }
    }

    /// Appends `n` longs. Finds the ends of 8 varints at once, so that no load waits for the one before.
    #[inline(always)]
    pub fn longs(&mut self, mut n: usize, out: &mut Vec<i64>) -> Result<()> {
        while n > 0 {
            if let Some(window) = self.rest.first_chunk().filter(|_| n >= 8)
                && let Some((words, len)) = split_eight(window)
            {
                out.extend(words.map(|w| unzigzag(pack(w))));
                self.take(len)?;
                n -= 8;
            } else {
                out.push(self.long()?);
                n -= 1;
            }
        }
        Ok(())
    }
}

/// The first 8 varints of `window` as words, and their total length, if none is longer than 8 bytes.
#[inline(always)]
fn split_eight(window: &[u8; 72]) -> Option<([u64; 8], usize)> {
    let word = |at| u64::from_le_bytes(chunk(window, at));
    let mut ends = (0..8).fold(0, |ends, i| {
        ends | ((!word(8 * i) & HIGH).wrapping_mul(0x0002_0408_1020_4081) >> 56) << (8 * i)
    });
    let (mut words, mut at) = ([0; 8], 0);
    for w in &mut words {
        *w = word(at);
        at = (ends | 1 << 63).trailing_zeros() as usize + 1;
        ends &= ends.wrapping_sub(1);
    }
    let mut too_long = 0;
    for w in &mut words {
        let stops = !*w & HIGH;
        too_long |= !stops & stops.wrapping_sub(1);
        *w &= stops ^ stops.wrapping_sub(1);
    }
    (too_long >> 63 == 0).then_some((words, at))
}
