//! Makes room for what a codec puts out, never more than the limit, and words its errors.

use std::fmt::Display;
use std::io::{self, Read};

use super::Codec;
use crate::error::Limit;
use crate::file::buffer::Buffer;
use crate::{Error, ErrorKind, Result};

/// Enough for the blocks that Java and this crate write by default.
const USUAL: usize = 80 << 10;
const LEAST: usize = 4 << 10;
/// Few blocks shrink to less than this share of their size.
const LIKELY_RATIO: usize = 16;

/// The size of the last block, from which a decompressor that works in one call guesses the next.
#[derive(Default)]
pub(super) struct SizeGuess(usize);

impl SizeGuess {
    /// Calls `attempt` with more and more room until it gives a length, for a block of `stored`
    /// bytes.
    pub(super) fn fit(
        &mut self,
        stored: usize,
        out: &mut Buffer,
        limit: usize,
        mut attempt: impl FnMut(&mut [u8]) -> Result<Option<usize>>,
    ) -> Result<usize> {
        // Clearing the usual room would take longer than all else that a small file needs.
        let first = stored.saturating_mul(LIKELY_RATIO).clamp(LEAST, USUAL);
        let mut wanted = first.max(self.0 + self.0 / 4);
        loop {
            let room = out.reclaim(0..0, wanted.min(limit));
            let len = room.len().min(limit);
            match attempt(&mut room[..len])? {
                Some(len) => {
                    self.0 = len;
                    return Ok(len);
                }
                None if len == limit => return Err(Error::limit(Limit::BlockSize)),
                None => wanted = len.saturating_mul(4),
            }
        }
    }
}

/// Reads all of `source` to the start of `out`. `None` if it has more than `limit` bytes.
pub(super) fn read_limited(
    mut source: impl Read,
    out: &mut Buffer,
    limit: usize,
) -> io::Result<Option<usize>> {
    let (mut len, most) = (0, limit.saturating_add(1));
    let mut room = out.reclaim(0..0, USUAL.min(most));
    while len <= limit {
        if len == room.len() {
            room = out.reclaim(0..len, len.saturating_mul(4).min(most));
        }
        match source.read(&mut room[len..])? {
            0 => return Ok(Some(len)),
            more => len += more,
        }
    }
    Ok(None)
}

/// Reads all that a streaming decompressor gives.
pub(super) fn decompress_stream(
    codec: Codec,
    source: impl Read,
    out: &mut Buffer,
    limit: usize,
) -> Result<usize> {
    let len = read_limited(source, out, limit).map_err(|why| damaged(codec, why))?;
    len.ok_or_else(|| Error::limit(Limit::BlockSize))
}

/// Reads all that a streaming compressor gives.
pub(super) fn compress_stream(codec: Codec, source: impl Read, out: &mut Buffer) -> Result<usize> {
    let len = read_limited(source, out, usize::MAX).map_err(|why| failed(codec, why))?;
    len.ok_or_else(|| Error::limit(Limit::BlockSize))
}

/// Makes room for the `claimed` size of a block, unless its `stored` bytes could not hold so much
/// at the codec's `best_ratio`.
pub(super) fn room_for_claim(
    codec: Codec,
    claimed: usize,
    stored: usize,
    best_ratio: usize,
    out: &mut Buffer,
    limit: usize,
) -> Result<&mut [u8]> {
    if claimed / best_ratio > stored {
        let why = format_args!("{stored} bytes can't hold the {claimed} that they claim");
        return Err(damaged(codec, why));
    }
    if claimed > limit {
        return Err(Error::limit(Limit::BlockSize));
    }
    Ok(&mut out.reclaim(0..0, claimed)[..claimed])
}

pub(super) fn damaged(codec: Codec, why: impl Display) -> Error {
    Error::new(ErrorKind::Malformed, format_args!("the {codec} data is damaged: {why}"))
}

pub(super) fn failed(codec: Codec, why: impl Display) -> Error {
    Error::new(ErrorKind::Io, format_args!("{codec} could not compress a block: {why}"))
}
