//! What a field's attributes add to its type: custom properties, and Iceberg's ids and maps.

use proc_macro2::TokenStream;
use quote::quote;

use crate::errors::Errors;
use crate::parse::{Field, Property};
use crate::requirement::Requirements;

/// Returns an expression for each property that the runtime's `with_type_properties` is to add.
pub(super) fn type_properties(field: &Field<'_>) -> Vec<TokenStream> {
    let (attributes, mut all) = (&field.attributes, Vec::new());
    let custom = [
        (quote!(Outermost), &attributes.type_properties),
        (quote!(Innermost), &attributes.item_properties),
    ];
    for (layer, properties) in custom {
        for Property { key, value } in properties {
            let json = value.to_string();
            all.push(quote!((_avro::Layer::#layer, #key, #json)));
        }
    }
    // A map that is stored as an array has its ids in its marker.
    let in_marker = usize::from(attributes.has("map_as_array"));
    let ids = [
        (quote!(Array), "element-id", &attributes.element_ids, 0),
        (quote!(Map), "key-id", &attributes.key_ids, in_marker),
        (quote!(Map), "value-id", &attributes.value_ids, in_marker),
    ];
    for (layer, key, ids, in_marker) in ids {
        for (depth, id) in ids.iter().skip(in_marker).enumerate() {
            let json = id.to_string();
            all.push(quote!((_avro::Layer::#layer(#depth), #key, #json)));
        }
    }
    all
}

/// Returns the marker of a field that has `map_as_array`.
pub(super) fn map_as_array(
    field: &Field<'_>,
    requirements: &Requirements<'_>,
    errors: &Errors,
) -> Option<TokenStream> {
    let attributes = &field.attributes;
    let attribute = attributes.key("map_as_array")?;
    if let Some(logical) = attributes.key("logical_type") {
        let help = "give the key or the value a Rust type that has the logical type";
        errors.at(logical, format!("`logical_type` has no use with `map_as_array`; {help}"));
    }
    let Some((key, value)) = attributes.key_ids.first().zip(attributes.value_ids.first()) else {
        let example = "`map_as_array, key_id = 2, value_id = 3`";
        errors.at(attribute, format!("the key and the value each need an id, as in {example}"));
        return Some(TokenStream::new());
    };
    if key == value {
        errors.at(attribute, "the key and the value need different ids");
    }
    Some(requirements.require(
        &field.wire_type(),
        &quote!(_avro::AsEntries<#key, #value>),
        |rust| {
            format!(
                "`{rust}` can't have `map_as_array`, which takes a `HashMap`, a `BTreeMap` or a \
             `Vec<(K, V)>` whose key and value have Avro types, or an `Option` of one"
            )
        },
    ))
}
