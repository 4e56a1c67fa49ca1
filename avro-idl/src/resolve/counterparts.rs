//! Which type of a new set of schemas stands for each type of an old set.

use std::path::Path;

use super::budget::{Budget, TooLarge};
use super::likeness::Likeness;
use super::rules::{NameIndex, Sides};
use crate::Compilation;
use crate::ir::{Kind, NamedId, Table, Type};

#[derive(Default)]
pub(super) struct Counterparts {
    /// Old and new.
    pub(super) pairs: Vec<(Type, Type)>,
    /// Old types with no counterpart that no other old type leads to: data starts with these.
    pub(super) removed: Vec<Type>,
}

impl Counterparts {
    pub(super) fn find(old: &Compilation, new: &Compilation) -> Result<Self, TooLarge> {
        let mut found = Self::of_named(old.table(), new.table())?;
        for (path, root) in Self::unnamed(old) {
            let namesakes =
                new.unnamed_roots().filter(|(other, _)| other.file_stem() == path.file_stem());
            match namesakes.max_by_key(|(other, _)| common_folders(path, other)) {
                Some((_, other)) => found.pairs.push((root.clone(), other.clone())),
                None => found.removed.push(root.clone()),
            }
        }
        Ok(found)
    }

    /// Returns the top-level types that have no name, and so are known by their files.
    pub(super) fn unnamed(all: &Compilation) -> impl Iterator<Item = (&Path, &Type)> {
        // A union of named types alone is how one file holds several definitions.
        let is_bundle = |ty: &Type| {
            let is_named = |branch: &Type| matches!(branch.kind, Kind::Named(_));
            matches!(&ty.kind, Kind::Union(branches) if branches.iter().all(is_named))
        };
        all.unnamed_roots().filter(move |(_, root)| !is_bundle(root))
    }

    /// Pairs types by full name, else by alias, else by an unqualified name that has moved to a new
    /// namespace.
    pub(super) fn of_named(old: &Table, new: &Table) -> Result<Self, TooLarge> {
        let [old_names, new_names] = [old, new].map(|table| {
            let mut index = NameIndex::default();
            table.ids().for_each(|id| index.insert(&table[id], id.0));
            index
        });
        let mut added = NameIndex::default();
        for id in new.ids().filter(|&id| old_names.candidates(&new[id])[0].is_empty()) {
            added.insert(&new[id], id.0);
        }
        let mut budget = Budget::default();

        let mut found = Self::default();
        let (mut matched, mut unmatched) = (Vec::new(), Vec::new());
        for id in old.ids() {
            let matches = match new_names.candidates(&old[id]) {
                [[], [], _] => most_alike(
                    id,
                    added.candidates(&old[id])[2],
                    Sides::new(old, new),
                    &mut budget,
                )?,
                [[], best, _] | [best, ..] => best.to_vec(),
            };
            budget.spend(matches.len())?;
            if matches.is_empty() { &mut unmatched } else { &mut matched }.push(id);
            let pair = |&at| (old.reference(id), new.reference(NamedId(at)));
            found.pairs.extend(matches.iter().map(pair));
        }

        // Unused types go first, so that what they contain is not reported too. Then come cycles.
        let mut is_used = vec![false; old.named.len()];
        for field in old.named.iter().flat_map(|named| named.fields()) {
            field.ty.references(&mut |id| is_used[id.0] = true);
        }
        unmatched.sort_by_key(|id| is_used[id.0]);
        let mut is_reached = vec![false; old.named.len()];
        reach(old, matched, &mut is_reached);
        for id in unmatched {
            if !is_reached[id.0] {
                found.removed.push(old.reference(id));
                reach(old, vec![id], &mut is_reached);
            }
        }
        Ok(found)
    }
}

/// Returns those of the new types at `candidates` that are most like the old type `id`.
fn most_alike(
    id: NamedId,
    candidates: &[usize],
    sides: Sides<'_>,
    budget: &mut Budget,
) -> Result<Vec<usize>, TooLarge> {
    if candidates.len() < 2 {
        return Ok(candidates.to_vec());
    }
    budget.spend(candidates.len())?;
    let ranked =
        candidates.iter().map(|&at| Ok((Likeness::of((id, NamedId(at)), sides, budget)?, at)));
    let ranked = ranked.collect::<Result<Vec<_>, _>>()?;
    let best = ranked.iter().map(|(likeness, _)| *likeness).max();
    Ok(ranked
        .into_iter()
        .filter(|(likeness, _)| Some(*likeness) == best)
        .map(|(_, at)| at)
        .collect())
}

fn reach(table: &Table, mut work: Vec<NamedId>, is_reached: &mut [bool]) {
    while let Some(id) = work.pop() {
        if !std::mem::replace(&mut is_reached[id.0], true) {
            table[id]
                .fields()
                .iter()
                .for_each(|field| field.ty.references(&mut |id| work.push(id)));
        }
    }
}

/// Returns how many folders two paths share, counted from their files upward.
fn common_folders(a: &Path, b: &Path) -> usize {
    a.iter().rev().zip(b.iter().rev()).skip(1).take_while(|(a, b)| a == b).count()
}
