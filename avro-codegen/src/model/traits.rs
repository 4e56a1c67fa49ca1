//! Which standard traits each item can derive, and whether it holds anything to borrow.

use super::{Item, Ty};
use crate::graph;

/// The traits beyond `Debug`, `Clone` and `PartialEq`, which every type has.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub(crate) copy: bool,
    pub(crate) eq: bool,
    /// `Hash` and `Ord`.
    pub(crate) key: bool,
    /// `Copy`, for the borrowing twin.
    pub(crate) twin_copy: bool,
}

impl Traits {
    pub(super) const ALL: Self = Self { copy: true, eq: true, key: true, twin_copy: true };
    pub(super) const NONE: Self = Self { copy: false, eq: false, key: false, twin_copy: false };
    pub(super) const FLOAT: Self = Self { eq: false, key: false, ..Self::ALL };
    pub(super) const HEAP: Self = Self { copy: false, twin_copy: false, ..Self::ALL };
    pub(super) const EQ: Self = Self { eq: true, ..Self::NONE };

    fn and(self, other: Self) -> Self {
        Self {
            copy: self.copy && other.copy,
            eq: self.eq && other.eq,
            key: self.key && other.key,
            twin_copy: self.twin_copy && other.twin_copy,
        }
    }
}

/// Sets each item's traits, and returns for each whether it holds text or bytes.
pub(super) fn infer(items: &mut [Item<'_>]) -> Vec<bool> {
    let mut edges = Vec::new();
    for (holder, item) in items.iter().enumerate() {
        edges.extend(item.body.types().into_iter().filter_map(|ty| Some((holder, ty.item()?))));
    }
    // The items of a cycle hold each other, so they agree. Until their turn they count as having
    // every trait and no text.
    let mut borrows = vec![false; items.len()];
    for cycle in graph::cycles(items.len(), edges) {
        let types: Vec<_> = cycle.iter().flat_map(|&item| items[item].body.types()).collect();
        let traits = types.iter().fold(Traits::ALL, |all, ty| all.and(ty.traits(items)));
        let any_borrows = types.iter().any(|ty| ty.borrows(&|item| borrows[item]));
        for item in cycle {
            (items[item].traits, borrows[item]) = (traits, any_borrows);
        }
    }
    borrows
}

impl Ty {
    pub(crate) fn traits(&self, items: &[Item<'_>]) -> Traits {
        match self {
            Self::Leaf(leaf) => leaf.traits,
            Self::Custom { .. } => Traits::NONE,
            Self::String | Self::Bytes { .. } => Traits { copy: false, ..Traits::ALL },
            Self::Item(item) => items[*item].traits,
            Self::Optional { value, .. } => value.traits(items),
            Self::Map { values, is_ordered: false } => Traits::EQ.and(values.traits(items)),
            Self::Array(inner) | Self::Boxed(inner) | Self::Map { values: inner, .. } => {
                Traits::HEAP.and(inner.traits(items))
            }
        }
    }

    /// Whether the type holds text or bytes. `item_borrows` answers for items.
    pub(crate) fn borrows(&self, item_borrows: &dyn Fn(usize) -> bool) -> bool {
        match self {
            Self::String | Self::Bytes { .. } | Self::Map { .. } => true,
            Self::Item(item) => item_borrows(*item),
            _ => self.inner().is_some_and(|inner| inner.borrows(item_borrows)),
        }
    }
}
