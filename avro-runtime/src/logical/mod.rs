//! Rust types for the logical types of the specification.
//!
//! | Avro | Rust | as text |
//! | --- | --- | --- |
//! | `date` | [`Date`] | `2031-05-17` |
//! | `time-*` | [`TimeMillis`], [`TimeMicros`] | `08:45:12.123` |
//! | `timestamp-*` | [`TimestampMillis`], [`TimestampMicros`], [`TimestampNanos`] | `2031-05-17T08:45:12.123Z` |
//! | `local-timestamp-*` | [`LocalTimestampMillis`], [`LocalTimestampMicros`], [`LocalTimestampNanos`] | `2031-05-17T08:45:12.123` |
//! | `duration` | [`Duration`] | `P14M3DT45S` |
//! | `decimal` | [`Decimal`] up to 38 digits, [`BigDecimal`] beyond | `-12.50` |
//! | `big-decimal` | [`BigDecimal`] | `3.14159` |
//! | `uuid` | [`Uuid`] | `f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff` |
//!
//! ```
//! use avro_runtime::logical::{Decimal, TimestampMillis};
//!
//! let paid: TimestampMillis = "2031-05-17T10:45:12.123+02:00".parse()?;
//! assert_eq!(paid.to_string(), "2031-05-17T08:45:12.123Z");
//!
//! let price: Decimal<6, 2> = "12.5".parse()?;
//! assert_eq!(price.unscaled(), 1250);
//! assert!("12.505".parse::<Decimal<6, 2>>().is_err());
//! # Ok::<(), avro_runtime::logical::ValueError>(())
//! ```
//!
//! # Text
//!
//! Dates and times hold every value of their wire type, and each value has an ISO 8601 text that
//! parses back to it. A year outside `0000` to `9999` has a sign, as in `+10000-01-01`. So has a
//! time that lies outside the day, whose hours count on from midnight: `+24:00:00.000`,
//! `-00:00:00.001`. Parsing refuses what it would lose: digits finer than the type, a leap second,
//! or the offset of a local time.
//!
//! # Conversions
//!
//! Timestamps convert to and from [`SystemTime`](std::time::SystemTime). The features `chrono`,
//! `jiff`, `time` and `rust_decimal` add the types of those crates. A conversion is a `From` if it
//! works for every value, and else a `TryFrom`.
//!
//! - A time finer than its target is rounded toward the past, as Java does.
//! - Avro counts no leap seconds, so chrono's `23:59:60.5` becomes `23:59:59.5`.
//! - A decimal is never rounded.
//! - A value out of the target's range is an error.
//!
//! With the feature `serde`, each type is its text in a human-readable format, and its numbers in
//! any other.

#[cfg(feature = "chrono")]
mod chrono_types;
mod decimal;
mod duration;
mod error;
mod iso;
#[cfg(feature = "jiff")]
mod jiff_types;
mod moment;
#[cfg(feature = "rust_decimal")]
pub(crate) mod rust_decimal_type;
#[cfg(feature = "serde")]
mod serde_impls;
#[cfg(test)]
mod tests;
mod time;
#[cfg(feature = "time")]
mod time_crate_types;
pub(crate) mod units;
pub(crate) mod unscaled;
pub(crate) mod wire;

#[doc(no_inline)]
pub use bigdecimal::BigDecimal;
pub use decimal::Decimal;
pub use duration::Duration;
pub use error::ValueError;
pub(crate) use moment::Temporal;
pub use time::{
    Date, LocalTimestampMicros, LocalTimestampMillis, LocalTimestampNanos, TimeMicros, TimeMillis,
    TimestampMicros, TimestampMillis, TimestampNanos,
};
#[doc(no_inline)]
pub use uuid::Uuid;
