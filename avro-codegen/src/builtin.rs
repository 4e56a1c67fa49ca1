//! Which of the runtime's own markers an Avro type has.

use avro_idl::ir::{Definition, Kind, Logical, Table, Type};
use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

/// The runtime's own marker for `ty`, if it is a primitive or a fixed.
pub fn leaf_marker(table: &Table, ty: &Type) -> Option<TokenStream> {
    let size = match ty.kind {
        Kind::Array(_) | Kind::Map(_) | Kind::Union(_) => return None,
        Kind::Named(id) => match table[id].definition {
            Definition::Fixed { size } => Some(Literal::usize_unsuffixed(size)),
            _ => return None,
        },
        _ => None,
    };
    let named = |name: &str| format_ident!("{}", name.to_upper_camel_case());
    Some(match (table.logical(ty), size) {
        (Some(Logical::Decimal { precision, scale }), size) => {
            let [precision, scale] = [precision, scale].map(Literal::u32_unsuffixed);
            match size {
                Some(size) => quote!(_avro::FixedDecimal<#size, #precision, #scale>),
                None => quote!(_avro::Decimal<#precision, #scale>),
            }
        }
        (Some(Logical::Uuid), Some(_)) => quote!(_avro::FixedUuid),
        (None, Some(size)) => quote!(_avro::Fixed<#size>),
        (logical, _) => {
            let name = named(logical.map_or(table.branch_name(ty), |logical| logical.name()));
            quote!(_avro::#name)
        }
    })
}

/// If `branches` are null and one other, which is the null, and the other.
pub fn nullable(branches: &[Type]) -> Option<(usize, &Type)> {
    match branches {
        [Type { kind: Kind::Null, .. }, Type { kind: Kind::Null, .. }] => None,
        [Type { kind: Kind::Null, .. }, other] => Some((0, other)),
        [other, Type { kind: Kind::Null, .. }] => Some((1, other)),
        _ => None,
    }
}
