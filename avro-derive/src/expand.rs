//! Runs the stages of the derive, and puts their output together.

use avro_codegen::__private::{Codec, avro_impl, hidden_block};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, parse_quote};

use crate::derived::{Derived, Origin};
use crate::errors::Errors;
use crate::generics::{bounded, decode_bounds};
use crate::parse::Item;
use crate::requirement::Requirements;
use crate::{check, checked, own, serde_mismatch};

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
    let warnings = errors.is_empty().then(|| serde_mismatch::warnings(&item));
    let impls = match derived {
        Some(derived) if errors.is_empty() => impls(&item, derived),
        _ => placeholder_impls(&item),
    };
    let runtime =
        item.attributes.runtime.as_ref().map_or(quote!(::avro_runtime), ToTokens::to_token_stream);
    let requirements = requirements.into_tokens();
    let block = hidden_block(&runtime, quote!(#requirements #impls));
    quote!(#(#errors)* #warnings #block)
}

fn impls(item: &Item<'_>, Derived { shape, schema }: Derived) -> TokenStream {
    let generics = bounded(item, &quote!(_avro::Avro));
    let can_be_flattened = matches!(&schema, Origin::Own(own) if own.fields.is_some());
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
    let mut codec = Codec {
        ident,
        generics: generics(quote!(_avro::Encode)),
        marker,
        shape,
        decode_bounds,
        can_be_flattened,
    };
    let encode = codec.encode();
    codec.generics = generics(quote!(_avro::Decode<#de>));
    let decode = codec.decode();
    quote!(#avro #own_marker #encode #decode)
}

/// Impls for an item that has mistakes, so that its uses add no errors of their own.
fn placeholder_impls(item: &Item<'_>) -> TokenStream {
    let (ident, de) = (item.ident, Codec::input_lifetime(item.generics));
    let (own_parameters, arguments, bounds) = item.generics.split_for_impl();
    let mut generics = item.generics.clone();
    generics.params.insert(0, parse_quote!(#de));
    generics.params.push(parse_quote!(_M: _avro::Marker));
    let (parameters, ..) = generics.split_for_impl();
    let avro = avro_impl(ident, item.generics, &quote!(_avro::ErrorPlaceholder));
    quote! {
        #avro
        impl #own_parameters _avro::Flatten for #ident #arguments #bounds {}
        impl #parameters _avro::EncodeAs<_M> for #ident #arguments #bounds {
            fn encode_as<'_v>(&'_v self, _: &mut _avro::Encoder<'_v, '_>) -> _avro::Result<()> {
                ::core::unreachable!()
            }
        }
        impl #parameters _avro::DecodeAs<#de, _M> for #ident #arguments #bounds {
            fn decode_as<_R: _avro::ReadMode>(_: _R, _: &mut _avro::Decoder<#de, '_>) -> _avro::Result<Self> {
                ::core::unreachable!()
            }
        }
    }
}
