//! Input that is more than a plain slice: shared buffers, and payloads that came out of band.

use std::cell::Cell;

use bytes::Bytes;

use super::fault;
use crate::error::{Error, ErrorKind, Result};

/// The segments of one datum: in-band bytes first, then payloads and in-band bytes in turn.
#[derive(Clone, Copy)]
pub(crate) enum Pieces<'de, 'i> {
    Slices(&'i [&'de [u8]]),
    Shared(&'de [Bytes]),
    /// A payload that is the whole datum, and comes with no length.
    Raw(&'de [u8]),
}

/// Stands in front of [`Pieces::Raw`]. Any length but 0 makes a decoder ask for the payload.
const SOME_LENGTH: &[u8] = &[2];

/// [`Pieces`], and how far a decoder has come in them.
pub(crate) struct Parts<'de, 'i> {
    pieces: Pieces<'de, 'i>,
    /// The in-band segment that is being read.
    current: Cell<usize>,
    /// The size of all segments after the current one.
    later: Cell<usize>,
    total: usize,
}

impl<'de, 'i> Parts<'de, 'i> {
    pub(crate) fn new(pieces: Pieces<'de, 'i>) -> Self {
        let later = (1..).map_while(|index| pieces.get(index)).map(<[u8]>::len).sum();
        let total = match pieces {
            Pieces::Raw(_) => later,
            _ => later + pieces.get(0).unwrap_or_default().len(),
        };
        Self { pieces, current: Cell::new(0), later: Cell::new(later), total }
    }

    pub(crate) fn first(&self) -> &'de [u8] {
        self.pieces.get(0).unwrap_or_default()
    }

    pub(super) fn later(&self) -> usize {
        self.later.get()
    }

    /// The offset in the datum at which the current segment ends.
    pub(crate) fn end(&self) -> usize {
        self.total - self.later()
    }

    /// Moves past the next segment, which must be a payload of `len` bytes. `rest` is what is left
    /// of the current one. Returns the payload, and the in-band segment after it.
    #[cold]
    #[inline(never)]
    pub(super) fn payload(&self, rest: &[u8], len: usize) -> Result<(&'de [u8], &'de [u8])> {
        let index = self.current.get() + 1;
        let len = if let Pieces::Raw(payload) = self.pieces { payload.len() } else { len };
        let fault = |kind, message: String| Error::new(kind, message).before_end(rest.len());
        match self.pieces.get(index) {
            None if rest.is_empty() && matches!(self.pieces, Pieces::Slices(_)) => Err(fault(
                ErrorKind::Truncated,
                format!("segment {index} is missing: it should be a payload of {len} bytes"),
            )),
            None => Err(fault::truncated(rest.len(), len as u64)),
            Some(_) if !rest.is_empty() => Err(fault(
                ErrorKind::Malformed,
                format!("segment {} ends inside a payload of {len} bytes", index - 1),
            )),
            Some(payload) if payload.len() != len => Err(fault(
                ErrorKind::Malformed,
                format!("segment {index} has {} bytes, for a payload of {len}", payload.len()),
            )),
            Some(payload) => {
                let next = self.pieces.get(index + 1).unwrap_or_default();
                self.current.set(index + 1);
                self.later.set(self.later() - len - next.len());
                Ok((payload, next))
            }
        }
    }

    /// Fails if a segment with any bytes has not been read.
    pub(super) fn finish(&self) -> Result<()> {
        match self.later() {
            0 => Ok(()),
            later => Err(fault::malformed(
                0,
                format_args!(
                    "segment {} is extra: {later} bytes left over after the datum",
                    self.current.get() + 1
                ),
            )),
        }
    }

    /// `bytes`, which were just read, as a part of the shared buffer that holds them.
    pub(super) fn share(&self, bytes: &[u8]) -> Option<Bytes> {
        let Pieces::Shared(buffers) = self.pieces else { return None };
        let (wanted, current) = (bytes.as_ptr_range(), self.current.get());
        let mut near = buffers.iter().skip(current.saturating_sub(1)).take(2);
        let owner = near.find(|buffer| {
            let held = buffer.as_ptr_range();
            held.start <= wanted.start && wanted.end <= held.end
        })?;
        Some(owner.slice_ref(bytes))
    }
}

impl<'de> Pieces<'de, '_> {
    fn get(self, index: usize) -> Option<&'de [u8]> {
        match self {
            Self::Slices(slices) => slices.get(index).copied(),
            Self::Shared(buffers) => buffers.get(index).map(|buffer| &buffer[..]),
            Self::Raw(payload) => [SOME_LENGTH, payload].get(index).copied(),
        }
    }
}
