//! How a type and its marker are spelt, seen from the module of the item being emitted.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Emitter;
use crate::ident::ident;
use crate::model::Ty;

impl Emitter<'_> {
    pub(super) fn rust_type(self, ty: &Ty) -> TokenStream {
        let inner = ty.inner().map(|inner| self.rust_type(inner));
        let (runtime, vec) = (&self.options.runtime, || self.prelude("vec", "Vec"));
        match ty {
            Ty::Leaf(leaf) => leaf.rust.clone(),
            Ty::Custom { rust, .. } => rust.clone(),
            Ty::String if self.is_twin => quote!(&'a str),
            Ty::String => self.prelude("string", "String"),
            Ty::Bytes { .. } if self.is_twin => quote!(&'a [u8]),
            Ty::Bytes { is_shared: true } => quote!(#runtime::Bytes),
            Ty::Bytes { is_shared: false } => generic(&vec(), &quote!(u8)),
            Ty::Array(_) => generic(&vec(), &inner),
            Ty::Map { .. } if self.is_twin => generic(&vec(), &quote!((&'a str, #inner))),
            Ty::Map { is_ordered, .. } => {
                let key = self.rust_type(&Ty::String);
                generic(&map_path(*is_ordered), &quote!(#key, #inner))
            }
            Ty::Optional { .. } => generic(&self.prelude("option", "Option"), &inner),
            Ty::Boxed(_) => generic(&self.prelude("boxed", "Box"), &inner),
            Ty::Item(item) => match &self.model.items[*item].twin {
                Some(twin) if self.is_twin => generic(&self.path_to(*item, twin), &quote!('a)),
                _ => self.item_path(*item),
            },
        }
    }

    pub(super) fn marker(self, ty: &Ty) -> TokenStream {
        let inner = ty.inner().map(|inner| self.marker(inner));
        match ty {
            Ty::Leaf(leaf) => leaf.marker.clone(),
            Ty::Custom { usual, .. } => self.marker(usual),
            Ty::String => quote!(_avro::String),
            Ty::Bytes { .. } => quote!(_avro::Bytes),
            Ty::Array(_) => quote!(_avro::Array<#inner>),
            Ty::Map { .. } => quote!(_avro::Map<#inner>),
            Ty::Optional { null, .. } => {
                let null = Literal::usize_unsuffixed(*null);
                quote!(_avro::Nullable<#inner, #null>)
            }
            Ty::Boxed(_) => quote!(#inner),
            Ty::Item(item) => self.item_path(*item),
        }
    }

    pub(super) fn item_path(self, item: usize) -> TokenStream {
        self.path_to(item, &self.model.items[item].name)
    }

    /// A relative path, so that the code may be included in any module.
    pub(super) fn path_to(self, item: usize, name: &str) -> TokenStream {
        let (from, to) = (&self.item.module, &self.model.items[item].module);
        let shared = from.iter().zip(to).take_while(|(from, to)| from == to).count();
        let up = from[shared..].iter().map(|_| quote!(super));
        let (down, name) = (to[shared..].iter().map(|name| ident(name)), ident(name));
        quote!(#(#up::)* #(#down::)* #name)
    }

    /// An item of the standard prelude, by its full path wherever its name may be taken: by a
    /// generated type or, in the root, by anything in the user's module.
    pub(super) fn prelude(self, module: &str, name: &str) -> TokenStream {
        let (path, name_ident) = (module.split("::").map(ident), ident(name));
        if self.item.module.is_empty() || self.is_taken(name) {
            quote!(::std #(::#path)* ::#name_ident)
        } else {
            quote!(#name_ident)
        }
    }

    /// Whether the item's module has a type or a module called `name`.
    pub(super) fn is_taken(self, name: &str) -> bool {
        self.model.modules[&self.item.module].scope.contains(name)
    }
}

pub(super) fn map_path(is_ordered: bool) -> TokenStream {
    if is_ordered {
        quote!(::std::collections::BTreeMap)
    } else {
        quote!(::std::collections::HashMap)
    }
}

fn generic(path: &TokenStream, arguments: &dyn quote::ToTokens) -> TokenStream {
    quote!(#path<#arguments>)
}
