//! Strings, characters, bytes and fixed.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::marker::{self, Fixed, Owned};
use super::{DecodeAs, EncodeAs, ReadMode, default_markers, spare};
use crate::Result;
use crate::wire::{Decoder, Encoder};

default_markers! {
    for char => marker::String;
    for str => marker::String;
    for String => marker::String;
    for [u8] => marker::Bytes;
    for Vec<u8> => marker::Bytes;
    for bytes::Bytes => marker::Bytes;
    [const N: usize] for [u8; N] => Fixed<N>;
}

macro_rules! encode_payload {
    ($($rust:ty as $marker:ty),*) => {$(
        impl EncodeAs<$marker> for $rust {
            #[inline(always)]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                out.payload(self.as_ref());
                Ok(())
            }
        }
    )*};
}

encode_payload!(str as marker::String, String as marker::String);
encode_payload!(str as Owned<marker::String>, [u8] as Owned<marker::Bytes>);
encode_payload!([u8] as marker::Bytes, Vec<u8> as marker::Bytes, bytes::Bytes as marker::Bytes);

/// Implements `DecodeAs` for types that have no buffer to reuse.
macro_rules! decode_payload {
    ($($($rust:ty),* as $marker:ty: |$input:ident| $read:expr;)*) => {$($(
        impl<'de> DecodeAs<'de, $marker> for $rust {
            #[inline]
            fn decode_as<R: ReadMode>(_: R, $input: &mut Decoder<'de, '_>) -> Result<Self> {
                $read.map(Self::from)
            }
        }
    )*)*};
}

decode_payload! {
    Box<str>, Rc<str>, Arc<str> as marker::String: |input| input.string();
    Cow<'_, str> as Owned<marker::String>: |input| input.string();
    Box<[u8]>, Rc<[u8]>, Arc<[u8]> as marker::Bytes: |input| owned_bytes(input);
    Cow<'_, [u8]> as Owned<marker::Bytes>: |input| owned_bytes(input);
}

/// Implements `DecodeAs` for types that borrow from the input.
macro_rules! decode_borrowed {
    ($($rust:ty as $marker:ty: $read:ident;)*) => {$(
        impl<'a, 'de: 'a> DecodeAs<'de, $marker> for $rust {
            #[inline(always)]
            fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                input.$read().map(Self::from)
            }
        }
    )*};
}

decode_borrowed! {
    &'a str as marker::String: str;
    Cow<'a, str> as marker::String: text;
    &'a [u8] as marker::Bytes: bytes;
    Cow<'a, [u8]> as marker::Bytes: bytes;
}

#[inline(always)]
fn owned_bytes(input: &mut Decoder<'_, '_>) -> Result<Vec<u8>> {
    let bytes = input.bytes()?;
    input.allocate::<u8>(bytes.len())?;
    Ok(bytes.to_vec())
}

impl<'de> DecodeAs<'de, marker::String> for String {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        input.string()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<R: ReadMode>(&mut self, _: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        input.string_into(self)
    }

    #[inline(always)]
    fn spare() -> Option<Self> {
        Some(spare::take().unwrap_or_default())
    }

    #[inline(always)]
    fn recycle(self) {
        spare::keep(self);
    }
}

impl EncodeAs<marker::String> for char {
    #[inline]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        out.converted::<marker::String, &str>(&&*self.encode_utf8(&mut [0; 4]))
    }
}

impl<'de> DecodeAs<'de, marker::String> for char {
    #[inline]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        let start = input.position();
        let text = input.text()?;
        text.parse().map_err(|_| {
            let count = text.chars().count();
            start.invalid(format_args!("a `char` holds one character, and the string has {count}"))
        })
    }
}

impl<'de> DecodeAs<'de, marker::Bytes> for Vec<u8> {
    #[inline(always)]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        owned_bytes(input)
    }

    #[inline(always)]
    fn decode_into<R: ReadMode>(&mut self, _: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        let bytes = input.bytes()?;
        input.allocate::<u8>(bytes.len())?;
        self.clear();
        self.extend_from_slice(bytes);
        Ok(())
    }
}

impl<'de> DecodeAs<'de, marker::Bytes> for bytes::Bytes {
    #[inline(always)]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        input.shared_bytes()
    }
}

impl<const N: usize> EncodeAs<Fixed<N>> for [u8; N] {
    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        out.raw(self);
        Ok(())
    }
}

impl<'de, const N: usize> DecodeAs<'de, Fixed<N>> for [u8; N] {
    #[inline(always)]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        input.fixed().copied()
    }
}

impl<'a, 'de: 'a, const N: usize> DecodeAs<'de, Fixed<N>> for &'a [u8; N] {
    #[inline(always)]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        input.fixed()
    }
}

/// A fixed on the heap, whose length is checked when it is written. That is for one too large for
/// the stack, and for one Rust type that serves a logical type on bytes and on fixed alike.
macro_rules! fixed_on_the_heap {
    ($($rust:ty),*) => {$(
        impl<const N: usize> EncodeAs<Fixed<N>> for $rust {
            #[inline]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                if self.len() != N {
                    let len = self.len();
                    let why = format_args!("{len} bytes for a fixed of {N}");
                    return Err(Encoder::invalid(why));
                }
                out.raw(self);
                Ok(())
            }
        }

        impl<'de, const N: usize> DecodeAs<'de, Fixed<N>> for $rust {
            #[inline]
            fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                let bytes = input.take(N)?;
                input.allocate::<u8>(N)?;
                Ok(bytes.to_vec().into())
            }
        }
    )*};
}

fixed_on_the_heap!(Vec<u8>, bytes::Bytes);
