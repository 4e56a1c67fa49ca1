use std::fmt::Debug;
use std::time::SystemTime;

use serde_json::Value;

use super::markers::{self as m, FixedDecimal};
use crate::codec::{DecodeAs, EncodeAs, Marker, ReadMode, SameSchema};
use crate::logical::*;
use crate::wire::{Decoder, Encoder};
use crate::{ErrorKind, Limits, Result};

fn encode<M: Marker, T: EncodeAs<M>>(value: &T) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let out = Encoder::new(&mut bytes, &Limits::DEFAULT);
    crate::datum::encode::<M, T>(value, out, &Limits::DEFAULT)?;
    Ok(bytes)
}

fn decode<'de, M: Marker, T: DecodeAs<'de, M>>(bytes: &'de [u8]) -> Result<T> {
    let mut input = Decoder::new(bytes, &Limits::DEFAULT);
    let value = SameSchema::START.read(&mut input)?;
    input.finish().map(|()| value)
}

fn kind<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// Checks the vector's bytes against `value`, in both directions.
fn check<M: Marker, T>(case: &Value, value: T)
where
    T: EncodeAs<M> + for<'de> DecodeAs<'de, M> + PartialEq + Debug,
{
    let hex = case["hex"].as_str().unwrap();
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    let bytes: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
    assert_eq!(decode::<M, T>(&bytes).unwrap(), value, "{case}");
    if case["decode_only"] != true {
        assert_eq!(encode::<M, T>(&value).unwrap(), bytes, "{case}");
    }
}

