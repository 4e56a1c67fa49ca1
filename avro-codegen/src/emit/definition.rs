//! The definition of a struct or an enum, with its docs and attributes.

use avro_idl::ir::{Definition, Kind, Named};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, docs};
use crate::ident::ident;
use crate::model::{Body, Field, Ty, Values, Variant};

impl<'a> Emitter<'a> {
    /// The item's named type, if it is one.
    pub(super) fn named(self) -> Option<&'a Named> {
        match self.item.avro.kind {
            Kind::Named(id) => Some(&self.model.table[id]),
            _ => None,
        }
    }

    pub(super) fn symbols(self) -> (&'a [String], Option<usize>) {
        match self.named().map(|named| &named.definition) {
            Some(Definition::Enum { symbols, default }) => (symbols, *default),
            _ => (&[], None),
        }
    }

    pub(super) fn ident(self) -> Ident {
        ident(self.item.twin.as_ref().filter(|_| self.is_twin).unwrap_or(&self.item.name))
    }

    pub(super) fn definition(self) -> TokenStream {
        let (name, lifetime) = (self.ident(), self.is_twin.then(|| quote!(<'a>)));
        let definition = match &self.item.body {
            Body::Record(fields) => {
                let fields = fields.iter().map(|field| self.field(field));
                quote!(pub struct #name #lifetime { #(#fields,)* })
            }
            Body::Enum(variants) => {
                let (symbols, default) = self.symbols();
                let variants =
                    variants.iter().zip(symbols).enumerate().map(|(at, (name, symbol))| {
                        let (rename, name) = (self.serde_name(name, symbol), ident(name));
                        let default = (default == Some(at)).then(|| quote!(#[default]));
                        quote!(#rename #default #name)
                    });
                quote!(pub enum #name { #(#variants,)* })
            }
            Body::Newtype(ty) => {
                // serde itself stops at arrays of 32.
                let is_array = self.named().is_some()
                    && matches!(ty, Ty::Leaf(leaf) if leaf.values == Values::Literal);
                let with = format!("{}::__private::serde_array", self.runtime_text());
                let with = (self.has_serde() && is_array).then(|| quote!(#[serde(with = #with)]));
                let ty = self.rust_type(ty);
                quote!(pub struct #name #lifetime(#with pub #ty);)
            }
            Body::Union(variants) => {
                let variants = variants.iter().map(|variant| self.variant(variant));
                quote!(pub enum #name #lifetime { #(#variants,)* })
            }
        };
        let (docs, attributes) = (self.docs(), self.attributes());
        quote!(#docs #attributes #definition)
    }

    fn docs(self) -> TokenStream {
        if self.is_twin {
            let doc = format!(" A [`{}`] that borrows its text and bytes.", self.item.name);
            return quote!(#[doc = #doc]);
        }
        let path = self.item.path.replace('`', "");
        docs::attributes(&match (self.named(), &self.item.body) {
            (Some(Named { doc: Some(doc), .. }), _) if !doc.trim().is_empty() => doc.clone(),
            (Some(_), Body::Record(_)) => format!("The Avro record `{path}`."),
            (Some(_), Body::Enum(_)) => format!("The Avro enum `{path}`."),
            (Some(_), _) => format!("The Avro fixed `{path}`."),
            (None, Body::Union(_)) => format!("A union in `{path}`."),
            (None, _) => format!("The top-level type of the schema `{path}`."),
        })
    }

    fn attributes(self) -> TokenStream {
        let traits = self.item.traits;
        let standard = [
            ("Debug", true),
            ("Clone", true),
            ("Copy", if self.is_twin { traits.twin_copy } else { traits.copy }),
            ("Default", self.symbols().1.is_some()),
            ("PartialEq", true),
            ("Eq", traits.eq),
            ("PartialOrd", traits.key),
            ("Ord", traits.key),
            ("Hash", traits.key),
        ];
        let standard = standard.into_iter().filter(|(_, fits)| *fits).map(|(name, _)| ident(name));
        let mut derives: Vec<_> = standard.map(|name| quote!(#name)).collect();
        if self.is_twin {
            return quote!(#[derive(#(#derives),*)]);
        }
        for extra in self.options.derives(&self.item.path) {
            if !derives.iter().any(|derive| derive.to_string() == extra.to_string()) {
                derives.push(extra.clone());
            }
        }
        let serde = self.has_serde().then(|| {
            let runtime = &self.options.runtime;
            let path = format!("{}::__private::serde", self.runtime_text());
            quote! {
                #[derive(#runtime::__private::serde::Serialize, #runtime::__private::serde::Deserialize)]
                #[serde(crate = #path)]
            }
        });
        let extra = self.options.type_attributes(&self.item.path);
        quote!(#[derive(#(#derives),*)] #serde #(#extra)*)
    }

    fn field(self, field: &Field<'_>) -> TokenStream {
        let docs = field.avro.doc.as_deref().map(docs::attributes);
        let rename = self.serde_name(&field.name, &field.avro.name);
        let path = format!("{}.{}", self.item.path, field.avro.name);
        let extra = self.options.field_attributes(&path).filter(|_| !self.is_twin);
        let (name, ty) = (ident(&field.name), self.rust_type(&field.ty));
        quote!(#docs #rename #(#extra)* pub #name: #ty)
    }

    fn variant(self, variant: &Variant) -> TokenStream {
        let (rename, name) =
            (self.serde_name(&variant.name, &variant.branch_name), ident(&variant.name));
        let value = variant.ty.iter().map(|ty| self.rust_type(ty));
        quote!(#rename #name #((#value))*)
    }

    fn has_serde(self) -> bool {
        self.options.config.serde && !self.is_twin
    }

    fn serde_name(self, rust: &str, avro: &str) -> Option<TokenStream> {
        (self.has_serde() && rust != avro).then(|| quote!(#[serde(rename = #avro)]))
    }

    fn runtime_text(self) -> String {
        self.options.runtime.to_string().replace(' ', "")
    }
}
