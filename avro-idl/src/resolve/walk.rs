//! Visits the problems of a comparison, each once, with the path to it.

use std::collections::VecDeque;

use super::graph::Graph;
use super::node::{Node, Rule};
use super::problem::Problem;
use super::wording;
use crate::ir::{Field, Kind};
use crate::text::printable_name;

/// The nodes that can be reached from the roots, nearest first, and a shortest path to each.
pub(super) struct Walk<'g, 'a> {
    graph: &'g Graph<'a>,
    order: Vec<usize>,
    /// For each node, the last step of its path, if it has one.
    last_steps: Vec<Option<usize>>,
    steps: Vec<(Option<usize>, Segment<'a>)>,
}

#[derive(Clone, Copy)]
enum Segment<'a> {
    Text(&'a str),
    Field(&'a Field),
}

impl Segment<'_> {
    fn items(node: &Node<'_>) -> Self {
        Self::Text(if matches!(node.reader.kind, Kind::Map(_)) { "{}" } else { "[]" })
    }
}

/// A longer path loses its start, so that a chain of broken records takes linear space.
const MAX_SEGMENTS: usize = 32;

impl<'g, 'a> Walk<'g, 'a> {
    /// Enters only the nodes that `follow` accepts.
    pub(super) fn new(graph: &'g Graph<'a>, follow: impl Fn(&Node<'a>) -> bool) -> Self {
        let last_steps = vec![None; graph.nodes.len()];
        let mut walk = Self { graph, order: Vec::new(), last_steps, steps: Vec::new() };
        let mut seen = vec![false; graph.nodes.len()];
        let mut queue: VecDeque<_> = graph.roots.iter().map(|&root| (root, None)).collect();
        while let Some((at, mut last)) = queue.pop_front() {
            let node = &graph.nodes[at];
            if !follow(node) || std::mem::replace(&mut seen[at], true) {
                continue;
            }
            if let (None, Kind::Named(id)) = (last, &node.reader.kind) {
                last = walk.step(None, Segment::Text(graph.sides.reader[*id].name.simple()));
            }
            walk.order.push(at);
            walk.last_steps[at] = last;

            let children = node.children.iter().copied();
            match &node.rule {
                Rule::Record { ids: (_, reader), targets, .. } => {
                    let fields = graph.sides.reader[*reader].fields();
                    for (child, &target) in children.zip(targets.iter().flatten()) {
                        queue.push_back((child, walk.step(last, Segment::Field(&fields[target]))));
                    }
                }
                Rule::Items => {
                    let last = walk.step(last, Segment::items(node));
                    queue.extend(children.map(|child| (child, last)));
                }
                _ => queue.extend(children.map(|child| (child, last))),
            }
        }
        walk
    }

    fn step(&mut self, previous: Option<usize>, segment: Segment<'a>) -> Option<usize> {
        self.steps.push((previous, segment));
        Some(self.steps.len() - 1)
    }

    /// Returns the nodes that were reached, nearest first.
    pub(super) fn nodes(&self) -> impl Iterator<Item = (usize, &'g Node<'a>)> {
        self.order.iter().map(|&at| (at, &self.graph.nodes[at]))
    }

    /// Returns each problem, with its node.
    pub(super) fn problems(&self) -> impl Iterator<Item = (usize, &'g Problem<'a>)> {
        let nodes = &self.graph.nodes;
        self.order
            .iter()
            .flat_map(|&at| nodes[at].problems.iter().map(move |problem| (at, problem)))
    }

    /// Returns a path such as `Order.lines[].sku`, in the reader's names. It is empty for an
    /// unnamed top level.
    pub(super) fn path(&self, at: usize, field: Option<&'a Field>) -> String {
        let steps = std::iter::successors(self.last_steps[at], |&step| self.steps[step].0);
        let own = field.map(Segment::Field);
        let segments = own.into_iter().chain(steps.map(|step| self.steps[step].1));
        spell(segments)
    }

    /// Returns the path and the problem, on one line.
    pub(super) fn line(&self, at: usize, problem: &Problem<'a>) -> String {
        let message = wording::message(self.graph.sides, &self.graph.nodes[at], problem);
        wording::at_path(&self.path(at, problem.field()), &message)
    }
}

/// Says why no value can be read at the node `start`, with the path from there to the reason.
/// It adds the nodes and fields that it passes to `steps`.
pub(super) fn blocking_reason(graph: &Graph<'_>, start: usize, steps: &mut usize) -> String {
    let Graph { sides, nodes, .. } = graph;
    let (mut at, mut segments) = (start, Vec::new());
    while let Some(child) = nodes[at].blocked_by.filter(|&child| child != at) {
        let node = &nodes[at];
        *steps += 1 + node.children.len() / 16;
        match &node.rule {
            Rule::Record { ids: (_, reader), targets, .. } => {
                let mut fields = node.children.iter().zip(targets.iter().flatten());
                let field = fields.find(|(other, _)| **other == child);
                segments.extend(
                    field.map(|(_, &at)| Segment::Field(&sides.reader[*reader].fields()[at])),
                );
            }
            Rule::Items => segments.push(Segment::items(node)),
            _ => {}
        }
        at = child;
    }
    let problem = nodes[at].problems.iter().find(|problem| problem.is_blocking());
    let problem = problem.expect("a node that blocks itself has such a problem");
    let reason = wording::message(*sides, &nodes[at], problem);
    if segments.is_empty() {
        return reason;
    }
    let name =
        nodes[start].reader.named_id().map(|id| Segment::Text(sides.reader[id].name.simple()));
    let segments = name.into_iter().chain(segments).chain(problem.field().map(Segment::Field));
    format!("at `{}`, {reason}", spell(segments.rev()))
}

/// Writes out a path whose segments come last first.
fn spell<'a>(mut segments: impl Iterator<Item = Segment<'a>>) -> String {
    let kept: Vec<_> = segments.by_ref().take(MAX_SEGMENTS).collect();
    let mut path = String::from(if segments.next().is_some() { "(...)" } else { "" });
    for segment in kept.into_iter().rev() {
        match segment {
            Segment::Text(text) => path += &printable_name(text),
            Segment::Field(field) => path += &format!(".{}", printable_name(&field.name)),
        }
    }
    path
}
