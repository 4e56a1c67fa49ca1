use std::fmt;
use std::str::FromStr;

use super::ValueError;
use super::iso::{OUT_OF_RANGE, Scanner};

/// A `duration`: months, days and milliseconds, kept apart since months and days vary in length.
///
/// Its text is ISO 8601, such as `P14M3DT45.5S`. Parsing also takes years, weeks, hours and
/// minutes. The order is that of the fields, not of elapsed time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration {
    /// The number of months.
    pub months: u32,
    /// The number of days.
    pub days: u32,
    /// The number of milliseconds.
    pub millis: u32,
}

impl Duration {
    pub(super) fn checked(months: i128, days: i128, millis: i128) -> Option<Self> {
        let part = |count: i128| u32::try_from(count).ok();
        Some(Self { months: part(months)?, days: part(days)?, millis: part(millis)? })
    }
}

/// From the twelve bytes of the wire format.
impl From<[u8; 12]> for Duration {
    #[inline]
    fn from(bytes: [u8; 12]) -> Self {
        let part = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        Self { months: part(0), days: part(1), millis: part(2) }
    }
}

/// To the twelve bytes of the wire format.
impl From<Duration> for [u8; 12] {
    #[inline]
    fn from(Duration { months, days, millis }: Duration) -> Self {
        let mut bytes = [0; 12];
        bytes.copy_from_slice([months, days, millis].map(u32::to_le_bytes).as_flattened());
        bytes
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "P{}M{}DT{}", self.months, self.days, self.millis / 1000)?;
        match self.millis % 1000 {
            0 => f.write_str("S"),
            fraction => write!(f, ".{fraction:03}S"),
        }
    }
}

impl FromStr for Duration {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        parse(text).map_err(|why| ValueError::text(text, "duration", why))
    }
}

fn parse(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a text like P14M3DT45.5S";
    let body = text.strip_prefix('P').filter(|body| !body.is_empty() && !body.ends_with('T'));
    let body = body.ok_or(EXPECTED)?;
    let (date, time) = body.split_once('T').unwrap_or((body, ""));

    // In thousandths, since seconds may have a fraction. Each unit may come once, in this order.
    fn counts<const N: usize>(text: &str, units: &[u8; N]) -> Result<[i128; N], &'static str> {
        let mut scanner = Scanner { rest: text.as_bytes(), expected: EXPECTED };
        let mut counts = [0; N];
        let mut slots = units.iter().zip(&mut counts);
        while !scanner.rest.is_empty() {
            let (whole, nanos) = (scanner.number()?, scanner.fraction(3)?);
            let unit = scanner.expect(if nanos.is_some() { b"S" } else { units })?;
            let (_, count) = slots.find(|(next, _)| **next == unit).ok_or(EXPECTED)?;
            *count = i128::from(whole) * 1000 + i128::from(nanos.unwrap_or(0) / 1_000_000);
        }
        Ok(counts)
    }

    let [years, months, weeks, days] = counts(date, b"YMWD")?.map(|count| count / 1000);
    let [hours, minutes, seconds] = counts(time, b"HMS")?;
    let millis = hours * 3600 + minutes * 60 + seconds;
    Duration::checked(years * 12 + months, weeks * 7 + days, millis).ok_or(OUT_OF_RANGE)
}
