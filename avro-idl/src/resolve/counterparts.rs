//! Which type of a new set of schemas stands for each type of an old set.

use std::path::Path;

use super::graph::{Budget, TooLarge};
use super::rules::NameIndex;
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
        // A union of named types alone is how one file holds several definitions.
        let is_bundle = |ty: &Type| {
            let is_named = |branch: &Type| matches!(branch.kind, Kind::Named(_));
            matches!(&ty.kind, Kind::Union(branches) if branches.iter().all(is_named))
        };
        for (path, root) in old.unnamed_roots().filter(|(_, root)| !is_bundle(root)) {
            let namesakes =
                new.unnamed_roots().filter(|(other, _)| other.file_stem() == path.file_stem());
            match namesakes.max_by_key(|(other, _)| common_folders(path, other)) {
                Some((_, other)) => found.pairs.push((root.clone(), other.clone())),
                None => found.removed.push(root.clone()),
            }
        }
        Ok(found)
    }

    /// By full name, else by alias, else by an unqualified name that has moved to a new namespace.
    fn of_named(old: &Table, new: &Table) -> Result<Self, TooLarge> {
        let [old_names, new_names] = [old, new].map(|table| {
            let mut index = NameIndex::default();
            table.ids().for_each(|id| index.insert(&table[id], id.0));
            index
        });
        let mut added = NameIndex::default();
        for id in new.ids().filter(|&id| old_names.candidates(&new[id])[0].is_empty()) {
            added.insert(&new[id], id.0);
        }
        let matches = |id: NamedId| match new_names.candidates(&old[id]) {
            [[], [], _] => added.candidates(&old[id])[2],
            [[], best, _] | [best, ..] => best,
        };
        Budget::default().spend(old.ids().map(|id| matches(id).len()).sum())?;

        let mut found = Self::default();
        let (mut matched, mut unmatched) = (Vec::new(), Vec::new());
        for id in old.ids() {
            if matches(id).is_empty() { &mut unmatched } else { &mut matched }.push(id);
            let pair = |&at| (old.reference(id), new.reference(NamedId(at)));
            found.pairs.extend(matches(id).iter().map(pair));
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

/// How many folders two paths share, counted from their files upward.
fn common_folders(a: &Path, b: &Path) -> usize {
    a.iter().rev().zip(b.iter().rev()).skip(1).take_while(|(a, b)| a == b).count()
}
