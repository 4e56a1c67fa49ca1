//! Logical types as tuples of numbers, which is how the crate `time` writes dates and times.
//!
//! | logical type | tuple |
//! | --- | --- |
//! | date | year, day of the year |
//! | time | hour, minute, second, nanosecond |
//! | local timestamp | those of a date, and then those of a time |
//! | timestamp | those of a local timestamp, and then the offset's hours, minutes and seconds |

use avro_idl::ir::Logical;
use avro_idl::logical::Meaning;
use chrono::{Datelike, NaiveDate};

use crate::logical::units;

const SECOND: i128 = 1_000_000_000;
const DAY: i128 = 86_400 * SECOND;

/// The nanoseconds that `numbers` stand for as a value of that `meaning`, if they are one.
pub(super) fn to_nanos(numbers: &[i64], meaning: Meaning) -> Option<i128> {
    let date = |year: i64, day: i64| {
        let date = NaiveDate::from_yo_opt(year.try_into().ok()?, day.try_into().ok()?)?;
        Some(i128::from((date - NaiveDate::default()).num_days()) * DAY)
    };
    let seconds = |[hours, minutes, seconds]: [i64; 3]| {
        (i128::from(hours) * 3600 + i128::from(minutes) * 60 + i128::from(seconds)) * SECOND
    };
    match (meaning, numbers) {
        (Meaning::Date, &[year, day]) => date(year, day),
        (Meaning::TimeOfDay(_), &[h @ 0..24, m @ 0..60, s @ 0..60, nanos @ 0..1_000_000_000]) => {
            Some(seconds([h, m, s]) + i128::from(nanos))
        }
        (Meaning::LocalDateTime(digits), &[year, day, ref time @ ..]) => {
            Some(date(year, day)? + to_nanos(time, Meaning::TimeOfDay(digits))?)
        }
        (Meaning::Instant(digits), &[ref local @ .., h @ -25..=25, m @ -59..60, s @ -59..60]) => {
            Some(to_nanos(local, Meaning::LocalDateTime(digits))? - seconds([h, m, s]))
        }
        _ => None,
    }
}

/// The tuple for `count` units of a date, a time or a timestamp, if the calendar reaches that far.
pub(super) fn from_count(count: i64, unit: Logical) -> Option<Vec<i64>> {
    let nanos = units::count_to_nanos(count, unit);
    let (days, in_day) = (nanos.div_euclid(DAY), nanos.rem_euclid(DAY) as i64);
    let date = NaiveDate::default()
        .checked_add_signed(chrono::TimeDelta::try_days(days.try_into().ok()?)?)?;
    let date = [date.year().into(), date.ordinal().into()];
    let seconds = in_day / SECOND as i64;
    let time = [seconds / 3600, seconds / 60 % 60, seconds % 60, in_day % SECOND as i64];
    match unit.row().meaning {
        Meaning::Date => Some(date.into()),
        Meaning::TimeOfDay(_) if days == 0 => Some(time.into()),
        Meaning::LocalDateTime(_) => Some([&date[..], &time].concat()),
        Meaning::Instant(_) => Some([&date[..], &time, &[0; 3]].concat()),
        _ => None,
    }
}
