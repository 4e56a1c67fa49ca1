//! Numbers that don't go into a column as they are, and may not fit it.

use std::ops::RangeInclusive;

use arrow_buffer::{IntervalMonthDayNano, i256};
use arrow_schema::DataType;
use avro_runtime::__compiled::read_unscaled;

use crate::schema::{Clock, decimal_shape};

/// A column whose numbers are checked against its range, and get its width when it is finished.
#[derive(Clone)]
pub(super) struct Narrowed {
    pub(super) values: Vec<i128>,
    range: RangeInclusive<i128>,
    /// The clocks of the data and of the column, if they differ.
    clocks: Option<(Clock, Clock)>,
    data_type: DataType,
}

impl Narrowed {
    /// Makes a column of `data_type` for values whose usual Arrow type is `usual`.
    pub(super) fn new(usual: &DataType, data_type: &DataType) -> Option<Self> {
        let bits = 8 * data_type.primitive_width().filter(|&width| width <= 16)? as u32;
        let range = match decimal_shape(data_type) {
            Some((precision, _)) => {
                10_i128.checked_pow(precision.into()).map(|end| 1 - end..=end - 1)?
            }
            None if data_type.is_unsigned_integer() => 0..=(1 << bits) - 1,
            None if data_type.is_integer() || Clock::of(data_type).is_some() => {
                -(1 << (bits - 1))..=(1 << (bits - 1)) - 1
            }
            None => return None,
        };
        if decimal_shape(usual).map_or(0, |shape| shape.1)
            != decimal_shape(data_type).map_or(0, |shape| shape.1)
        {
            return None;
        }
        let clocks = Clock::of(usual).zip(Clock::of(data_type)).filter(|(from, to)| from != to);
        Some(Self { values: Vec::new(), range, clocks, data_type: data_type.clone() })
    }

    pub(super) fn set_integer(&mut self, row: usize, number: i64) -> Result<(), String> {
        let converted = match self.clocks {
            Some((from, to)) => from.convert(number.into(), to),
            None => Some(number.into()),
        };
        let fitting = converted.filter(|number| self.range.contains(number));
        self.values[row] =
            fitting.ok_or_else(|| format!("{number} does not fit {}", self.data_type))?;
        Ok(())
    }

    /// Sets a decimal from its bytes, and says whether it fits.
    #[inline(always)]
    pub(super) fn try_set_decimal(&mut self, row: usize, bytes: &[u8]) -> bool {
        let fitting = read_unscaled(bytes).ok().filter(|number| self.range.contains(number));
        fitting.map(|number| self.values[row] = number).is_some()
    }

    pub(super) fn set_decimal(&mut self, row: usize, bytes: &[u8]) -> Result<(), String> {
        if self.try_set_decimal(row, bytes) {
            return Ok(());
        }
        Err(format!("the decimal has more digits than fit {}", self.data_type))
    }
}

/// Reads the bytes of a decimal, which must lie between `-bound` and `bound`.
pub(super) fn wide_decimal(bytes: &[u8], bound: i256) -> Result<i256, String> {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { 0xFF } else { 0 };
    let (extension, digits) = bytes.split_at(bytes.len().saturating_sub(32));
    let mut padded = [sign; 32];
    padded[32 - digits.len()..].copy_from_slice(digits);
    let number = i256::from_be_bytes(padded);
    let is_whole =
        extension.iter().all(|&byte| byte == sign) && number.is_negative() == (sign != 0);
    match is_whole && -bound < number && number < bound {
        true => Ok(number),
        false => Err("the decimal has more digits than its precision".into()),
    }
}

/// Reads the 12 bytes of a `duration`, whose numbers are unsigned where Arrow's are signed.
pub(super) fn duration(bytes: &[u8]) -> Result<IntervalMonthDayNano, String> {
    let [months, days, millis] = [0, 1, 2].map(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
    match (months.try_into(), days.try_into()) {
        (Ok(months), Ok(days)) => {
            Ok(IntervalMonthDayNano::new(months, days, i64::from(millis) * 1_000_000))
        }
        _ => Err(format!(
            "a duration of {months} months and {days} days does not fit Arrow's interval"
        )),
    }
}
