//! `SmallVec`, which has the Avro type that a `Vec` has. What fits inline is read with no allocation.

use smallvec::SmallVec;

use super::field_default::EmptyByDefault;
use super::marker::{Array, Bytes};
use super::{DecodeAs, EncodeAs, Marker, ReadMode, array, default_markers};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

default_markers! {
    [T: Avro, const N: usize] for SmallVec<[T; N]> => Array<T::Marker>;
    [const N: usize] for SmallVec<[u8; N]> => Bytes;
}

impl<T, const N: usize> EmptyByDefault for SmallVec<[T; N]> {}

impl<M: Marker, T, const N: usize> EncodeAs<M> for SmallVec<[T; N]>
where
    [T]: EncodeAs<M>,
{
    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        self.as_slice().encode_as(out)
    }
}

impl<'de, M: Marker, T, const N: usize> DecodeAs<'de, Array<M>> for SmallVec<[T; N]>
where
    T: DecodeAs<'de, M>,
{
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let mut items = Self::new();
        DecodeAs::<Array<M>>::decode_into(&mut items, mode, input)?;
        Ok(items)
    }

    #[inline]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        let (mode, are_empty) = mode.items::<M>();
        self.clear();
        input.blocks(are_empty, |input, count| {
            input.allocate::<T>(count)?;
            self.reserve(array::room_for::<T>(count));
            for _ in 0..count {
                let item = mode.read::<M, T>(input).map_err(|error| error.in_item(self.len()))?;
                self.push(item);
            }
            Ok(())
        })
    }
}

impl<'de, const N: usize> DecodeAs<'de, Bytes> for SmallVec<[u8; N]> {
    #[inline]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let bytes = input.bytes()?;
        input.allocate::<u8>(bytes.len())?;
        Ok(Self::from_slice(bytes))
    }
}
