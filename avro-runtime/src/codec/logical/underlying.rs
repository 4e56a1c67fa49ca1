//! A logical type held as its underlying type. The value is not checked.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::markers::*;
use crate::Result;
use crate::codec::marker::{self, Fixed, Int, Long};
use crate::codec::{DecodeAs, EncodeAs, ReadMode};
use crate::wire::{Decoder, Encoder};

/// `$generics` are those of `$logical`. Of the Rust types, a pointer is
/// only `read`, since it is written as its target, and an unsized type is only `written`.
macro_rules! same_as {
    ($($generics:tt $($logical:ty),* => $plain:ty: $kinds:tt;)*) => {
        $($(same_as!(@each $generics $logical, $plain, $kinds);)*)*
    };
    (@each $generics:tt $logical:ty, $plain:ty, [$($kind:ident $rust:ty),*]) => {
        $(same_as!(@$kind $generics $logical, $plain, $rust);)*
    };
    (@both $($rest:tt)*) => {
        same_as!(@written $($rest)*);
        same_as!(@read $($rest)*);
    };
    (@written [$($generics:tt)*] $logical:ty, $plain:ty, $rust:ty) => {
        impl<$($generics)*> EncodeAs<$logical> for $rust {
            #[inline(always)]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                EncodeAs::<$plain>::encode_as(self, out)
            }
        }
    };
    (@read [$($generics:tt)*] $logical:ty, $plain:ty, $rust:ty) => {
        impl<'a, 'de: 'a, $($generics)*> DecodeAs<'de, $logical> for $rust {
            #[inline(always)]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                DecodeAs::<$plain>::decode_as(mode, input)
            }

            #[inline(always)]
            fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
                DecodeAs::<$plain>::decode_into(self, mode, input)
            }

            #[inline(always)]
            fn spare() -> Option<Self> {
                DecodeAs::<$plain>::spare()
            }

            #[inline(always)]
            fn recycle(self) {
                DecodeAs::<$plain>::recycle(self);
            }
        }
    };
}

same_as! {
    [] Date, TimeMillis => Int: [both i32];
    [] TimeMicros, TimestampMillis, TimestampMicros, TimestampNanos => Long: [both i64];
    [] LocalTimestampMillis, LocalTimestampMicros, LocalTimestampNanos => Long: [both i64];
    [] Uuid => marker::String: [
        both String, written str,
        read &'a str, read Cow<'a, str>, read Box<str>, read Rc<str>, read Arc<str>
    ];
    [] BigDecimal => marker::Bytes: [
        both Vec<u8>, both bytes::Bytes, written [u8], read &'a [u8], read Cow<'a, [u8]>
    ];
    [const P: u32, const S: u32] Decimal<P, S> => marker::Bytes: [
        both Vec<u8>, both bytes::Bytes, written [u8], read &'a [u8], read Cow<'a, [u8]>
    ];
    [] FixedUuid => Fixed<16>: [both [u8; 16], read &'a [u8; 16], both Vec<u8>, both bytes::Bytes];
    [] Duration => Fixed<12>: [both [u8; 12], read &'a [u8; 12], both Vec<u8>, both bytes::Bytes];
    [const N: usize, const P: u32, const S: u32] FixedDecimal<N, P, S> => Fixed<N>: [
        both [u8; N], read &'a [u8; N], both Vec<u8>, both bytes::Bytes
    ];
}
