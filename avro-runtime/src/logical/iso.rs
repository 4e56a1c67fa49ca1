//! ISO 8601 text for dates and times, over a wider range than any date library has.

use std::fmt::{self, Formatter};

use chrono::{Datelike, NaiveDate};

use super::moment::{Moment, SECONDS_PER_DAY, Temporal};

/// The Gregorian calendar repeats every 400 years, so chrono need only know one such cycle.
const DAYS_PER_CYCLE: i64 = 146_097;
/// From 0001-01-01, which is chrono's day 1, to 1970-01-01.
pub(super) const EPOCH_FROM_CE: i32 = 719_163;

pub(super) const OUT_OF_RANGE: &str = "it is out of range";
pub(super) const TOO_FINE: &str = "its fraction of a second has more digits than the type keeps";

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Date,
    Time,
    Local,
    Instant,
}

impl Layout {
    /// Writes `digits` decimal places of the second.
    pub(super) fn write(self, moment: Moment, digits: u32, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date => write_date(moment.days(), f),
            Self::Time => match moment.seconds {
                ..0 => write_time("-", moment.negated(), digits, f),
                0..SECONDS_PER_DAY => write_time("", moment, digits, f),
                _ => write_time("+", moment, digits, f),
            },
            Self::Local => {
                write_date(moment.days(), f)?;
                let seconds = moment.seconds.rem_euclid(SECONDS_PER_DAY);
                write_time("T", Moment { seconds, ..moment }, digits, f)
            }
            Self::Instant => {
                Self::Local.write(moment, digits, f)?;
                f.write_str("Z")
            }
        }
    }

    /// Takes `digits` decimal places of the second, and only zeros after them.
    pub(super) fn parse<T: Temporal>(self, text: &str, digits: u32) -> Result<T, &'static str> {
        T::from_moment(self.moment(text, digits)?).ok_or(OUT_OF_RANGE)
    }

    /// As [`Self::parse`], with no bound on the range.
    pub(super) fn moment(self, text: &str, digits: u32) -> Result<Moment, &'static str> {
        let expected = match self {
            Self::Date => "expected a text like 2031-05-17",
            Self::Time => "expected a text like 08:45:12.123",
            Self::Local => "expected a text like 2031-05-17T08:45:12.123, with no offset",
            Self::Instant => "expected a text like 2031-05-17T08:45:12.123Z, with Z or an offset",
        };
        let mut scanner = Scanner { rest: text.as_bytes(), expected };
        let moment = match self {
            Self::Date => Moment { seconds: scanner.date()?, nanos: 0 },
            Self::Time => match scanner.take(b"+-") {
                None => scanner.time_of_day(digits)?,
                Some(sign) => {
                    let hours = scanner.number()?;
                    let distance = scanner.time_after(hours, digits)?;
                    if sign == b'-' { distance.negated() } else { distance }
                }
            },
            Self::Local | Self::Instant => {
                let midnight = scanner.date()?;
                scanner.expect(b"Tt ")?;
                let time = scanner.time_of_day(digits)?;
                let offset = if let Self::Instant = self { scanner.offset()? } else { 0 };
                Moment { seconds: midnight + time.seconds - offset, ..time }
            }
        };
        scanner.end().map(|()| moment)
    }
}

fn write_date(days: i64, f: &mut Formatter<'_>) -> fmt::Result {
    let in_cycle = days.rem_euclid(DAYS_PER_CYCLE) as i32;
    let date = NaiveDate::from_num_days_from_ce_opt(EPOCH_FROM_CE + in_cycle).ok_or(fmt::Error)?;
    match i64::from(date.year()) + 400 * days.div_euclid(DAYS_PER_CYCLE) {
        year @ 0..=9999 => write!(f, "{year:04}")?,
        year => write!(f, "{year:+05}")?,
    }
    write!(f, "-{:02}-{:02}", date.month(), date.day())
}

fn write_time(prefix: &str, time: Moment, digits: u32, f: &mut Formatter<'_>) -> fmt::Result {
    let (hours, minutes, seconds) =
        (time.seconds / 3600, time.seconds / 60 % 60, time.seconds % 60);
    let (fraction, width) = (time.nanos / 10u32.pow(9 - digits), digits as usize);
    write!(f, "{prefix}{hours:02}:{minutes:02}:{seconds:02}.{fraction:0width$}")
}

type Scan<T> = Result<T, &'static str>;

