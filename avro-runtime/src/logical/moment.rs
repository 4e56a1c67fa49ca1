//! The form that every date and time passes through, on its way to text or to another type.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{TimestampMicros, TimestampMillis, TimestampNanos};

pub(super) const NANOS_PER_SECOND: u32 = 1_000_000_000;
pub(super) const SECONDS_PER_DAY: i64 = 86_400;

/// A distance from the epoch or, for a time of day, from midnight.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(super) seconds: i64,
    /// Less than a second, and toward the future even where `seconds` is negative.
    pub(super) nanos: u32,
}

impl Moment {
    #[inline]
    pub(super) fn from_days(days: i32) -> Self {
        Self { seconds: i64::from(days) * SECONDS_PER_DAY, nanos: 0 }
    }

    #[inline]
    pub(super) fn days(self) -> i64 {
        self.seconds.div_euclid(SECONDS_PER_DAY)
    }

    pub(super) fn to_nanos(self) -> i128 {
        i128::from(self.seconds) * i128::from(NANOS_PER_SECOND) + i128::from(self.nanos)
    }

    /// The moment as far on the other side of zero.
    pub(super) fn negated(self) -> Self {
        match self.nanos {
            0 => Self { seconds: -self.seconds, nanos: 0 },
            nanos => Self { seconds: -1 - self.seconds, nanos: NANOS_PER_SECOND - nanos },
        }
    }
}

/// A date or a time, of this crate or another. `None` means out of range.
pub(crate) trait Temporal: Sized {
    fn to_moment(&self) -> Option<Moment>;

    /// Rounds toward the past.
    fn from_moment(moment: Moment) -> Option<Self>;
}

/// Implements `From` for a `total` pair of [`Temporal`] types, and `TryFrom` for a `partial` one.
macro_rules! conversions {
    ($($kind:ident $from:ty => $to:ty;)*) => { $(conversions!(@$kind $from => $to);)* };
    (@total $from:ty => $to:ty) => {
        impl From<$from> for $to {
            #[inline]
            fn from(value: $from) -> Self {
                let converted = value.to_moment().and_then(Self::from_moment);
                converted.expect("the target has the wider range")
            }
        }
    };
    (@partial $from:ty => $to:ty) => {
        impl TryFrom<$from> for $to {
            type Error = super::ValueError;

            #[inline]
            fn try_from(value: $from) -> Result<Self, Self::Error> {
                let converted = value.to_moment().and_then(Self::from_moment);
                converted.ok_or_else(|| super::ValueError::range(value, stringify!($to)))
            }
        }
    };
}
#[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
pub(super) use conversions;

impl Temporal for SystemTime {
    fn to_moment(&self) -> Option<Moment> {
        let moment = |distance: Duration| {
            let seconds = distance.as_secs().try_into().ok()?;
            Some(Moment { seconds, nanos: distance.subsec_nanos() })
        };
        match self.duration_since(UNIX_EPOCH) {
            Ok(after) => moment(after),
            Err(before) => moment(before.duration()).map(Moment::negated),
        }
    }

    fn from_moment(Moment { seconds, nanos }: Moment) -> Option<Self> {
        let distance = Duration::from_secs(seconds.unsigned_abs());
        let whole = match seconds {
            0.. => UNIX_EPOCH.checked_add(distance),
            _ => UNIX_EPOCH.checked_sub(distance),
        };
        whole?.checked_add(Duration::from_nanos(nanos.into()))
    }
}

// The range of a `SystemTime` depends on the platform.
conversions! {
    partial SystemTime => TimestampMillis;
    partial SystemTime => TimestampMicros;
    partial SystemTime => TimestampNanos;
    partial TimestampMillis => SystemTime;
    partial TimestampMicros => SystemTime;
    partial TimestampNanos => SystemTime;
}
