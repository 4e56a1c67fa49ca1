//! Field defaults as Rust expressions.

use avro_idl::ir::{Literal, Logical};
use proc_macro2::{self as tokens, TokenStream};
use quote::quote;

use super::Emitter;
use super::types::map_path;
use crate::model::ident::ident;
use crate::model::{Body, Field, Ty, Values};

impl Emitter<'_> {
    /// The default of the item's field number `index`, if it has one that its Rust type can hold.
    /// `""`, a common default for a uuid, is not one.
    pub(super) fn default(self, index: usize, field: &Field<'_>) -> Option<TokenStream> {
        let default = field.avro.default.as_ref().filter(|value| self.holds(&field.ty, value))?;
        Some(self.expression(&field.ty, default).unwrap_or_else(|| {
            let (runtime, marker) = (&self.options.runtime, self.marker(&field.ty));
            let index = tokens::Literal::usize_unsuffixed(index);
            quote!({
                use #runtime::__private as _avro;
                _avro::default_of::<Self, #marker, _>(#index)
            })
        }))
    }

    /// `value` as it would be written by hand. Any other is decoded from the schema at run time.
    fn expression(self, ty: &Ty, value: &Literal) -> Option<TokenStream> {
        let call = |module, name, function: &str, argument: TokenStream| {
            let (ty, function) = (self.prelude(module, name), ident(function));
            quote!(#ty::#function(#argument))
        };
        Some(match (ty, value) {
            (Ty::Boxed(ty), _) => call("boxed", "Box", "new", self.expression(ty, value)?),
            (Ty::Leaf(leaf), _) => match (leaf.values, &leaf.rust, primitive(value)?) {
                (Values::Plain, _, value) => value,
                (Values::Wrapped, newtype, value) => quote!(#newtype(#value)),
                _ => return None,
            },
            (Ty::String, Literal::String(text)) => call("string", "String", "from", quote!(#text)),
            (Ty::Bytes { is_shared: false }, Literal::Bytes(bytes)) => {
                let bytes = tokens::Literal::byte_string(bytes);
                quote!(#bytes.to_vec())
            }
            (Ty::Array(_), Literal::Array(items)) if items.is_empty() => {
                call("vec", "Vec", "new", quote!())
            }
            (Ty::Map { is_ordered, .. }, Literal::Map(entries)) if entries.is_empty() => {
                let map = map_path(*is_ordered);
                quote!(#map::new())
            }
            (Ty::Optional { null, .. }, Literal::Branch(branch, _)) if branch == null => {
                self.prelude("option::Option", "None")
            }
            (Ty::Optional { value: ty, .. }, Literal::Branch(_, value)) => {
                let (some, value) =
                    (self.prelude("option::Option", "Some"), self.expression(ty, value)?);
                quote!(#some(#value))
            }
            (Ty::Item(item), _) => self.item_expression(*item, value)?,
            _ => return None,
        })
    }

    fn item_expression(self, item: usize, value: &Literal) -> Option<TokenStream> {
        let (variant, content) = match (&self.model.items[item].body, value) {
            (Body::Enum(variants), Literal::Symbol(symbol)) => (&variants[*symbol], None),
            (Body::Union(variants), Literal::Branch(branch, value)) => {
                match &variants[*branch].ty {
                    Some(ty) => (&variants[*branch].name, Some(self.expression(ty, value)?)),
                    None => (&variants[*branch].name, None),
                }
            }
            _ => return None,
        };
        let (path, variant, content) = (self.item_path(item), ident(variant), content.iter());
        Some(quote!(#path::#variant #((#content))*))
    }

    fn holds(self, ty: &Ty, value: &Literal) -> bool {
        match (ty, value) {
            (Ty::Leaf(leaf), _) => match leaf.values {
                Values::Valid(logical) => is_valid(logical, value),
                Values::Calendar(logical) => is_in_calendar(logical, value),
                _ => true,
            },
            (Ty::Boxed(ty), _) => self.holds(ty, value),
            (Ty::Array(ty), Literal::Array(items)) => items.iter().all(|item| self.holds(ty, item)),
            (Ty::Map { values, .. }, Literal::Map(entries)) => {
                entries.iter().all(|(_, value)| self.holds(values, value))
            }
            (Ty::Optional { value: ty, null }, Literal::Branch(branch, value)) => {
                branch == null || self.holds(ty, value)
            }
            (Ty::Item(item), _) => match (&self.model.items[*item].body, value) {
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

fn primitive(value: &Literal) -> Option<TokenStream> {
    let number = match *value {
        Literal::Null => return Some(quote!(())),
        Literal::Boolean(value) => return Some(quote!(#value)),
        Literal::Int(value) => tokens::Literal::i32_unsuffixed(value),
        Literal::Long(value) => tokens::Literal::i64_unsuffixed(value),
        Literal::Float(value) if value.is_finite() => tokens::Literal::f32_unsuffixed(value),
        Literal::Double(value) if value.is_finite() => tokens::Literal::f64_unsuffixed(value),
        _ => return None,
    };
    Some(quote!(#number))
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
