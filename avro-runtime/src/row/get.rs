//! Converts a field to a Rust type.

use std::any::type_name;
use std::time::SystemTime;

use avro_idl::ir::Logical;
use avro_idl::logical::Meaning;

use super::cells::Cell;
use super::{Content, Field};
use crate::logical::{self, BigDecimal, Decimal, Duration, Temporal, Uuid, units, wire};
use crate::program::Shape;
use crate::value::Value;
use crate::{Error, ErrorKind, Result};

/// A Rust type that a [`Field`] can be read as. Nothing is rounded or cut off.
///
/// | Rust | reads |
/// | --- | --- |
/// | `bool` | a `boolean` |
/// | `i32`, `i64` | an `int` or a `long` that is in range, also under a date or a time |
/// | `f32`, `f64` | a `float`; `f64` also a `double` |
/// | `&str`, `String` | a `string`, or the symbol of an enum |
/// | `&[u8]`, `Vec<u8>` | a `bytes` or a fixed |
/// | the dates and times of [`logical`] | that type in any unit, unless the value would be rounded |
/// | `SystemTime`, and with their features the types of chrono, jiff and time | the logical type of that meaning, in any unit |
/// | [`Decimal`], [`BigDecimal`], and with its feature `rust_decimal::Decimal` | a `decimal` or a `big-decimal` that fits |
/// | [`Uuid`], [`Duration`] | that logical type |
/// | `Option<T>` | a null, or what `T` reads |
/// | `Vec<T>` | an array |
/// | [`Value`], [`Field`] | anything |
pub trait FromField<'r>: Sized {
    /// Converts the field.
    ///
    /// # Errors
    /// If this type does not hold the field's value exactly.
    fn from_field(field: Field<'r>) -> Result<Self>;
}

impl Field<'_> {
    /// The error for reading this field as `T`.
    #[cold]
    fn is_not<T>(self) -> Error {
        // Of `alloc::vec::Vec<u8>`, say, the last name is enough.
        let name = type_name::<T>();
        let outer = name.split('<').next().unwrap_or(name);
        let name = &name[outer.rfind("::").map_or(0, |at| at + 2)..];
        let why = match self.is_null() {
            true => format!("the value is null, so read it as `Option<{name}>`"),
            false => {
                let found = self.source.layout.describe(self.node.not_null());
                format!("a value of {found} can't be read as `{name}`")
            }
        };
        Error::new(ErrorKind::InvalidValue, why)
    }

    /// The number of a date or a time that stands for the same as `meaning`, and its unit.
    #[inline(always)]
    fn count<T>(self, meaning: Meaning) -> Result<(i64, Logical)> {
        let unit = self.node.logical.filter(|unit| units::are_alike(unit.row().meaning, meaning));
        match (self.cell, unit) {
            (Cell::Int(count), Some(unit)) => Ok((count.into(), unit)),
            (Cell::Long(count), Some(unit)) => Ok((count, unit)),
            _ => Err(self.is_not::<T>()),
        }
    }

    /// A date or a time of another crate.
    fn foreign_time<T: Temporal>(self, meaning: Meaning) -> Result<T> {
        let (count, unit) = self.count::<T>(meaning)?;
        units::from_count(count, unit).ok_or_else(|| {
            let (name, default) = (type_name::<T>(), unit.row().rust_name);
            let help =
                format_args!("the default type, `avro_runtime::logical::{default}`, can hold it");
            let why = format_args!("the {unit} {count} is out of the range of `{name}` ({help})");
            Error::new(ErrorKind::InvalidValue, why)
        })
    }
}

/// Implements the trait for types that a pattern of [`Cell`] gives.
macro_rules! from_cells {
    ($($rust:ty { $($cell:pat => $value:expr,)* })*) => {$(
        impl<'r> FromField<'r> for $rust {
            #[inline(always)]
            fn from_field(field: Field<'r>) -> Result<Self> {
                match field.cell {
                    $($cell => Ok($value),)*
                    _ => Err(field.is_not::<Self>()),
                }
            }
        }
    )*};
}

from_cells! {
    bool { Cell::Boolean(value) => value, }
    i32 { Cell::Int(value) => value, Cell::Long(value) => narrow(value)?, }
    i64 { Cell::Long(value) => value, Cell::Int(value) => value.into(), }
    f32 { Cell::Float(value) => value, }
    f64 { Cell::Double(value) => value, Cell::Float(value) => value.into(), }
    &'r [u8] { Cell::Bytes(bytes) => bytes, }
    Vec<u8> { Cell::Bytes(bytes) => bytes.into(), }
}

fn narrow(value: i64) -> Result<i32> {
    let why = || {
        Error::new(ErrorKind::InvalidValue, format_args!("{value} is out of range for an `i32`"))
    };
    value.try_into().map_err(|_| why())
}

impl<'r> FromField<'r> for &'r str {
    #[inline(always)]
    fn from_field(field: Field<'r>) -> Result<Self> {
        match (field.cell, field.node.shape) {
            (Cell::String(text), _) => Ok(text),
            (Cell::Symbol(index), Shape::Enum(key)) => Ok(&field.source.layout.symbols(key)[index]),
            _ => Err(field.is_not::<Self>()),
        }
    }
}

