//! What matches what: types, the branches of a union, and the fields of a record.

use std::cell::Cell;
use std::collections::HashMap;
use std::mem::discriminant;

use super::graph::{Budget, TooLarge};
use super::plan::Number;
use super::problem::Problem;
use crate::ir::{Definition, Field, Kind, Named, NamedId, Table, Type};

/// A valid union has fewer unnamed branches than this.
const KINDS: usize = 16;

/// The named types of the two sides.
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub(super) writer: &'a Table,
    pub(super) reader: &'a Table,
    /// Two records that match whatever their names.
    pub(super) renamed: Option<(NamedId, NamedId)>,
}

impl<'a> Sides<'a> {
    /// Whether two types match, leaving aside what they contain, and by which promotion.
    pub(super) fn heads(self, writer: &Type, reader: &Type) -> Result<Option<Number>, Problem<'a>> {
        let promotion = match (&writer.kind, &reader.kind) {
            (Kind::Int, Kind::Long | Kind::Float | Kind::Double) => Some(Number::Int),
            (Kind::Long, Kind::Float | Kind::Double) => Some(Number::Long),
            (Kind::Float, Kind::Double) => Some(Number::Float),
            (Kind::String, Kind::Bytes) | (Kind::Bytes, Kind::String) => None,
            (&Kind::Named(writer), &Kind::Named(reader)) => {
                self.named(writer, reader)?;
                None
            }
            (writer, reader) if discriminant(writer) == discriminant(reader) => None,
            _ => return Err(Problem::Types),
        };
        match (self.writer.logical(writer), self.reader.logical(reader)) {
            (Some(written), Some(read)) if written != read => Err(Problem::Logicals(written, read)),
            _ => Ok(promotion),
        }
    }

    fn named(self, writer: NamedId, reader: NamedId) -> Result<(), Problem<'a>> {
        let (written, read) = (&self.writer[writer], &self.reader[reader]);
        if discriminant(&written.definition) != discriminant(&read.definition) {
            return Err(Problem::Types);
        }
        if !names_match(written, read) && self.renamed != Some((writer, reader)) {
            return Err(Problem::Names(&written.name, &read.name));
        }
        match (&written.definition, &read.definition) {
            (&Definition::Fixed { size: a }, &Definition::Fixed { size: b }) if a != b => {
                Err(Problem::Sizes(a, b))
            }
            _ => Ok(()),
        }
    }

    /// How many steps it takes to compare a type with `reader`.
    pub(super) fn cost(self, reader: &Type) -> usize {
        match reader.kind {
            Kind::Named(id) => 1 + self.reader[id].aliases.len(),
            _ => 1,
        }
    }

    /// For types that match: why some of the writer's values may still fail, or gain a meaning.
    pub(super) fn caveat(self, writer: &Type, reader: &Type) -> Option<Problem<'a>> {
        match (self.writer.logical(writer), self.reader.logical(reader)) {
            (None, Some(logical)) => Some(Problem::PlainAsLogical(logical)),
            _ => matches!((&writer.kind, &reader.kind), (Kind::Bytes, Kind::String))
                .then_some(Problem::BytesAsString),
        }
    }

    /// Whether the types are of one kind or, if named, of one full name.
    pub(super) fn are_namesakes(self, writer: &Type, reader: &Type) -> bool {
        discriminant(&writer.kind) == discriminant(&reader.kind)
            && self.writer.branch_name(writer) == self.reader.branch_name(reader)
    }
}

pub(super) fn names_match(writer: &Named, reader: &Named) -> bool {
    writer.name.simple() == reader.name.simple() || reader.aliases.contains(&writer.name)
}

/// Positions of named types, by each name that they answer to.
#[derive(Default)]
pub(super) struct NameIndex<'a> {
    full: HashMap<&'a str, Vec<usize>>,
    alias: HashMap<&'a str, Vec<usize>>,
    simple: HashMap<&'a str, Vec<usize>>,
}

impl<'a> NameIndex<'a> {
    pub(super) fn insert(&mut self, named: &'a Named, position: usize) {
        self.full.entry(named.name.full()).or_default().push(position);
        self.simple.entry(named.name.simple()).or_default().push(position);
        for alias in &named.aliases {
            let positions = self.alias.entry(alias.full()).or_default();
            if positions.last() != Some(&position) {
                positions.push(position);
            }
        }
    }

    /// Those that `named` matches by full name, by alias and by unqualified name: best first.
    pub(super) fn candidates(&self, named: &Named) -> [&[usize]; 3] {
        let name = &named.name;
        [self.full.get(name.full()), self.alias.get(name.full()), self.simple.get(name.simple())]
            .map(|positions| positions.map_or(&[][..], Vec::as_slice))
    }
}

/// The branches of a reader's union, indexed so that a wide union costs no more than its width.
pub(super) struct Branches<'a> {
    all: &'a [Type],
    named: NameIndex<'a>,
    unnamed: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) branch: usize,
    /// A later branch with as good a claim by name.
    pub(super) rival: Option<usize>,
}

