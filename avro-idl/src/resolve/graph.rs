//! The comparison of two schemas: a node for each place where a writer's type meets a reader's.
//!
//! Two named types that match have one node however often they meet. Nodes are expanded from a
//! worklist, so the stack does not grow with a chain of records.

use std::collections::HashMap;
use std::ptr;

use super::branches::Branches;
use super::budget::{Budget, TooLarge};
use super::members::{Fields, pair_symbols};
use super::node::{self, Node, Rule};
use super::pairing::NestedPairs;
use super::problem::Problem;
use super::rules::{NamedPair, Sides};
use crate::ir::{Definition, Kind, Type};

pub(super) struct Graph<'a> {
    pub(super) sides: Sides<'a>,
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) roots: Vec<usize>,
    pub(super) budget: Budget,
    named: HashMap<NamedPair, usize>,
    /// Present if records of other names may be paired at any depth.
    nested_pairs: Option<NestedPairs<'a>>,
    unions: HashMap<*const Type, Branches<'a>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        sides: Sides<'a>,
        roots: impl IntoIterator<Item = (&'a Type, &'a Type)>,
        nested_pairs: Option<NestedPairs<'a>>,
    ) -> Result<Self, TooLarge> {
        let mut graph = Self {
            sides,
            nodes: Vec::new(),
            roots: Vec::new(),
            budget: Budget::default(),
            named: HashMap::new(),
            nested_pairs,
            unions: HashMap::new(),
        };
        graph.roots =
            roots.into_iter().map(|(writer, reader)| graph.node(writer, reader, None)).collect();
        let mut next = 0;
        while next < graph.nodes.len() {
            graph.expand(next)?;
            next += 1;
        }
        node::propagate(&mut graph.nodes);
        Ok(graph)
    }

    fn sides_at(&self, at: usize) -> Sides<'a> {
        Sides { renamed_here: self.nodes[at].renamed, ..self.sides }
    }

    fn node(&mut self, writer: &'a Type, reader: &'a Type, renamed: Option<NamedPair>) -> usize {
        let new = self.nodes.len();
        if let Some(pair) = writer.named_id().zip(reader.named_id()) {
            // Records that were paired at another place need not be so here.
            let known = self.named.get(&pair).copied();
            if let Some(known) =
                known.filter(|&at| self.nodes[at].renamed != Some(pair) || renamed == Some(pair))
            {
                return known;
            }
            // To use an unrelated type is the fault of each place that does so.
            let outcome =
                Sides { renamed_here: renamed, ..self.sides }.outer_types_match(writer, reader);
            if !matches!(outcome, Err(Problem::Types | Problem::Names(..))) {
                self.named.insert(pair, new);
            }
        }
        self.nodes.push(Node {
            writer,
            reader,
            renamed,
            rule: Rule::Leaf,
            children: Vec::new(),
            problems: Vec::new(),
            differs: false,
            blocked_by: None,
        });
        new
    }

    /// Adds a child for a field, or for the items of an array or a map.
    fn add_place(
        &mut self,
        parent: usize,
        writer: &'a Type,
        reader: &'a Type,
    ) -> Result<(), TooLarge> {
        let renamed = match &mut self.nested_pairs {
            Some(pairs) => pairs.at(self.sides, (writer, reader), &mut self.budget)?,
            None => None,
        };
        let child = self.node(writer, reader, renamed);
        self.nodes[parent].children.push(child);
        Ok(())
    }

    /// Adds a child for a branch of a union, which is at the same place as its parent.
    fn add_branch(&mut self, parent: usize, writer: &'a Type, reader: &'a Type) {
        let child = self.node(writer, reader, self.nodes[parent].renamed);
        self.nodes[parent].children.push(child);
    }

    /// Gives the node its rule and children, and judges it by itself.
    fn expand(&mut self, at: usize) -> Result<(), TooLarge> {
        let Node { writer, reader, .. } = self.nodes[at];
        self.budget.spend(self.sides.cost(reader))?;
        let (rule, is_same) = if let Kind::Union(branches) = &writer.kind {
            let mut targets = Vec::with_capacity(branches.len());
            for (position, branch) in branches.iter().enumerate() {
                let target = self.choose(at, branch, Some(position))?;
                self.add_branch(at, branch, target.map_or(reader, |(_, ty)| ty));
                targets.push(target.map(|(index, _)| index));
            }
            let is_same =
                matches!(&reader.kind, Kind::Union(own) if is_identity(&targets, own.len()));
            (Rule::WriterUnion(targets), is_same)
        } else if let Some((index, branch)) = self.choose(at, writer, None)? {
            self.add_branch(at, writer, branch);
            (Rule::Branch(index), false)
        } else {
            match self.sides_at(at).outer_types_match(writer, reader) {
                Ok(promotion) => {
                    self.nodes[at].problems.extend(self.sides.warning_for(writer, reader));
                    match promotion {
                        Some(number) => (Rule::Promote(number), false),
                        None => self.expand_contents(at)?,
                    }
                }
                Err(problem) => {
                    self.nodes[at].problems.push(problem);
                    (Rule::Leaf, false)
                }
            }
        };

        let node = &mut self.nodes[at];
        let is_blocked = node.problems.iter().any(Problem::is_blocking);
        node.blocked_by = is_blocked.then_some(at);
        node.differs = is_blocked || !is_same;
        node.rule = rule;
        Ok(())
    }

    /// If the node's reader is a union, chooses its branch for `writer`, which may be at a
    /// `position`.
    fn choose(
        &mut self,
        at: usize,
        writer: &'a Type,
        position: Option<usize>,
    ) -> Result<Option<(usize, &'a Type)>, TooLarge> {
        let (sides, reader) = (self.sides_at(at), self.nodes[at].reader);
        let Kind::Union(branches) = &reader.kind else { return Ok(None) };
        // The common case needs no index, and keeps a union with duplicates equal to itself.
        if let Some((position, branch)) = position.and_then(|at| Some((at, branches.get(at)?)))
            && sides.have_same_name(writer, branch)
            && sides.outer_types_match(writer, branch).is_ok()
        {
            return Ok(Some((position, branch)));
        }
        let index = self.unions.entry(ptr::from_ref(reader));
        let index = index.or_insert_with(|| Branches::new(branches, sides.reader));
        let Some(choice) = index.choose(writer, sides, &mut self.budget)? else { return Ok(None) };
        let chosen = &branches[choice.branch];
        if let Some(rival) = choice.rival {
            let problem =
                Problem::TwoBranches { source: writer, targets: [chosen, &branches[rival]] };
            self.nodes[at].problems.push(problem);
        }
        Ok(Some((choice.branch, chosen)))
    }

    fn expand_contents(&mut self, at: usize) -> Result<(Rule, bool), TooLarge> {
        let Node { writer, reader, .. } = self.nodes[at];
        let (written, read) = match (&writer.kind, &reader.kind) {
            (Kind::Array(writer), Kind::Array(reader)) | (Kind::Map(writer), Kind::Map(reader)) => {
                self.add_place(at, writer, reader)?;
                return Ok((Rule::Items, true));
            }
            (&Kind::Named(written), &Kind::Named(read)) => (written, read),
            _ => return Ok((Rule::Leaf, true)),
        };
        let Sides { writer, reader, .. } = self.sides;
        Ok(match (&writer[written].definition, &reader[read].definition) {
            (
                Definition::Record { fields: sources, .. },
                Definition::Record { fields: own, .. },
            ) => {
                self.budget.spend(sources.len().max(own.len()))?;
                let Fields { targets, defaults, problems } =
                    Fields::pair(sources, own, self.sides.by_id);
                self.nodes[at].problems.extend(problems);
                for (source, target) in sources.iter().zip(&targets) {
                    if let Some(target) = *target {
                        self.add_place(at, &source.ty, &own[target].ty)?;
                    }
                }
                let is_same = is_identity(&targets, own.len());
                (Rule::Record { ids: (written, read), targets, defaults }, is_same)
            }
            (Definition::Enum { symbols, .. }, Definition::Enum { symbols: own, default }) => {
                self.budget.spend(symbols.len().max(own.len()))?;
                let targets = pair_symbols(symbols, own, *default);
                let missing = symbols.iter().zip(&targets).filter(|(_, target)| target.is_none());
                let missing: Vec<_> = missing.map(|(symbol, _)| symbol.as_str()).collect();
                if !missing.is_empty() {
                    let are_all = missing.len() == symbols.len();
                    self.nodes[at].problems.push(Problem::Symbols { missing, are_all });
                }
                let is_same = is_identity(&targets, own.len());
                (Rule::Symbols(targets), is_same)
            }
            _ => (Rule::Leaf, true),
        })
    }
}

/// Returns whether each position maps to itself. The reader may have no more positions than the
/// writer, or its plain decoder would take an index that the writer's schema rules out.
fn is_identity(targets: &[Option<usize>], reader_len: usize) -> bool {
    targets.iter().copied().eq((0..reader_len).map(Some))
}
