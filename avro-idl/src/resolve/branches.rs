//! Chooses the branch of a reader's union that takes a writer's value.

use super::budget::{Budget, TooLarge};
use super::likeness::Likeness;
use super::rules::{NameIndex, Sides};
use crate::ir::{Kind, Logical, NamedId, Table, Type};

/// A valid union has fewer unnamed branches than this.
const KINDS: usize = 16;

/// The branches of a reader's union, indexed so that a wide union costs no more than its width.
pub(super) struct Branches<'a> {
    all: &'a [Type],
    named: NameIndex<'a>,
    unnamed: Vec<usize>,
    /// The first branch for each sort of quantity: a time, a decimal number, or a UUID.
    logical: Vec<(Logical, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) branch: usize,
    /// Another branch that has the writer's name and members just as well.
    pub(super) rival: Option<usize>,
}

impl From<usize> for Choice {
    fn from(branch: usize) -> Self {
        Self { branch, rival: None }
    }
}

impl<'a> Branches<'a> {
    pub(super) fn new(all: &'a [Type], table: &'a Table) -> Self {
        let (named, unnamed, logical) = Default::default();
        let mut branches = Self { all, named, unnamed, logical };
        for (position, branch) in all.iter().enumerate() {
            match branch.kind {
                Kind::Named(id) => branches.named.insert(&table[id], position),
                _ => branches.unnamed.push(position),
            }
            let logical = table.logical(branch).filter(|&new| branches.related(new).is_none());
            branches.logical.extend(logical.map(|logical| (logical, position)));
        }
        branches
    }

    /// Returns the branch for `writer`. One that is meant but does not match is chosen all the same,
    /// so that the error says what is wrong with it.
    pub(super) fn choose(
        &self,
        writer: &Type,
        sides: Sides<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Choice>, TooLarge> {
        if let Kind::Named(id) = writer.kind {
            return self.for_named(writer, id, sides, budget);
        }
        budget.spend(self.unnamed.len() / KINDS)?;
        Ok(self.for_unnamed(writer, sides).map(Choice::from))
    }

    /// Takes the branch of the same type, or else the first that the value can be promoted to.
    fn for_unnamed(&self, writer: &Type, sides: Sides<'_>) -> Option<usize> {
        let matches = |&at: &usize| sides.outer_types_match(writer, &self.all[at]).is_ok();
        let mut unnamed = self.unnamed.iter().copied();
        let mut same = unnamed.clone().filter(|&at| sides.have_same_name(writer, &self.all[at]));
        // A date that meets a timestamp is an error, not a reason to become a double.
        let meant = same.clone().find(matches).or(same.next());
        meant.or_else(|| self.related(writer.logical?)).or_else(|| unnamed.find(matches))
    }

    /// Finds a branch whose logical type is for the same sort of quantity as `logical`.
    fn related(&self, logical: Logical) -> Option<usize> {
        let meaning = logical.row().meaning;
        let is_related = |other: Logical| {
            let other = other.row().meaning;
            other == meaning || (other.is_temporal() && meaning.is_temporal())
        };
        self.logical.iter().find(|(other, _)| is_related(*other)).map(|&(_, at)| at)
    }

    /// Takes the branch of the same full name, else one with that alias, else one of the same
    /// simple name, and else a record that may have any name.
    fn for_named(
        &self,
        writer: &Type,
        id: NamedId,
        sides: Sides<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Choice>, TooLarge> {
        let ranks = self.named.candidates(&sides.writer[id]);
        for rank in ranks {
            let mut matching = Vec::new();
            for &at in rank {
                budget.spend(sides.cost(&self.all[at]))?;
                matching
                    .extend(sides.outer_types_match(writer, &self.all[at]).is_ok().then_some(at));
            }
            match matching[..] {
                [] => {}
                [only] => return Ok(Some(only.into())),
                _ => return self.most_alike(id, &matching, sides, budget),
            }
        }
        for (_, read) in sides.renamed().filter(|&(written, _)| written == id) {
            budget.spend(self.all.len())?;
            if let Some(at) = self.all.iter().position(|ty| ty.named_id() == Some(read)) {
                return Ok(Some(at.into()));
            }
        }
        Ok(ranks.into_iter().flatten().next().copied().map(Choice::from))
    }

    /// Chooses among branches that all have the writer's name.
    fn most_alike(
        &self,
        writer: NamedId,
        candidates: &[usize],
        sides: Sides<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Choice>, TooLarge> {
        let mut ranked = Vec::with_capacity(candidates.len());
        for &at in candidates {
            let Some(reader) = self.all[at].named_id() else { continue };
            ranked.push((Likeness::of((writer, reader), sides, budget)?, at));
        }
        ranked.sort_by(|(a, _), (b, _)| b.cmp(a));
        let [(best, branch), (second, rival), ..] = ranked[..] else { return Ok(None) };
        // To pick one of these at random would drop every field without a word.
        if best.drops_all() && !best.has_nearer_namespace_than(&second) {
            return Ok(None);
        }
        Ok(Some(Choice { branch, rival: best.keeps_as_much_as(&second).then_some(rival) }))
    }
}
