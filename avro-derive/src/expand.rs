//! The stages of the derive, and what both kinds of derive share.

use avro_codegen::__private::{Codec, Marker, Shape, avro_impl, hidden_block};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, Generics, parse_quote};

use crate::errors::Errors;
use crate::parse::{Field, Item};
use crate::requirement::Requirements;
use crate::syntax::{borrows_a_value, borrows_forever, mentions, words};
use crate::{check, checked, own};

/// What a type is in Avro.
pub(crate) struct Derived {
    pub(crate) shape: Shape,
    pub(crate) schema: Origin,
}

pub(crate) enum Origin {
    /// The type is its own marker.
    Own(Marker),
    /// It has the schema of another, which has this marker.
    Borrowed(TokenStream),
}

pub(crate) fn derive(input: &DeriveInput) -> TokenStream {
    let errors = Errors::default();
    let item = Item::parse(input, &errors);
    check::check(&item, &errors);
    let requirements = Requirements::new(&item);
    let derived = match &item.attributes.schema {
        Some(file) => checked::derive(&item, file, &requirements, &errors),
        None => own::derive(&item, &requirements, &errors),
    };

    let errors: Vec<_> =
        errors.into_vec().into_iter().map(syn::Error::into_compile_error).collect();
    let impls = match derived {
        Some(derived) if errors.is_empty() => impls(&item, derived),
        _ => stand_in(&item),
    };
    let runtime =
        item.attributes.runtime.as_ref().map_or(quote!(::avro_runtime), ToTokens::to_token_stream);
    let requirements = requirements.into_tokens();
    let block = hidden_block(&runtime, &quote!(#requirements #impls));
    quote!(#(#errors)* #block)
}

fn impls(item: &Item<'_>, Derived { shape, schema }: Derived) -> TokenStream {
    let generics = bounded(item, &quote!(_avro::Avro));
    let (marker, own_marker) = match schema {
        // One marker for all lifetimes, so that a writer takes values that borrow for any.
        Origin::Own(own) => (
            item.without_lifetimes().unwrap_or(quote!(Self)),
            Some(own.emit(item.ident, &generics)),
        ),
        Origin::Borrowed(marker) => (marker, None),
    };
    let avro = avro_impl(item.ident, &generics, &marker);

    let de = Codec::input_lifetime(item.generics);
    let (marker, decode_bounds) =
        (own_marker.is_some().then_some(marker), decode_bounds(item, &de));
    // A wrapper is bounded by what it wraps.
    let generics =
        |bound| if own_marker.is_some() { bounded(item, &bound) } else { item.generics.clone() };
    let ident = item.ident.clone();
    let mut codec =
        Codec { ident, generics: generics(quote!(_avro::Encode)), marker, shape, decode_bounds };
    let encode = codec.encode();
    codec.generics = generics(quote!(_avro::Decode<#de>));
    let decode = codec.decode();
    quote!(#avro #own_marker #encode #decode)
}

/// The fields that are written and read.
fn kept<'a>(item: &'a Item<'_>) -> impl Iterator<Item = &'a Field<'a>> {
    let is_converted = item.attributes.into.is_some() || item.attributes.try_from.is_some();
    item.fields().into_iter().filter(move |field| !is_converted && !field.attributes.has("skip"))
}

/// The types that must have a schema for a generic item to have one.
///
/// Those are its parameters, since a bound on a recursive field's whole type would be circular. But
/// the keys of a map or a set need more than that, and `T::Id` needs nothing of `T`.
pub(crate) fn generic_parts(item: &Item<'_>) -> Vec<TokenStream> {
    let mut parts = Vec::new();
    for parameter in item.generics.type_params().map(|parameter| &parameter.ident) {
        for ty in kept(item).map(Field::wire_type) {
            let words = words(&ty);
            let is_keyed = words.iter().any(|word| word.ends_with("Map") || word.ends_with("Set"));
            let is_recursive = words.iter().any(|word| item.ident == word || word == "Self");
            let is_projected =
                words.windows(2).any(|w| *parameter == w[0] && (w[1] == ":" || w[1] == "as"));
            let part = if is_projected || is_keyed && !is_recursive {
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

fn bounded(item: &Item<'_>, bound: &TokenStream) -> Generics {
    let mut generics = item.generics.clone();
    let bounds = generic_parts(item)
        .into_iter()
        .map::<syn::WherePredicate, _>(|ty| parse_quote!(#ty: #bound));
    generics.make_where_clause().predicates.extend(bounds);
    generics
}

/// A reference such as `&[i64]` can be written but not read, and `&'static str` can be read only
/// from static input. Neither must keep the type from being derived for.
fn decode_bounds(item: &Item<'_>, de: &syn::Lifetime) -> Vec<TokenStream> {
    let bound = |ty| match borrows_a_value(&ty) {
        true => Some(quote!(#ty: _avro::Decode<#de>)),
        false => borrows_forever(&ty).then(|| quote!(#de: 'static)),
    };
    kept(item).map(Field::wire_type).filter_map(bound).collect()
}

/// Impls for an item that has mistakes, so that its uses add no errors of their own.
fn stand_in(item: &Item<'_>) -> TokenStream {
    let (ident, de) = (item.ident, Codec::input_lifetime(item.generics));
    let (_, arguments, bounds) = item.generics.split_for_impl();
    let mut generics = item.generics.clone();
    generics.params.insert(0, parse_quote!(#de));
    generics.params.push(parse_quote!(_M: _avro::Marker));
    let (parameters, ..) = generics.split_for_impl();
    let avro = avro_impl(ident, item.generics, &quote!(_avro::Mistaken));
    quote! {
        #avro
        impl #parameters _avro::EncodeAs<_M> for #ident #arguments #bounds {
            fn encode_as<'_v>(&'_v self, _: &mut _avro::Encoder<'_v, '_>) -> _avro::Result<()> {
                ::core::unreachable!()
            }
        }
        impl #parameters _avro::DecodeAs<#de, _M> for #ident #arguments #bounds {
            fn decode_as<_R: _avro::Route>(_: _R, _: &mut _avro::Decoder<#de, '_>) -> _avro::Result<Self> {
                ::core::unreachable!()
            }
        }
    }
}
