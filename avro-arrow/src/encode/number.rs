//! Binds arrays of numbers, whose widths, units and scales may differ from the Avro type's.

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Decimal128Type, Decimal256Type, Float16Type, Float32Type, IntervalDayTimeType,
    IntervalMonthDayNanoType, IntervalYearMonthType,
};
use arrow_array::{Array, downcast_primitive_array};
use arrow_buffer::{Buffer, i256};
use arrow_schema::{DataType, IntervalUnit};
use avro_runtime::__compiled::Encoder;
use avro_runtime::schema::{Kind, Type};

use super::source::{Values, too_many_digits};
use crate::schema::{Clock, decimal_shape, scalar_type};

/// Returns the value of a row.
pub(super) type Getter<'a, T> = Box<dyn Fn(usize) -> T + Send + Sync + 'a>;

/// Returns the values of any array of numbers.
pub(super) fn buffer(array: &dyn Array) -> Option<&Buffer> {
    downcast_primitive_array!(array => Some(array.values().inner()), _ => None)
}

/// Returns the numbers that an array of integers, of times or of decimals up to 128 bits holds.
fn integers(array: &dyn Array) -> Option<Getter<'_, i128>> {
    let (data_type, buffer) = (array.data_type(), buffer(array)?);
    macro_rules! getter {
        ($type:ty) => {{
            let values = buffer.typed_data::<$type>();
            Box::new(move |row| values[row].into())
        }};
    }
    if data_type.is_floating() || matches!(data_type, DataType::Interval(_)) {
        return None;
    }
    Some(match (data_type.primitive_width()?, data_type.is_unsigned_integer()) {
        (1, false) => getter!(i8),
        (2, false) => getter!(i16),
        (4, false) => getter!(i32),
        (8, false) => getter!(i64),
        (16, false) => getter!(i128),
        (1, true) => getter!(u8),
        (2, true) => getter!(u16),
        (4, true) => getter!(u32),
        (8, true) => getter!(u64),
        _ => return None,
    })
}

pub(super) fn integer<'a>(ty: Type<'a>, array: &'a dyn Array) -> Option<Values<'a>> {
    let (data_type, usual) = (array.data_type(), scalar_type(ty, "")?);
    let clocks = Clock::of(data_type).zip(Clock::of(&usual)).filter(|(from, to)| from != to);
    if clocks.is_some_and(|(from, to)| from.measure != to.measure)
        || decimal_shape(data_type).is_some()
    {
        return None;
    }
    let (number, is_int) = (integers(array)?, matches!(ty.kind(), Kind::Int));
    let is_as_is = clocks.is_none() && !data_type.is_unsigned_integer();
    Some(match data_type.primitive_width() {
        Some(4) if is_as_is && is_int => Values::Int(buffer(array)?.typed_data()),
        Some(8) if is_as_is && !is_int => Values::Long(buffer(array)?.typed_data()),
        _ => Values::other(move |row, out| {
            let number = number(row);
            let converted = clocks.map_or(Some(number), |(from, to)| from.convert(number, to));
            match converted.and_then(|number| i64::try_from(number).ok()) {
                Some(number) if !is_int || i32::try_from(number).is_ok() => out.long(number),
                _ => {
                    return Err(Encoder::invalid(format_args!(
                        "{number} of {data_type} is no exact `{ty}`"
                    )));
                }
            }
            Ok(())
        }),
    })
}

pub(super) fn wider_float(is_double: bool, array: &dyn Array) -> Option<Values<'_>> {
    let number: Getter<'_, f32> = match array.data_type() {
        DataType::Float16 => Box::new(|row| array.as_primitive::<Float16Type>().value(row).into()),
        DataType::Float32 => Box::new(|row| array.as_primitive::<Float32Type>().value(row)),
        _ => return None,
    };
    Some(Values::other(move |row, out| {
        if is_double {
            out.double(number(row).into())
        } else {
            out.float(number(row))
        }
        Ok(())
    }))
}

