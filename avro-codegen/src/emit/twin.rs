//! Conversions between an item and its borrowing twin.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::ident::ident;
use crate::model::{Body, Item, Ty};

impl Emitter<'_> {
    pub(super) fn conversions(self) -> Vec<TokenStream> {
        let twin = Self { is_twin: true, ..self };
        let (owned, view, from) = (self.ident(), twin.ident(), self.prelude("convert", "From"));
        let (to_view, to_owned) =
            (twin.convert_item(&quote!(#owned)), self.convert_item(&quote!(#view)));
        vec![
            quote! {
                impl<'a> #from<&'a #owned> for #view<'a> {
                    fn from(value: &'a #owned) -> Self { #to_view }
                }
            },
            quote! {
                impl #from<&#view<'_>> for #owned {
                    fn from(value: &#view<'_>) -> Self { #to_owned }
                }
            },
            quote! {
                impl #from<#view<'_>> for #owned {
                    fn from(value: #view<'_>) -> Self { Self::from(&value) }
                }
            },
        ]
    }

    /// Builds this form of the item from `value`, a reference to the `other` form.
    fn convert_item(self, other: &TokenStream) -> TokenStream {
        match &self.item.body {
            Body::Record(fields) => {
                let fields = fields.iter().map(|field| {
                    let name = ident(&field.name);
                    let value = self.convert(&field.ty, &quote!(value.#name), false);
                    quote!(#name: #value)
                });
                quote!(Self { #(#fields),* })
            }
            Body::Newtype(ty) => {
                let value = self.convert(ty, &quote!(value.0), false);
                quote!(Self(#value))
            }
            Body::Union(variants) => {
                let arms = variants.iter().map(|variant| {
                    let name = ident(&variant.name);
                    match variant.ty.as_ref().map(|ty| self.convert(ty, &quote!(value), true)) {
                        Some(value) => quote!(#other::#name(value) => Self::#name(#value)),
                        None => quote!(#other::#name => Self::#name),
                    }
                });
                quote!(match value { #(#arms,)* })
            }
            Body::Enum(_) => quote!(*value),
        }
    }

    /// Converts `from`, which is a place or else a reference.
    fn convert(self, ty: &Ty, from: &TokenStream, is_reference: bool) -> TokenStream {
        if !ty.borrows(&|item| self.model.items[item].twin.is_some()) {
            return match (ty.traits(&self.model.items).copy, is_reference) {
                (true, true) => quote!(*#from),
                (true, false) => from.clone(),
                (false, _) => quote!(#from.clone()),
            };
        }
        let reference = if is_reference { from.clone() } else { quote!(&#from) };
        let inner = ty.inner().map(|inner| self.convert(inner, &quote!(value), true));
        let each = match ty.inner() {
            Some(Ty::Item(item)) => self.item_conversion(*item),
            _ => quote!(|value| #inner),
        };
        let runtime = &self.options.runtime;
        match ty {
            Ty::String if self.is_twin => quote!(#from.as_str()),
            Ty::String if is_reference => quote!((*#from).to_owned()),
            Ty::String => quote!(#from.to_owned()),
            Ty::Bytes { .. } if self.is_twin => quote!(&#from[..]),
            Ty::Bytes { is_shared: true } => quote!(#runtime::Bytes::copy_from_slice(#reference)),
            Ty::Bytes { is_shared: false } => quote!(#from.to_vec()),
            Ty::Array(_) => quote!(#from.iter().map(#each).collect()),
            Ty::Map { .. } => {
                let key = self.convert(&Ty::String, &quote!(key), true);
                quote!(#from.iter().map(|(key, value)| (#key, #inner)).collect())
            }
            Ty::Optional { .. } => quote!(#from.as_ref().map(#each)),
            Ty::Boxed(ty) => {
                let (boxed, value) =
                    (self.prelude("boxed", "Box"), self.convert(ty, &quote!(#from.as_ref()), true));
                quote!(#boxed::new(#value))
            }
            Ty::Item(item) => {
                let conversion = self.item_conversion(*item);
                quote!(#conversion(#reference))
            }
            Ty::Leaf(_) | Ty::Custom { .. } => quote!(#from.clone()),
        }
    }

    /// The function that makes this form of `item` from a reference to the other.
    fn item_conversion(self, item: usize) -> TokenStream {
        let Item { name, twin, .. } = &self.model.items[item];
        let path = self.path_to(item, twin.as_ref().filter(|_| self.is_twin).unwrap_or(name));
        quote!(#path::from)
    }
}
