//! The Avro type of a field: that of its Rust type, or a logical type that is asked for.

use avro_idl::logical::{Row, TABLE, Underlying, max_precision};
use avro_idl::schema::LogicalType;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::LitStr;

use super::own_marker::own_marker;
use super::type_properties::{map_as_array, type_properties};
use crate::errors::{Errors, did_you_mean};
use crate::parse::{Attributes, Field};
use crate::requirement::Requirements;
use crate::syntax::words;

pub(super) struct FieldType {
    pub(super) marker: TokenStream,
    /// A logical type of the user's own, which changes nothing but the schema.
    pub(super) custom: Option<LitStr>,
    field_name: String,
    /// The properties that the type is to get, each as an expression.
    properties: Vec<TokenStream>,
}

impl FieldType {
    pub(super) fn new(field: &Field<'_>, requirements: &Requirements<'_>, errors: &Errors) -> Self {
        let (field_name, properties) = (field.name.clone(), type_properties(field));
        let (ty, attributes) = (field.wire_type(), &field.attributes);
        let with = |mut marker, custom| {
            if attributes.has("null_last") {
                marker = quote!(<#marker as _avro::Optional>::NullLast);
            }
            Self { marker, custom, field_name, properties }
        };
        if attributes.has("flatten") {
            let marker = requirements.require(&ty, &quote!(_avro::Flattened), |rust| {
                format!(
                    "`{rust}` can't be flattened: only a struct with named fields that derives its \
                     own schema can be; remove `flatten` to make it one field"
                )
            });
            return with(marker, None);
        }
        check_option(field, errors);
        check_parameters(attributes, errors);
        if let Some(marker) = map_as_array(field, requirements, errors) {
            return with(marker, None);
        }
        let Some(logical) = &attributes.logical_type else {
            return with(own_marker(&ty, requirements), None);
        };
        let name = logical.value();
        let Some(row) = Row::named(&name) else {
            check_custom(logical, errors);
            return with(own_marker(&ty, requirements), Some(logical.clone()));
        };
        let plainest = plain_rust_type(row.underlying[0]);
        let marker = errors.take(logical_marker(row, logical, attributes, &ty)).map(|leaf| {
            requirements.require(&ty, &quote!(_avro::Fitting<_avro::Retyped<#leaf>>), |rust| {
                format!(
                    "`{rust}` can't hold the logical type `{name}` as it is given here; use its \
                     type from `avro_runtime::logical`, a library's, or `{plainest}`"
                )
            })
        });
        with(marker.unwrap_or_default(), None)
    }

    /// An expression for its `Description`.
    pub(super) fn describe(&self) -> TokenStream {
        let Self { marker, field_name, properties, .. } = self;
        let ty = match &self.custom {
            Some(name) => quote!(describer.with_logical_type::<#marker>(#name, namespace)),
            None => quote!(<#marker as _avro::Marker>::describe(describer, namespace)),
        };
        if properties.is_empty() {
            return ty;
        }
        quote!({
            let ty = #ty;
            describer.with_type_properties(#field_name, ty, &[#(#properties),*])
        })
    }
}

fn plain_rust_type(ty: Underlying) -> String {
    match ty {
        Underlying::Int => "i32".into(),
        Underlying::Long => "i64".into(),
        Underlying::String => "String".into(),
        Underlying::Bytes | Underlying::AnyFixed => "Vec<u8>".into(),
        Underlying::Fixed(size) => format!("[u8; {size}]"),
    }
}

fn logical_marker(
    row: &Row,
    logical: &LitStr,
    attributes: &Attributes,
    ty: &TokenStream,
) -> syn::Result<TokenStream> {
    let fail = |message: String| Err(syn::Error::new(logical.span(), message));
    let size = attributes.size.or_else(|| array_size(ty));
    Ok(match (row.logical, size) {
        (LogicalType::Decimal { .. }, _) => {
            let Some(precision @ 1..) = attributes.precision else {
                return fail(
                    "a decimal needs its number of digits, as in `precision = 9, scale = 2`".into(),
                );
            };
            let scale = attributes.scale.unwrap_or(0);
            let most = size.map(|size| max_precision(Underlying::Fixed(size as usize)));
            if scale > precision {
                return fail(format!(
                    "the scale must not be above the precision, which is {precision}"
                ));
            } else if let Some(most) = most.filter(|&most| precision > most) {
                return fail(format!(
                    "a fixed of this size holds only {most} digits; raise `size`"
                ));
            }
            let [precision, scale] = [precision, scale].map(Literal::u32_unsuffixed);
            match size.map(Literal::u32_unsuffixed) {
                Some(size) => quote!(_avro::FixedDecimal<#size, #precision, #scale>),
                None => quote!(_avro::Decimal<#precision, #scale>),
            }
        }
        (LogicalType::Uuid, Some(16)) => quote!(_avro::FixedUuid),
        (LogicalType::Uuid, Some(_)) => {
            return fail("a uuid on a fixed has 16 bytes; write `size = 16`".into());
        }
        _ => {
            let marker = format_ident!("{}", row.rust_name);
            quote!(_avro::#marker)
        }
    })
}

/// The `N` of `[u8; N]`.
fn array_size(ty: &TokenStream) -> Option<u32> {
    words(ty).windows(3).find(|words| words[0] == "u8" && words[1] == ";")?[2].parse().ok()
}

fn check_parameters(attributes: &Attributes, errors: &Errors) {
    let logical = attributes.logical_type.as_ref().map(LitStr::value).unwrap_or_default();
    let parameters: [(_, &[_]); 3] =
        [("precision", &["decimal"]), ("scale", &["decimal"]), ("size", &["decimal", "uuid"])];
    for (key, owners) in parameters.into_iter().filter(|(_, owners)| !owners.contains(&&*logical)) {
        if let Some(key) = attributes.key(key) {
            errors.at(
                key,
                format!("`{key}` needs `logical_type = \"{}\"`", owners.join("\"` or `\"")),
            );
        }
    }
}

/// A name that is one letter from a known one, or only spelt otherwise, is not meant as a new one.
fn check_custom(logical: &LitStr, errors: &Errors) {
    let name = logical.value();
    let near =
        TABLE.iter().map(|row| row.name).filter(|known| known.len().abs_diff(name.len()) <= 1);
    if let Some(help) = did_you_mean(&name, near) {
        errors.at(logical, format!("unknown logical type{help}"));
    }
}

/// The runtime refuses this too, but can't point at the field.
fn check_option(field: &Field<'_>, errors: &Errors) {
    let text = words(&field.wire_type()).concat();
    if text.contains("Option<Option<") || text.contains("Option<>") {
        let message = "a union has only one null, so an `Option` can't hold an `Option` or `()`; \
                       wrap the inner one in a struct";
        errors.at(field.ty, message);
    }
}
