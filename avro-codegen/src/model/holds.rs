//! Whether a Rust type can hold a default. A schema checks one against the underlying type only.

use avro_idl::ir::{Literal, Logical};

use super::{Body, Model, Ty, Values};

impl Model<'_> {
    pub(crate) fn holds(&self, ty: &Ty, value: &Literal) -> bool {
        match (ty, value) {
            (Ty::Leaf(leaf), _) => match leaf.values {
                Values::Valid(logical) => is_valid(logical, value),
                Values::Calendar(logical) => is_in_calendar(logical, value),
                _ => true,
            },
            (Ty::Boxed(ty) | Ty::Custom { usual: ty, .. }, _) => self.holds(ty, value),
            (Ty::Array(ty), Literal::Array(items)) => items.iter().all(|item| self.holds(ty, item)),
            (Ty::Map { values, .. }, Literal::Map(entries)) => {
                entries.iter().all(|(_, value)| self.holds(values, value))
            }
            (Ty::Optional { value: ty, null }, Literal::Branch(branch, value)) => {
                branch == null || self.holds(ty, value)
            }
            (Ty::Item(item), _) => match (&self.items[*item].body, value) {
                (Body::Record(fields), Literal::Record(values)) => {
                    fields.iter().zip(values).all(|(field, value)| self.holds(&field.ty, value))
                }
                (Body::Union(variants), Literal::Branch(branch, value)) => {
                    variants[*branch].ty.as_ref().is_none_or(|ty| self.holds(ty, value))
                }
                _ => true,
            },
            _ => true,
        }
    }
}

/// Errs on the side of no: the field is then a parameter of `new`.
fn is_valid(logical: Logical, value: &Literal) -> bool {
    match (logical, value) {
        (Logical::Uuid, Literal::String(text)) => {
            text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
        }
        (Logical::Decimal { precision, .. }, Literal::Bytes(bytes) | Literal::Fixed(bytes)) => {
            let Some(&first) = bytes.first() else { return false };
            let unscaled = bytes[1..].iter().try_fold(i128::from(first as i8), |high, &byte| {
                high.checked_mul(256)?.checked_add(byte.into())
            });
            unscaled.is_some_and(|n| n.unsigned_abs().checked_ilog10().unwrap_or(0) < precision)
        }
        // The unscaled value's length, that value, and a scale of one byte.
        (Logical::BigDecimal, Literal::Bytes(bytes)) => {
            matches!(**bytes, [len @ 2..0x80, ref rest @ .., 0..0x80] if usize::from(len) == 2 * rest.len())
        }
        _ => true,
    }
}

/// Whether `value` is a time of day, or within the years that every date library has.
fn is_in_calendar(logical: Logical, value: &Literal) -> bool {
    const DAYS: i64 = 2_932_895; // From 1970 to the end of 9999.
    const DAY_MILLIS: i64 = 86_400_000;
    let range = match logical {
        Logical::Date => -DAYS..DAYS,
        Logical::TimeMillis => 0..DAY_MILLIS,
        Logical::TimeMicros => 0..DAY_MILLIS * 1000,
        Logical::TimestampMillis | Logical::LocalTimestampMillis => {
            -DAYS * DAY_MILLIS..DAYS * DAY_MILLIS
        }
        Logical::TimestampMicros | Logical::LocalTimestampMicros => {
            -DAYS * DAY_MILLIS * 1000..DAYS * DAY_MILLIS * 1000
        }
        _ => return true,
    };
    match *value {
        Literal::Int(value) => range.contains(&value.into()),
        Literal::Long(value) => range.contains(&value),
        _ => true,
    }
}
