//! `[T; N]`: an array whose length is checked when it is read.

use std::{error, fmt};

use super::marker::Array;
use super::{DecodeAs, EncodeAs, Marker, ReadMode, default_markers};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

default_markers! {
    [T: Avro, const N: usize] for [T; N] => Array<T::Marker>;
}

/// The source of the error for an array of another length. It has the length that Rust needs.
#[derive(Debug)]
pub(crate) struct ExpectedLength(pub(crate) usize);

impl fmt::Display for ExpectedLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected a length of {}", self.0)
    }
}

impl error::Error for ExpectedLength {}

impl<M: Marker, T: EncodeAs<M>, const N: usize> EncodeAs<Array<M>> for [T; N] {
    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        EncodeAs::<Array<M>>::encode_as(self.as_slice(), out)
    }
}

impl<'de, M: Marker, T: DecodeAs<'de, M>, const N: usize> DecodeAs<'de, Array<M>> for [T; N] {
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let start = input.position();
        let items = <Vec<T> as DecodeAs<Array<M>>>::decode_as(mode, input)?;
        Self::try_from(items).map_err(|items| {
            let why = format!("an array of length {} does not fit `[_; {N}]`", items.len());
            start.invalid(why).caused_by(ExpectedLength(N))
        })
    }
}
