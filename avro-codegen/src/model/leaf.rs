//! The type mapping for primitives, fixed and logical types.

use avro_idl::ir::{Definition, Kind, Logical, Table, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::chosen::chosen;
use super::{Traits, Ty};
use crate::builtin::leaf_marker;
use crate::options::Options;

/// A larger fixed is a `Vec<u8>`, since an array would be built on the stack.
const MAX_ARRAY: usize = 1 << 16;

/// A Rust type that holds no generated one.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub(crate) rust: TokenStream,
    pub(crate) marker: TokenStream,
    pub(crate) traits: Traits,
    pub(crate) values: Values,
}

/// Which values of the underlying Avro type a leaf holds, and how one is written in Rust.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Values {
    /// All, as literals.
    Literal,
    /// All, as a literal in a newtype.
    Wrapped,
    /// Those that are valid for the logical type.
    Valid(Logical),
    /// Those of the logical type that a date library can hold.
    Calendar(Logical),
    /// Only the user's code knows.
    Unknown,
}

impl Leaf {
    /// A type of the user's, with a schema of its own.
    pub(super) fn external(rust: TokenStream) -> Self {
        let marker = quote!(<#rust as _avro::Avro>::Marker);
        Self { rust, marker, traits: Traits::NONE, values: Values::Unknown }
    }
}

/// The Rust type for `ty`, which is a primitive or a fixed. For a fixed with no logical type, that
/// is what its newtype holds.
pub(super) fn map(table: &Table, ty: &Type, is_shared: bool, options: &Options) -> Ty {
    let marker = leaf_marker(table, ty).unwrap_or_default();
    let leaf = |(rust, traits, values)| Ty::Leaf(Leaf { rust, marker, traits, values });
    if let Some(rust) = chosen(table, ty, options) {
        return match (rust.to_string().as_str(), &ty.kind) {
            ("String", Kind::String) => Ty::String,
            _ => leaf((rust.clone(), Traits::NONE, Values::Unknown)),
        };
    }
    if let Some(logical) = table.logical(ty) {
        return leaf(third_party(logical, options).unwrap_or_else(|| own(logical, options)));
    }
    let plain = |rust, traits| (rust, traits, Values::Literal);
    leaf(match ty.kind {
        Kind::String => return Ty::String,
        Kind::Bytes => return Ty::Bytes { is_shared },
        Kind::Boolean => plain(quote!(bool), Traits::ALL),
        Kind::Int => plain(quote!(i32), Traits::ALL),
        Kind::Long => plain(quote!(i64), Traits::ALL),
        Kind::Float => plain(quote!(f32), Traits::FLOAT),
        Kind::Double => plain(quote!(f64), Traits::FLOAT),
        Kind::Named(id) => match table[id].definition {
            Definition::Fixed { size: size @ ..=MAX_ARRAY } => {
                let size = Literal::usize_unsuffixed(size);
                plain(quote!([u8; #size]), Traits::ALL)
            }
            _ => (quote!(::std::vec::Vec<u8>), Traits::HEAP, Values::Unknown),
        },
        _ => plain(quote!(()), Traits::ALL),
    })
}

/// One of the runtime's logical types, for a plain type that the user says has that meaning.
pub(super) fn with_meaning(logical: Logical, options: &Options) -> Ty {
    let ((rust, traits, values), name) =
        (own(logical, options), format_ident!("{}", logical.row().rust_name));
    Ty::Leaf(Leaf { rust, marker: quote!(_avro::#name), traits, values })
}

fn own(logical: Logical, options: &Options) -> (TokenStream, Traits, Values) {
    let runtime = &options.runtime;
    let name = format_ident!("{}", logical.row().rust_name);
    let (rust, valid) = (quote!(#runtime::logical::#name), Values::Valid(logical));
    match logical {
        Logical::Decimal { precision: precision @ ..=38, scale } => {
            let [precision, scale] = [precision, scale].map(Literal::u32_unsuffixed);
            (quote!(#rust<#precision, #scale>), Traits::ALL, valid)
        }
        // Hashing or ordering one takes time that grows with its scale, which is the writer's choice.
        Logical::Decimal { .. } | Logical::BigDecimal => {
            (quote!(#runtime::logical::BigDecimal), Traits::EQ, valid)
        }
        Logical::Uuid | Logical::Duration => (rust, Traits::ALL, valid),
        _ => (rust, Traits::ALL, Values::Wrapped),
    }
}

fn third_party(logical: Logical, options: &Options) -> Option<(TokenStream, Traits, Values)> {
    use Logical::*;
    let (Options { runtime, config, .. }, chrono) = (options, options.config.chrono);
    let rust = match logical {
        Decimal { precision: ..=28, .. } if config.rust_decimal => {
            return Some((
                quote!(#runtime::rust_decimal::Decimal),
                Traits::ALL,
                Values::Valid(logical),
            ));
        }
        _ if !chrono && !config.jiff => return None,
        Date if chrono => quote!(chrono::NaiveDate),
        Date => quote!(jiff::civil::Date),
        TimeMillis | TimeMicros if chrono => quote!(chrono::NaiveTime),
        TimeMillis | TimeMicros => quote!(jiff::civil::Time),
        TimestampMillis | TimestampMicros | TimestampNanos if chrono => {
            quote!(chrono::DateTime<#runtime::chrono::Utc>)
        }
        TimestampMillis | TimestampMicros | TimestampNanos => quote!(jiff::Timestamp),
        LocalTimestampMillis | LocalTimestampMicros | LocalTimestampNanos if chrono => {
            quote!(chrono::NaiveDateTime)
        }
        LocalTimestampMillis | LocalTimestampMicros | LocalTimestampNanos => {
            quote!(jiff::civil::DateTime)
        }
        Decimal { .. } | BigDecimal | Uuid | Duration => return None,
    };
    Some((quote!(#runtime::#rust), Traits::ALL, Values::Calendar(logical)))
}
