//! Conversions with the type of rust_decimal: 96 bits, and a scale of at most 28.

use bigdecimal::ToPrimitive;

use super::unscaled::{Shape, excerpt, rescale};
use super::{BigDecimal, Decimal, ValueError};

const MAX_SCALE: u32 = 28;

/// Keeps the scale if it can, and else drops zeros from the end of the fraction.
#[inline]
pub(crate) fn from_unscaled(
    unscaled: i128,
    scale: u32,
) -> Result<rust_decimal::Decimal, ValueError> {
    (0..=scale.min(MAX_SCALE))
        .rev()
        .map_while(|lower| Some((rescale(unscaled, scale.into(), lower).ok()?, lower)))
        .find_map(|(unscaled, scale)| {
            rust_decimal::Decimal::try_from_i128_with_scale(unscaled, scale).ok()
        })
        .ok_or_else(|| misfit(&BigDecimal::new(unscaled.into(), scale.into())))
}

/// As [`from_unscaled`], for any size and scale.
pub(crate) fn from_big(value: &BigDecimal) -> Result<rust_decimal::Decimal, ValueError> {
    let scale = value.fractional_digit_count().clamp(0, MAX_SCALE.into()) as u32;
    // At most 29 digits come before the point.
    let fitted =
        Shape { precision: 29 + scale, scale }.fit_big(value).map_err(|_| misfit(value))?;
    if let Some(unscaled) = fitted.to_i128() {
        return from_unscaled(unscaled, scale);
    }
    let shortest = BigDecimal::new(fitted.into_owned(), scale.into()).normalized();
    let scale = shortest.fractional_digit_count().max(0);
    let unscaled = shortest.with_scale(scale).into_bigint_and_scale().0.to_i128();
    from_unscaled(unscaled.ok_or_else(|| misfit(value))?, scale as u32)
}

#[cold]
fn misfit(value: &BigDecimal) -> ValueError {
    ValueError::new(format_args!("{} does not fit a rust_decimal::Decimal", excerpt(value)))
}

impl<const P: u32, const S: u32> TryFrom<rust_decimal::Decimal> for Decimal<P, S> {
    type Error = ValueError;

    #[inline]
    fn try_from(value: rust_decimal::Decimal) -> Result<Self, ValueError> {
        Self::from_scaled(value.mantissa(), value.scale())
    }
}

/// Keeps the scale if it can, and else drops zeros from the end of the fraction.
impl<const P: u32, const S: u32> TryFrom<Decimal<P, S>> for rust_decimal::Decimal {
    type Error = ValueError;

    #[inline]
    fn try_from(value: Decimal<P, S>) -> Result<Self, ValueError> {
        from_unscaled(value.unscaled(), S)
    }
}
