//! Null, booleans and numbers.

use std::num::NonZero;

use super::marker::{Boolean, Double, Float, Int, Long, Null};
use super::{DecodeAs, EncodeAs, ReadMode, array, default_markers};
use crate::Result;
use crate::wire::{Decoder, Encoder};

default_markers! {
    for () => Null;
    for bool => Boolean;
    for i32 => Int;
    for i64 => Long;
    for f32 => Float;
    for f64 => Double;
}

/// Implements both codecs for a `Copy` type, and optionally a faster way for arrays of it.
macro_rules! scalar {
    (
        $rust:ty as $marker:ty:
        |$value:pat_param, $out:pat_param| $encode:expr,
        |$mode:pat_param, $input:pat_param| $decode:expr
        $(, many: $encode_items:expr, $decode_items:expr)?
    ) => {
        impl EncodeAs<$marker> for $rust {
            #[inline(always)]
            fn encode_as<'v>(&'v self, $out: &mut Encoder<'v, '_>) -> Result<()> {
                let $value = *self;
                $encode;
                Ok(())
            }

            $(
                #[inline(always)]
                fn encode_items<'v>(items: &'v [Self], out: &mut Encoder<'v, '_>) -> Result<()> {
                    $encode_items(out, items);
                    Ok(())
                }
            )?
        }

        impl<'de> DecodeAs<'de, $marker> for $rust {
            #[inline(always)]
            fn decode_as<R: ReadMode>($mode: R, $input: &mut Decoder<'de, '_>) -> Result<Self> {
                $decode
            }

            $(
                #[inline(always)]
                fn decode_items<R: ReadMode>(
                    items: &mut Vec<Self>,
                    count: usize,
                    mode: R,
                    input: &mut Decoder<'de, '_>,
                ) -> Result<()> {
                    let done = if R::SAME_SCHEMA { $decode_items(&mut *input, &mut *items, count) } else { 0 };
                    array::decode_each::<$marker, Self, R>(items, count - done, mode, input)
                }
            )?
        }
    };
}

scalar!(() as Null: |(), _| {}, |_, _| Ok(()));
scalar!(bool as Boolean: |value, out| out.boolean(value), |_, input| input.boolean());
scalar!(i32 as Int: |value, out| out.int(value), |_, input| input.int(),
    many: Encoder::each_long, Decoder::each_long);
scalar!(i64 as Long: |value, out| out.long(value), |mode, input| mode.long(input),
    many: Encoder::each_long, Decoder::each_long);
scalar!(f32 as Float: |value, out| out.float(value), |mode, input| mode.float(input),
    many: |out, items| Encoder::each_fixed(out, items, f32::to_le_bytes),
    |input, items, count| Decoder::each_fixed(input, items, count, f32::from_le_bytes));
scalar!(f64 as Double: |value, out| out.double(value), |mode, input| mode.double(input),
    many: |out, items| Encoder::each_fixed(out, items, f64::to_le_bytes),
    |input, items, count| Decoder::each_fixed(input, items, count, f64::from_le_bytes));

/// Integers of other widths, which are checked in both directions.
macro_rules! checked {
    ($($rust:ty),* as $marker:ty: $wire:ty, $name:literal) => {$(
        scalar!($rust as $marker:
            |value, out| match <$wire>::try_from(value).ok() {
                Some(wire) => out.long(wire.into()),
                None => {
                    let why = format_args!("{value} is out of range for {}", $name);
                    return Err(Encoder::invalid(why));
                }
            },
            |mode, input| {
                let start = input.position();
                let wire = <$wire as DecodeAs<$marker>>::decode_as(mode, input)?;
                Self::try_from(wire).ok().ok_or_else(|| {
                    start.invalid(format_args!("{wire} is out of range for `{}`", stringify!($rust)))
                })
            }
        );
    )*};
}

// `u8` has no default marker, which would make `Vec<u8>` an array. The derive knows it by its name.
checked!(i8, u8, i16, u16, u32 as Int: i32, "an int");
checked!(u32, u64, usize, isize, i128, u128 as Long: i64, "a long");

default_markers! {
    for i8 => Int;
    for i16 => Int;
    for u16 => Int;
    for u32 => Long;
    for u64 => Long;
    for usize => Long;
    for isize => Long;
    for i128 => Long;
    for u128 => Long;
}

/// Integers for which zero is an error to read.
macro_rules! non_zero {
    ($($rust:ty),* as $marker:ty) => {$(
        scalar!(NonZero<$rust> as $marker:
            |value, out| out.converted::<$marker, $rust>(&value.get())?,
            |mode, input| {
                let start = input.position();
                Self::new(<$rust as DecodeAs<$marker>>::decode_as(mode, input)?).ok_or_else(|| {
                    start.invalid(concat!("0 is out of range for `NonZero<", stringify!($rust), ">`"))
                })
            }
        );
        default_markers!(for NonZero<$rust> => $marker;);
    )*};
}

non_zero!(i8, u8, i16, u16, i32 as Int);
non_zero!(u32, i64, u64, usize, isize, i128, u128 as Long);