impl<'r> FromField<'r> for String {
    fn from_field(field: Field<'r>) -> Result<Self> {
        field.to::<&str>().map(Self::from).map_err(|_| field.is_not::<Self>())
    }
}

impl<'r, T: FromField<'r>> FromField<'r> for Option<T> {
    #[inline(always)]
    fn from_field(field: Field<'r>) -> Result<Self> {
        if field.is_null() { Ok(None) } else { field.to().map(Some) }
    }
}

impl<'r, T: FromField<'r>> FromField<'r> for Vec<T> {
    fn from_field(field: Field<'r>) -> Result<Self> {
        let Content::Array(items) = field.content() else { return Err(field.is_not::<Self>()) };
        items.enumerate().map(|(at, item)| item.to().map_err(|error| error.in_item(at))).collect()
    }
}

impl<'r> FromField<'r> for Field<'r> {
    fn from_field(field: Self) -> Result<Self> {
        Ok(field)
    }
}

impl<'r> FromField<'r> for Value {
    fn from_field(field: Field<'r>) -> Result<Self> {
        Ok(field.to_value())
    }
}

macro_rules! from_counts {
    ($($name:ident)*) => {$(
        impl<'r> FromField<'r> for logical::$name {
            #[inline(always)]
            fn from_field(field: Field<'r>) -> Result<Self> {
                const OWN: Logical = Logical::$name;
                let count = match (field.cell, field.node.logical) {
                    (Cell::Int(count), Some(OWN)) => count.into(),
                    (Cell::Long(count), Some(OWN)) => count,
                    _ => {
                        let (count, unit) = field.count::<Self>(OWN.row().meaning)?;
                        units::convert(count, unit, OWN)?
                    }
                };
                // The count is in the range of its logical type.
                Ok(Self(count as _))
            }
        }
    )*};
}

from_counts!(Date TimeMillis TimeMicros TimestampMillis TimestampMicros TimestampNanos);
from_counts!(LocalTimestampMillis LocalTimestampMicros LocalTimestampNanos);

macro_rules! from_foreign_times {
    ($($(#[$meta:meta])* $rust:ty: $meaning:expr;)*) => {$(
        $(#[$meta])*
        impl<'r> FromField<'r> for $rust {
            fn from_field(field: Field<'r>) -> Result<Self> {
                field.foreign_time($meaning)
            }
        }
    )*};
}

super::put::with_foreign_times!(from_foreign_times);

impl<'r, const P: u32, const S: u32> FromField<'r> for Decimal<P, S> {
    #[inline]
    fn from_field(field: Field<'r>) -> Result<Self> {
        if let (Cell::Bytes(bytes), Some(Logical::Decimal { scale, .. })) =
            (field.cell, field.node.logical)
            && let Ok(unscaled) = wire::read_unscaled(bytes)
        {
            return Ok(Self::from_scaled(unscaled, scale)?);
        }
        Ok(Self::try_from(field.big_decimal::<Self>()?)?)
    }
}

impl<'r> FromField<'r> for BigDecimal {
    fn from_field(field: Field<'r>) -> Result<Self> {
        field.big_decimal::<Self>()
    }
}

#[cfg(feature = "rust_decimal")]
impl<'r> FromField<'r> for rust_decimal::Decimal {
    fn from_field(field: Field<'r>) -> Result<Self> {
        Ok(logical::rust_decimal_type::from_big(&field.big_decimal::<Self>()?)?)
    }
}

impl Field<'_> {
    fn big_decimal<T>(self) -> Result<BigDecimal> {
        match (self.cell, self.node.logical) {
            (Cell::Bytes(bytes), Some(Logical::Decimal { scale, .. })) => {
                Ok(wire::read_decimal(bytes, scale)?)
            }
            (Cell::Bytes(bytes), Some(Logical::BigDecimal)) => Ok(wire::read_big_decimal(bytes)?),
            _ => Err(self.is_not::<T>()),
        }
    }
}

impl<'r> FromField<'r> for Uuid {
    #[inline]
    fn from_field(field: Field<'r>) -> Result<Self> {
        match (field.cell, field.node.logical) {
            (Cell::String(text), Some(Logical::Uuid)) => Ok(wire::read_uuid(text.as_bytes())?),
            (Cell::Bytes(bytes), Some(Logical::Uuid)) => {
                Ok(Self::from_bytes(bytes.as_chunks().0[0]))
            }
            _ => Err(field.is_not::<Self>()),
        }
    }
}

impl<'r> FromField<'r> for Duration {
    fn from_field(field: Field<'r>) -> Result<Self> {
        match (field.cell, field.node.logical) {
            (Cell::Bytes(bytes), Some(Logical::Duration)) => Ok(Self::from(bytes.as_chunks().0[0])),
            _ => Err(field.is_not::<Self>()),
        }
    }
}
