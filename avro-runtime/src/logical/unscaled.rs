//! Exact arithmetic on a decimal's unscaled integer, for a precision and scale known at run time.
//!
//! A scale may be as large as its integer type allows, so no power of ten is computed before it is
//! known to be near the size of the value.

use std::borrow::Cow;
use std::fmt;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, Zero};

use super::ValueError;

/// The most digits that always fit an `i128`.
pub(crate) const MAX_PRECISION: u32 = 38;

/// The most zeros that are added to a number to bring it to its type's scale.
const MAX_PADDING: i128 = 1 << 18;

const POWERS_OF_TEN: [i128; MAX_PRECISION as usize + 1] = {
    let mut powers = [1; MAX_PRECISION as usize + 1];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

#[inline]
fn power_of_ten(exponent: impl TryInto<usize>) -> Option<i128> {
    POWERS_OF_TEN.get(exponent.try_into().ok()?).copied()
}

/// Why a number is no value of a decimal type.
#[derive(Clone, Copy)]
pub(super) enum Misfit {
    Overflow,
    Rounding,
    Padding,
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => f.write_str("it has too many digits"),
            Self::Rounding => f.write_str("it would have to be rounded"),
            Self::Padding => write!(f, "it would take over {MAX_PADDING} more zeros"),
        }
    }
}

/// Moves `unscaled` from one scale to another.
#[inline]
pub(super) fn rescale(unscaled: i128, from: i128, to: u32) -> Result<i128, Misfit> {
    match i128::from(to) - from {
        0 => Ok(unscaled),
        _ if unscaled == 0 => Ok(0),
        shift @ 1.. => power_of_ten(shift)
            .and_then(|factor| unscaled.checked_mul(factor))
            .ok_or(Misfit::Overflow),
        shift => power_of_ten(-shift)
            .filter(|divisor| unscaled % divisor == 0)
            .map(|divisor| unscaled / divisor)
            .ok_or(Misfit::Rounding),
    }
}

/// The precision and the scale of a decimal type.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) precision: u32,
    pub(crate) scale: u32,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "decimal({}, {})", self.precision, self.scale)
    }
}

impl Shape {
    #[inline]
    pub(crate) fn holds(self, unscaled: i128) -> bool {
        power_of_ten(self.precision).is_none_or(|bound| unscaled.unsigned_abs() < bound as u128)
    }

    /// The unscaled integer, at this scale, of the number that is `unscaled` at `scale`.
    #[inline]
    pub(crate) fn fit(self, unscaled: i128, scale: i64) -> Result<i128, ValueError> {
        match rescale(unscaled, scale.into(), self.scale) {
            Ok(fitted) if self.holds(fitted) => Ok(fitted),
            other => {
                Err(self.refuse_small(unscaled, scale, other.err().unwrap_or(Misfit::Overflow)))
            }
        }
    }

    /// As [`Self::fit`], for any precision.
    pub(crate) fn fit_big(self, value: &BigDecimal) -> Result<Cow<'_, BigInt>, ValueError> {
        let (unscaled, scale) = value.as_bigint_and_scale();
        // 3.321 < log2(10) < 3.322
        let bits = i128::from(unscaled.bits());
        let (least_digits, most_digits) = ((bits - 1) * 1000 / 3322 + 1, bits * 1000 / 3321 + 1);
        let (precision, shift) =
            (self.precision.into(), i128::from(self.scale) - i128::from(scale));
        let power = |exponent: i128| bigdecimal::Pow::pow(BigInt::from(10), exponent as u128);

        let fitted = match shift {
            _ if unscaled.is_zero() => return Ok(unscaled),
            _ if least_digits + shift > precision => Err(Misfit::Overflow),
            _ if -shift >= most_digits => Err(Misfit::Rounding),
            _ if shift > MAX_PADDING => Err(Misfit::Padding),
            0 => Ok(unscaled),
            1.. => Ok(Cow::Owned(&*unscaled * power(shift))),
            _ => {
                let divisor = power(-shift);
                let is_exact = (&*unscaled % &divisor).is_zero();
                is_exact.then(|| Cow::Owned(&*unscaled / divisor)).ok_or(Misfit::Rounding)
            }
        };
        let fitted = fitted.map_err(|why| self.refuse(value, why))?;
        if most_digits + shift > precision && fitted.magnitude() >= power(precision).magnitude() {
            return Err(self.refuse(value, Misfit::Overflow));
        }
        Ok(fitted)
    }

    /// The unscaled integer of a text such as `-12.5` or `1.25e3`, for a precision up to 38.
    pub(crate) fn parse(self, text: &str) -> Result<i128, ValueError> {
        let refuse = |why: &dyn fmt::Display| ValueError::text(text, self, why);
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());

        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let ((sign, number), (exponent_sign, exponent)) =
            (split_sign(number), split_sign(exponent));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let has_digits = whole.len() + fraction.len() > 0 && !exponent.is_empty();
        if !has_digits || ![whole, fraction, exponent].into_iter().all(is_digits) {
            return Err(refuse(&"expected a number like -12.5 or 1.25e3"));
        }

        // Zeros at the end only move the point, so any number of them is fine.
        let digits = whole.bytes().chain(fraction.bytes());
        let zeros = digits.clone().rev().take_while(|&digit| digit == b'0').count();
        let exponent = exponent_sign * i128::from(exponent.parse().unwrap_or(u64::MAX));
        let scale = fraction.len() as i128 - zeros as i128 - exponent;
        let significant = digits.take(whole.len() + fraction.len() - zeros);
        significant
            .map(|digit| sign * i128::from(digit - b'0'))
            .try_fold(0_i128, |number, digit| number.checked_mul(10)?.checked_add(digit))
            .ok_or(if scale > self.scale.into() { Misfit::Rounding } else { Misfit::Overflow })
            .and_then(|unscaled| rescale(unscaled, scale, self.scale))
            .and_then(|fitted| if self.holds(fitted) { Ok(fitted) } else { Err(Misfit::Overflow) })
            .map_err(|why| refuse(&why))
    }

    #[cold]
    fn refuse_small(self, unscaled: i128, scale: i64, why: Misfit) -> ValueError {
        self.refuse(&BigDecimal::new(unscaled.into(), scale), why)
    }

    #[cold]
    fn refuse(self, value: &BigDecimal, why: Misfit) -> ValueError {
        ValueError::new(format_args!("{} does not fit {self}: {why}", excerpt(value)))
    }
}

/// `value` for a message, unless it is too long to be worth the work.
pub(super) fn excerpt(value: &BigDecimal) -> String {
    match value.as_bigint_and_scale().0.bits() {
        ..=512 => to_text(value),
        bits => format!("a {bits}-bit number"),
    }
}

fn split_sign(text: &str) -> (i128, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// A text that keeps the scale: plain, unless that would take zeros before the point, or a flood
/// of them after it.
pub(crate) fn to_text(value: &BigDecimal) -> String {
    match value.as_bigint_and_scale() {
        (_, 0..=1000) => value.to_plain_string(),
        (unscaled, scale) => format!("{unscaled}E{:+}", -i128::from(scale)),
    }
}
