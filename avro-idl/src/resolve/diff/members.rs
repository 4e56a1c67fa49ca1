//! Which new field or symbol stands for which old one: by their names, or else by a guess.

use std::collections::HashMap;

use crate::field_ids::{self, FIELD_ID};
use crate::ir::Field;
use crate::resolve::members::{Fields, pair_symbols};
use crate::text::clip;

/// How many removed members are tried for each added one, so that wide types take linear time.
const CANDIDATES: usize = 64;

/// The old member that a new one stands for.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) position: usize,
    pub(super) is_guess: bool,
}

pub(super) struct Members {
    /// For each new member.
    pub(super) origins: Vec<Option<Origin>>,
    /// For each old member.
    is_kept: Vec<bool>,
}

impl Members {
    /// `is_same_type` takes an old field and a new one.
    pub(super) fn of_fields(
        old: &[Field],
        new: &[Field],
        is_same_type: impl Fn(&Field, &Field) -> bool,
    ) -> Self {
        let mut members = Self::new(old.len(), new.len());
        Fields::pair(old, new, false).pairs().for_each(|pair| members.add(pair, false));
        Fields::pair(new, old, false).pairs().for_each(|(new, old)| members.add((old, new), false));

        let ids = |old: &Field, new: &Field| {
            field_ids::id(&old.properties, FIELD_ID).zip(field_ids::id(&new.properties, FIELD_ID))
        };
        members.guess_anywhere(|at_old, at_new| {
            let (old, new) = (&old[at_old], &new[at_new]);
            let has_same_doc =
                old.doc.as_ref().is_some_and(|doc| !doc.is_empty()) && old.doc == new.doc;
            ids(old, new).map_or_else(
                || {
                    (has_same_doc || names_are_alike(&old.name, &new.name))
                        && is_same_type(old, new)
                },
                |(old, new)| old == new,
            )
        });
        members.guess_in_place(|at_old, at_new| {
            let (old, new) = (&old[at_old], &new[at_new]);
            let have_other_docs = old.doc.is_some() && new.doc.is_some() && old.doc != new.doc;
            ids(old, new).is_none() && !have_other_docs && is_same_type(old, new)
        });
        members
    }

    pub(super) fn of_symbols(old: &[String], new: &[String]) -> Self {
        let mut members = Self::new(old.len(), new.len());
        for (old, new) in pair_symbols(old, new, None).into_iter().enumerate() {
            new.into_iter().for_each(|new| members.add((old, new), false));
        }
        members.guess_anywhere(|at_old, at_new| letters(&old[at_old]) == letters(&new[at_new]));
        members.guess_in_place(|_, _| true);
        members
    }

    fn new(old: usize, new: usize) -> Self {
        Self { origins: vec![None; new], is_kept: vec![false; old] }
    }

    fn add(&mut self, (old, new): (usize, usize), is_guess: bool) {
        if !self.is_kept[old] && self.origins[new].is_none() {
            self.is_kept[old] = true;
            self.origins[new] = Some(Origin { position: old, is_guess });
        }
    }

    /// Returns the old members that no new one stands for.
    pub(super) fn removed(&self) -> impl Iterator<Item = usize> {
        (0..self.is_kept.len()).filter(|&at| !self.is_kept[at])
    }

    /// Returns whether the members that are kept have another order.
    pub(super) fn are_reordered(&self) -> bool {
        !self.origins.iter().flatten().map(|origin| origin.position).is_sorted()
    }

    fn guess_anywhere(&mut self, is_likely: impl Fn(usize, usize) -> bool) {
        let mut removed: std::collections::VecDeque<_> = self.removed().collect();
        for new in 0..self.origins.len() {
            if self.origins[new].is_none()
                && let Some(at) =
                    removed.iter().take(CANDIDATES).position(|&old| is_likely(old, new))
                && let Some(old) = removed.remove(at)
            {
                self.add((old, new), true);
            }
        }
    }

    /// A member is in another's place if both are equally far after one member that is kept, and
    /// as many went from that gap as came into it.
    fn guess_in_place(&mut self, is_likely: impl Fn(usize, usize) -> bool) {
        let mut gaps = HashMap::<_, [Vec<_>; 2]>::new();
        let old = (0..self.is_kept.len()).map(|at| self.is_kept[at].then_some(at));
        let new = self.origins.iter().map(|origin| origin.map(|origin| origin.position));
        for (side, members) in [old.collect::<Vec<_>>(), new.collect()].into_iter().enumerate() {
            let mut last_kept = None;
            for (at, kept) in members.into_iter().enumerate() {
                match kept {
                    Some(_) => last_kept = kept,
                    None => gaps.entry(last_kept).or_default()[side].push(at),
                }
            }
        }
        for [gone, come] in gaps.into_values().filter(|[gone, come]| gone.len() == come.len()) {
            let pairs = gone.into_iter().zip(come).filter(|&(old, new)| is_likely(old, new));
            pairs.for_each(|pair| self.add(pair, true));
        }
    }
}

fn letters(name: &str) -> String {
    clip(name).replace('_', "").to_lowercase()
}

/// Returns whether two names differ only in their style or by a slip, or one holds the other.
pub(super) fn names_are_alike(old: &str, new: &str) -> bool {
    let mut names = [letters(old), letters(new)];
    names.sort_by_key(String::len);
    let [short, long] = names;
    let is_slip = (6..=40).contains(&long.len()) && strsim::osa_distance(&short, &long) <= 1;
    short == long || is_slip || (short.len() >= 4 && long.contains(&short))
}
