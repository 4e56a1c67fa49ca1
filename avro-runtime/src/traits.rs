//! The traits that write and read a whole datum of a Rust type.

use std::slice;

use bytes::Bytes;

use crate::codec::{DecodeAs, EncodeAs, SameSchema};
use crate::datum::{self, Fresh, Input};
use crate::wire::{Encoder, Pieces};
use crate::{Avro, Limits, Result, Segments};

/// A type that can be written in Avro's binary encoding.
///
/// Encoding fails only for a value that its Avro type can't hold, or that is past the [`Limits`].
pub trait Encode: Avro + EncodeAs<<Self as Avro>::Marker> {
    /// Appends the datum to `buffer`. After an error the buffer is as it was.
    #[inline]
    fn encode(&self, buffer: &mut Vec<u8>) -> Result<()> {
        datum::encode(self, Encoder::new(buffer, &Limits::DEFAULT), &Limits::DEFAULT).map(drop)
    }

    /// As [`encode`](Self::encode), with other limits.
    fn encode_with_limits(&self, buffer: &mut Vec<u8>, limits: &Limits) -> Result<()> {
        datum::encode(self, Encoder::new(buffer, limits), limits).map(drop)
    }

    /// The datum, in a new vector.
    fn encode_to_vec(&self) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        self.encode(&mut buffer)?;
        Ok(buffer)
    }

    /// The datum as a list of slices. Strings and bytes of more than
    /// [`Segments::THRESHOLD`] bytes are referred to, not copied.
    fn encode_segments(&self) -> Result<Segments<'_>> {
        self.encode_segments_with(&Limits::DEFAULT, |payload| payload.len() > Segments::THRESHOLD)
    }

    /// As [`encode_segments`](Self::encode_segments). `out_of_band` is shown each string and bytes
    /// value that is not empty, in order, and says whether it gets a segment of its own.
    fn encode_segments_with(
        &self,
        limits: &Limits,
        out_of_band: impl FnMut(&[u8]) -> bool,
    ) -> Result<Segments<'_>> {
        Segments::encode(self, limits, out_of_band)
    }
}

impl<T: Avro + EncodeAs<T::Marker> + ?Sized> Encode for T {}

/// A type that can be read from Avro's binary encoding, and may borrow from input that lives for
/// `'de`.
///
/// The input must be exactly one datum of the type's own schema: bytes left over are an error. For
/// data of another schema, use a [`Resolver`](crate::Resolver).
pub trait Decode<'de>: Avro + DecodeAs<'de, <Self as Avro>::Marker> {
    /// Reads a datum.
    #[inline]
    fn decode(datum: &'de [u8]) -> Result<Self> {
        Input::Slice(datum).read(Fresh::VALUE, SameSchema::START, &Limits::DEFAULT, true)
    }

    /// As [`decode`](Self::decode), with other limits.
    fn decode_with_limits(datum: &'de [u8], limits: &Limits) -> Result<Self> {
        read(Input::Slice(datum), limits)
    }

    /// Reads the datum that `bytes` start with, and returns it with the bytes after it.
    ///
    /// If the bytes end inside the datum, the error has the kind
    /// [`Truncated`](crate::ErrorKind::Truncated). For bytes that arrive in pieces, see
    /// [`stream`](crate::stream).
    #[inline]
    fn decode_prefix(bytes: &'de [u8]) -> Result<(Self, &'de [u8])> {
        datum::read_prefix(Fresh::VALUE, bytes, SameSchema::START, &Limits::DEFAULT, false)
    }

    /// Reads a datum over this value, and reuses the strings and vectors that it owns.
    ///
    /// After an error the value is a mix of old and new: fit to drop, or to decode into again.
    #[inline]
    fn decode_in_place(&mut self, datum: &'de [u8]) -> Result<()> {
        Input::Slice(datum).read(self, SameSchema::START, &Limits::DEFAULT, true)
    }

    /// Reads a datum whose [`Bytes`] fields will point into `datum`'s buffer.
    fn decode_shared(datum: &'de Bytes) -> Result<Self> {
        Self::decode_shared_segments(slice::from_ref(datum))
    }

    /// Reads a datum from the slices that [`Segments::iter`] gave, without joining them.
    fn decode_segments(segments: &[&'de [u8]]) -> Result<Self> {
        read(Input::Pieces(Pieces::Slices(segments)), &Limits::DEFAULT)
    }

    /// As [`decode_segments`](Self::decode_segments), and [`Bytes`] fields will point into the
    /// segments' buffers.
    fn decode_shared_segments(segments: &'de [Bytes]) -> Result<Self> {
        read(Input::Pieces(Pieces::Shared(segments)), &Limits::DEFAULT)
    }
}

impl<'de, T: Avro + DecodeAs<'de, T::Marker>> Decode<'de> for T {}

/// One copy of a type's decoder for all the rarer calls.
fn read<'de, T: Decode<'de>>(input: Input<'de, '_>, limits: &Limits) -> Result<T> {
    input.read(Fresh::VALUE, SameSchema::START, limits, true)
}

/// A type that borrows nothing from the input that it is read from.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> DecodeOwned for T {}
