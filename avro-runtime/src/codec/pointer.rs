//! References and smart pointers, which have the Avro type of what they point to.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::{DecodeAs, EncodeAs, Marker, ReadMode};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

macro_rules! encode_target {
    ($($pointer:ty $(where T: $bound:ident)?),*) => {$(
        impl<T: Avro + ?Sized $(+ $bound)?> Avro for $pointer {
            type Marker = T::Marker;
        }

        impl<M: Marker, T: EncodeAs<M> + ?Sized $(+ $bound)?> EncodeAs<M> for $pointer {
            #[inline(always)]
            fn branch(&self) -> usize {
                T::branch(self)
            }

            #[inline(always)]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                T::encode_as(self, out)
            }
        }
    )*};
}

encode_target!(&T, &mut T, Box<T>, Rc<T>, Arc<T>, Cow<'_, T> where T: ToOwned);

macro_rules! decode_target {
    ($($pointer:ident: |$this:ident| $unique:expr;)*) => {$(
        impl<'de, M: Marker, T: DecodeAs<'de, M>> DecodeAs<'de, M> for $pointer<T> {
            #[inline]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                input.allocate::<T>(1)?;
                T::decode_as(mode, input).map(Self::new)
            }

            #[inline]
            fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
                input.allocate::<T>(1)?;
                let $this = &mut *self;
                match $unique {
                    Some(value) => T::decode_into(value, mode, input),
                    None => T::decode_as(mode, input).map(|value| *self = Self::new(value)),
                }
            }
        }
    )*};
}

decode_target! {
    Box: |this| Some(&mut **this);
    Rc: |this| Rc::get_mut(this);
    Arc: |this| Arc::get_mut(this);
}

impl<'de, M: Marker, T: DecodeAs<'de, M> + Clone> DecodeAs<'de, M> for Cow<'_, T> {
    #[inline]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        T::decode_as(mode, input).map(Cow::Owned)
    }
}
