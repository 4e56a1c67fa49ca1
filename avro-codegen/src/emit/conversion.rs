//! The calls of a user's module that converts a field, or the values inside it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Path;
use syn::spanned::Spanned;

/// A module with `to_avro` and `from_avro`, and where in a field they are applied.
pub struct Conversion {
    pub module: Path,
    /// What lies around the converted value, from the inside out.
    pub containers: Vec<Container>,
}

pub enum Container {
    Option,
    List,
    /// With the type of its keys.
    Map(TokenStream),
}

impl Conversion {
    /// The type that is written and read.
    pub fn wire_type(&self) -> TokenStream {
        let (module, span) = (&self.module, self.module.span());
        self.containers.iter().fold(quote_spanned!(span=> #module::Avro), |ty, outer| match outer {
            Container::Option => quote_spanned!(span=> _avro::Option<#ty>),
            Container::List => quote_spanned!(span=> _avro::Vec<#ty>),
            Container::Map(key) => quote_spanned!(span=> _avro::Vec<(#key, #ty)>),
        })
    }

    /// A `Result` of the wire type, from a reference to the field.
    pub fn write(&self, reference: &TokenStream) -> TokenStream {
        let module = &self.module;
        let function = quote_spanned!(module.span()=> #module::to_avro);
        self.apply(&function, reference, "to_avro")
    }

    /// A `Result` of the field's type, from a value of the wire type.
    pub(super) fn read(&self, value: &TokenStream) -> TokenStream {
        let module = &self.module;
        let function = quote_spanned!(module.span()=> #module::from_avro);
        self.apply(&function, value, "from_avro")
    }

    fn apply(&self, function: &TokenStream, value: &TokenStream, direction: &str) -> TokenStream {
        let argument =
            |depth| if depth == self.containers.len() { value.clone() } else { quote!(value) };
        let innermost = argument(0);
        (1..).zip(&self.containers).fold(quote!(#function(#innermost)), |inner, (depth, outer)| {
            let each = match outer {
                Container::Option => format_ident!("option_{direction}"),
                Container::List => format_ident!("list_{direction}"),
                Container::Map(_) => format_ident!("map_{direction}"),
            };
            let argument = argument(depth);
            quote!(_avro::#each(#argument, |value| #inner))
        })
    }
}
