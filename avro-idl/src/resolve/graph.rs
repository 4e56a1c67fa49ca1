//! The comparison of two schemas: a node for each place where a writer's type meets a reader's.
//!
//! Two named types that match have one node however often they meet. Nodes are expanded from a
//! worklist, so the stack does not grow with a chain of records.

use std::collections::HashMap;
use std::ptr;

use super::plan::Number;
use super::problem::Problem;
use super::rules::{Branches, Fields, Sides, pair_symbols};
use crate::ir::{Definition, Kind, NamedId, Type};

/// Many types of one unqualified name can each meet many others, so that two small schemas make a
/// huge plan. This is ample for the largest schemas that are not built to do so.
pub(super) const MAX_STEPS: usize = 1 << 21;

/// The comparison took more than [`MAX_STEPS`].
pub(super) struct TooLarge;

#[derive(Clone, Copy, Default)]
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.0 += steps;
        if self.0 > MAX_STEPS { Err(TooLarge) } else { Ok(()) }
    }
}

pub(super) struct Graph<'a> {
    pub(super) sides: Sides<'a>,
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) roots: Vec<usize>,
    pub(super) budget: Budget,
    named: HashMap<(NamedId, NamedId), usize>,
    unions: HashMap<*const Type, Branches<'a>>,
}

pub(super) struct Node<'a> {
    pub(super) writer: &'a Type,
    pub(super) reader: &'a Type,
    pub(super) rule: Rule,
    pub(super) children: Vec<usize>,
    pub(super) problems: Vec<Problem<'a>>,
    /// Whether the reader's plain decoder is wrong for the writer's bytes, here or further down.
    pub(super) differs: bool,
    /// If no value can ever be read here, a node whose problems are the reason.
    pub(super) blocked_by: Option<usize>,
}

pub(super) enum Rule {
    /// A primitive or a fixed, or types that do not match.
    Leaf,
    Promote(Number),
    /// The child is the items or the values.
    Items,
    /// The child is what goes to this branch of the reader's union.
    Branch(usize),
    /// Each of the writer's branches has a child, and may go to a branch of the reader's union.
    WriterUnion(Vec<Option<usize>>),
    /// Each of the writer's fields that has a target has a child.
    Record {
        ids: (NamedId, NamedId),
        targets: Vec<Option<usize>>,
        defaults: Vec<usize>,
    },
    Symbols(Vec<Option<usize>>),
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        sides: Sides<'a>,
        roots: impl IntoIterator<Item = (&'a Type, &'a Type)>,
    ) -> Result<Self, TooLarge> {
        let mut graph = Self {
            sides,
            nodes: Vec::new(),
            roots: Vec::new(),
            budget: Budget::default(),
            named: HashMap::new(),
            unions: HashMap::new(),
        };
        graph.roots =
            roots.into_iter().map(|(writer, reader)| graph.node(writer, reader)).collect();
        let mut next = 0;
        while next < graph.nodes.len() {
            graph.expand(next)?;
            next += 1;
        }
        graph.propagate();
        Ok(graph)
    }

    fn node(&mut self, writer: &'a Type, reader: &'a Type) -> usize {
        let new = self.nodes.len();
        if let (&Kind::Named(written), &Kind::Named(read)) = (&writer.kind, &reader.kind) {
            if let Some(&known) = self.named.get(&(written, read)) {
                return known;
            }
            // To use an unrelated type is the fault of each place that does so.
            if !matches!(self.sides.heads(writer, reader), Err(Problem::Types | Problem::Names(..)))
            {
                self.named.insert((written, read), new);
            }
        }
        self.nodes.push(Node {
            writer,
            reader,
            rule: Rule::Leaf,
            children: Vec::new(),
            problems: Vec::new(),
            differs: false,
            blocked_by: None,
        });
        new
    }

    fn add_child(&mut self, parent: usize, writer: &'a Type, reader: &'a Type) {
        let child = self.node(writer, reader);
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
                self.add_child(at, branch, target.map_or(reader, |(_, ty)| ty));
                targets.push(target.map(|(index, _)| index));
            }
            let is_same =
                matches!(&reader.kind, Kind::Union(own) if is_identity(&targets, own.len()));
            (Rule::WriterUnion(targets), is_same)
        } else if let Some((index, branch)) = self.choose(at, writer, None)? {
            self.add_child(at, writer, branch);
            (Rule::Branch(index), false)
        } else {
            match self.sides.heads(writer, reader) {
                Ok(promotion) => {
                    self.nodes[at].problems.extend(self.sides.caveat(writer, reader));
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

    /// If the node's reader is a union, its branch for `writer`, which may be at a `position`.
    fn choose(
        &mut self,
        at: usize,
        writer: &'a Type,
        position: Option<usize>,
    ) -> Result<Option<(usize, &'a Type)>, TooLarge> {
        let (sides, reader) = (self.sides, self.nodes[at].reader);
        let Kind::Union(branches) = &reader.kind else { return Ok(None) };
        // The common case needs no index, and keeps a union with duplicates equal to itself.
        if let Some((position, branch)) = position.and_then(|at| Some((at, branches.get(at)?)))
            && sides.are_namesakes(writer, branch)
            && sides.heads(writer, branch).is_ok()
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
                self.add_child(at, writer, reader);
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
                let Fields { targets, defaults, problems } = Fields::pair(sources, own);
                self.nodes[at].problems.extend(problems);
                for (source, target) in sources.iter().zip(&targets) {
                    if let Some(target) = *target {
                        self.add_child(at, &source.ty, &own[target].ty);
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

    /// Spreads `differs` and `blocked_by` to parents. A cycle that nothing reaches keeps neither,
    /// which is what makes equal recursive types the same.
    fn propagate(&mut self) {
        let nodes = &mut self.nodes;
        let mut work: Vec<_> = (0..nodes.len()).filter(|&at| nodes[at].differs).collect();
        if work.is_empty() {
            return;
        }
        let mut parents = vec![Vec::new(); nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| parents[child].push(parent));
        }
        while let Some(at) = work.pop() {
            for &parent in &parents[at] {
                if !std::mem::replace(&mut nodes[parent].differs, true) {
                    work.push(parent);
                }
            }
        }

        let mut blocked_children = vec![0; nodes.len()];
        work.extend((0..nodes.len()).filter(|&at| nodes[at].blocked_by.is_some()));
        while let Some(at) = work.pop() {
            let cause = nodes[at].blocked_by;
            for &parent in &parents[at] {
                let node = &mut nodes[parent];
                blocked_children[parent] += 1;
                let has_open_branch = matches!(node.rule, Rule::WriterUnion(_))
                    && blocked_children[parent] < node.children.len();
                if node.blocked_by.is_none() && !has_open_branch {
                    node.blocked_by = cause;
                    work.push(parent);
                }
            }
        }
    }
}

/// Whether each position maps to itself. The reader may have no more positions than the writer, or
/// its plain decoder would take an index that the writer's schema rules out.
fn is_identity(targets: &[Option<usize>], reader_len: usize) -> bool {
    targets.iter().copied().eq((0..reader_len).map(Some))
}
