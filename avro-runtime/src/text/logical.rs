//! The readable text of logical types, in both directions. No such text needs an escape in JSON.

use std::fmt::Display;
use std::io::Write;

use avro_idl::ir::Logical;

use crate::error::excerpt;
use crate::logical::unscaled::{self, MAX_PRECISION, Shape};
use crate::logical::{self, BigDecimal, Duration, Uuid, ValueError, wire};
use crate::program::Token;

/// Converting between bases takes more than linear time, so longer decimals have no text.
const MAX_DECIMAL_BYTES: usize = 1 << 13;
/// Enough for the text of any decimal that has one.
const MAX_DECIMAL_TEXT: usize = 3 * MAX_DECIMAL_BYTES;

/// Gives `$body` for a date, a time or a timestamp, with `$Rust` naming its Rust type.
macro_rules! with_temporal {
    ($logical:expr, $Rust:ident => $body:expr, _ => $other:expr) => {
        with_temporal!($logical, $Rust, $body, $other; Date TimeMillis TimeMicros
            TimestampMillis TimestampMicros TimestampNanos
            LocalTimestampMillis LocalTimestampMicros LocalTimestampNanos)
    };
    ($logical:expr, $Rust:ident, $body:expr, $other:expr; $($name:ident)*) => {
        match $logical {
            $(Logical::$name => {
                use logical::$name as $Rust;
                $body
            })*
            _ => $other,
        }
    };
}

/// Appends the text of `scalar`, which is of the type that underlies `logical`.
pub(crate) fn write(
    logical: Logical,
    scalar: Token<'_, '_>,
    out: &mut Vec<u8>,
) -> Result<(), ValueError> {
    let mut show = |text: &dyn Display| write!(out, "{text}").expect("a vector takes any text");
    let (count, bytes) = match scalar {
        Token::Int(count) => (count.into(), &[][..]),
        Token::Long(count) => (count, &[][..]),
        Token::Bytes(bytes) | Token::Fixed(bytes) => (0, bytes),
        Token::String(text) => return wire::read_uuid(text.as_bytes()).map(|uuid| show(&uuid)),
        Token::LossyString(text) => return wire::read_uuid(text).map(|uuid| show(&uuid)),
        _ => unreachable!("no logical type has this underlying type"),
    };
    match logical {
        Logical::Uuid => show(&Uuid::from_bytes(bytes.as_chunks().0[0])),
        Logical::Duration => show(&Duration::from(bytes.as_chunks().0[0])),
        Logical::BigDecimal => show(&decimal_text(&wire::read_big_decimal(bytes)?)?),
        Logical::Decimal { scale, .. } => show(&decimal_text(&wire::read_decimal(bytes, scale)?)?),
        _ => with_temporal!(logical, Rust => show(&Rust(count as _)), _ => ()),
    }
    Ok(())
}

fn decimal_text(value: &BigDecimal) -> Result<String, ValueError> {
    if value.as_bigint_and_scale().0.bits() > 8 * MAX_DECIMAL_BYTES as u64 {
        return Err(too_long());
    }
    Ok(unscaled::to_text(value))
}

fn too_long() -> ValueError {
    let help = "use the standard JSON encoding";
    ValueError::new(format_args!("a decimal of over {MAX_DECIMAL_BYTES} bytes has no text; {help}"))
}

/// What a text stands for.
pub(crate) enum Underlying {
    Count(i64),
    /// Not yet padded to the size of a fixed.
    Bytes(Vec<u8>),
}

pub(crate) fn parse(
    logical: Logical,
    text: &str,
    is_fixed: bool,
) -> Result<Underlying, ValueError> {
    Ok(Underlying::Bytes(match logical {
        Logical::Uuid => match uuid(text)? {
            uuid if is_fixed => uuid.into(),
            // Java reads a string only with its hyphens.
            uuid if text.len() == 32 => uuid.to_string().into(),
            _ => text.into(),
        },
        Logical::Duration => <[u8; 12]>::from(text.parse::<Duration>()?).into(),
        Logical::BigDecimal => wire::big_decimal_bytes(&big_decimal(text)?)?,
        Logical::Decimal { precision: precision @ ..=MAX_PRECISION, scale } => {
            let unscaled = Shape { precision, scale }.parse(text)?;
            unscaled.to_be_bytes()[16 - wire::byte_len(unscaled)..].into()
        }
        Logical::Decimal { precision, scale } => {
            wire::decimal_bytes(&big_decimal(text)?, Shape { precision, scale })?
        }
        _ => {
            let count =
                with_temporal!(logical, Rust => text.parse::<Rust>()?.0 as _, _ => unreachable!());
            return Ok(Underlying::Count(count));
        }
    }))
}

/// Takes the 32 digits with no hyphens too, as many databases export them.
pub(crate) fn uuid(text: &str) -> Result<Uuid, ValueError> {
    let digits_only =
        Some(text).filter(|text| text.len() == 32).and_then(|text| Uuid::try_parse(text).ok());
    digits_only.map_or_else(|| wire::read_uuid(text.as_bytes()), Ok)
}

pub(crate) fn big_decimal(text: &str) -> Result<BigDecimal, ValueError> {
    if text.len() > MAX_DECIMAL_TEXT {
        return Err(too_long());
    }
    // `BigDecimal` also takes a sign after the point, and underscores.
    let is_numeral = !text.contains('_') && !text.contains(".-") && !text.contains(".+");
    text.parse().ok().filter(|_| is_numeral).ok_or_else(|| {
        let expected = "expected a number like -12.5 or 1.25e3";
        ValueError::new(format_args!("{} is not a valid decimal: {expected}", excerpt(text)))
    })
}
