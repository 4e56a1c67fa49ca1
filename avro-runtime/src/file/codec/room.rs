//! Finding room for a block that doesn't say how large it is, and never more than the limit.

use std::fmt::Display;
use std::io::{self, Read};

use super::Codec;
use crate::error::Limit;
use crate::file::buffer::Buffer;
use crate::{Error, ErrorKind, Result};

/// Enough for the blocks that Java and this crate write by default.
const USUAL: usize = 80 << 10;

/// For a decompressor that works in one call: the size of its last block.
#[derive(Default)]
pub(super) struct Guess(usize);

impl Guess {
    /// Calls `attempt` with more and more room until it gives a length.
    pub(super) fn fit(
        &mut self,
        out: &mut Buffer,
        limit: usize,
        mut attempt: impl FnMut(&mut [u8]) -> Result<Option<usize>>,
    ) -> Result<usize> {
        let mut wanted = USUAL.max(self.0 + self.0 / 4);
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
pub(super) fn drain(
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

/// As [`drain`], for a decompressor.
pub(super) fn inflate(
    codec: Codec,
    source: impl Read,
    out: &mut Buffer,
    limit: usize,
) -> Result<usize> {
    let len = drain(source, out, limit).map_err(|why| damaged(codec, why))?;
    len.ok_or_else(|| Error::limit(Limit::BlockSize))
}

/// As [`drain`], for a compressor.
pub(super) fn shrink(codec: Codec, source: impl Read, out: &mut Buffer) -> Result<usize> {
    let len = drain(source, out, usize::MAX).map_err(|why| failed(codec, why))?;
    len.ok_or_else(|| Error::limit(Limit::BlockSize))
}

pub(super) fn damaged(codec: Codec, why: impl Display) -> Error {
    Error::new(ErrorKind::Malformed, format_args!("the {codec} data is damaged: {why}"))
}

pub(super) fn failed(codec: Codec, why: impl Display) -> Error {
    Error::new(ErrorKind::Io, format_args!("{codec} could not compress a block: {why}"))
}