/// Binds decimals or integers to a `decimal`, which is `bytes` or a fixed of `size`.
pub(super) fn decimal(
    array: &dyn Array,
    precision: u32,
    scale: u32,
    size: Option<usize>,
) -> Option<Values<'_>> {
    let shape = decimal_shape(array.data_type());
    // What a value gains in digits, or loses in zeros, on its way to the Avro type's scale.
    let shift = i64::from(scale) - shape.map_or(0, |(_, scale)| scale.into());
    let own_precision = shape.map_or(76, |(precision, _)| precision.into());
    if let (Some(array), 0, None) = (array.as_primitive_opt::<Decimal128Type>(), shift, size) {
        let bound = 10_u128.checked_pow(precision.min(own_precision))?;
        return Some(Values::Decimal(array.values(), bound.into()));
    }
    let number: Getter<'_, i256> = match array.as_primitive_opt::<Decimal256Type>() {
        Some(array) => Box::new(|row| array.value(row)),
        None => integers(array).map(|number| Box::new(move |row| i256::from_i128(number(row))))?,
    };
    let power = |digits: u64| i256::from_i128(10).checked_pow(digits.try_into().ok()?);
    let (factor, bound, own_bound) =
        (power(shift.unsigned_abs())?, power(precision.into()), power(own_precision.into()));
    let is_below = |number: i256, bound: Option<i256>| {
        bound.is_none_or(|bound| -bound < number && number < bound)
    };
    Some(Values::other(move |row, out| {
        let number = Some(number(row)).filter(|&number| is_below(number, own_bound));
        let number = number.ok_or_else(|| too_many_digits(own_precision))?;
        if shift < 0 && number % factor != i256::ZERO {
            return Err(Encoder::invalid(format_args!(
                "the decimal has more than {scale} digits after the point"
            )));
        }
        let scaled = if shift < 0 { Some(number / factor) } else { number.checked_mul(factor) };
        let scaled = scaled.filter(|&scaled| is_below(scaled, bound));
        write_decimal(scaled.ok_or_else(|| too_many_digits(precision))?, size, out);
        Ok(())
    }))
}

/// Writes a number that is within its precision, which a fixed of `size` always has room for.
fn write_decimal(unscaled: i256, size: Option<usize>, out: &mut Encoder<'_, '_>) {
    let (bytes, sign) = (unscaled.to_be_bytes(), if unscaled.is_negative() { 0xFF } else { 0 });
    let Some(size) = size else {
        let is_redundant = |pair: &&[u8]| pair[0] == sign && (pair[1] ^ sign) < 0x80;
        return out.bytes(&bytes[bytes.windows(2).take_while(is_redundant).count()..]);
    };
    (bytes.len()..size).for_each(|_| out.leading([sign], 1));
    out.raw(&bytes[bytes.len().saturating_sub(size)..]);
}

pub(super) fn duration(array: &dyn Array, unit: IntervalUnit) -> Values<'_> {
    const NANOS_PER_MILLI: i64 = 1_000_000;
    Values::other(move |row, out| {
        let (months, days, nanos) = match unit {
            IntervalUnit::YearMonth => {
                (array.as_primitive::<IntervalYearMonthType>().value(row), 0, 0)
            }
            IntervalUnit::DayTime => {
                let value = array.as_primitive::<IntervalDayTimeType>().value(row);
                (0, value.days, i64::from(value.milliseconds) * NANOS_PER_MILLI)
            }
            IntervalUnit::MonthDayNano => {
                let value = array.as_primitive::<IntervalMonthDayNanoType>().value(row);
                (value.months, value.days, value.nanoseconds)
            }
        };
        let parts = [months.into(), days.into(), nanos / NANOS_PER_MILLI].map(u32::try_from);
        if nanos % NANOS_PER_MILLI != 0 || parts.iter().any(Result::is_err) {
            return Err(Encoder::invalid(format_args!(
                "{months} months, {days} days and {nanos} nanoseconds are no `duration`, \
                 which has whole milliseconds below 2^32 and nothing negative"
            )));
        }
        parts.into_iter().flatten().for_each(|part| out.raw(&part.to_le_bytes()));
        Ok(())
    })
}
