//! A label becomes a part of Avro names, so it never changes.

use crate::codec::marker::{Marker, kind, primitive_markers};
use crate::describe::{Describer, Description};

primitive_markers! {
    Date: "int" as "date";
    TimeMillis: "int" as "time-millis";
    TimeMicros: "long" as "time-micros";
    TimestampMillis: "long" as "timestamp-millis";
    TimestampMicros: "long" as "timestamp-micros";
    TimestampNanos: "long" as "timestamp-nanos";
    LocalTimestampMillis: "long" as "local-timestamp-millis";
    LocalTimestampMicros: "long" as "local-timestamp-micros";
    LocalTimestampNanos: "long" as "local-timestamp-nanos";
    Uuid: "string" as "uuid";
    BigDecimal: "bytes" as "big-decimal";
}

/// A `uuid` on a fixed of 16 bytes.
pub struct FixedUuid;

impl Marker for FixedUuid {
    const KIND: u64 = kind("Uuid16", &[]);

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
    const KIND: u64 = kind("Duration", &[]);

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
    const KIND: u64 = kind("bytes", &[]);

    fn describe(describer: &mut Describer, _: &str) -> Description {
        describer.primitive("bytes", &decimal_properties(P, S))
    }

    fn label() -> String {
        format!("decimal_{P}_{S}")
    }
}

/// A `decimal(P, S)` on a fixed of `N` bytes.
pub struct FixedDecimal<const N: usize, const P: u32, const S: u32>;

impl<const N: usize, const P: u32, const S: u32> Marker for FixedDecimal<N, P, S> {
    const KIND: u64 = kind("decimal", &[N as u64, P as u64, S as u64]);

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
