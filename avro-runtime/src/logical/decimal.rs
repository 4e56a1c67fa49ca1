use std::fmt;
use std::str::FromStr;

use bigdecimal::ToPrimitive;

use super::unscaled::{MAX_PRECISION, Shape, rescale};
use super::{BigDecimal, ValueError};

/// A `decimal(P, S)`: an exact number of at most `P` digits, `S` of them after the point.
///
/// Nothing rounds: a text or a number that does not fit is an error. For arithmetic, convert to
/// [`BigDecimal`] or work on the [unscaled](Self::unscaled) integer.
///
/// ```
/// use avro_runtime::logical::Decimal;
///
/// let price = Decimal::<6, 2>::from_unscaled(-1250)?;
/// assert_eq!(price.to_string(), "-12.50");
/// assert_eq!(price, "-1.25e1".parse()?);
/// assert!(Decimal::<6, 2>::try_from(10_000).is_err());
/// # Ok::<(), avro_runtime::logical::ValueError>(())
/// ```
///
/// `P` must be from 1 to 38, and `S` at most `P`:
///
/// ```compile_fail
/// let price = avro_runtime::logical::Decimal::<39, 2>::default();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal<const P: u32, const S: u32>(i128);

impl<const P: u32, const S: u32> Decimal<P, S> {
    const SHAPE: Shape = {
        assert!(P >= 1 && P <= MAX_PRECISION, "the precision of a Decimal is from 1 to 38");
        assert!(S <= P, "the scale of a Decimal is at most its precision");
        Shape { precision: P, scale: S }
    };

    /// The largest value: `P` nines.
    pub const MAX: Self = Self(10_i128.pow(Self::SHAPE.precision) - 1);
    /// The smallest value, which is minus [`MAX`](Self::MAX).
    pub const MIN: Self = Self(-Self::MAX.0);
    /// Zero, which is also the default.
    pub const ZERO: Self = Self(Self::MIN.0 + Self::MAX.0);

    /// The number `unscaled` × 10<sup>-`S`</sup>.
    ///
    /// # Errors
    ///
    /// If `unscaled` has more than `P` digits.
    #[inline]
    pub fn from_unscaled(unscaled: i128) -> Result<Self, ValueError> {
        Self::from_scaled(unscaled, S)
    }

    #[inline]
    pub(crate) fn from_scaled(unscaled: i128, scale: u32) -> Result<Self, ValueError> {
        Self::SHAPE.fit(unscaled, scale.into()).map(Self)
    }

    /// The digits without the point: 1250 for `12.50`.
    #[inline]
    pub const fn unscaled(self) -> i128 {
        self.0
    }
}

impl<const P: u32, const S: u32> Default for Decimal<P, S> {
    fn default() -> Self {
        Self::ZERO
    }
}

/// Always shows `S` places. Honours a width and a `+`, but no precision, which would round.
impl<const P: u32, const S: u32> fmt::Display for Decimal<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = S as usize;
        let mut digits = format!("{:01$}", self.0.unsigned_abs(), places + 1);
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        f.pad_integral(self.0 >= 0, "", &digits)
    }
}

impl<const P: u32, const S: u32> fmt::Debug for Decimal<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<const P: u32, const S: u32> FromStr for Decimal<P, S> {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        Self::SHAPE.parse(text).map(Self)
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl<const P: u32, const S: u32> TryFrom<$int> for Decimal<P, S> {
            type Error = ValueError;

            fn try_from(whole: $int) -> Result<Self, ValueError> {
                Self::from_scaled(whole.into(), 0)
            }
        }

        /// A value with a fraction is an error.
        impl<const P: u32, const S: u32> TryFrom<Decimal<P, S>> for $int {
            type Error = ValueError;

            fn try_from(value: Decimal<P, S>) -> Result<Self, ValueError> {
                let whole = rescale(value.0, S.into(), 0)
                    .map_err(|_| ValueError::new(format_args!("{value} is not a whole number")))?;
                whole.try_into().map_err(|_| ValueError::range(value, stringify!($int)))
            }
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64);

impl<const P: u32, const S: u32> From<Decimal<P, S>> for BigDecimal {
    fn from(value: Decimal<P, S>) -> Self {
        Self::new(value.0.into(), S.into())
    }
}

impl<const P: u32, const S: u32> TryFrom<&BigDecimal> for Decimal<P, S> {
    type Error = ValueError;

    fn try_from(value: &BigDecimal) -> Result<Self, ValueError> {
        Ok(Self(Self::SHAPE.fit_big(value)?.to_i128().expect("38 digits fit an i128")))
    }
}

impl<const P: u32, const S: u32> TryFrom<BigDecimal> for Decimal<P, S> {
    type Error = ValueError;

    fn try_from(value: BigDecimal) -> Result<Self, ValueError> {
        Self::try_from(&value)
    }
}
