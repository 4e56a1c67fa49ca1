//! Dates, times of day and timestamps: each a count, as on the wire.

use std::fmt;
use std::str::FromStr;

use avro_idl::schema::LogicalType;

use super::ValueError;
use super::iso::Layout;
use super::moment::{Moment, NANOS_PER_SECOND, Temporal};

macro_rules! count {
    ($(#[$doc:meta])* $name:ident($wire:ty), $layout:ident, $digits:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $wire);

        impl From<$wire> for $name {
            #[inline]
            fn from(count: $wire) -> Self {
                Self(count)
            }
        }

        impl From<$name> for $wire {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Layout::$layout.write(self.moment(), $digits, f)
            }
        }

        impl FromStr for $name {
            type Err = ValueError;

            fn from_str(text: &str) -> Result<Self, ValueError> {
                let parsed = Layout::$layout.parse(text, $digits);
                parsed.map_err(|why| ValueError::text(text, LogicalType::$name.name(), why))
            }
        }
    };
}

/// A count of units of a second that have `$digits` decimal places.
macro_rules! ticks {
    ($($(#[$doc:meta])* $name:ident($wire:ty), $layout:ident, $digits:literal;)*) => {$(
        count!($(#[$doc])* $name($wire), $layout, $digits);

        impl $name {
            const PER_SECOND: $wire = <$wire>::pow(10, $digits);
            const NANOS: u32 = NANOS_PER_SECOND / Self::PER_SECOND as u32;

            #[inline]
            fn moment(self) -> Moment {
                Moment {
                    seconds: self.0.div_euclid(Self::PER_SECOND).into(),
                    nanos: self.0.rem_euclid(Self::PER_SECOND) as u32 * Self::NANOS,
                }
            }
        }

        impl Temporal for $name {
            #[inline]
            fn to_moment(&self) -> Option<Moment> {
                Some(self.moment())
            }

            #[inline]
            fn from_moment(Moment { seconds, nanos }: Moment) -> Option<Self> {
                // The whole seconds of the lowest value overflow until their fraction is added.
                let whole = i128::from(seconds) * i128::from(Self::PER_SECOND);
                (whole + i128::from(nanos / Self::NANOS)).try_into().ok().map(Self)
            }
        }
    )*};
}

count! {
    /// A `date`: days since 1970-01-01, in the proleptic Gregorian calendar.
    Date(i32), Date, 0
}

impl Date {
    #[inline]
    fn moment(self) -> Moment {
        Moment::from_days(self.0)
    }
}

impl Temporal for Date {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        Some(self.moment())
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        moment.days().try_into().ok().map(Self)
    }
}

ticks! {
    /// A `time-millis`: milliseconds since midnight, with no date or time zone.
    TimeMillis(i32), Time, 3;
    /// A `time-micros`: microseconds since midnight, with no date or time zone.
    TimeMicros(i64), Time, 6;
    /// A `timestamp-millis`: an instant, in milliseconds since 1970-01-01T00:00:00Z.
    TimestampMillis(i64), Instant, 3;
    /// A `timestamp-micros`: an instant, in microseconds since 1970-01-01T00:00:00Z.
    TimestampMicros(i64), Instant, 6;
    /// A `timestamp-nanos`: an instant, in nanoseconds since 1970-01-01T00:00:00Z.
    TimestampNanos(i64), Instant, 9;
    /// A `local-timestamp-millis`: milliseconds since 1970-01-01T00:00:00, in no time zone.
    LocalTimestampMillis(i64), Local, 3;
    /// A `local-timestamp-micros`: microseconds since 1970-01-01T00:00:00, in no time zone.
    LocalTimestampMicros(i64), Local, 6;
    /// A `local-timestamp-nanos`: nanoseconds since 1970-01-01T00:00:00, in no time zone.
    LocalTimestampNanos(i64), Local, 9;
}
