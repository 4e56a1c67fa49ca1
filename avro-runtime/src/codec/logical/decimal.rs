//! Decimals. Nothing is rounded. Writing checks the precision, and reading takes any number that
//! the Rust type can hold.

use super::markers::{self, FixedDecimal};
use crate::codec::{DecodeAs, EncodeAs, ReadMode, default_markers};
use crate::logical::unscaled::Shape;
use crate::logical::{BigDecimal, Decimal, ValueError, wire};
use crate::wire::{Decoder, Encoder, Position};
use crate::{Error, Result};

default_markers! {
    [const P: u32, const S: u32] for Decimal<P, S> => markers::Decimal<P, S>;
    for BigDecimal => markers::BigDecimal;
    #[cfg(feature = "rust_decimal")]
    for rust_decimal::Decimal => markers::BigDecimal;
}

/// A marker of `decimal`: its digits, and the bytes or the fixed that holds them.
trait Carrier {
    const SHAPE: Shape;

    fn read<'de>(input: &mut Decoder<'de, '_>) -> Result<&'de [u8]>;

    /// Writes an integer in two's complement, given in as few bytes as it takes.
    fn write(bytes: &[u8], out: &mut Encoder<'_, '_>) -> Result<()>;

    /// Writes an integer of no more digits than the precision.
    #[inline(always)]
    fn write_small(unscaled: i128, out: &mut Encoder<'_, '_>) -> Result<()> {
        Self::write(&unscaled.to_be_bytes()[16 - wire::byte_len(unscaled)..], out)
    }

    #[inline(always)]
    fn read_small<T>(
        input: &mut Decoder<'_, '_>,
        checked: impl FnOnce(i128) -> Result<T, ValueError>,
    ) -> Result<T> {
        let start = input.position();
        let bytes = Self::read(input)?;
        wire::read_unscaled(bytes).and_then(checked).map_err(|why| too_large(start, bytes, why))
    }

    fn write_big(value: &BigDecimal, out: &mut Encoder<'_, '_>) -> Result<()> {
        Self::write(&wire::decimal_bytes(value, Self::SHAPE).map_err(Encoder::invalid)?, out)
    }

    #[inline]
    fn read_big(input: &mut Decoder<'_, '_>) -> Result<BigDecimal> {
        let start = input.position();
        let bytes = Self::read(input)?;
        input.allocate::<u8>(bytes.len())?;
        wire::read_decimal(bytes, Self::SHAPE.scale).map_err(|error| start.malformed(error))
    }
}

/// The error for the decimal in `bytes`, which the Rust type has refused.
#[cold]
fn too_large(start: Position, bytes: &[u8], why: ValueError) -> Error {
    match bytes {
        [] => start.malformed(why),
        _ => start.malformed(format_args!("{why} (a `BigDecimal` can hold it)")),
    }
}

impl<const P: u32, const S: u32> Carrier for markers::Decimal<P, S> {
    const SHAPE: Shape = Shape { precision: P, scale: S };

    #[inline(always)]
    fn read<'de>(input: &mut Decoder<'de, '_>) -> Result<&'de [u8]> {
        input.bytes()
    }

    #[inline(always)]
    fn write(bytes: &[u8], out: &mut Encoder<'_, '_>) -> Result<()> {
        out.bytes(bytes);
        Ok(())
    }
}

impl<const N: usize, const P: u32, const S: u32> Carrier for FixedDecimal<N, P, S> {
    const SHAPE: Shape = Shape { precision: P, scale: S };

    #[inline(always)]
    fn read<'de>(input: &mut Decoder<'de, '_>) -> Result<&'de [u8]> {
        Ok(input.fixed::<N>()?)
    }

    fn write(bytes: &[u8], out: &mut Encoder<'_, '_>) -> Result<()> {
        let (sign, count) = wire::padding(bytes, N).map_err(Encoder::invalid)?;
        (0..count).for_each(|_| out.raw(&[sign]));
        out.raw(bytes);
        Ok(())
    }

    /// An `i128` has its sign extended already, so the copy is of a constant length.
    #[inline(always)]
    fn write_small(unscaled: i128, out: &mut Encoder<'_, '_>) -> Result<()> {
        let (bytes, len) = (unscaled.to_be_bytes(), wire::byte_len(unscaled));
        match bytes.last_chunk::<N>() {
            Some(fixed) if len <= N => out.raw(fixed),
            _ => Self::write(&bytes[16 - len..], out)?,
        }
        Ok(())
    }
}

