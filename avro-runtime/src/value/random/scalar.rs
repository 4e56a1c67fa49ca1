//! Random values that hold no others.

use std::ops::Range;

use avro_idl::ir::{Kind, Logical};
use bigdecimal::num_bigint::BigInt;
use fastrand::Rng;

use crate::Result;
use crate::logical::{BigDecimal, wire};
use crate::program::padded;
use crate::value::Value;
use crate::wire::Encoder;

const MAX_DIGITS: u32 = 60;
/// From 1900 to 2100, which every library's dates can hold.
const DAYS: Range<i64> = -25_567..47_482;

/// As `Rng::usize`, but the same on every platform.
pub(super) fn below(bound: usize, rng: &mut Rng) -> usize {
    rng.u64(..bound as u64) as usize
}

pub(super) fn primitive(kind: &Kind, logical: Option<Logical>, rng: &mut Rng) -> Result<Value> {
    // Numbers of every length, since that is what their encoding depends on.
    Ok(match (kind, logical.and_then(|logical| moment(logical, rng))) {
        (Kind::Boolean, _) => Value::Boolean(rng.bool()),
        (Kind::Int, Some(moment)) => Value::Int(moment as i32),
        (Kind::Int, None) => Value::Int(rng.i32(..) >> rng.u32(..32)),
        (Kind::Long, moment) => Value::Long(moment.unwrap_or_else(|| rng.i64(..) >> rng.u32(..64))),
        (Kind::Float, _) => Value::Float(real(rng) as f32),
        (Kind::Double, _) => Value::Double(real(rng)),
        (Kind::String, _) if logical == Some(Logical::Uuid) => Value::String(uuid(rng).to_string()),
        (Kind::String, _) => Value::String(text(rng)),
        (Kind::Bytes, _) => Value::Bytes(match logical {
            Some(Logical::Decimal { precision, .. }) => digits(precision, rng).to_signed_bytes_be(),
            Some(Logical::BigDecimal) => {
                let value = BigDecimal::new(digits(MAX_DIGITS, rng), rng.i64(-3..20));
                wire::big_decimal_bytes(&value).map_err(Encoder::invalid)?
            }
            _ => bytes(below(17, rng), rng),
        }),
        _ => Value::Null,
    })
}

pub(super) fn fixed(size: usize, logical: Option<Logical>, rng: &mut Rng) -> Result<Vec<u8>> {
    match logical {
        Some(Logical::Decimal { precision, .. }) => {
            let unscaled = digits(precision, rng).to_signed_bytes_be();
            padded(&unscaled, size).map_err(Encoder::invalid)
        }
        Some(Logical::Uuid) => Ok(uuid(rng).into()),
        _ => Ok(bytes(size, rng)),
    }
}

/// A date, a time or a timestamp.
fn moment(logical: Logical, rng: &mut Rng) -> Option<i64> {
    const MILLIS: i64 = 86_400_000;
    let (days, per_day) = match logical {
        Logical::Date => (DAYS, 1),
        Logical::TimeMillis => (0..1, MILLIS),
        Logical::TimeMicros => (0..1, MILLIS * 1000),
        Logical::TimestampMillis | Logical::LocalTimestampMillis => (DAYS, MILLIS),
        Logical::TimestampMicros | Logical::LocalTimestampMicros => (DAYS, MILLIS * 1000),
        Logical::TimestampNanos | Logical::LocalTimestampNanos => (DAYS, MILLIS * 1_000_000),
        _ => return None,
    };
    Some(rng.i64(days.start * per_day..days.end * per_day))
}

/// A number that the narrowest Rust types are likely to hold.
pub(super) fn modest(rng: &mut Rng) -> u8 {
    rng.u8(..) >> rng.u32(..4)
}

fn real(rng: &mut Rng) -> f64 {
    match rng.u8(..16) {
        0 => [0.0, -0.0, 1.0, f32::MAX.into(), f32::MIN_POSITIVE.into()][below(5, rng)],
        1..8 => f64::from(rng.i32(-1_000_000..1_000_000)) / 100.0,
        _ => (rng.f64() - 0.5) * (1_u64 << rng.u32(..64)) as f64 / 65_536.0,
    }
}

/// An integer of up to `precision` digits.
fn digits(precision: u32, rng: &mut Rng) -> BigInt {
    let count = rng.u32(..=precision.min(MAX_DIGITS));
    let magnitude = (0..count).fold(BigInt::ZERO, |number, _| number * 10 + rng.u8(..10));
    if rng.bool() { magnitude } else { -magnitude }
}

fn uuid(rng: &mut Rng) -> uuid::Uuid {
    uuid::Builder::from_random_bytes(rng.u128(..).to_le_bytes()).into_uuid()
}

fn bytes(len: usize, rng: &mut Rng) -> Vec<u8> {
    (0..len).map(|_| rng.u8(..)).collect()
}

/// Mostly letters, with characters of each UTF-8 length and some that JSON escapes.
pub(super) fn text(rng: &mut Rng) -> String {
    const RARE: [char; 8] = [' ', '"', '\\', '\n', 'é', 'Ж', '語', '🦀'];
    let character = |rng: &mut Rng| match rng.u8(..16) {
        0 => RARE[below(RARE.len(), rng)],
        _ => rng.lowercase(),
    };
    (0..rng.u8(..=16)).map(|_| character(rng)).collect()
}
