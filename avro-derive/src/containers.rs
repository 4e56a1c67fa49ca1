//! Reads the standard containers off the spelling of a type, for what traits can't tell.

use avro_codegen::__private::Container;
use quote::ToTokens;
use syn::{GenericArgument, PathArguments, PathSegment, Type, parse_quote};

const LISTS: &[&str] = &["Vec", "VecDeque"];
const MAPS: &[&str] = &["HashMap", "BTreeMap", "IndexMap"];
/// The others whose schema follows from that of their argument.
const WRAPPERS: &[&str] =
    &["Option", "Box", "Rc", "Arc", "Cow", "SmallVec", "HashSet", "BTreeSet", "IndexSet"];
/// Types that can't be the key of a map.
const NOT_TEXT: &[&str] = &[
    "bool", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64",
    "u128", "usize",
];

/// `ty` without the invisible brackets that a macro puts around it.
fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    let Type::Path(path) = bare(ty) else { return None };
    path.path.segments.last()
}

/// Whether the last name in the path of `ty` is one of `names`.
pub(crate) fn is_called(ty: &Type, names: &[&str]) -> bool {
    last_segment(ty).is_some_and(|last| names.iter().any(|name| last.ident == name))
}

pub(crate) fn type_arguments(segment: &PathSegment) -> impl Iterator<Item = &Type> {
    let arguments = match &segment.arguments {
        PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    };
    arguments.into_iter().flatten().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// The options, lists and maps of `ty`, from the inside out. `Vec<u8>` is one value.
pub(crate) fn containers(ty: &Type) -> Vec<Container> {
    let arguments: Vec<_> = last_segment(ty).into_iter().flat_map(type_arguments).collect();
    let (outermost, inner) = match arguments[..] {
        [value] if is_called(ty, &["Option"]) => (Container::Option, value),
        [item] if is_called(ty, LISTS) && !is_called(item, &["u8"]) => (Container::List, item),
        [key, value, ..] if is_called(ty, MAPS) => (Container::Map(key.to_token_stream()), value),
        _ => return Vec::new(),
    };
    containers(inner).into_iter().chain([outermost]).collect()
}

/// A type that has the schema which `ty` should have, if `ty` holds a lone `u8` or a pair. Those
/// can't have one by a trait, since `Vec<u8>` is bytes and `Vec<(K, V)>` is a map.
pub(crate) fn stand_in(ty: &Type) -> Option<Type> {
    let mut stand_in = ty.clone();
    replace(&mut stand_in);
    (stand_in.to_token_stream().to_string() != ty.to_token_stream().to_string()).then_some(stand_in)
}

fn replace(ty: &mut Type) {
    let is_vec = is_called(ty, &["Vec"]);
    let is_container = [LISTS, MAPS, WRAPPERS].iter().any(|names| is_called(ty, names));
    let is_byte = is_called(ty, &["u8"]);
    match ty {
        _ if is_byte => *ty = parse_quote!(::core::primitive::u16),
        Type::Group(group) => replace(&mut group.elem),
        Type::Paren(paren) => replace(&mut paren.elem),
        Type::Reference(reference) => replace(&mut reference.elem),
        Type::Array(array) => replace_unless_byte(&mut array.elem),
        Type::Slice(slice) => replace_unless_byte(&mut slice.elem),
        Type::Tuple(tuple) => {
            tuple.elems.iter_mut().for_each(replace);
            if tuple.elems.len() == 2 {
                let elements = &tuple.elems;
                *ty = parse_quote!(_avro::Pair<#elements>);
            }
        }
        Type::Path(path) if is_container => {
            let last = path.path.segments.last_mut().map(|last| &mut last.arguments);
            let Some(PathArguments::AngleBracketed(list)) = last else { return };
            for argument in &mut list.args {
                match argument {
                    GenericArgument::Type(item) if is_vec => replace_in_vec(item),
                    GenericArgument::Type(inner) => replace(inner),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

fn replace_unless_byte(item: &mut Type) {
    if !is_called(item, &["u8"]) {
        replace(item);
    }
}

/// A pair stays the entry of a map, unless its first half is plainly no text.
fn replace_in_vec(item: &mut Type) {
    match item {
        Type::Group(group) => replace_in_vec(&mut group.elem),
        Type::Tuple(pair) if pair.elems.len() == 2 && !is_called(&pair.elems[0], NOT_TEXT) => {
            replace(&mut pair.elems[1]);
        }
        _ => replace_unless_byte(item),
    }
}
