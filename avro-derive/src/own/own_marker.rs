//! The Avro type that a Rust type has of itself, and the error if it has none.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{PathSegment, Type};

use crate::containers::{stand_in, type_arguments};
use crate::requirement::{Cause, Requirements};
use crate::syntax::{own_cow, shown, words};

const CONVERT_OR_SKIP: &str = "convert the field with `#[avro(with = \"module\")]`, or leave it out \
                               with `#[avro(skip)]`";

/// The marker of `ty`, which the compiler checks that it has.
pub(super) fn own_marker(ty: &TokenStream, requirements: &Requirements<'_>) -> TokenStream {
    let wanted = match own_cow(ty) {
        Some(owned) => quote!(_avro::Fitting<_avro::Retyped<#owned>>),
        None => any_schema(ty),
    };
    let parsed = syn::parse2(ty.clone()).ok();
    let Some(collection) = parsed.as_ref().and_then(map_or_set) else {
        return requirements.require(ty, &wanted, |_| no_avro_type(ty));
    };
    let name = collection.ident.to_string();
    let (known, arguments) = match name.ends_with("Map") {
        true => (
            "maps are std's `HashMap` and `BTreeMap`, `Vec<(K, V)>`, which keeps its order, and \
              with the feature `indexmap` that crate's `IndexMap`",
            2,
        ),
        false => (
            "sets are std's `HashSet` and `BTreeSet`, and with the feature `indexmap` that \
             crate's `IndexSet`",
            1,
        ),
    };
    // Any further argument is a hasher.
    let mut parts: Vec<_> =
        type_arguments(collection).take(arguments).map(Type::to_token_stream).collect();
    let value = parts.pop().map(|part| Cause {
        problem: no_avro_type(&part),
        wanted: any_schema(&part),
        part,
    });
    let key = parts.pop().map(|part| Cause {
        problem: format!(
            "the keys of an Avro map are strings, and `{}` is none; use a `Vec` of a struct with a \
             key and a value, add Iceberg's `#[avro(map_as_array)]`, {CONVERT_OR_SKIP}",
            shown(&part),
        ),
        part,
        wanted: quote!(_avro::Exactly<_avro::String>),
    });
    let causes: Vec<_> = key.into_iter().chain(value).collect();
    requirements.require_with_causes(ty, &wanted, &causes, |rust| {
        format!(
            "`{rust}` has no Avro type: the supported {known}; use one of those, {CONVERT_OR_SKIP}"
        )
    })
}

/// What to ask of a type that may have any schema.
fn any_schema(ty: &TokenStream) -> TokenStream {
    match syn::parse2(ty.clone()).ok().as_ref().and_then(stand_in) {
        Some(stand_in) => quote!(_avro::Like<#stand_in>),
        None => quote!(_avro::Any),
    }
}

fn no_avro_type(ty: &TokenStream) -> String {
    let words = words(ty);
    let has = |names: &[&str]| words.iter().any(|word| names.contains(&&**word));
    let hint = if has(&["SmallVec"]) {
        " (`SmallVec` needs the feature `smallvec`)"
    } else if has(&["OffsetDateTime", "UtcDateTime", "PrimitiveDateTime"]) {
        " (the crate `time` needs the feature `time`)"
    } else if words.windows(2).any(|pair| pair == ["<", "u8"] || pair == ["<", "("]) {
        " (a lone `u8` and a pair have one only inside the standard containers, and a pair in a \
         `Vec` only if it starts with text or a number)"
    } else {
        ""
    };
    format!("`{}` has no Avro type{hint}; derive `Avro` for it, {CONVERT_OR_SKIP}", shown(ty))
}

/// The outermost part of `ty` that is spelt as a map or a set is, such as `IndexMap<K, V>`.
fn map_or_set(ty: &Type) -> Option<&PathSegment> {
    let last = match ty {
        Type::Path(path) => path.path.segments.last()?,
        Type::Group(group) => return map_or_set(&group.elem),
        Type::Reference(reference) => return map_or_set(&reference.elem),
        _ => return None,
    };
    let name = last.ident.to_string();
    if (name.ends_with("Map") || name.ends_with("Set")) && type_arguments(last).next().is_some() {
        return Some(last);
    }
    type_arguments(last).find_map(map_or_set)
}
