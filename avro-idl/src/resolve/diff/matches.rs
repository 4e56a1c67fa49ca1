//! Which new named type stands for which old one: by their names, or else by a guess.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::discriminant;

use super::Version;
use super::members::names_are_alike;
use crate::ir::{Definition, Named, NamedId, Table, Type};
use crate::resolve::members::Fields;
use crate::resolve::rules::NamedPair;

/// How many new types are tried for each that is gone, so that large sets take linear time.
const CANDIDATES: usize = 128;

#[derive(Default)]
pub(super) struct Matches {
    /// Old and new.
    pub(super) pairs: Vec<NamedPair>,
    by_old: HashMap<NamedId, Vec<NamedId>>,
    new: HashSet<NamedId>,
}

impl Matches {
    pub(super) fn new(
        versions: &[Version<'_>; 2],
        by_name: &[(Type, Type)],
        roots: &[(Type, Type)],
    ) -> Self {
        let [old, new] = versions;
        let mut matches = Self::default();
        for pair in by_name.iter().filter_map(|(old, new)| old.named_id().zip(new.named_id())) {
            if old.types.binary_search(&pair.0).is_ok() && new.types.binary_search(&pair.1).is_ok()
            {
                matches.add(pair);
            }
        }
        let tables = (old.table, new.table);
        for (old, new) in roots {
            // To compare two top-level types is to say that one stands for the other.
            let is_named = old.named_id().and(new.named_id()).is_some();
            matches.guess_by_place(tables, (old, new), is_named);
        }
        let followed = matches.follow_fields(tables, 0);
        matches.guess_by_members(versions);
        matches.guess_by_name(versions);
        matches.follow_fields(tables, followed);
        matches
    }

    fn add(&mut self, (old, new): NamedPair) {
        self.pairs.push((old, new));
        self.by_old.entry(old).or_default().push(new);
        self.new.insert(new);
    }

    /// Returns the new types that stand for `old`.
    pub(super) fn of(&self, old: NamedId) -> &[NamedId] {
        self.by_old.get(&old).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_new(&self, new: NamedId) -> bool {
        self.new.contains(&new)
    }

    /// Guesses in the fields of each pair from `next` on, and returns how many pairs there are then.
    fn follow_fields(&mut self, tables: (&Table, &Table), mut next: usize) -> usize {
        while let Some(&(old, new)) = self.pairs.get(next) {
            let (old, new) = (tables.0[old].fields(), tables.1[new].fields());
            for (source, target) in Fields::pair(old, new, false).pairs() {
                self.guess_by_place(tables, (&old[source].ty, &new[target].ty), false);
            }
            next += 1;
        }
        next
    }

    /// Pairs a type that is gone with a new one that has taken its place, if they are alike.
    fn guess_by_place(
        &mut self,
        tables: (&Table, &Table),
        (old, new): (&Type, &Type),
        is_sure: bool,
    ) {
        let (mut gone, mut come) = (Vec::new(), Vec::new());
        old.references(&mut |id| gone.extend(self.of(id).is_empty().then_some(id)));
        new.references(&mut |id| come.extend((!self.has_new(id)).then_some(id)));
        if gone.len() != come.len() {
            return;
        }
        for pair in gone.into_iter().zip(come) {
            let (old, new) = (&tables.0[pair.0], &tables.1[pair.1]);
            let is_free = self.of(pair.0).is_empty() && !self.has_new(pair.1);
            if is_free && ((is_sure && are_of_one_kind(old, new)) || are_alike(old, new)) {
                self.add(pair);
            }
        }
    }

    /// Pairs a type that is gone with a new one that is alike, and has nearly its name.
    fn guess_by_name(&mut self, [old, new]: &[Version<'_>; 2]) {
        let mut come: VecDeque<_> =
            new.types.iter().copied().filter(|&id| !self.has_new(id)).collect();
        let gone: Vec<_> = old.types.iter().copied().filter(|&id| self.of(id).is_empty()).collect();
        for id in gone {
            let was = &old.table[id];
            let candidates = come.iter().take(CANDIDATES).map(|&id| &new.table[id]).enumerate();
            let nearest = candidates
                .filter(|(_, is)| {
                    names_are_alike(was.name.simple(), is.name.simple()) && are_alike(was, is)
                })
                .min_by_key(|(_, is)| was.name.simple().len().abs_diff(is.name.simple().len()));
            if let Some(new) = nearest.map(|(at, _)| at).and_then(|at| come.remove(at)) {
                self.add((id, new));
            }
        }
    }

    /// Pairs a type that is gone with a new one, if only these two have their fields or symbols.
    fn guess_by_members(&mut self, [old, new]: &[Version<'_>; 2]) {
        fn key(named: &Named) -> (impl Eq + std::hash::Hash + use<>, Vec<&str>) {
            (discriminant(&named.definition), members(named))
        }
        let gone: Vec<_> = old.types.iter().copied().filter(|&id| self.of(id).is_empty()).collect();
        let mut groups = HashMap::<_, [Vec<_>; 2]>::new();
        gone.iter().for_each(|&id| groups.entry(key(&old.table[id])).or_default()[0].push(id));
        for &id in new.types.iter().filter(|&&id| !self.has_new(id)) {
            groups.entry(key(&new.table[id])).or_default()[1].push(id);
        }
        for id in gone {
            let key = key(&old.table[id]);
            if let [[_], &[new]] = groups[&key].each_ref().map(Vec::as_slice)
                && !key.1.is_empty()
            {
                self.add((id, new));
            }
        }
    }
}

fn members(named: &Named) -> Vec<&str> {
    match &named.definition {
        Definition::Enum { symbols, .. } => symbols.iter().map(String::as_str).collect(),
        _ => named.fields().iter().map(|field| &*field.name).collect(),
    }
}

fn are_of_one_kind(old: &Named, new: &Named) -> bool {
    discriminant(&old.definition) == discriminant(&new.definition)
}

/// Returns whether they are of one kind, and at least half of the fields or symbols of each are
/// shared.
fn are_alike(old: &Named, new: &Named) -> bool {
    if !are_of_one_kind(old, new) {
        return false;
    }
    let (old, new) = (members(old), members(new));
    let known: HashSet<_> = old.iter().collect();
    2 * new.iter().filter(|name| known.contains(name)).count() >= old.len().max(new.len())
}
