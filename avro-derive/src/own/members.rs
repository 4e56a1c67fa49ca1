//! What a definition has beside its name and its type.

use proc_macro2::TokenStream;
use quote::quote;

use crate::parse::Attributes;

/// The runtime's `Members`. The doc is left to the compiler, as a line may be `include_str!(..)`.
pub(super) fn members(Attributes { docs, aliases, properties, .. }: &Attributes) -> TokenStream {
    let properties = properties.iter().map(|property| {
        let (key, json) = (&property.key, property.value.to_string());
        quote!((#key, #json))
    });
    quote!(_avro::Members { doc: &[#(#docs),*], aliases: &[#(#aliases),*], properties: &[#(#properties),*] })
}
