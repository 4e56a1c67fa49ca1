//! The bounds that the impls of a generic item need.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, Lifetime, Type, WherePredicate, parse_quote};

use crate::containers::stand_in;
use crate::parse::{DefaultValue, Field, Item};
use crate::syntax::{borrows_a_value, borrows_forever, mentions, words};

/// The types that the runtime's `EmptyByDefault` is for.
const EMPTY_BY_DEFAULT: [&str; 10] = [
    "Option", "Vec", "VecDeque", "HashMap", "BTreeMap", "HashSet", "BTreeSet", "IndexMap",
    "IndexSet", "SmallVec",
];

/// The types that must have a schema for a generic item to have one. They also name an instance,
/// so which they are, and their order, can never change.
///
/// They are the item's parameters, since a bound on a recursive field's whole type would be
/// circular. But the keys of a map or a set need more than that, and `T::Id` needs nothing of `T`.
pub(crate) fn generic_parts(item: &Item<'_>) -> Vec<TokenStream> {
    parts_of(item, &kept(item).collect::<Vec<_>>())
}

/// The generic parts that `fields` add.
fn parts_of(item: &Item<'_>, fields: &[&Field<'_>]) -> Vec<TokenStream> {
    let mut parts = Vec::new();
    for parameter in item.generics.type_params().map(|parameter| &parameter.ident) {
        for field in fields {
            let ty = field.wire_type();
            let words = words(&ty);
            let is_keyed = words.iter().any(|word| word.ends_with("Map") || word.ends_with("Set"))
                && !field.attributes.has("map_as_array")
                // With a lone `u8` or a pair inside, the whole type could meet no bound.
                && syn::parse2(ty.clone()).is_ok_and(|ty| stand_in(&ty).is_none());
            let is_projected =
                words.windows(2).any(|w| *parameter == w[0] && (w[1] == ":" || w[1] == "as"));
            let part = if is_projected || is_keyed && !is_recursive(item, &ty) {
                ty
            } else {
                parameter.to_token_stream()
            };
            let is_new =
                !parts.iter().any(|known: &TokenStream| known.to_string() == part.to_string());
            if is_new && mentions(&words, parameter, item.ident) {
                parts.push(part);
            }
        }
    }
    parts
}

/// The item's generics, with `bound` on each generic part, and with what its defaults need.
pub(crate) fn bounded(item: &Item<'_>, bound: &TokenStream) -> Generics {
    let parts = generic_parts(item).into_iter().map(|ty| quote!(#ty: #bound));
    let flattened = kept(item).filter(|field| field.attributes.has("flatten"));
    let flattened = flattened.map(|field| field.ty).filter(|ty| {
        item.generics
            .type_params()
            .any(|parameter| parameter.ident == ty.to_token_stream().to_string())
    });
    let bounds =
        parts.chain(default_bounds(item)).chain(flattened.map(|ty| quote!(#ty: _avro::Flatten)));
    let mut generics = item.generics.clone();
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.extend(bounds.map::<WherePredicate, _>(|bound| parse_quote!(#bound)));
    generics
}

/// Whether the default of `field` is known to be empty, whatever the item's arguments are. That
/// asks nothing of them, so a generic type that holds the item needs no further bound either.
pub(crate) fn has_empty_default(item: &Item<'_>, field: &Field<'_>) -> bool {
    let Type::Path(path) = field.ty else { return false };
    let name = path.path.segments.last().map(|segment| segment.ident.to_string());
    matches!(field.attributes.default, Some(DefaultValue::Trait))
        && field.attributes.with.is_none()
        && !field.attributes.has("null_last")
        && name.is_some_and(|name| EMPTY_BY_DEFAULT.contains(&&*name))
        && is_generic(item, field.ty)
}

/// A default is made and then encoded, to become a part of the schema.
fn default_bounds(item: &Item<'_>) -> Vec<TokenStream> {
    let mut bounds = Vec::new();
    if matches!(item.struct_default(), Some(DefaultValue::Trait)) && is_generic(item, item.ident) {
        bounds.push(quote!(Self: _avro::Default));
    }
    for field in kept(item).filter(|field| is_generic(item, field.ty)) {
        let (ty, default) = (field.ty, &field.attributes.default);
        if matches!(default, Some(DefaultValue::Trait)) {
            bounds.push(quote!(#ty: _avro::Default));
        }
        if default.as_ref().or(item.struct_default()).is_some() && !has_empty_default(item, field) {
            let parts = match is_recursive(item, &field.wire_type()) {
                true => generic_parts(item),
                false => parts_of(item, &[field]),
            };
            bounds.extend(parts.iter().map(|part| quote!(#part: _avro::Encode)));
        }
    }
    bounds
}

/// What only decoding needs, from input that lives for `de`.
///
/// A reference such as `&[i64]` can be written but not read, and `&'static str` can be read only
/// from static input. Neither must keep the type from being derived for. A skipped field is filled
/// with its default.
pub(crate) fn decode_bounds(item: &Item<'_>, de: &Lifetime) -> Vec<TokenStream> {
    let borrowing = |ty| match borrows_a_value(&ty) {
        true => Some(quote!(#ty: _avro::Decode<#de>)),
        false => borrows_forever(&ty).then(|| quote!(#de: 'static)),
    };
    let skipped = |field: &Field<'_>| {
        let (ty, attributes) = (field.ty, &field.attributes);
        let takes_trait = match &attributes.default {
            Some(default) => matches!(default, DefaultValue::Trait),
            None => item.struct_default().is_none(),
        };
        (attributes.has("skip") && takes_trait && is_generic(item, ty))
            .then(|| quote!(#ty: _avro::Default))
    };
    let borrowing = kept(item).map(Field::wire_type).filter_map(borrowing);
    borrowing.chain(item.fields().into_iter().filter_map(skipped)).collect()
}

/// The fields that are written and read.
fn kept<'a>(item: &'a Item<'_>) -> impl Iterator<Item = &'a Field<'a>> {
    let is_converted = item.is_converted();
    item.fields().into_iter().filter(move |field| !is_converted && !field.attributes.has("skip"))
}

fn is_recursive(item: &Item<'_>, ty: &TokenStream) -> bool {
    words(ty).iter().any(|word| item.ident == word || word == "Self")
}

/// Whether `ty` depends on a type parameter of the item.
fn is_generic(item: &Item<'_>, ty: &impl ToTokens) -> bool {
    let ty = ty.to_token_stream();
    let (words, is_recursive) = (words(&ty), is_recursive(item, &ty));
    item.generics.type_params().any(|p| is_recursive || words.iter().any(|word| p.ident == word))
}
