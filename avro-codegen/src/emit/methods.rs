//! Constructors, conversions and the standard traits that can't be derived.
//!
//! All are `#[inline]`, so that rustc compiles only those that a program uses.

use std::collections::HashSet;

use avro_idl::ir::Definition;
use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::ident::ident;
use crate::model::{Body, Field, Ty, Variant};

impl Emitter<'_> {
    pub(super) fn methods(self) -> Vec<TokenStream> {
        match &self.item.body {
            Body::Record(fields) => [self.constructors(fields), self.error_traits(fields)].concat(),
            Body::Enum(variants) => self.enum_traits(variants),
            Body::Newtype(ty) => vec![self.conversion(&self.rust_type(ty), &quote!(Self(value)))],
            Body::Union(variants) => self.union_conversions(variants),
        }
    }

    fn constructors(self, fields: &[Field<'_>]) -> Vec<TokenStream> {
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        for (index, field) in fields.iter().enumerate() {
            let name = ident(&field.name);
            if let Some(default) = self.default(index, field, &quote!(Self)) {
                values.push(quote!(#name: #default));
                continue;
            }
            // A name with no case, such as `_1` or 名前, may be that of a tuple struct too.
            let is_taken =
                !field.name.starts_with(char::is_lowercase) && self.is_taken(&field.name);
            let parameter =
                if is_taken { ident(&format!("_{}", field.name)) } else { name.clone() };
            let ty = self.rust_type(&field.ty);
            values.push(if is_taken { quote!(#name: #parameter) } else { quote!(#name) });
            parameters.push(quote!(#parameter: #ty));
        }
        let (name, default) = (self.ident(), self.prelude("default", "Default"));
        let mut items = vec![quote! {
            impl #name {
                #[doc = " A record of the fields that have no default. The others take theirs."]
                #[inline]
                pub fn new(#(#parameters),*) -> Self {
                    Self { #(#values),* }
                }
            }
        }];
        items.extend(parameters.is_empty().then(
            || quote!(impl #default for #name { #[inline] fn default() -> Self { Self::new() } }),
        ));
        items
    }

    /// An Avro `error` shows its `message`, if it has one.
    fn error_traits(self, fields: &[Field<'_>]) -> Vec<TokenStream> {
        let Some(Definition::Record { is_error: true, .. }) = self.named().map(|n| &n.definition)
        else {
            return Vec::new();
        };
        let has_message = fields.iter().any(|f| f.name == "message" && matches!(f.ty, Ty::String));
        let body = if has_message {
            quote!(f.pad(&self.message))
        } else {
            quote!(::std::fmt::Debug::fmt(self, f))
        };
        let name = self.ident();
        vec![self.display(&body), quote!(impl ::std::error::Error for #name {})]
    }

    fn display(self, body: &TokenStream) -> TokenStream {
        let name = self.ident();
        quote! {
            impl ::std::fmt::Display for #name {
                #[inline]
                fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                    #body
                }
            }
        }
    }

    fn enum_traits(self, variants: &[String]) -> Vec<TokenStream> {
        let (name, runtime, (symbols, _)) = (self.ident(), &self.options.runtime, self.symbols());
        let variants: Vec<_> = variants.iter().map(|variant| ident(variant)).collect();
        let (ok, full_name) = (self.prelude("result::Result", "Ok"), &self.item.path);
        let symbol = quote! {
            impl #name {
                #[doc = " The symbol, as the schema spells it."]
                #[inline]
                pub const fn symbol(self) -> &'static str {
                    match self { #(Self::#variants => #symbols,)* }
                }
            }
        };
        let from_str = quote! {
            impl ::std::str::FromStr for #name {
                type Err = #runtime::Error;
                #[inline]
                fn from_str(symbol: &str) -> #runtime::Result<Self> {
                    match symbol {
                        #(#symbols => #ok(Self::#variants),)*
                        _ => #runtime::__private::unknown_symbol(#full_name, symbol),
                    }
                }
            }
        };
        vec![symbol, self.display(&quote!(f.pad(self.symbol()))), from_str]
    }

    /// Of two branches with one Rust type, such as a uuid on a string and on a fixed, the first has
    /// the conversion.
    fn union_conversions(self, variants: &[Variant]) -> Vec<TokenStream> {
        let (mut seen, mut conversions) = (HashSet::new(), Vec::new());
        for Variant { name, ty, .. } in variants {
            let (name, boxed) = (ident(name), self.prelude("boxed", "Box"));
            let (ty, value) = match ty {
                None => continue,
                Some(Ty::Boxed(ty)) => (&**ty, quote!(#boxed::new(value))),
                Some(ty) => (ty, quote!(value)),
            };
            let rust = self.rust_type(ty);
            if seen.insert(rust.to_string()) {
                conversions.push(self.conversion(&rust, &quote!(Self::#name(#value))));
                if let Ty::String = ty {
                    conversions
                        .push(self.conversion(&quote!(&str), &quote!(Self::#name(value.into()))));
                }
            }
        }
        conversions
    }

    fn conversion(self, from: &TokenStream, body: &TokenStream) -> TokenStream {
        let (name, conversion) = (self.ident(), self.prelude("convert", "From"));
        quote!(impl #conversion<#from> for #name { #[inline] fn from(value: #from) -> Self { #body } })
    }
}
