//! Converts dates, times and timestamps between units that are known only at run time.

use std::mem;

use avro_idl::ir::Logical;
use avro_idl::logical::{Meaning, Underlying};

use super::ValueError;
use super::moment::{Moment, NANOS_PER_SECOND, SECONDS_PER_DAY, Temporal};

/// Whether two types stand for the same thing, in whatever units. An instant is no local time.
pub(crate) fn are_alike(one: Meaning, other: Meaning) -> bool {
    mem::discriminant(&one) == mem::discriminant(&other)
}

/// How many nanoseconds one unit of a date, a time or a timestamp is.
fn unit_in_nanos(unit: Logical) -> i128 {
    match unit.row().meaning {
        Meaning::TimeOfDay(digits) | Meaning::Instant(digits) | Meaning::LocalDateTime(digits) => {
            10_i128.pow(9 - digits)
        }
        _ => i128::from(SECONDS_PER_DAY) * i128::from(NANOS_PER_SECOND),
    }
}

pub(crate) fn count_to_nanos(count: i64, unit: Logical) -> i128 {
    i128::from(count) * unit_in_nanos(unit)
}

/// The nanoseconds that the text of a date, a time or a timestamp stands for.
#[cfg(feature = "serde")]
pub(crate) fn parse(text: &str, unit: Logical) -> Result<i128, ValueError> {
    use super::iso::Layout;

    let layout = match unit.row().meaning {
        Meaning::TimeOfDay(_) => Layout::Time,
        Meaning::Instant(_) => Layout::Instant,
        Meaning::LocalDateTime(_) => Layout::Local,
        _ => Layout::Date,
    };
    layout.moment(text, 9).map(Moment::to_nanos).map_err(|why| ValueError::text(text, unit, why))
}

/// `count` units of `from` in units of `to`. It is an error if that would round.
pub(crate) fn convert(count: i64, from: Logical, to: Logical) -> Result<i64, ValueError> {
    let nanos = count_to_nanos(count, from);
    if nanos % unit_in_nanos(to) != 0 {
        return Err(ValueError::new(format_args!("the {from} {count} would be rounded as a {to}")));
    }
    round_down(nanos, to)
}

/// `nanos` in units of `to`, rounded toward the past.
pub(crate) fn round_down(nanos: i128, to: Logical) -> Result<i64, ValueError> {
    let is_int = to.row().annotates(Underlying::Int);
    let count = i64::try_from(nanos.div_euclid(unit_in_nanos(to))).ok();
    count
        .filter(|&count| !is_int || i32::try_from(count).is_ok())
        .ok_or_else(|| ValueError::new(format_args!("the time is out of the range of a {to}")))
}

/// A date or a time of another crate, as nanoseconds since the epoch or since midnight.
pub(crate) fn to_nanos(time: &impl Temporal) -> Option<i128> {
    time.to_moment().map(Moment::to_nanos)
}

/// `count` units of `from` as a date or a time of another crate, if that can hold it.
pub(crate) fn from_count<T: Temporal>(count: i64, from: Logical) -> Option<T> {
    let (nanos, second) = (count_to_nanos(count, from), i128::from(NANOS_PER_SECOND));
    let seconds = nanos.div_euclid(second).try_into().ok()?;
    T::from_moment(Moment { seconds, nanos: nanos.rem_euclid(second) as u32 })
}
