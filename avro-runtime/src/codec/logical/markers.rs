//! The markers of logical types. A label becomes a part of Avro names, so it never changes.

use avro_idl::schema::{LogicalType, TypeBuilder};

use crate::codec::Marker;
use crate::codec::marker::{Int, Long, kind};
use crate::describe::{Describer, Description};

/// Declares a marker for each of these logical types, on its usual primitive.
macro_rules! logical_markers {
    ($($name:ident),*) => {$(
        pub struct $name;

        impl Marker for $name {
            const KIND: u64 = kind(LogicalType::$name.row().underlying[0].name(), &[]);
            const HAS_SHORT_CODE: bool = Self::KIND == Int::KIND || Self::KIND == Long::KIND;

            fn describe(_: &mut Describer, _: &str) -> Description {
                TypeBuilder::from(LogicalType::$name).into()
            }

            fn label() -> String {
                LogicalType::$name.name().replace('-', "_")
            }
        }
    )*};
}

logical_markers! {
    Date, TimeMillis, TimeMicros, TimestampMillis, TimestampMicros, TimestampNanos,
    LocalTimestampMillis, LocalTimestampMicros, LocalTimestampNanos, Uuid, BigDecimal
}

/// A `uuid` on a fixed of 16 bytes.
pub struct FixedUuid;

impl Marker for FixedUuid {
    const KIND: u64 = kind("Uuid16", &[]);

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        describer.fixed::<Self>(namespace, 16, Some(LogicalType::Uuid))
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
        describer.fixed::<Self>(namespace, 12, Some(LogicalType::Duration))
    }

    fn label() -> String {
        "Duration".into()
    }
}

/// A `decimal(P, S)` on bytes.
pub struct Decimal<const P: u32, const S: u32>;

impl<const P: u32, const S: u32> Marker for Decimal<P, S> {
    const KIND: u64 = kind("bytes", &[]);

    fn describe(_: &mut Describer, _: &str) -> Description {
        TypeBuilder::from(LogicalType::Decimal { precision: P, scale: S }).into()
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
        describer.fixed::<Self>(namespace, N, Some(LogicalType::Decimal { precision: P, scale: S }))
    }

    fn label() -> String {
        format!("Decimal{N}_{P}_{S}")
    }
}
