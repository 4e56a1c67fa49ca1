//! What a field's Rust type must be, given its type in the file.

use avro_codegen::__private::{leaf_marker, nullable};
use avro_idl::ir::{Definition, Kind, Logical, Type};
use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Checked;
use crate::syntax::own_cow;

impl Checked<'_> {
    /// The marker for a value of the Rust type `rust`, which must be fit for `ty`. `what` has it.
    pub(super) fn require(&self, rust: &TokenStream, ty: &Type, what: &str) -> TokenStream {
        let innermost = innermost(ty);
        let (wanted, advice) = if matches!(innermost.kind, Kind::Named(_) | Kind::Union(_)) {
            let pattern = around(ty, self.digests.pattern(innermost));
            (quote!(_avro::Fitting<#pattern>), self.how_to_get(innermost))
        } else {
            let leaf = leaf_marker(self.table, innermost).unwrap_or_default();
            let marker =
                around(ty, own_cow(rust).map_or(leaf.clone(), |_| quote!(_avro::Owned<#leaf>)));
            (quote!(_avro::Exactly<#marker>), String::new())
        };
        let (shown, file, example) = (self.table.display(ty), &self.file, self.rust_type(ty));
        self.requirements.require(rust, &wanted, |rust| {
            let problem = format!("{what} is `{shown}` in {file}");
            match rust == example {
                true => format!("{problem}; this needs a `{example}`{advice}"),
                false => format!("{problem}, which `{rust}` is not; use `{example}`{advice}"),
            }
        })
    }

    fn how_to_get(&self, ty: &Type) -> String {
        let (rust, file) = (self.rust_type(ty), &self.file);
        let name = match ty.kind {
            Kind::Named(_) if leaf_marker(self.table, ty).is_some() => {
                return ", or the generated type".into();
            }
            Kind::Named(id) => self.table[id].name.full(),
            _ => "Record.field",
        };
        format!(
            ", where `{rust}` has that very schema: generate it, or derive it with \
             `#[avro(schema = \"{file}\", name = \"{name}\")]`"
        )
    }

    /// The usual Rust type for `ty`, for advice.
    pub(super) fn rust_type(&self, ty: &Type) -> String {
        match (&ty.kind, self.table.logical(ty)) {
            (_, Some(Logical::Decimal { precision: precision @ ..=38, scale })) => {
                format!("Decimal<{precision}, {scale}>")
            }
            (_, Some(Logical::Decimal { .. })) => "BigDecimal".into(),
            (_, Some(logical)) => logical.row().rust_name.into(),
            (Kind::Null, _) => "()".into(),
            (Kind::Boolean, _) => "bool".into(),
            (Kind::Int, _) => "i32".into(),
            (Kind::Long, _) => "i64".into(),
            (Kind::Float, _) => "f32".into(),
            (Kind::Double, _) => "f64".into(),
            (Kind::Bytes, _) => "Vec<u8>".into(),
            (Kind::String, _) => "String".into(),
            (Kind::Array(items), _) => format!("Vec<{}>", self.rust_type(items)),
            (Kind::Map(values), _) => format!("HashMap<String, {}>", self.rust_type(values)),
            (Kind::Union(branches), _) => match nullable(branches) {
                Some((_, value)) => format!("Option<{}>", self.rust_type(value)),
                None => "YourEnum".into(),
            },
            (Kind::Named(id), _) => match self.table[*id].definition {
                Definition::Fixed { size } => format!("[u8; {size}]"),
                _ => self.table[*id].name.simple().to_upper_camel_case(),
            },
        }
    }
}

/// What an array, a map or an option holds, and for an option which branch is the null.
fn inner(ty: &Type) -> Option<(&Type, Option<usize>)> {
    match &ty.kind {
        Kind::Array(inner) | Kind::Map(inner) => Some((inner, None)),
        Kind::Union(branches) => nullable(branches).map(|(null, value)| (value, Some(null))),
        _ => None,
    }
}

/// What is inside all arrays, maps and options of `ty`.
pub(super) fn innermost(ty: &Type) -> &Type {
    inner(ty).map_or(ty, |(inner, _)| innermost(inner))
}

/// The marker of `ty`, with `leaf` for its innermost type.
fn around(ty: &Type, leaf: TokenStream) -> TokenStream {
    let Some((inner, null)) = inner(ty) else { return leaf };
    let inner = around(inner, leaf);
    match (&ty.kind, null.map(Literal::usize_unsuffixed)) {
        (_, Some(null)) => quote!(_avro::Nullable<#inner, #null>),
        (Kind::Map(_), _) => quote!(_avro::Map<#inner>),
        _ => quote!(_avro::Array<#inner>),
    }
}
