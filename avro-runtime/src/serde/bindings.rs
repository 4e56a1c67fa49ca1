//! What has been learnt about the Rust types that a schema is read or written as.
//!
//! serde tells of a type only while a value of it passes through. What follows from that
//! is worked out once, and kept with the schema.

use std::any::type_name;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::de::VariantTable;
use super::names::branch_named;
use crate::program::{FieldDefault, Layout, Node, Shape};

/// The names of a struct's fields or of an enum's variants, as serde gives them.
pub(super) type Names = &'static [&'static str];

pub(super) struct Bindings {
    /// For each of the layout's named types and each Rust type: whether its fields can be handed
    /// over as a sequence, with no names.
    in_sequence: Box<[Memo<TypeKey, bool>]>,
    variants: Memo<(TypeKey, Node), VariantTable>,
    /// For each of the layout's parts, the first Rust name that was found to be that branch's.
    branch_names: Box<[OnceLock<&'static str>]>,
    /// The branch that a name is for, by the union's first part and the name's address and length.
    named_branches: Memo<(u32, usize, usize), Option<usize>>,
}

/// Tells Rust types apart by the addresses of their names. One type may have several keys.
#[derive(Clone, Copy, PartialEq)]
struct TypeKey {
    visitor: usize,
    names: usize,
    name_count: usize,
}

impl TypeKey {
    #[inline(always)]
    fn of<V>(names: Names) -> Self {
        let visitor = type_name::<V>().as_ptr().addr();
        Self { visitor, names: names.as_ptr().addr(), name_count: names.len() }
    }
}

impl Bindings {
    #[inline]
    pub(super) fn of(layout: &Layout) -> &Arc<Self> {
        layout.attachment(|| {
            let in_sequence = (0..layout.named_count()).map(|_| Memo::new()).collect();
            let branch_names = (0..layout.part_count()).map(|_| OnceLock::new()).collect();
            Arc::new(Self {
                in_sequence,
                variants: Memo::new(),
                branch_names,
                named_branches: Memo::new(),
            })
        })
    }

    /// Whether the visitor `V` of a struct with these `fields` can take the record's fields as a
    /// sequence, which spares it from matching each name. Every derived visitor can.
    #[inline(always)]
    pub(super) fn takes_sequence<V>(&self, layout: &Layout, record: u32, fields: Names) -> bool {
        *self.in_sequence[record as usize].get(TypeKey::of::<V>(fields), || {
            let names = layout.record(record).members.names.iter().map(|name| &**name);
            type_name::<V>().contains("::__Visitor") && names.eq(fields.iter().copied())
        })
    }

    /// The branch of a [`Shape::Union`] that the Rust type or variant `name` is called after. It is
    /// found at once if it is at position `likely`.
    #[inline]
    pub(super) fn branch_named(
        &self,
        layout: &Layout,
        union: &Node,
        name: &'static str,
        likely: usize,
    ) -> Option<usize> {
        let Shape::Union { first, count } = union.shape else { return None };
        let known = &self.branch_names[first as usize..][..count as usize];
        if known.get(likely).and_then(OnceLock::get).is_some_and(|known| std::ptr::eq(*known, name))
        {
            return Some(likely);
        }
        *self.named_branches.get((first, name.as_ptr().addr(), name.len()), || {
            let (index, _) = branch_named(layout, *union, name)?;
            known[index].get_or_init(|| name);
            Some(index)
        })
    }

    /// Which of the `variants` of the enum that `V` makes takes each branch of the type `declared`.
    #[inline]
    pub(super) fn variants<V>(
        &self,
        layout: &Layout,
        declared: Node,
        variants: Names,
    ) -> &VariantTable {
        let key = (TypeKey::of::<V>(variants), declared);
        self.variants.get(key, || VariantTable::new(layout, declared, variants))
    }
}

/// A short list that only grows, and that threads read with no lock.
struct Memo<K, V>(OnceLock<Box<(K, V, Self)>>);

impl<K: Copy + PartialEq, V> Memo<K, V> {
    fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline(always)]
    fn get(&self, key: K, make: impl Fn() -> V) -> &V {
        let mut memo = self;
        loop {
            let (found, value, next) =
                &**memo.0.get_or_init(|| Box::new((key, make(), Self::new())));
            if *found == key {
                return value;
            }
            memo = next;
        }
    }
}

/// The bytes of a default, in memory that is never freed, so that a `&str` can borrow from them as
/// it does from the input. Each distinct default of a reader's schema is kept once.
pub(super) fn lasting_bytes(default: &FieldDefault) -> &'static [u8] {
    static KEPT: Mutex<BTreeSet<&'static [u8]>> = Mutex::new(BTreeSet::new());
    default.lasting.get_or_init(|| {
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes =
            kept.get(&*default.bytes).copied().unwrap_or_else(|| Box::leak(default.bytes.clone()));
        kept.insert(bytes);
        bytes
    })
}
