//! Conversions with the types of jiff, which span the years -9999 to 9999.

use jiff::{SignedDuration, Span, civil};

use super::moment::{Moment, NANOS_PER_SECOND, SECONDS_PER_DAY, Temporal, conversions};
use super::time::*;
use super::{Duration, ValueError};

const EPOCH: civil::DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

/// jiff gives a fraction the sign of its seconds.
#[inline]
fn to_moment(distance: SignedDuration) -> Option<Moment> {
    let nanos = distance.subsec_nanos();
    Some(Moment {
        seconds: distance.as_secs() - i64::from(nanos < 0),
        nanos: nanos.rem_euclid(NANOS_PER_SECOND as i32) as u32,
    })
}

#[inline]
fn to_distance(moment: Moment) -> SignedDuration {
    SignedDuration::new(moment.seconds, moment.nanos as i32)
}

impl Temporal for jiff::Timestamp {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        to_moment(self.as_duration())
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        Self::from_duration(to_distance(moment)).ok()
    }
}

impl Temporal for civil::DateTime {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        to_moment(self.duration_since(EPOCH))
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        EPOCH.checked_add(to_distance(moment)).ok()
    }
}

impl Temporal for civil::Date {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        to_moment(self.duration_since(EPOCH.date()))
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        civil::DateTime::from_moment(moment).map(|midnight| midnight.date())
    }
}

impl Temporal for civil::Time {
    #[inline]
    fn to_moment(&self) -> Option<Moment> {
        to_moment(self.duration_since(Self::midnight()))
    }

    #[inline]
    fn from_moment(moment: Moment) -> Option<Self> {
        let is_in_day = (0..SECONDS_PER_DAY).contains(&moment.seconds);
        is_in_day.then(|| Self::midnight().wrapping_add(to_distance(moment)))
    }
}

conversions! {
    total civil::Date => Date;
    total civil::Time => TimeMillis;
    total civil::Time => TimeMicros;
    total jiff::Timestamp => TimestampMillis;
    total jiff::Timestamp => TimestampMicros;
    partial jiff::Timestamp => TimestampNanos;
    total civil::DateTime => LocalTimestampMillis;
    total civil::DateTime => LocalTimestampMicros;
    partial civil::DateTime => LocalTimestampNanos;

    partial Date => civil::Date;
    partial TimeMillis => civil::Time;
    partial TimeMicros => civil::Time;
    partial TimestampMillis => jiff::Timestamp;
    partial TimestampMicros => jiff::Timestamp;
    total TimestampNanos => jiff::Timestamp;
    partial LocalTimestampMillis => civil::DateTime;
    partial LocalTimestampMicros => civil::DateTime;
    total LocalTimestampNanos => civil::DateTime;
}

impl TryFrom<Duration> for Span {
    type Error = ValueError;

    fn try_from(value: Duration) -> Result<Self, ValueError> {
        Self::new()
            .try_months(i64::from(value.months))
            .and_then(|span| span.try_days(i64::from(value.days)))
            .and_then(|span| span.try_milliseconds(i64::from(value.millis)))
            .map_err(|_| ValueError::range(value, "jiff::Span"))
    }
}

/// Years count as twelve months and weeks as seven days. A negative span is out of range.
impl TryFrom<Span> for Duration {
    type Error = ValueError;

    fn try_from(span: Span) -> Result<Self, ValueError> {
        let months = i128::from(span.get_years()) * 12 + i128::from(span.get_months());
        let days = i128::from(span.get_weeks()) * 7 + i128::from(span.get_days());
        let time = SignedDuration::try_from(span.years(0).months(0).weeks(0).days(0)).ok();
        time.and_then(|time| Self::checked(months, days, time.as_nanos().div_euclid(1_000_000)))
            .ok_or_else(|| ValueError::range(span, "Duration"))
    }
}
