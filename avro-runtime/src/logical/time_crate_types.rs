//! Conversions with the types of the crate `time`, whose range of years depends on its features.

use super::moment::{Moment, SECONDS_PER_DAY, Temporal, conversions};
use super::time::*;

impl Temporal for time::UtcDateTime {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        Some(Moment { seconds: self.unix_timestamp(), nanos: self.nanosecond() })
    }

    #[inline]
    fn from_moment(Moment { seconds, nanos }: Moment) -> Option<Self> {
        Self::from_unix_timestamp(seconds).ok()?.replace_nanosecond(nanos).ok()
    }
}

/// Avro keeps the instant and not the offset, so what is read is in UTC.
impl Temporal for time::OffsetDateTime {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        Some(Moment { seconds: self.unix_timestamp(), nanos: self.nanosecond() })
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        time::UtcDateTime::from_moment(moment).map(Self::from)
    }
}

impl Temporal for time::PrimitiveDateTime {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        self.assume_utc().to_moment()
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        time::UtcDateTime::from_moment(moment).map(|utc| Self::new(utc.date(), utc.time()))
    }
}

impl Temporal for time::Date {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        self.midnight().to_moment()
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        time::UtcDateTime::from_moment(moment).map(|midnight| midnight.date())
    }
}

impl Temporal for time::Time {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        Some(Moment { seconds: (*self - Self::MIDNIGHT).whole_seconds(), nanos: self.nanosecond() })
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        let is_in_day = (0..SECONDS_PER_DAY).contains(&moment.seconds);
        time::UtcDateTime::from_moment(moment).filter(|_| is_in_day).map(|utc| utc.time())
    }
}

conversions! {
    total time::Date => Date;
    total time::Time => TimeMillis;
    total time::Time => TimeMicros;
    partial time::OffsetDateTime => TimestampMillis;
    partial time::OffsetDateTime => TimestampMicros;
    partial time::OffsetDateTime => TimestampNanos;
    partial time::UtcDateTime => TimestampMillis;
    partial time::UtcDateTime => TimestampMicros;
    partial time::UtcDateTime => TimestampNanos;
    partial time::PrimitiveDateTime => LocalTimestampMillis;
    partial time::PrimitiveDateTime => LocalTimestampMicros;
    partial time::PrimitiveDateTime => LocalTimestampNanos;

    partial Date => time::Date;
    partial TimeMillis => time::Time;
    partial TimeMicros => time::Time;
    partial TimestampMillis => time::OffsetDateTime;
    partial TimestampMicros => time::OffsetDateTime;
    total TimestampNanos => time::OffsetDateTime;
    partial TimestampMillis => time::UtcDateTime;
    partial TimestampMicros => time::UtcDateTime;
    total TimestampNanos => time::UtcDateTime;
    partial LocalTimestampMillis => time::PrimitiveDateTime;
    partial LocalTimestampMicros => time::PrimitiveDateTime;
    total LocalTimestampNanos => time::PrimitiveDateTime;
}
