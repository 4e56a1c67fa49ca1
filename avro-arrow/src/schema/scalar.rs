//! The Arrow types of the Avro types that hold no others.

use arrow_schema::{DataType, IntervalUnit, TimeUnit};
use avro_runtime::schema::{Kind, LogicalType, Type};

use super::key;

/// Returns arrow-avro's logical types for the Arrow types that Avro lacks: the name of each, its
/// underlying type, and the Arrow type. A fixed holds the bytes of the value in little-endian order.
pub(super) fn custom_types(time_zone: &str) -> [(&'static str, &'static str, DataType); 19] {
    use {DataType::*, TimeUnit::*};
    [
        ("arrow.int8", "int", Int8),
        ("arrow.int16", "int", Int16),
        ("arrow.uint8", "int", UInt8),
        ("arrow.uint16", "int", UInt16),
        ("arrow.uint32", "long", UInt32),
        ("arrow.uint64", "fixed", UInt64),
        ("arrow.float16", "fixed", Float16),
        ("arrow.date64", "long", Date64),
        ("arrow.time32-second", "int", Time32(Second)),
        ("arrow.time64-nanosecond", "long", Time64(Nanosecond)),
        ("arrow.timestamp-second", "long", Timestamp(Second, Some(time_zone.into()))),
        ("arrow.local-timestamp-second", "long", Timestamp(Second, None)),
        ("arrow.duration-seconds", "long", Duration(Second)),
        ("arrow.duration-millis", "long", Duration(Millisecond)),
        ("arrow.duration-micros", "long", Duration(Microsecond)),
        ("arrow.duration-nanos", "long", Duration(Nanosecond)),
        ("arrow.interval-year-month", "fixed", Interval(IntervalUnit::YearMonth)),
        ("arrow.interval-day-time", "fixed", Interval(IntervalUnit::DayTime)),
        ("arrow.interval-month-day-nano", "fixed", Interval(IntervalUnit::MonthDayNano)),
    ]
}

/// Returns the usual Arrow type of `ty`, or `None` if that is no scalar or too large for Arrow.
pub(crate) fn scalar_type(ty: Type<'_>, time_zone: &str) -> Option<DataType> {
    logical_type(ty, time_zone).or_else(|| underlying_type(ty))
}

/// Does what [`scalar_type`] does, as if there were no logical types.
pub(super) fn underlying_type(ty: Type<'_>) -> Option<DataType> {
    Some(match ty.kind() {
        Kind::Null => DataType::Null,
        Kind::Boolean => DataType::Boolean,
        Kind::Int => DataType::Int32,
        Kind::Long => DataType::Int64,
        Kind::Float => DataType::Float32,
        Kind::Double => DataType::Float64,
        Kind::Bytes => DataType::Binary,
        Kind::String => DataType::Utf8,
        Kind::Fixed(fixed) => DataType::FixedSizeBinary(fixed.size().try_into().ok()?),
        Kind::Enum(_) => DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into()),
        Kind::Array(_) | Kind::Map(_) | Kind::Union(_) | Kind::Record(_) => return None,
    })
}

fn logical_type(ty: Type<'_>, time_zone: &str) -> Option<DataType> {
    use {DataType::*, TimeUnit::*};
    let Some(logical) = ty.logical_type() else { return custom_type(ty, time_zone) };
    // Iceberg spells a local timestamp as an instant that is not adjusted.
    let is_instant = ty.property("adjust-to-utc").and_then(|json| json.as_bool()) != Some(false);
    let instant = |unit| Timestamp(unit, is_instant.then(|| time_zone.into()));
    Some(match logical {
        LogicalType::Decimal { precision: precision @ ..=38, scale } => {
            Decimal128(precision as u8, scale as i8)
        }
        LogicalType::Decimal { precision: precision @ ..=76, scale } => {
            Decimal256(precision as u8, scale as i8)
        }
        LogicalType::Uuid => FixedSizeBinary(16),
        LogicalType::Date => Date32,
        LogicalType::TimeMillis => Time32(Millisecond),
        LogicalType::TimeMicros => Time64(Microsecond),
        LogicalType::TimestampMillis => instant(Millisecond),
        LogicalType::TimestampMicros => instant(Microsecond),
        LogicalType::TimestampNanos => instant(Nanosecond),
        LogicalType::LocalTimestampMillis => Timestamp(Millisecond, None),
        LogicalType::LocalTimestampMicros => Timestamp(Microsecond, None),
        LogicalType::LocalTimestampNanos => Timestamp(Nanosecond, None),
        LogicalType::Duration => Interval(IntervalUnit::MonthDayNano),
        _ => return None,
    })
}

fn custom_type(ty: Type<'_>, time_zone: &str) -> Option<DataType> {
    let (name, underlying, size) = match ty.kind() {
        Kind::Int => (ty.property(key::LOGICAL_TYPE)?, "int", None),
        Kind::Long => (ty.property(key::LOGICAL_TYPE)?, "long", None),
        Kind::Fixed(fixed) => (fixed.property(key::LOGICAL_TYPE)?, "fixed", Some(fixed.size())),
        _ => return None,
    };
    let wanted = (name.as_str()?, underlying);
    let (.., found) = custom_types(time_zone).into_iter().find(|row| (row.0, row.1) == wanted)?;
    (size.is_none() || size == found.primitive_width()).then_some(found)
}

/// Returns the precision and the scale of a decimal of any width.
pub(crate) fn decimal_shape(data_type: &DataType) -> Option<(u8, i8)> {
    match *data_type {
        DataType::Decimal32(precision, scale)
        | DataType::Decimal64(precision, scale)
        | DataType::Decimal128(precision, scale)
        | DataType::Decimal256(precision, scale) => Some((precision, scale)),
        _ => None,
    }
}

/// What the numbers of a temporal type count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Clock {
    pub(crate) measure: Measure,
    pub(crate) ticks_per_day: i64,
}

/// Values convert into each other only if they have the same measure.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Instant,
    /// A date, with or without a time.
    Local,
    TimeOfDay,
    Span,
}

impl Clock {
    pub(crate) fn of(data_type: &DataType) -> Option<Self> {
        let (measure, unit) = match *data_type {
            DataType::Date32 => return Some(Self { measure: Measure::Local, ticks_per_day: 1 }),
            DataType::Date64 => (Measure::Local, TimeUnit::Millisecond),
            DataType::Timestamp(unit, None) => (Measure::Local, unit),
            DataType::Timestamp(unit, Some(_)) => (Measure::Instant, unit),
            DataType::Time32(unit) | DataType::Time64(unit) => (Measure::TimeOfDay, unit),
            DataType::Duration(unit) => (Measure::Span, unit),
            _ => return None,
        };
        let ticks_per_second = match unit {
            TimeUnit::Second => 1,
            TimeUnit::Millisecond => 1_000,
            TimeUnit::Microsecond => 1_000_000,
            TimeUnit::Nanosecond => 1_000_000_000,
        };
        Some(Self { measure, ticks_per_day: 86_400 * ticks_per_second })
    }

    /// Returns `ticks` of this clock in those of `other`, if that is a whole number.
    pub(crate) fn convert(self, ticks: i128, other: Self) -> Option<i128> {
        let (scaled, divisor) =
            (ticks * i128::from(other.ticks_per_day), self.ticks_per_day.into());
        (scaled.rem_euclid(divisor) == 0).then(|| scaled / divisor)
    }
}
