//! How serde's names and forms meet the types of a schema.

use crate::program::{Layout, Node, Shape};

/// How closely a name matches a branch. A later variant wins over an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// It differs only in case, underscores and hyphens, as `TimestampMillis` and `Long` do.
    Respelt,
    SimpleName,
    FullName,
}

/// Whether the struct or the variant `name` is called after the type `node`.
pub(super) fn likeness(layout: &Layout, name: &str, node: Node) -> Option<Likeness> {
    let full = layout.branch_name(node);
    let simple = full.rsplit('.').next().unwrap_or(full);
    let letters =
        |text| str::bytes(text).filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase());
    let is_respelt = |other| letters(name).eq(letters(other));
    if name == full {
        Some(Likeness::FullName)
    } else if name == simple {
        Some(Likeness::SimpleName)
    } else {
        let is_logical = node.logical.is_some_and(|logical| is_respelt(logical.name()));
        let is_none = node.shape == Shape::Null && is_respelt("none");
        (is_respelt(simple) || is_logical || is_none).then_some(Likeness::Respelt)
    }
}

/// The one best of `candidates`. With a tie there is none.
pub(super) fn sole_best<R: Ord + Copy, T>(
    candidates: impl Iterator<Item = (Option<R>, T)>,
) -> Option<T> {
    let (mut best_rank, mut best) = (None, None);
    for (rank, candidate) in candidates {
        if rank > best_rank {
            (best_rank, best) = (rank, Some(candidate));
        } else if rank == best_rank {
            best = None;
        }
    }
    best
}

/// The branch of `union` that `name` is called after, and its position.
pub(super) fn branch_named(layout: &Layout, union: Node, name: &str) -> Option<(usize, Node)> {
    sole_best(
        layout.branches(union).enumerate().map(|branch| (likeness(layout, name, branch.1), branch)),
    )
}

/// The key of the record that `node` is, if that only wraps a newtype's value. apache-avro's derive
/// makes such records, with the one field `field_0`.
#[inline(always)]
pub(super) fn newtype_record(layout: &Layout, node: &Node) -> Option<u32> {
    let Shape::Record(key) = node.shape else { return None };
    matches!(&*layout.record(key).members.names, [name] if **name == *NEWTYPE_FIELD).then_some(key)
}

pub(super) const NEWTYPE_FIELD: &str = "field_0";

/// If `node` is one of the fixed in which apache-avro keeps a wide integer, in little-endian order:
/// its size, and whether it has a sign.
pub(super) fn wide_integer(layout: &Layout, node: Node) -> Option<(usize, bool)> {
    let Shape::Fixed(key) = node.shape else { return None };
    match (layout.definition(key).name.full(), layout.size(key)) {
        ("org.apache.avro.rust.u64", 8) => Some((8, false)),
        ("org.apache.avro.rust.u128", 16) => Some((16, false)),
        ("org.apache.avro.rust.i128", 16) => Some((16, true)),
        _ => None,
    }
}

/// What a type that has both a text and a compact form is told. It gets the compact one only where
/// the schema has plain bytes.
#[inline(always)]
pub(super) fn is_human_readable(node: &Node) -> bool {
    node.logical.is_some() || !matches!(node.shape, Shape::Bytes | Shape::Fixed(_))
}