pub(super) struct Scanner<'a> {
    pub(super) rest: &'a [u8],
    /// The error for a text of the wrong shape.
    pub(super) expected: &'static str,
}

impl<'a> Scanner<'a> {
    pub(super) fn take(&mut self, any_of: &[u8]) -> Option<u8> {
        let (first, rest) = self.rest.split_first().filter(|(byte, _)| any_of.contains(byte))?;
        self.rest = rest;
        Some(*first)
    }

    pub(super) fn expect(&mut self, any_of: &[u8]) -> Scan<u8> {
        self.take(any_of).ok_or(self.expected)
    }

    pub(super) fn end(&self) -> Scan<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected) }
    }

    fn digits(&mut self, least: usize, most: usize) -> Scan<&'a [u8]> {
        let count = self.rest.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(count);
        if count < least { Err(self.expected) } else { Ok(digits) }
    }

    /// Ten digits are enough for any count of years or hours, and too few to overflow as seconds.
    fn number_of(&mut self, least: usize, most: usize) -> Scan<i64> {
        self.digits(least, most)?.iter().try_fold(0, |number, digit| match number {
            ..1_000_000_000 => Ok(number * 10 + i64::from(digit - b'0')),
            _ => Err(OUT_OF_RANGE),
        })
    }

    pub(super) fn number(&mut self) -> Scan<i64> {
        self.number_of(1, usize::MAX)
    }

    /// The nanoseconds of a fraction, if one follows.
    pub(super) fn fraction(&mut self, places: u32) -> Scan<Option<u32>> {
        if self.take(b".,").is_none() {
            return Ok(None);
        }
        let digits = self.digits(1, usize::MAX)?;
        if digits.iter().skip(places as usize).any(|&digit| digit != b'0') {
            return Err(TOO_FINE);
        }
        let digit = |place| digits.get(place).map_or(0, |digit: &u8| u32::from(digit - b'0'));
        Ok(Some((0..9).fold(0, |nanos, place| nanos * 10 + digit(place))))
    }

    /// The seconds from the epoch to the date's midnight.
    fn date(&mut self) -> Scan<i64> {
        let year = match self.take(b"+-") {
            None => self.number_of(4, 4)?,
            Some(b'+') => self.number_of(4, usize::MAX)?,
            Some(_) => -self.number_of(4, usize::MAX)?,
        };
        self.expect(b"-")?;
        let month = self.number_of(2, 2)?;
        self.expect(b"-")?;
        let day = self.number_of(2, 2)?;
        let date = NaiveDate::from_ymd_opt(year.rem_euclid(400) as i32, month as u32, day as u32);
        let in_cycle =
            date.ok_or("the calendar has no such day")?.num_days_from_ce() - EPOCH_FROM_CE;
        Ok((i64::from(in_cycle) + year.div_euclid(400) * DAYS_PER_CYCLE) * SECONDS_PER_DAY)
    }

    fn time_of_day(&mut self, places: u32) -> Scan<Moment> {
        match self.number_of(2, 2)? {
            hours @ ..24 => self.time_after(hours, places),
            _ => Err("hours go up to 23"),
        }
    }

    fn time_after(&mut self, hours: i64, places: u32) -> Scan<Moment> {
        self.expect(b":")?;
        let seconds = hours * 3600 + self.sixtieths()? * 60;
        if self.take(b":").is_none() {
            return Ok(Moment { seconds, nanos: 0 });
        }
        let seconds = seconds + self.sixtieths()?;
        Ok(Moment { seconds, nanos: self.fraction(places)?.unwrap_or(0) })
    }

    fn sixtieths(&mut self) -> Scan<i64> {
        match self.number_of(2, 2)? {
            count @ ..60 => Ok(count),
            _ => Err("minutes and seconds go up to 59, as Avro has no leap seconds"),
        }
    }

    /// The seconds east of UTC: `Z`, `+02`, `+0200`, `+02:00` or `+02:00:00`. A space may come first.
    fn offset(&mut self) -> Scan<i64> {
        self.take(b" ");
        let sign = match self.expect(b"Zz+-")? {
            b'+' => 1,
            b'-' => -1,
            _ => return Ok(0),
        };
        let mut seconds = match self.number_of(2, 2)? {
            hours @ ..24 => hours * 3600,
            _ => return Err("the hours of an offset go up to 23"),
        };
        for unit in [60, 1] {
            if !self.rest.is_empty() {
                self.take(b":");
                seconds += unit * self.sixtieths()?;
            }
        }
        Ok(sign * seconds)
    }
}
