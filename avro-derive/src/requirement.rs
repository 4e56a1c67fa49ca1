//! What the macro can't see of a field's type, it has the compiler check.
//!
//! Each requirement is a trait of its own, which only the right Rust types have, and whose
//! `Marker` the codecs then use. A wrong type thus gives one error, at that type, in our words.

use std::cell::RefCell;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

#[derive(Default)]
pub(crate) struct Requirements(RefCell<Vec<TokenStream>>);

/// What a Rust type must be.
pub(crate) enum Wanted {
    /// One that has this marker.
    Marker(TokenStream),
    /// One whose own marker fits this pattern.
    Pattern(TokenStream),
}

/// The error. `{Self}` in it stands for the Rust type.
pub(crate) struct Wording {
    pub(crate) message: String,
    pub(crate) label: String,
    pub(crate) note: String,
}

impl Requirements {
    /// The marker for `ty`.
    pub(crate) fn require(
        &self,
        ty: &TokenStream,
        wanted: Wanted,
        wording: &Wording,
    ) -> TokenStream {
        let name = format_ident!("_Field{}", self.0.borrow().len(), span = ty.span());
        let (bounds, marker) = match wanted {
            Wanted::Marker(marker) => (quote!(), marker),
            Wanted::Pattern(pattern) => (
                quote!(_T: _avro::Avro<Marker: _avro::Fits<#pattern>>,),
                quote!(<<_T as _avro::Avro>::Marker as _avro::Fits<#pattern>>::Marker),
            ),
        };
        let [message, label, note] = [&wording.message, &wording.label, &wording.note]
            .map(|text| text.replace('{', "{{").replace('}', "}}").replace("{{Self}}", "{Self}"));
        self.add(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
            pub trait #name {
                type Marker: _avro::Marker;
            }
            #[diagnostic::do_not_recommend]
            impl<_T> #name for _T where #bounds _T: _avro::EncodeAs<#marker> {
                type Marker = #marker;
            }
        });
        quote_spanned!(ty.span()=> <#ty as #name>::Marker)
    }

    /// Any other item that the impls need beside them.
    pub(crate) fn add(&self, item: TokenStream) {
        self.0.borrow_mut().push(item);
    }

    pub(crate) fn into_tokens(self) -> TokenStream {
        self.0.into_inner().into_iter().collect()
    }
}
