//! What decimals and UUIDs put inside their `bytes`, `fixed` or `string`.
//!
//! A decimal is its unscaled integer in big-endian two's complement. A writer uses as few bytes as
//! it can, and a reader takes any number of sign bytes before them.

use bigdecimal::num_bigint::BigInt;

use super::unscaled::Shape;
use super::{BigDecimal, Uuid, ValueError};
use crate::Limits;
use crate::wire::{Decoder, Encoder};

/// The byte that extends the sign of a number that starts with `first`.
#[inline]
fn sign_byte(first: u8) -> u8 {
    (first.cast_signed() >> 7).cast_unsigned()
}

/// How many of the last bytes of `unscaled.to_be_bytes()` it takes to hold the number.
#[inline]
pub fn byte_len(unscaled: i128) -> usize {
    let magnitude = unscaled ^ (unscaled >> 127);
    (128 - magnitude.leading_zeros() as usize) / 8 + 1
}

/// What goes before the number in `bytes` to fill a fixed of `size`: a byte, and how many of it.
#[inline]
pub(crate) fn padding(bytes: &[u8], size: usize) -> Result<(u8, usize), ValueError> {
    let count = size.checked_sub(bytes.len()).ok_or_else(|| {
        ValueError::new(format_args!("the decimal takes {} bytes, not {size}", bytes.len()))
    })?;
    Ok((bytes.first().map_or(0, |&first| sign_byte(first)), count))
}

/// The unscaled integer in `bytes`, not yet checked against a precision.
#[inline]
pub fn read_unscaled(bytes: &[u8]) -> Result<i128, ValueError> {
    let (&first, rest) = bytes.split_first().ok_or_else(no_digits)?;
    if bytes.len() <= 8 {
        let first = i64::from(first.cast_signed());
        return Ok(rest.iter().fold(first, |number, &byte| number << 8 | i64::from(byte)).into());
    }
    let Some((extension, low)) = bytes.split_last_chunk::<16>() else {
        // Two loads that overlap, where a loop would take a step for each byte.
        let word = |at: usize| i64::from_be_bytes(bytes[at..].as_chunks().0[0]);
        let shift = bytes.len() - 8;
        return Ok(i128::from(word(0)) << (8 * shift) | i128::from(word(shift).cast_unsigned()));
    };
    if extension.iter().any(|&byte| byte != sign_byte(low[0])) {
        return Err(ValueError::new(format_args!("the decimal has more than 38 digits")));
    }
    Ok(i128::from_be_bytes(*low))
}

/// The `decimal` in `bytes`. It may have more digits than its type's precision, since many writers
/// don't check that, and the number is plain all the same.
pub(crate) fn read_decimal(bytes: &[u8], scale: u32) -> Result<BigDecimal, ValueError> {
    Ok(BigDecimal::new(read_integer(bytes)?, scale.into()))
}

/// The bytes of `value` as a `decimal`, of any precision.
pub(crate) fn decimal_bytes(value: &BigDecimal, shape: Shape) -> Result<Vec<u8>, ValueError> {
    Ok(shape.fit_big(value)?.to_signed_bytes_be())
}

fn read_integer(bytes: &[u8]) -> Result<BigInt, ValueError> {
    if bytes.is_empty() { Err(no_digits()) } else { Ok(BigInt::from_signed_bytes_be(bytes)) }
}

#[cold]
pub(crate) fn no_digits() -> ValueError {
    ValueError::new(format_args!("a decimal takes at least one byte, and this one has none"))
}

/// The `big-decimal` in `bytes`, which hold the unscaled integer as `bytes`, then the scale as an
/// `int`.
pub(crate) fn read_big_decimal(bytes: &[u8]) -> Result<BigDecimal, ValueError> {
    let (unscaled, scale) = split_big_decimal(bytes)?;
    Ok(BigDecimal::new(BigInt::from_signed_bytes_be(unscaled), scale.into()))
}

/// The two parts of the `big-decimal` in `bytes`.
pub fn split_big_decimal(bytes: &[u8]) -> Result<(&[u8], i32), ValueError> {
    let mut input = Decoder::new(bytes, &Limits::DEFAULT);
    let (Ok(unscaled), Ok(scale), Ok(())) = (input.bytes(), input.int(), input.finish()) else {
        let message = format_args!("a big-decimal must hold its digits, its scale and no more");
        return Err(ValueError::new(message));
    };
    if unscaled.is_empty() { Err(no_digits()) } else { Ok((unscaled, scale)) }
}

/// The bytes of `value` as a `big-decimal`.
pub(crate) fn big_decimal_bytes(value: &BigDecimal) -> Result<Vec<u8>, ValueError> {
    let (unscaled, scale) = value.as_bigint_and_scale();
    let scale = scale.try_into().map_err(|_| ValueError::range(scale, "a big-decimal's scale"))?;
    let mut bytes = Vec::new();
    let mut out = Encoder::new(&mut bytes, &Limits::DEFAULT);
    out.bytes(&unscaled.to_signed_bytes_be());
    out.int(scale);
    out.commit();
    Ok(bytes)
}

/// Takes only the hyphenated form of RFC 4122, in either case: [`Uuid`] itself parses three more.
#[inline]
pub fn read_uuid(text: &[u8]) -> Result<Uuid, ValueError> {
    let uuid = if text.len() == 36 { Uuid::try_parse_ascii(text).ok() } else { None };
    uuid.ok_or_else(|| not_a_uuid(text))
}

/// As [`read_uuid`], for a caller that keeps the text. With no early exit, it is vectorized.
#[inline]
pub fn check_uuid(text: &[u8]) -> Result<(), ValueError> {
    const LAYOUT: &[u8; 36] = b"00000000-0000-0000-0000-000000000000";
    let fits = |(&byte, &model): (&u8, &u8)| {
        let is_hex = (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
        (is_hex & (model == b'0')) | (byte == model)
    };
    let is_uuid =
        |text: &[u8; 36]| text.iter().zip(LAYOUT).fold(true, |all, pair| all & fits(pair));
    if text.try_into().is_ok_and(is_uuid) { Ok(()) } else { Err(not_a_uuid(text)) }
}

#[cold]
fn not_a_uuid(text: &[u8]) -> ValueError {
    let start = String::from_utf8_lossy(&text[..text.len().min(256)]);
    ValueError::text(&start, "uuid", "expected hex digits in groups of 8-4-4-4-12")
}
