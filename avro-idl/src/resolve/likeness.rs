//! Measures how alike two named types are, for when their names don't tell which one is meant.

use std::cmp::Reverse;

use super::budget::{Budget, TooLarge};
use super::members::{Fields, pair_symbols};
use super::rules::{NamedPair, Sides};
use crate::ir::Definition::{Enum, Record};

/// How well a reader's type stands for a writer's. Greater is better, and the first field that
/// differs decides.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    /// How many of the writer's fields or symbols the reader has.
    kept: usize,
    /// How many of those fields have a type that can be read.
    readable: usize,
    /// How many parts the namespaces share: `v1.orders` is nearer to `v2.orders` than to `v2.users`.
    shared_namespace: usize,
    /// How many of the reader's fields can't be filled.
    unfilled: Reverse<usize>,
    /// How many fields have the very same kind of type.
    unpromoted: usize,
    /// How many of the reader's fields take their default.
    defaulted: Reverse<usize>,
    /// How many fields or symbols the writer has, which is the same for each of its candidates.
    written: usize,
}

impl Likeness {
    pub(super) fn of(
        (writer, reader): NamedPair,
        sides: Sides<'_>,
        budget: &mut Budget,
    ) -> Result<Self, TooLarge> {
        let (writer, reader) = (&sides.writer[writer], &sides.reader[reader]);
        let [ours, theirs] = [writer, reader].map(|named| named.name.namespace().split('.'));
        let shared = |(a, b): &(&str, &str)| a == b;
        let from_start = ours.clone().zip(theirs.clone()).take_while(shared).count();
        let from_end = ours.rev().zip(theirs.rev()).take_while(shared).count();
        let mut likeness = Self { shared_namespace: from_start + from_end, ..Self::default() };
        budget.spend(likeness.shared_namespace)?;

        match (&writer.definition, &reader.definition) {
            (Record { fields: sources, .. }, Record { fields: targets, .. }) => {
                budget.spend(sources.len() + targets.len())?;
                let fields = Fields::pair(sources, targets, sides.by_id);
                for (source, target) in fields.pairs() {
                    let (source, target, mut steps) = (&sources[source].ty, &targets[target].ty, 0);
                    likeness.kept += 1;
                    likeness.readable += usize::from(sides.may_match(source, target, &mut steps));
                    likeness.unpromoted += usize::from(sides.have_same_name(source, target));
                    budget.spend(steps)?;
                }
                likeness.unfilled = Reverse(fields.problems.len());
                likeness.defaulted = Reverse(fields.defaults.len());
                likeness.written = sources.len();
            }
            (Enum { symbols, .. }, Enum { symbols: known, .. }) => {
                budget.spend(symbols.len() + known.len())?;
                likeness.kept = pair_symbols(symbols, known, None).into_iter().flatten().count();
                likeness.written = symbols.len();
            }
            _ => {}
        }
        Ok(likeness)
    }

    /// Returns whether the writer has fields or symbols, and the reader has none of them.
    pub(super) fn drops_all(&self) -> bool {
        self.kept == 0 && self.written > 0
    }

    pub(super) fn keeps_as_much_as(&self, other: &Self) -> bool {
        (self.kept, self.readable) == (other.kept, other.readable)
    }

    pub(super) fn has_nearer_namespace_than(&self, other: &Self) -> bool {
        self.shared_namespace > other.shared_namespace
    }
}
