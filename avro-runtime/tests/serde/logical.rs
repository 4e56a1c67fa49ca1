//! Logical types, and the serde forms of the crates that have such types.

use avro_runtime::logical::{BigDecimal, Decimal, Duration, TimestampMillis, Uuid};
use serde::{Deserialize, Serialize};
use time::macros::{date, datetime, time};

use crate::{read, round_trip, write_error, written};

const INSTANT: &str = "2031-05-17T08:45:12.123Z";
const LOCAL: &str = "2031-05-17T08:45:12.123";

/// Checks the value that `text` is parsed to.
#[track_caller]
fn parsed<T>(text: &str, ty: &str)
where
    T: std::str::FromStr<Err: std::fmt::Debug>
        + Serialize
        + serde::de::DeserializeOwned
        + PartialEq
        + std::fmt::Debug,
{
    round_trip(text.parse::<T>().unwrap(), &format!("schema {ty};"), &format!("'{text}'"));
}

#[test]
fn dates_and_times_of_chrono_and_jiff_are_their_logical_types() {
    parsed::<chrono::NaiveDate>("2031-05-17", "date");
    parsed::<chrono::NaiveTime>("08:45:12.123", "time_ms");
    parsed::<chrono::NaiveDateTime>(LOCAL, "local_timestamp_ms");
    parsed::<chrono::DateTime<chrono::Utc>>(INSTANT, "timestamp_ms?");
    parsed::<jiff::civil::Date>("2031-05-17", "date");
    parsed::<jiff::civil::Time>("08:45:12.123", "time_ms");
    parsed::<jiff::civil::DateTime>(LOCAL, "local_timestamp_ms");
    parsed::<jiff::Timestamp>(INSTANT, "union { boolean, timestamp_ms }");
    parsed::<TimestampMillis>(INSTANT, "timestamp_ms");
    round_trip(5_i64, "schema timestamp_ms;", "'1970-01-01T00:00:00.005Z'");
}

#[test]
fn dates_and_times_of_the_time_crate_are_their_logical_types() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Rfc(#[serde(with = "time::serde::rfc3339")] time::OffsetDateTime);

    let (instant, quoted) = (datetime!(2031-05-17 10:45:12.123 +2), format!("'{INSTANT}'"));
    round_trip(date!(2031 - 05 - 17), "schema date;", "'2031-05-17'");
    round_trip(time!(08:45:12.123), "schema time_ms;", "'08:45:12.123'");
    round_trip(
        datetime!(2031-05-17 08:45:12.123),
        "schema local_timestamp_ms;",
        &format!("'{LOCAL}'"),
    );
    round_trip(instant, "schema timestamp_ms;", &quoted);
    round_trip(Rfc(instant), "schema timestamp_ms;", &quoted);
    // This is its form without the feature `serde-human-readable`.
    round_trip((2031, 137, 8, 45, 12, 123_000_000, 0, 0, 0), "schema timestamp_ms;", &quoted);
    assert_eq!(
        written(&(2031, 137, 10, 45, 12, 123_000_000, 2, 0, 0), "schema timestamp_ms;"),
        quoted
    );
}

#[test]
fn a_finer_time_is_rounded_toward_the_past_and_an_instant_is_no_local_time() {
    assert_eq!(
        written(&"1969-12-31T23:59:59.9999Z", "schema timestamp_ms;"),
        "'1969-12-31T23:59:59.999Z'"
    );
    assert!(write_error(&INSTANT, "schema local_timestamp_ms;").contains("with no offset"));
}

#[test]
fn decimals_uuids_and_durations_are_their_logical_types() {
    const UUID: &str = "f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff";
    parsed::<rust_decimal::Decimal>("-12.50", "decimal(9, 2)");
    parsed::<BigDecimal>("-12.50", "decimal(50, 2)?");
    parsed::<Decimal<9, 2>>("-12.50", "decimal(9, 2)");
    parsed::<BigDecimal>("3.14159", r#"@logicalType("big-decimal") bytes"#);
    parsed::<Uuid>(UUID, "uuid");
    parsed::<Uuid>(UUID, r#"U; @logicalType("uuid") fixed U(16)"#);
    parsed::<Duration>("P14M3DT45S", r#"D; @logicalType("duration") fixed D(12)"#);
    round_trip(
        Uuid::from_bytes(*b"0123456789abcdef"),
        "schema F; fixed F(16);",
        "'0123456789abcdef'",
    );
    round_trip(12.5, "schema decimal(9, 2);", "'12.50'");
    round_trip(u64::MAX, "schema decimal(20, 0);", "'18446744073709551615'");
    assert!(write_error(&"0.001", "schema decimal(9, 2);").contains("it would have to be rounded"));
    assert!(read::<i64>("'0.50'", "schema decimal(9, 2);").unwrap_err().contains("expected i64"));
}

#[test]
fn a_timestamp_under_flatten_is_a_number_or_a_text_as_its_field_wants() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Outer<T> {
        #[serde(flatten)]
        audit: Audit<T>,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Audit<T> {
        at: T,
    }
    let (idl, expected) = ("record R { timestamp_ms at; }", "{'at':'1970-01-01T00:00:00.005Z'}");
    round_trip(Outer { audit: Audit { at: 5_i64 } }, idl, expected);
    round_trip(
        Outer { audit: Audit { at: jiff::Timestamp::from_millisecond(5).unwrap() } },
        idl,
        expected,
    );
}