/// Implements both codecs of a Rust type for a marker.
macro_rules! codec {
    (
        [$($generics:tt)*] $rust:ty as $marker:ty:
        |$value:ident, $out:ident| $encode:expr, |$input:ident| $decode:expr
    ) => {
        impl<$($generics)*> EncodeAs<$marker> for $rust {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_as<'v>(&'v self, $out: &mut Encoder<'v, '_>) -> Result<()> {
                let $value = self;
                $encode
            }
        }

        impl<'de, $($generics)*> DecodeAs<'de, $marker> for $rust {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_as<R: ReadMode>(_: R, $input: &mut Decoder<'de, '_>) -> Result<Self> {
                $decode
            }
        }
    };
}

macro_rules! carriers {
    ($($generics:tt $marker:ty;)*) => {$(
        codec!($generics Decimal<P, S> as $marker:
            |value, out| <$marker>::write_small(value.unscaled(), out),
            |input| <$marker>::read_small(input, Self::from_unscaled));
        codec!($generics BigDecimal as $marker:
            |value, out| <$marker>::write_big(value, out),
            |input| <$marker>::read_big(input));
        #[cfg(feature = "rust_decimal")]
        codec!($generics rust_decimal::Decimal as $marker:
            |value, out| foreign::write::<$marker>(value, out),
            |input| foreign::read::<$marker>(input));
    )*};
}

carriers! {
    [const P: u32, const S: u32] markers::Decimal<P, S>;
    [const N: usize, const P: u32, const S: u32] FixedDecimal<N, P, S>;
}

codec!([] BigDecimal as markers::BigDecimal:
    |value, out| write_big_decimal(value, out),
    |input| read_big_decimal(input));

#[cfg(feature = "rust_decimal")]
codec!([] rust_decimal::Decimal as markers::BigDecimal:
    |value, out| write_big_decimal(&foreign::widen(value), out),
    |input| foreign::narrow(input, read_big_decimal));

#[inline]
fn write_big_decimal(value: &BigDecimal, out: &mut Encoder<'_, '_>) -> Result<()> {
    out.bytes(&wire::big_decimal_bytes(value).map_err(Encoder::invalid)?);
    Ok(())
}

#[inline]
fn read_big_decimal(input: &mut Decoder<'_, '_>) -> Result<BigDecimal> {
    let start = input.position();
    let bytes = input.bytes()?;
    input.allocate::<u8>(bytes.len())?;
    wire::read_big_decimal(bytes).map_err(|error| start.malformed(error))
}

/// The type of rust_decimal, which goes through a [`BigDecimal`] only beyond 38 digits.
#[cfg(feature = "rust_decimal")]
mod foreign {
    use super::{BigDecimal, Carrier, Decoder, Encoder, Error, Position, Result, ValueError};
    use crate::logical::rust_decimal_type::{from_big, from_unscaled};
    use crate::logical::unscaled::MAX_PRECISION;

    #[inline]
    pub(super) fn write<C: Carrier>(
        value: &rust_decimal::Decimal,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        if C::SHAPE.precision > MAX_PRECISION {
            return C::write_big(&widen(value), out);
        }
        let unscaled = C::SHAPE.fit(value.mantissa(), value.scale().into());
        C::write_small(unscaled.map_err(Encoder::invalid)?, out)
    }

    #[inline]
    pub(super) fn read<C: Carrier>(input: &mut Decoder<'_, '_>) -> Result<rust_decimal::Decimal> {
        if C::SHAPE.precision > MAX_PRECISION {
            return narrow(input, C::read_big);
        }
        let start = input.position();
        let unscaled = C::read_small(input, Ok)?;
        from_unscaled(unscaled, C::SHAPE.scale).map_err(|why| misfit(start, why))
    }

    pub(super) fn widen(value: &rust_decimal::Decimal) -> BigDecimal {
        BigDecimal::new(value.mantissa().into(), value.scale().into())
    }

    #[inline]
    pub(super) fn narrow(
        input: &mut Decoder<'_, '_>,
        read: impl FnOnce(&mut Decoder<'_, '_>) -> Result<BigDecimal>,
    ) -> Result<rust_decimal::Decimal> {
        let start = input.position();
        from_big(&read(input)?).map_err(|why| misfit(start, why))
    }

    #[cold]
    fn misfit(start: Position, why: ValueError) -> Error {
        start.invalid(format_args!("{why} (a `BigDecimal` can hold it)"))
    }
}
