//! Measures how deep each named type nests, and finds those whose datums take no bytes.
//!
//! A reference to a record that leads back again counts for nothing: data can go round such a cycle
//! any number of times, so it is bounded where it is decoded. This makes the depth of a type the
//! same whichever type the schema starts from. A record in a cycle is never empty: either it
//! contains itself, or the way back leads through a union, an array or a map, which take a byte.

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Kind, NamedId, Table, Type};
use crate::limits::{Limit, Limits};

/// Sets `is_empty`, and reports a definition or one of the `outer` types that nests too deeply.
pub(super) fn measure<'a>(
    table: &mut Table,
    mut outer: impl Iterator<Item = &'a Type>,
    limits: &Limits,
    report: &mut Report,
) {
    let mut depths = vec![0; table.named.len()];
    let mut too_deep = None;
    for group in cycles(table) {
        let of_record = |id: &NamedId| match &table[*id].definition {
            Definition::Record { fields, .. } => {
                1 + fields.iter().map(|field| depth(&field.ty, &depths)).max().unwrap_or(0)
            }
            _ => 0,
        };
        // All are measured before any is stored, so that within the group each counts as zero.
        let measured: Vec<_> = group.iter().map(of_record).collect();
        for (id, depth) in group.into_iter().zip(measured) {
            depths[id.0] = depth;
            table.named[id.0].is_empty = takes_no_bytes(table, id);
            if depth > limits.nesting {
                too_deep.get_or_insert(table[id].span);
            }
        }
    }

    let outer_too_deep = || outer.find(|ty| depth(ty, &depths) > limits.nesting).map(|ty| ty.span);
    if let Some(span) = too_deep.or_else(outer_too_deep) {
        let label =
            format!("this holds more than {} levels of records, arrays and maps", limits.nesting);
        let error = Diagnostic::error("the schema is nested too deeply").label(table, span, label);
        report.error(error.limit(Limit::Nesting, limits));
    }
}

/// Sets `is_empty` in a table in which it is false throughout.
pub(crate) fn mark_empty(table: &mut Table) {
    for id in cycles(table).into_iter().flatten() {
        table.named[id.0].is_empty = takes_no_bytes(table, id);
    }
}

fn takes_no_bytes(table: &Table, id: NamedId) -> bool {
    match &table[id].definition {
        Definition::Record { fields, .. } => fields.iter().all(|field| table.is_empty(&field.ty)),
        Definition::Enum { .. } => false,
        Definition::Fixed { size } => *size == 0,
    }
}

fn depth(ty: &Type, named: &[usize]) -> usize {
    match &ty.kind {
        Kind::Array(inner) | Kind::Map(inner) => 1 + depth(inner, named),
        Kind::Union(branches) => {
            branches.iter().map(|branch| depth(branch, named)).max().unwrap_or(0)
        }
        Kind::Named(id) => named[id.0],
        _ => 0,
    }
}

/// Groups the named types into those that reach each other. A group comes after all that it reaches.
///
/// This is Kosaraju's algorithm. A graph library would add to the build of every user's program.
fn cycles(table: &Table) -> Vec<Vec<NamedId>> {
    let count = table.named.len();
    let (mut uses, mut users) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for user in table.ids() {
        for field in table[user].fields() {
            field.ty.references(&mut |used| {
                uses[user.0].push(used);
                users[used.0].push(user);
            });
        }
    }
    let mut seen = vec![false; count];
    let order: Vec<_> = table.ids().flat_map(|id| post_order(id, &users, &mut seen)).collect();
    seen.fill(false);
    let groups = order.into_iter().rev().map(|id| post_order(id, &uses, &mut seen));
    groups.filter(|group| !group.is_empty()).collect()
}

/// Lists what `start` reaches that was not seen before, each after all that it leads to.
fn post_order(start: NamedId, edges: &[Vec<NamedId>], seen: &mut [bool]) -> Vec<NamedId> {
    let (mut order, mut path) = (Vec::new(), Vec::new());
    let mut next = Some(start);
    loop {
        match next {
            Some(id) if std::mem::replace(&mut seen[id.0], true) => {}
            Some(id) => path.push((id, edges[id.0].iter())),
            None => order.extend(path.pop().map(|(id, _)| id)),
        }
        let Some((_, rest)) = path.last_mut() else { return order };
        next = rest.next().copied();
    }
}