impl<'a> Branches<'a> {
    pub(super) fn new(all: &'a [Type], table: &'a Table) -> Self {
        let mut branches = Self { all, named: NameIndex::default(), unnamed: Vec::new() };
        for (position, branch) in all.iter().enumerate() {
            match branch.kind {
                Kind::Named(id) => branches.named.insert(&table[id], position),
                _ => branches.unnamed.push(position),
            }
        }
        branches
    }

    /// The branch of the same type, or else the first that matches. A branch that is meant but does
    /// not match is chosen all the same, so that the error says what is wrong with it.
    pub(super) fn choose(
        &self,
        writer: &Type,
        sides: Sides<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Choice>, TooLarge> {
        // Branches that share a name, or a type, are tried one by one.
        let steps = Cell::new(self.unnamed.len() / KINDS);
        let choice = self.find(writer, sides, |branch| {
            steps.set(steps.get() + sides.cost(branch));
            sides.heads(writer, branch).is_ok()
        });
        budget.spend(steps.get()).map(|()| choice)
    }

    fn find(
        &self,
        writer: &Type,
        sides: Sides<'_>,
        fits: impl Fn(&Type) -> bool,
    ) -> Option<Choice> {
        let matches = |&position: &usize| fits(&self.all[position]);
        let only = |branch| Choice { branch, rival: None };

        let Kind::Named(id) = writer.kind else {
            let unnamed = self.unnamed.iter().copied();
            let same = unnamed.clone().filter(|&at| sides.are_namesakes(writer, &self.all[at]));
            // A timestamp of another unit is an error, not a reason to become a double.
            let choice = same.clone().find(matches).or(same.clone().next());
            return choice.or_else(|| unnamed.clone().find(matches)).map(only);
        };
        let ranks = self.named.candidates(&sides.writer[id]);
        let best = ranks.into_iter().find_map(|rank| {
            let mut matching = rank.iter().copied().filter(matches);
            Some(Choice { branch: matching.next()?, rival: matching.next() })
        });
        best.or_else(|| {
            let is_renamed = sides.renamed.is_some_and(|(renamed, _)| renamed == id);
            let renamed = is_renamed.then(|| (0..self.all.len()).find(matches)).flatten();
            renamed.or(ranks.into_iter().flatten().next().copied()).map(only)
        })
    }
}

/// How the fields of two records pair up.
pub(super) struct Fields<'a> {
    /// For each of the writer's fields, the reader's that takes it.
    pub(super) targets: Vec<Option<usize>>,
    /// The reader's fields that take their default.
    pub(super) defaults: Vec<usize>,
    pub(super) problems: Vec<Problem<'a>>,
}

impl<'a> Fields<'a> {
    /// Names pair first, and aliases only among the fields that are left.
    pub(super) fn pair(writer: &'a [Field], reader: &'a [Field]) -> Self {
        let mut fields =
            Self { targets: vec![None; writer.len()], defaults: Vec::new(), problems: Vec::new() };
        if writer.iter().map(|field| &field.name).eq(reader.iter().map(|field| &field.name)) {
            fields.targets = (0..writer.len()).map(Some).collect();
            return fields;
        }

        let mut by_name = HashMap::<&str, Vec<usize>>::new();
        for (position, field) in writer.iter().enumerate() {
            by_name.entry(&field.name).or_default().push(position);
        }
        let by_own_name: Vec<_> = reader.iter().map(|field| by_name.remove(&*field.name)).collect();
        for (target, (field, own)) in reader.iter().zip(by_own_name).enumerate() {
            let mut sources = own.unwrap_or_else(|| {
                let aliased = field.aliases.iter().filter_map(|alias| by_name.get(alias.as_str()));
                aliased.flat_map(|positions| positions.iter().take(2)).copied().collect()
            });
            sources.sort_unstable();
            sources.dedup();
            match sources[..] {
                [] if field.default.is_some() => fields.defaults.push(target),
                [] => fields.problems.push(Problem::NoDefault(field)),
                [source] => match fields.targets[source] {
                    None => fields.targets[source] = Some(target),
                    Some(rival) => fields.problems.push(Problem::TwoTargets {
                        source: &writer[source],
                        targets: [&reader[rival], field],
                    }),
                },
                [first, second, ..] => fields.problems.push(Problem::TwoSources {
                    sources: [&writer[first], &writer[second]],
                    target: field,
                }),
            }
        }
        fields
    }
}

/// For each of the writer's symbols, the reader's of that name or else its default.
pub(super) fn pair_symbols(
    writer: &[String],
    reader: &[String],
    default: Option<usize>,
) -> Vec<Option<usize>> {
    if writer == reader {
        return (0..writer.len()).map(Some).collect();
    }
    let by_name: HashMap<_, _> = reader.iter().zip(0..).collect();
    writer.iter().map(|symbol| by_name.get(symbol).copied().or(default)).collect()
}
