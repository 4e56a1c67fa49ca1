//! A label becomes a part of Avro names, so it never changes.

use crate::codec::marker::{Marker, simple_markers};
use crate::describe::{Describer, Description};

simple_markers! {
    Date: "date", r#"{"type":"int","logicalType":"date"}"#;
    TimeMillis: "time_millis", r#"{"type":"int","logicalType":"time-millis"}"#;
    TimeMicros: "time_micros", r#"{"type":"long","logicalType":"time-micros"}"#;
    TimestampMillis: "timestamp_millis", r#"{"type":"long","logicalType":"timestamp-millis"}"#;
    TimestampMicros: "timestamp_micros", r#"{"type":"long","logicalType":"timestamp-micros"}"#;
    TimestampNanos: "timestamp_nanos", r#"{"type":"long","logicalType":"timestamp-nanos"}"#;
    LocalTimestampMillis: "local_timestamp_millis",
        r#"{"type":"long","logicalType":"local-timestamp-millis"}"#;
    LocalTimestampMicros: "local_timestamp_micros",
        r#"{"type":"long","logicalType":"local-timestamp-micros"}"#;
    LocalTimestampNanos: "local_timestamp_nanos",
        r#"{"type":"long","logicalType":"local-timestamp-nanos"}"#;
    Uuid: "uuid", r#"{"type":"string","logicalType":"uuid"}"#;
    BigDecimal: "big_decimal", r#"{"type":"bytes","logicalType":"big-decimal"}"#;
}

/// A `uuid` on a fixed of 16 bytes.
pub struct FixedUuid;

impl Marker for FixedUuid {
    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        describer.fixed::<Self>(namespace, 16, r#","logicalType":"uuid""#)
    }

    fn label() -> String {
        "Uuid16".into()
    }
}

/// A `duration`, on a fixed of 12 bytes.
pub struct Duration;

impl Marker for Duration {
    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        describer.fixed::<Self>(namespace, 12, r#","logicalType":"duration""#)
    }

    fn label() -> String {
        "Duration".into()
    }
}

/// A `decimal(P, S)` on bytes.
pub struct Decimal<const P: u32, const S: u32>;

impl<const P: u32, const S: u32> Marker for Decimal<P, S> {
    fn describe(_: &mut Describer, _: &str) -> Description {
        Description::of(format!(r#"{{"type":"bytes"{}}}"#, decimal_properties(P, S)))
    }

    fn label() -> String {
        format!("decimal_{P}_{S}")
    }
}

/// A `decimal(P, S)` on a fixed of `N` bytes.
pub struct FixedDecimal<const N: usize, const P: u32, const S: u32>;

impl<const N: usize, const P: u32, const S: u32> Marker for FixedDecimal<N, P, S> {
    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        describer.fixed::<Self>(namespace, N, &decimal_properties(P, S))
    }

    fn label() -> String {
        format!("Decimal{N}_{P}_{S}")
    }
}

fn decimal_properties(precision: u32, scale: u32) -> String {
    format!(r#","logicalType":"decimal","precision":{precision},"scale":{scale}"#)
}
