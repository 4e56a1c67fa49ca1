//! Dates, times and durations. A type of another crate goes through this crate's own.

use std::time::SystemTime;

use super::markers;
use crate::Result;
use crate::codec::marker::{Int, Long};
use crate::codec::{DecodeAs, EncodeAs, ReadMode, default_markers};
use crate::logical::{self, Duration};
use crate::wire::{Decoder, Encoder};

macro_rules! counts {
    ($($name:ident),* as $wire:ty) => {$(
        default_markers!(for logical::$name => markers::$name;);

        impl EncodeAs<markers::$name> for logical::$name {
            #[inline(always)]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                EncodeAs::<$wire>::encode_as(&self.0, out)
            }
        }

        impl<'de> DecodeAs<'de, markers::$name> for logical::$name {
            #[inline(always)]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                DecodeAs::<$wire>::decode_as(mode, input).map(Self)
            }
        }
    )*};
}

counts!(Date, TimeMillis as Int);
counts!(TimeMicros, TimestampMillis, TimestampMicros, TimestampNanos as Long);
counts!(LocalTimestampMillis, LocalTimestampMicros, LocalTimestampNanos as Long);

/// Each Rust type with its markers, the default first.
macro_rules! converted {
    ($($rust:ty: $default:ident $(, $other:ident)*;)*) => {$(
        default_markers!(for $rust => markers::$default;);
        converted!(@as $rust, $default);
        $(converted!(@as $rust, $other);)*
    )*};
    (@as $rust:ty, $name:ident) => {
        impl EncodeAs<markers::$name> for $rust {
            #[inline]
            fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
                out.long(logical::$name::try_from(*self).map_err(Encoder::invalid)?.0.into());
                Ok(())
            }
        }

        impl<'de> DecodeAs<'de, markers::$name> for $rust {
            #[inline]
            fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
                let start = input.position();
                let count = logical::$name::decode_as(mode, input)?;
                Self::try_from(count).map_err(|why| {
                    let default = concat!("avro_runtime::logical::", stringify!($name));
                    start.invalid(format_args!("{why} (the default type, `{default}`, can hold it)"))
                })
            }
        }
    };
}

converted! {
    SystemTime: TimestampMicros, TimestampMillis, TimestampNanos;
}

#[cfg(feature = "chrono")]
converted! {
    chrono::NaiveDate: Date;
    chrono::NaiveTime: TimeMicros, TimeMillis;
    chrono::DateTime<chrono::Utc>: TimestampMicros, TimestampMillis, TimestampNanos;
    chrono::NaiveDateTime: LocalTimestampMicros, LocalTimestampMillis, LocalTimestampNanos;
}

#[cfg(feature = "jiff")]
converted! {
    jiff::civil::Date: Date;
    jiff::civil::Time: TimeMicros, TimeMillis;
    jiff::Timestamp: TimestampMicros, TimestampMillis, TimestampNanos;
    jiff::civil::DateTime: LocalTimestampMicros, LocalTimestampMillis, LocalTimestampNanos;
}

#[cfg(feature = "time")]
converted! {
    time::Date: Date;
    time::Time: TimeMicros, TimeMillis;
    time::OffsetDateTime: TimestampMicros, TimestampMillis, TimestampNanos;
    time::UtcDateTime: TimestampMicros, TimestampMillis, TimestampNanos;
    time::PrimitiveDateTime: LocalTimestampMicros, LocalTimestampMillis, LocalTimestampNanos;
}

default_markers!(for Duration => markers::Duration;);

impl EncodeAs<markers::Duration> for Duration {
    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        out.raw(&<[u8; 12]>::from(*self));
        Ok(())
    }
}

impl<'de> DecodeAs<'de, markers::Duration> for Duration {
    #[inline(always)]
    fn decode_as<R: ReadMode>(_: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        Ok(Self::from(*input.fixed::<12>()?))
    }
}
