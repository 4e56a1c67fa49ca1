//! Logical types: what a number or some bytes mean, such as a date or a decimal.
//!
//! [`TABLE`] has one row for each, and every crate takes its facts about them from there.

mod properties;

use std::fmt;

pub use properties::max_precision;
pub(crate) use properties::{fault, name_in};

/// A logical type of the specification. It gives a meaning to an underlying type, and leaves the
/// encoding as it is.
///
/// It displays as its name, and a decimal as `decimal(9, 2)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogicalType {
    /// An exact decimal number, on `bytes` or a fixed.
    Decimal {
        /// How many digits a value may have.
        precision: u32,
        /// How many of the digits come after the decimal point.
        scale: u32,
    },
    /// A decimal number of which each value carries its own scale, on `bytes`.
    BigDecimal,
    /// A UUID, on a `string` or a fixed of 16 bytes.
    Uuid,
    /// Days since 1970-01-01, on an `int`.
    Date,
    /// Milliseconds since midnight, on an `int`.
    TimeMillis,
    /// Microseconds since midnight, on a `long`.
    TimeMicros,
    /// Milliseconds since the start of 1970 in UTC, on a `long`.
    TimestampMillis,
    /// Microseconds since the start of 1970 in UTC, on a `long`.
    TimestampMicros,
    /// Nanoseconds since the start of 1970 in UTC, on a `long`.
    TimestampNanos,
    /// Milliseconds since the start of 1970 in no particular time zone, on a `long`.
    LocalTimestampMillis,
    /// Microseconds since the start of 1970 in no particular time zone, on a `long`.
    LocalTimestampMicros,
    /// Nanoseconds since the start of 1970 in no particular time zone, on a `long`.
    LocalTimestampNanos,
    /// Months, days and milliseconds, on a fixed of 12 bytes.
    Duration,
}

/// The facts about one logical type.
#[derive(Debug)]
pub struct Row {
    /// The logical type. In [`TABLE`], the parameters of a decimal are zero.
    pub logical: LogicalType,
    /// The value of the `logicalType` property.
    pub name: &'static str,
    /// The types that it may annotate, with the usual one first.
    pub underlying: &'static [Underlying],
    /// The one word that IDL has for it on its usual type.
    pub idl_keyword: Option<&'static str>,
    /// The name of its type in `avro_runtime::logical`, which is also that of its marker.
    pub rust_name: &'static str,
    /// What its values stand for, which decides their text form.
    pub meaning: Meaning,
}

/// A type that a logical type can annotate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Underlying {
    Int,
    Long,
    Bytes,
    String,
    /// A fixed of this size.
    Fixed(usize),
    /// A fixed of any size. Only rows of the table have this.
    AnyFixed,
}

/// What the values of a logical type stand for. A number in a variant says how many decimal digits
/// of a second the unit resolves: 3 for milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Decimal,
    Uuid,
    Duration,
    Date,
    TimeOfDay(u32),
    Instant(u32),
    LocalDateTime(u32),
}

macro_rules! table {
    ($($variant:ident $({ $($parameter:ident),* })?: $name:literal, $underlying:expr, $keyword:expr, $meaning:expr;)*) => {
        /// Every logical type of the specification.
        pub const TABLE: &[Row] = &[$(LogicalType::$variant { $($($parameter: 0),*)? }.row()),*];

        impl LogicalType {
            /// Returns its row of the table, with its own parameters.
            #[doc(hidden)]
            pub const fn row(self) -> Row {
                use Underlying::*;
                match self {
                    $(Self::$variant { .. } => Row {
                        logical: self,
                        name: $name,
                        underlying: &$underlying,
                        idl_keyword: $keyword,
                        rust_name: stringify!($variant),
                        meaning: $meaning,
                    },)*
                }
            }
        }
    };
}

table! {
    Decimal { precision, scale }: "decimal", [Bytes, AnyFixed], None, Meaning::Decimal;
    BigDecimal: "big-decimal", [Bytes], None, Meaning::Decimal;
    Uuid: "uuid", [String, Fixed(16)], Some("uuid"), Meaning::Uuid;
    Date: "date", [Int], Some("date"), Meaning::Date;
    TimeMillis: "time-millis", [Int], Some("time_ms"), Meaning::TimeOfDay(3);
    TimeMicros: "time-micros", [Long], None, Meaning::TimeOfDay(6);
    TimestampMillis: "timestamp-millis", [Long], Some("timestamp_ms"), Meaning::Instant(3);
    TimestampMicros: "timestamp-micros", [Long], None, Meaning::Instant(6);
    TimestampNanos: "timestamp-nanos", [Long], None, Meaning::Instant(9);
    LocalTimestampMillis: "local-timestamp-millis", [Long], Some("local_timestamp_ms"), Meaning::LocalDateTime(3);
    LocalTimestampMicros: "local-timestamp-micros", [Long], None, Meaning::LocalDateTime(6);
    LocalTimestampNanos: "local-timestamp-nanos", [Long], None, Meaning::LocalDateTime(9);
    Duration: "duration", [Fixed(12)], None, Meaning::Duration;
}

impl LogicalType {
    /// Returns the value of the `logicalType` property, such as `timestamp-millis`.
    pub const fn name(self) -> &'static str {
        self.row().name
    }
}

impl Row {
    /// Finds the row for a value of the `logicalType` property.
    pub fn named(name: &str) -> Option<&'static Self> {
        TABLE.iter().find(|row| row.name == name)
    }

    /// Finds the row for a word of IDL, such as `timestamp_ms`.
    pub(crate) fn of_idl_keyword(word: &str) -> Option<&'static Self> {
        TABLE.iter().find(|row| row.idl_keyword == Some(word))
    }

    /// Returns whether the logical type may annotate `ty`.
    pub fn annotates(&self, ty: Underlying) -> bool {
        self.underlying.contains(&ty)
            || matches!(ty, Underlying::Fixed(_)) && self.underlying.contains(&Underlying::AnyFixed)
    }
}

/// Returns the words that IDL has for logical types.
pub(crate) fn idl_keywords<'a>() -> impl Iterator<Item = &'a str> {
    TABLE.iter().filter_map(|row| row.idl_keyword)
}

impl Underlying {
    /// Returns the specification's word for the type.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Long => "long",
            Self::Bytes => "bytes",
            Self::String => "string",
            Self::Fixed(_) | Self::AnyFixed => "fixed",
        }
    }
}

impl Meaning {
    /// Returns whether the values are dates, times or spans of time.
    pub const fn is_temporal(self) -> bool {
        !matches!(self, Self::Decimal | Self::Uuid)
    }
}

impl fmt::Display for LogicalType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decimal { precision, scale } => write!(f, "decimal({precision}, {scale})"),
            _ => f.write_str(self.name()),
        }
    }
}

impl fmt::Display for Underlying {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("an int"),
            Self::Long => f.write_str("a long"),
            Self::Bytes => f.write_str("bytes"),
            Self::String => f.write_str("a string"),
            Self::Fixed(size) => write!(f, "a fixed of size {size}"),
            Self::AnyFixed => f.write_str("a fixed"),
        }
    }
}
