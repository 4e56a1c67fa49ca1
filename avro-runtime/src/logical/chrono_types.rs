//! Conversions with the types of chrono, which span about 262,000 years either way.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Utc};

use super::iso::EPOCH_FROM_CE;
use super::moment::{Moment, NANOS_PER_SECOND, Temporal, conversions};
use super::time::*;

/// chrono marks a leap second by a fraction of more than a second.
#[inline]
fn without_leap(seconds: i64, nanos: u32) -> Option<Moment> {
    Some(Moment { seconds, nanos: nanos % NANOS_PER_SECOND })
}

impl Temporal for NaiveDate {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        Some(Moment::from_days(self.num_days_from_ce() - EPOCH_FROM_CE))
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        Self::from_num_days_from_ce_opt((moment.days() + i64::from(EPOCH_FROM_CE)).try_into().ok()?)
    }
}

impl Temporal for NaiveTime {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        without_leap(self.num_seconds_from_midnight().into(), self.nanosecond())
    }

    #[inline]
    fn from_moment(Moment { seconds, nanos }: Moment) -> Option<Self> {
        Self::from_num_seconds_from_midnight_opt(seconds.try_into().ok()?, nanos)
    }
}

impl Temporal for DateTime<Utc> {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        without_leap(self.timestamp(), self.timestamp_subsec_nanos())
    }

    #[inline]
    fn from_moment(Moment { seconds, nanos }: Moment) -> Option<Self> {
        Self::from_timestamp(seconds, nanos)
    }
}

impl Temporal for NaiveDateTime {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        self.and_utc().to_moment()
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        DateTime::<Utc>::from_moment(moment).map(|instant| instant.naive_utc())
    }
}

conversions! {
    total NaiveDate => Date;
    total NaiveTime => TimeMillis;
    total NaiveTime => TimeMicros;
    total DateTime<Utc> => TimestampMillis;
    total DateTime<Utc> => TimestampMicros;
    partial DateTime<Utc> => TimestampNanos;
    total NaiveDateTime => LocalTimestampMillis;
    total NaiveDateTime => LocalTimestampMicros;
    partial NaiveDateTime => LocalTimestampNanos;

    partial Date => NaiveDate;
    partial TimeMillis => NaiveTime;
    partial TimeMicros => NaiveTime;
    partial TimestampMillis => DateTime<Utc>;
    partial TimestampMicros => DateTime<Utc>;
    total TimestampNanos => DateTime<Utc>;
    partial LocalTimestampMillis => NaiveDateTime;
    partial LocalTimestampMicros => NaiveDateTime;
    total LocalTimestampNanos => NaiveDateTime;
}
