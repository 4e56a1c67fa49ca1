//! What a definition's JSON has beside its name and its type.

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::{Value, json};

use crate::parse::Attributes;

/// The runtime's `Members`. The doc is left to the compiler, as a line may be `include_str!(..)`.
pub(super) fn members(attributes: &Attributes, extra: Vec<(&str, Value)>) -> TokenStream {
    let aliases: Vec<_> = attributes.aliases.iter().map(|alias| alias.value()).collect();
    let aliases = (!aliases.is_empty()).then(|| ("aliases", json!(aliases)));
    let own = extra.into_iter().chain(aliases).map(|(key, value)| (key.to_owned(), value));
    let custom =
        attributes.properties.iter().map(|property| (property.key.value(), property.value.clone()));
    let json: String =
        own.chain(custom).map(|(key, value)| format!(",{}:{value}", json!(key))).collect();
    let docs = &attributes.docs;
    quote!(_avro::Members { doc: &[#(#docs),*], json: #json })
}
