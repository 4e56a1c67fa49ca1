//! The effects of changes in one direction, read from the graph that compares the two schemas.

use std::collections::{HashMap, HashSet};
use std::ptr;

use super::Effect;
use super::matches::Matches;
use crate::ir::{Field, NamedId};
use crate::resolve::graph::Graph;
use crate::resolve::node::Rule;
use crate::resolve::problem::Problem;
use crate::resolve::rules::NamedPair;
use crate::resolve::walk::Walk;
use crate::resolve::{Direction, wording};

/// A problem, and its node.
pub(super) type Located<'g, 'a> = (usize, &'g Problem<'a>);

/// A symbol of an enum, after its position.
type Symbol<'a> = (usize, &'a str);

/// The effects in one direction. All pairs that it takes are of old and new.
pub(super) struct Effects<'g, 'a> {
    pub(super) direction: Direction,
    pub(super) graph: &'g Graph<'a>,
    pub(super) walk: Walk<'g, 'a>,
    /// The node of each pair of named types that the diff compares, if reading gets into them.
    named: HashMap<NamedPair, usize>,
    /// The node for the types of a writer's field and a reader's.
    fields: HashMap<(*const Field, *const Field), usize>,
    /// The problems of a record's node, by the fields that they are about.
    by_field: HashMap<(usize, *const Field), Vec<Located<'g, 'a>>>,
    /// The places where a named type of the writer's is not taken, by that type.
    by_name: HashMap<NamedId, Vec<Located<'g, 'a>>>,
    /// For each node, the worst problem at or below it, short of the nodes in `named`.
    worst: Vec<Option<Located<'g, 'a>>>,
    /// Whether a node is in `named`, or else all its problems are accounted for.
    is_closed: Vec<bool>,
    accounted: HashSet<*const Problem<'a>>,
}

impl<'g, 'a> Effects<'g, 'a> {
    pub(super) fn new(direction: Direction, graph: &'g Graph<'a>, matches: &Matches) -> Self {
        let (named, fields, by_field, by_name, worst, accounted) = Default::default();
        let (walk, is_closed) = (Walk::new(graph, |_| true), vec![false; graph.nodes.len()]);
        let mut effects = Self {
            direction,
            graph,
            walk,
            named,
            fields,
            by_field,
            by_name,
            worst,
            is_closed,
            accounted,
        };
        let pairs: HashSet<_> = matches.pairs.iter().collect();
        (0..graph.nodes.len()).for_each(|at| effects.index(at, &pairs));
        effects.spread_worst();
        effects
    }

    fn index(&mut self, at: usize, pairs: &HashSet<&NamedPair>) {
        let Graph { sides, nodes, .. } = self.graph;
        let node = &nodes[at];
        let mut is_match = true;
        for problem in &node.problems {
            let dropped = if let Problem::RenamedField { dropped, .. } = problem {
                Some(*dropped)
            } else {
                None
            };
            for field in problem.field().into_iter().chain(dropped) {
                self.by_field.entry((at, field)).or_default().push((at, problem));
            }
            if let (Problem::Types | Problem::Names(..), Some(id)) =
                (problem, node.writer.named_id())
            {
                self.by_name.entry(id).or_default().push((at, problem));
                is_match = false;
            }
        }
        let pair = node.writer.named_id().zip(node.reader.named_id());
        let pair = pair.map(|pair| self.direction.orient(pair));
        let Some(pair) = pair.filter(|pair| is_match && pairs.contains(pair)) else { return };
        self.named.insert(pair, at);
        self.is_closed[at] = true;
        if let Rule::Record { ids: (writer, reader), targets, .. } = &node.rule {
            let (sources, own) = (sides.writer[*writer].fields(), sides.reader[*reader].fields());
            let paired = sources.iter().zip(targets).filter_map(|(source, target)| {
                Some((ptr::from_ref(source), ptr::from_ref(&own[(*target)?])))
            });
            self.fields.extend(paired.zip(node.children.iter().copied()));
        }
    }

    fn spread_worst(&mut self) {
        let nodes = &self.graph.nodes;
        let open = || nodes.iter().enumerate().filter(|(at, _)| !self.is_closed[*at]);
        let mut parents = vec![Vec::new(); nodes.len()];
        for (at, node) in open() {
            node.children.iter().for_each(|&child| parents[child].push(at));
        }
        let mut problems: Vec<_> = open()
            .flat_map(|(at, node)| node.problems.iter().map(move |problem| (at, problem)))
            .collect();
        problems.sort_by_key(|(_, problem)| problem.is_warning());
        self.worst = vec![None; nodes.len()];
        for located in problems {
            let mut pending = vec![located.0];
            while let Some(at) = pending.pop() {
                if self.worst[at].is_none() {
                    self.worst[at] = Some(located);
                    pending.extend(&parents[at]);
                }
            }
        }
    }

