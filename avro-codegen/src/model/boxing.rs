//! What to box so that recursive types have a size.
//!
//! An array or a map needs no box. Any other cycle that has a finite value passes through an
//! option or a union's branch, and the box goes there: it is then paid for only where the data
//! does recurse. A field that is always there is boxed only in a cycle with no such way out.

use std::mem;

use super::{Body, Item, Ty};
use crate::graph;

/// A place where one item holds another inline.
struct Link<'a> {
    holder: usize,
    held: usize,
    is_optional: bool,
    ty: &'a mut Ty,
}

pub(super) fn break_cycles(items: &mut [Item<'_>]) {
    let count = items.len();
    for only_optional in [true, false] {
        let links = links(items);
        let cycle = graph::cycle_numbers(count, links.iter().map(|link| (link.holder, link.held)));
        for link in links {
            if cycle[link.holder] == cycle[link.held] && (link.is_optional || !only_optional) {
                put_in_box(link.ty);
            }
        }
    }
}

/// Boxes `ty`, or the value of an option.
pub(super) fn put_in_box(ty: &mut Ty) {
    match ty {
        Ty::Optional { value, .. } => put_in_box(value),
        _ => *ty = Ty::Boxed(mem::replace(ty, Ty::String).into()),
    }
}

fn links<'a>(items: &'a mut [Item<'_>]) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    for (holder, item) in items.iter_mut().enumerate() {
        let (types, are_optional): (Vec<_>, _) = match &mut item.body {
            Body::Record(fields) => (fields.iter_mut().map(|field| &mut field.ty).collect(), false),
            Body::Union(variants) => (variants.iter_mut().flat_map(|v| &mut v.ty).collect(), true),
            Body::Enum(_) | Body::Newtype(_) => continue,
        };
        for ty in types {
            let (ty, is_optional) = match ty {
                Ty::Optional { value, .. } => (&mut **value, true),
                ty => (ty, are_optional),
            };
            if let Ty::Item(held) = *ty {
                links.push(Link { holder, held, is_optional, ty });
            }
        }
    }
    links
}
