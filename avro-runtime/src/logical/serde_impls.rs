//! Text in a human-readable format, and the numbers of the wire format in any other.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::time::*;
use super::{Decimal, Duration, ValueError};

struct Text<T>(PhantomData<T>);

impl<T: FromStr<Err = ValueError> + Default + fmt::Display> Visitor<'_> for Text<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a string like \"{}\"", T::default())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

macro_rules! text_or_numbers {
    ($($name:ident $(<$($param:ident),*>)?: $to:expr, $from:expr;)*) => {$(
        impl<$($(const $param: u32),*)?> Serialize for $name<$($($param),*)?> {
            fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
                if serializer.is_human_readable() {
                    return serializer.collect_str(self);
                }
                $to(*self).serialize(serializer)
            }
        }

        impl<'de, $($(const $param: u32),*)?> Deserialize<'de> for $name<$($($param),*)?> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    return deserializer.deserialize_str(Text(PhantomData));
                }
                $from(Deserialize::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    )*};
}

fn total<Numbers, T: From<Numbers>>(numbers: Numbers) -> Result<T, ValueError> {
    Ok(numbers.into())
}

text_or_numbers! {
    Date: i32::from, total::<i32, _>;
    TimeMillis: i32::from, total::<i32, _>;
    TimeMicros: i64::from, total::<i64, _>;
    TimestampMillis: i64::from, total::<i64, _>;
    TimestampMicros: i64::from, total::<i64, _>;
    TimestampNanos: i64::from, total::<i64, _>;
    LocalTimestampMillis: i64::from, total::<i64, _>;
    LocalTimestampMicros: i64::from, total::<i64, _>;
    LocalTimestampNanos: i64::from, total::<i64, _>;
    Duration: <[u8; 12]>::from, total::<[u8; 12], _>;
    Decimal<P, S>: Self::unscaled, Self::from_unscaled;
}