    /// Returns the path to a pair of named types, in the reader's names.
    pub(super) fn path(&self, pair: NamedPair) -> Option<String> {
        Some(self.walk.path(*self.named.get(&pair)?, None))
    }

    /// Returns the effect of the worst of `problems`, which are now accounted for.
    pub(super) fn account(
        &mut self,
        problems: impl IntoIterator<Item = Located<'g, 'a>>,
    ) -> Effect {
        let problems = problems.into_iter().inspect(|&(_, problem)| {
            self.accounted.insert(problem);
        });
        let worst = problems.min_by_key(|(_, problem)| problem.is_warning());
        worst.map_or(Effect::Safe, |(at, problem)| self.effect(at, problem))
    }

    fn effect(&self, at: usize, problem: &Problem<'_>) -> Effect {
        let reason = wording::message(self.graph.sides, &self.graph.nodes[at], problem);
        if problem.is_warning() { Effect::Warning(reason) } else { Effect::Break(reason) }
    }

    /// Returns the problems that no change has accounted for.
    pub(super) fn unaccounted(&self) -> Vec<Located<'g, 'a>> {
        self.walk
            .problems()
            .filter(|&(_, problem)| !self.accounted.contains(&ptr::from_ref(problem)))
            .collect()
    }

    /// Returns the effect of what a fixed says of itself.
    pub(super) fn of_fixed(&mut self, pair: NamedPair) -> Effect {
        let Some(&at) = self.named.get(&pair) else { return Effect::NotReached };
        self.account(self.graph.nodes[at].problems.iter().map(|problem| (at, problem)))
    }

    /// Returns the effect of a type's new name. It is asked for last, since a use of the type that
    /// has changed in other ways too accounts for its own problem.
    pub(super) fn of_name(&mut self, pair: NamedPair) -> Effect {
        let mut problems =
            self.by_name.get(&self.direction.orient(pair).0).cloned().unwrap_or_default();
        problems.retain(|&(_, problem)| !self.accounted.contains(&ptr::from_ref(problem)));
        match self.account(problems) {
            Effect::Safe if !self.named.contains_key(&pair) => Effect::NotReached,
            effect => effect,
        }
    }

    /// Returns the effect of one or two `fields` that have no namesake in the other record.
    pub(super) fn of_fields(&mut self, pair: NamedPair, fields: &[&Field]) -> Effect {
        let Some(&at) = self.named.get(&pair) else { return Effect::NotReached };
        let problems =
            fields.iter().filter_map(|&field| self.by_field.get(&(at, ptr::from_ref(field))));
        self.account(problems.flatten().copied().collect::<Vec<_>>())
    }

    /// Returns the effect of a field's new type.
    pub(super) fn of_field_type(&mut self, fields: (&Field, &Field)) -> Effect {
        let (writer, reader) = self.direction.orient(fields);
        let node = self.fields.get(&(ptr::from_ref(writer), ptr::from_ref(reader))).copied();
        node.map_or(Effect::NotReached, |at| self.of_place(at))
    }

    /// Returns the effect of all that differs at and below a node, short of the named types that the
    /// diff compares by themselves.
    pub(super) fn of_place(&mut self, start: usize) -> Effect {
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut self.is_closed[at], true) {
                let node = &self.graph.nodes[at];
                self.accounted.extend(node.problems.iter().map(ptr::from_ref));
                pending.extend(&node.children);
            }
        }
        self.account(self.worst[start])
    }

    /// Returns the effect of an old symbol that is gone, a new one, or one in place of the other.
    pub(super) fn of_symbols(
        &mut self,
        pair: NamedPair,
        symbols: (Option<Symbol<'_>>, Option<Symbol<'_>>),
    ) -> Effect {
        let Some(&at) = self.named.get(&pair) else { return Effect::NotReached };
        let node = &self.graph.nodes[at];
        self.accounted.extend(node.problems.iter().map(ptr::from_ref));
        let (written, read) = self.direction.orient(symbols);
        let (Some((position, dropped)), Rule::Symbols(targets)) = (written, &node.rule) else {
            return Effect::Safe;
        };
        let is_about_it = |problem: &&Problem<'_>| matches!(problem, Problem::RenamedSymbol { dropped: other, .. } if *other == dropped);
        match (targets[position], read) {
            (None, _) => {
                self.effect(at, &Problem::Symbols { missing: vec![dropped], are_all: false })
            }
            (_, Some((_, added))) => self.effect(at, &Problem::RenamedSymbol { dropped, added }),
            _ => node
                .problems
                .iter()
                .find(is_about_it)
                .map_or(Effect::Safe, |problem| self.effect(at, problem)),
        }
    }
}
