//! One depth-first pass over the named types: how deep each nests, and whether it takes no bytes.
//!
//! A reference back to a type that is being visited counts for nothing, as recursion is bounded
//! where data is decoded. Such a type is never empty: either it contains itself, or the way back
//! leads through a union, an array or a map, which take a byte.

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Kind, NamedId, Table, Type};
use crate::{Limit, Limits};

pub(super) fn measure<'a>(
    table: &mut Table,
    outer: impl Iterator<Item = &'a Type>,
    limits: &Limits,
    report: &mut Report,
) {
    let outer: Vec<_> = outer.collect();
    let mut pending = Vec::new();
    outer.iter().for_each(|ty| ty.references(&mut |id| pending.push(Step::Enter(id))));
    pending.extend(table.ids().map(Step::Enter));
    pending.reverse();

    let mut entered = vec![false; table.named.len()];
    let mut depths = vec![0; table.named.len()];
    let mut too_deep = None;
    while let Some(step) = pending.pop() {
        match step {
            Step::Enter(id) if entered[id.0] => {}
            Step::Enter(id) => {
                entered[id.0] = true;
                pending.push(Step::Leave(id));
                let first = pending.len();
                for field in table[id].fields() {
                    field.ty.references(&mut |id| pending.push(Step::Enter(id)));
                }
                pending[first..].reverse();
            }
            Step::Leave(id) => {
                table.named[id.0].is_empty = match &table[id].definition {
                    Definition::Record { fields, .. } => {
                        let deepest = fields.iter().map(|field| depth(&field.ty, &depths)).max();
                        depths[id.0] = 1 + deepest.unwrap_or(0);
                        fields.iter().all(|field| table.is_empty(&field.ty))
                    }
                    Definition::Enum { .. } => false,
                    Definition::Fixed { size } => *size == 0,
                };
                if depths[id.0] > limits.nesting {
                    too_deep.get_or_insert(table[id].span);
                }
            }
        }
    }

    let outer_too_deep =
        || outer.iter().find(|ty| depth(ty, &depths) > limits.nesting).map(|ty| ty.span);
    if let Some(span) = too_deep.or_else(outer_too_deep) {
        let label =
            format!("this holds more than {} levels of records, arrays and maps", limits.nesting);
        let error = Diagnostic::error("the schema is nested too deeply").label(table, span, label);
        report.error(error.limit(Limit::Nesting, limits));
    }
}

enum Step {
    Enter(NamedId),
    Leave(NamedId),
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