#[test]
fn every_vector_has_its_human_value_in_every_rust_type() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/vectors/encoding.jsonl");
    let vectors = std::fs::read_to_string(path).unwrap();
    let cases = vectors.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.get("logical").is_some()).collect();
    assert!(cases.len() > 30);
    for case in &cases {
        let (schema, text) = (&case["schema"], case["logical"].as_str().unwrap_or_default());
        macro_rules! parsed {
            ($marker:ty: $($(#[$meta:meta])* $rust:ty),*) => {{
                $($(#[$meta])* check::<$marker, $rust>(case, text.parse().unwrap());)*
            }};
        }
        macro_rules! time {
            ($name:ident: $chrono:ty, $jiff:ty) => {{
                assert_eq!(text.parse::<$name>().unwrap().to_string(), text);
                parsed!(m::$name: $name, #[cfg(feature = "chrono")] $chrono, #[cfg(feature = "jiff")] $jiff)
            }};
        }
        macro_rules! decimal {
            ($marker:ty: $own:ty) => {
                parsed!($marker: $own, BigDecimal, #[cfg(feature = "rust_decimal")] rust_decimal::Decimal)
            };
        }
        let number = |key: &str| schema[key].as_u64().unwrap_or(0);
        match (schema["logicalType"].as_str().unwrap(), number("size"), number("precision")) {
            ("date", ..) => time!(Date: chrono::NaiveDate, jiff::civil::Date),
            ("time-millis", ..) => time!(TimeMillis: chrono::NaiveTime, jiff::civil::Time),
            ("time-micros", ..) => time!(TimeMicros: chrono::NaiveTime, jiff::civil::Time),
            ("timestamp-millis", ..) => {
                time!(TimestampMillis: chrono::DateTime<chrono::Utc>, jiff::Timestamp)
            }
            ("timestamp-micros", ..) => {
                time!(TimestampMicros: chrono::DateTime<chrono::Utc>, jiff::Timestamp)
            }
            ("timestamp-nanos", ..) => {
                time!(TimestampNanos: chrono::DateTime<chrono::Utc>, jiff::Timestamp)
            }
            ("local-timestamp-millis", ..) => {
                time!(LocalTimestampMillis: chrono::NaiveDateTime, jiff::civil::DateTime)
            }
            ("local-timestamp-micros", ..) => {
                time!(LocalTimestampMicros: chrono::NaiveDateTime, jiff::civil::DateTime)
            }
            ("local-timestamp-nanos", ..) => {
                time!(LocalTimestampNanos: chrono::NaiveDateTime, jiff::civil::DateTime)
            }
            ("uuid", 0, _) => parsed!(m::Uuid: Uuid),
            ("uuid", ..) => parsed!(m::FixedUuid: Uuid),
            ("decimal", 0, 3) => decimal!(m::Decimal<3, 0>: Decimal<3, 0>),
            ("decimal", 0, 6) => decimal!(m::Decimal<6, 2>: Decimal<6, 2>),
            ("decimal", 0, 38) => parsed!(m::Decimal<38, 10>: Decimal<38, 10>, BigDecimal),
            ("decimal", 2, 4) => decimal!(FixedDecimal<2, 4, 2>: Decimal<4, 2>),
            ("decimal", 8, 18) => decimal!(FixedDecimal<8, 18, 2>: Decimal<18, 2>),
            ("big-decimal", ..) => decimal!(m::BigDecimal: BigDecimal),
            ("duration", ..) => {
                let part = |key: &str| case["logical"][key].as_u64().unwrap() as u32;
                let (months, days, millis) = (part("months"), part("days"), part("millis"));
                check::<m::Duration, _>(case, Duration { months, days, millis });
            }
            _ => panic!("no Rust type for {case}"),
        }
    }
}

#[test]
fn a_decimal_of_too_many_digits_is_read_where_it_fits_and_never_written() {
    type Small = m::Decimal<2, 1>;
    assert_eq!(
        decode::<Small, Decimal<2, 1>>(&[2, 100]).unwrap_err().to_string(),
        "10.0 does not fit decimal(2, 1): it has too many digits (a `BigDecimal` can hold it)"
    );
    assert_eq!(decode::<Small, BigDecimal>(&[2, 100]).unwrap().to_string(), "10.0");
    #[cfg(feature = "rust_decimal")]
    assert_eq!(decode::<Small, rust_decimal::Decimal>(&[2, 100]).unwrap().to_string(), "10.0");
    assert_eq!(kind(decode::<Small, Decimal<2, 1>>(&[0])), ErrorKind::Malformed);
    for text in ["10", "0.01"] {
        let value: BigDecimal = text.parse().unwrap();
        assert_eq!(kind(encode::<Small, _>(&value)), ErrorKind::InvalidValue);
    }
    let too_wide = encode::<FixedDecimal<1, 3, 0>, _>(&Decimal::<3, 0>::MAX);
    assert_eq!(kind(too_wide), ErrorKind::InvalidValue);
}

#[test]
fn a_wide_fixed_is_filled_with_the_sign() {
    type Wide = FixedDecimal<20, 4, 2>;
    let value = Decimal::<4, 2>::from_unscaled(-2).unwrap();
    let bytes = [[0xff; 19].as_slice(), &[0xfe]].concat();
    assert_eq!(encode::<Wide, _>(&value).unwrap(), bytes);
    assert_eq!(decode::<Wide, Decimal<4, 2>>(&bytes).unwrap(), value);
}

#[test]
fn the_underlying_type_takes_what_the_logical_one_refuses() {
    let bytes = b"\x121-2-3-4-5";
    assert_eq!(kind(decode::<m::Uuid, Uuid>(bytes)), ErrorKind::Malformed);
    assert_eq!(decode::<m::Uuid, &str>(bytes).unwrap(), "1-2-3-4-5");
    assert_eq!(kind(decode::<m::BigDecimal, BigDecimal>(&[4, 2, 7])), ErrorKind::Malformed);
    assert_eq!(decode::<m::BigDecimal, Vec<u8>>(&[4, 2, 7]).unwrap(), [2, 7]);
}

#[test]
fn a_time_out_of_range_is_an_invalid_value() {
    let far = SystemTime::try_from(TimestampMillis(1 << 44)).unwrap();
    assert_eq!(kind(encode::<m::TimestampNanos, _>(&far)), ErrorKind::InvalidValue);
    #[cfg(feature = "chrono")]
    assert_eq!(kind(decode::<m::TimeMillis, chrono::NaiveTime>(&[1])), ErrorKind::InvalidValue);
}

#[cfg(feature = "chrono")]
#[test]
fn the_end_of_time_is_an_error_that_names_the_default_type() {
    let end = encode::<m::TimestampMillis, _>(&TimestampMillis(i64::MAX)).unwrap();
    let error = decode::<m::TimestampMillis, chrono::DateTime<chrono::Utc>>(&end).unwrap_err();
    let advice = "(the default type, `avro_runtime::logical::TimestampMillis`, can hold it)";
    assert!(error.to_string().ends_with(advice), "{error}");
}

#[cfg(feature = "rust_decimal")]
#[test]
fn rust_decimal_is_exact_beyond_38_digits() {
    use rust_decimal::Decimal as Theirs;

    type Wide = m::Decimal<76, 38>;
    for value in [Theirs::MAX, Theirs::new(-1, 28), Theirs::ZERO] {
        assert_eq!(decode::<Wide, Theirs>(&encode::<Wide, _>(&value).unwrap()).unwrap(), value);
    }
    for (scale, expected) in [(-3, Some(1000.into())), (29, None), (-29, None), (1 << 30, None)] {
        let bytes = encode::<m::BigDecimal, _>(&BigDecimal::new(1.into(), scale)).unwrap();
        assert_eq!(decode::<m::BigDecimal, Theirs>(&bytes).ok(), expected);
    }
}
