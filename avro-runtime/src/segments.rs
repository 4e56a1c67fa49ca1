//! A datum as a list of slices, which refer to its large payloads.

use std::io::{self, IoSlice, Write};
use std::{fmt, iter};

use bytes::Buf;

use crate::codec::{EncodeAs, Marker};
use crate::wire::{Encoder, Payloads};
use crate::{Limits, Result, datum};

/// An encoded datum whose large payloads are still the value's own memory.
///
/// The segments are in-band bytes and payloads in turn, starting with in-band bytes. Joined, they
/// are the ordinary datum. As a [`Buf`], they are consumed from the front.
#[derive(Clone)]
pub struct Segments<'v> {
    in_band: Vec<u8>,
    payloads: Payloads<'v>,
    /// How many whole segments, and bytes of the next, [`Buf::advance`] has consumed.
    consumed: (usize, usize),
    len: usize,
}

impl<'v> Segments<'v> {
    /// By default, a payload of more than this many bytes goes out of band.
    pub const THRESHOLD: usize = 4096;

    pub(crate) fn encode<M: Marker, T: EncodeAs<M> + ?Sized>(
        value: &'v T,
        limits: &Limits,
        mut out_of_band: impl FnMut(&[u8]) -> bool,
    ) -> Result<Self> {
        let mut in_band = Vec::new();
        let out = Encoder::new(&mut in_band, limits).diverting(&mut out_of_band);
        let payloads = datum::encode(value, out, limits)?;
        let len = in_band.len() + payloads.iter().map(|(_, payload)| payload.len()).sum::<usize>();
        Ok(Self { in_band, payloads, consumed: (0, 0), len })
    }

    /// The segments, in order. None is empty.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        let (index, offset) = self.consumed;
        let rest = (index + 1..).map(|index| self.segment(index));
        iter::once(&self.segment(index)[offset..]).chain(rest).take_while(|bytes| !bytes.is_empty())
    }

    /// The payloads that went out of band, which outlive this list.
    pub fn payloads(&self) -> impl ExactSizeIterator<Item = &'v [u8]> {
        self.payloads.iter().map(|&(_, payload)| payload)
    }

    /// The size of all segments together, in bytes.
    pub fn byte_len(&self) -> usize {
        self.len
    }

    /// The ordinary datum: a copy of all segments, joined.
    pub fn to_vec(&self) -> Vec<u8> {
        self.iter().collect::<Vec<_>>().concat()
    }

    /// Writes all segments with vectored writes, however short each write turns out.
    pub fn write_to(&self, mut writer: impl Write) -> io::Result<()> {
        let mut slices: Vec<_> = self.iter().map(IoSlice::new).collect();
        let mut rest = &mut slices[..];
        while !rest.is_empty() {
            match writer.write_vectored(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Empty past the last. None before it is, since a payload follows its length.
    fn segment(&self, index: usize) -> &[u8] {
        let place = |payload: usize| self.payloads.get(payload).map_or(self.in_band.len(), |p| p.0);
        match (index / 2, index % 2) {
            (0, 0) => &self.in_band[..place(0)],
            (next, 0) => &self.in_band[place(next - 1)..place(next)],
            (payload, _) => self.payloads.get(payload).map_or(&[], |&(_, payload)| payload),
        }
    }
}

impl Buf for Segments<'_> {
    fn remaining(&self) -> usize {
        self.len
    }

    fn chunk(&self) -> &[u8] {
        self.iter().next().unwrap_or_default()
    }

    fn chunks_vectored<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        iter::zip(slices, self.iter()).map(|(slice, bytes)| *slice = IoSlice::new(bytes)).count()
    }

    fn advance(&mut self, count: usize) {
        self.len = self.len.checked_sub(count).expect("advanced past the end of the segments");
        let (mut index, mut offset) = (self.consumed.0, self.consumed.1 + count);
        while offset > 0 && offset >= self.segment(index).len() {
            (index, offset) = (index + 1, offset - self.segment(index).len());
        }
        self.consumed = (index, offset);
    }
}

/// The size of each segment.
impl fmt::Debug for Segments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Segments")?;
        f.debug_list().entries(self.iter().map(<[u8]>::len)).finish()
    }
}
