//! Turns the comparison of two schemas into a [`Plan`].

use std::collections::HashMap;

use super::Incompatible;
use super::budget::{Budget, TooLarge};
use super::graph::Graph;
use super::map_forms;
use super::node::{Node, Rule};
use super::pairing::{self, AnyName, Matching, NestedPairs, Pairing};
use super::plan::{Action, FieldStep, Plan, RecordPlan, Step};
use super::rules::{Sides, names_match};
use super::walk::{self, Walk};
use super::wording::{self, describe};
use crate::Schema;
use crate::ir::{Definition, Kind};

const MAX_REASONS: usize = 100;

impl Plan {
    /// Plans as [`with_matching`](Self::with_matching) does, with a choice only for the top-level record.
    pub fn new(
        writer: &Schema,
        reader: &Schema,
        any_root_name: bool,
    ) -> Result<Self, Incompatible> {
        let any_name = if any_root_name { AnyName::AtRoot } else { AnyName::Nowhere };
        Self::with_matching(writer, reader, Matching { any_name, by_id: false })
    }

    /// Fails if no datum could ever be read. What only some data holds fails when it arrives.
    pub fn with_matching(
        writer: &Schema,
        reader: &Schema,
        matching: Matching,
    ) -> Result<Self, Incompatible> {
        let writer = &map_forms::align(writer, reader, matching);
        let graph = compare(writer, reader, matching)?;
        let (budget, pending, positions) = (graph.budget, Vec::new(), HashMap::new());
        let mut planner = Planner { graph: &graph, budget, pending, positions };
        let root = planner.step(graph.roots[0])?;
        let mut records = Vec::new();
        while let Some(&at) = planner.pending.get(records.len()) {
            records.push(planner.record(&graph.nodes[at])?);
        }
        Ok(Self { writer: writer.clone(), reader: reader.clone(), root, records })
    }
}

impl From<TooLarge> for Incompatible {
    fn from(_: TooLarge) -> Self {
        Self { reasons: vec![wording::too_large()], omitted: 0, help: None }
    }
}

/// Returns each two records that a plan would pair although their names differ.
pub fn pairings(
    writer: &Schema,
    reader: &Schema,
    matching: Matching,
) -> Result<Vec<Pairing>, Incompatible> {
    let writer = &map_forms::align(writer, reader, matching);
    let graph = compare(writer, reader, matching)?;
    let walk = Walk::new(&graph, |node| node.blocked_by.is_none());
    let pairings = walk.nodes().filter_map(|(at, node)| {
        let Rule::Record { ids, .. } = node.rule else { return None };
        let (written, read) = (&writer.table()[ids.0], &reader.table()[ids.1]);
        (!names_match(written, read)).then(|| Pairing {
            path: walk.path(at, None),
            writer: written.name.full().to_owned(),
            reader: read.name.full().to_owned(),
        })
    });
    Ok(pairings.collect())
}

/// Compares two schemas, and fails if no datum could ever be read.
fn compare<'a>(
    writer: &'a Schema,
    reader: &'a Schema,
    matching: Matching,
) -> Result<Graph<'a>, Incompatible> {
    let roots = (writer.root_type(), reader.root_type());
    let Matching { any_name, by_id } = matching;
    let any_name = if by_id { AnyName::AtAnyDepth } else { any_name };
    let mut sides = Sides { by_id, ..Sides::new(writer.table(), reader.table()) };
    let misnamed = pairing::misnamed(sides, roots.0, roots.1);
    sides.renamed_root = misnamed.filter(|&(written, read)| {
        let has_no_fields =
            sides.writer[written].fields().is_empty() || sides.reader[read].fields().is_empty();
        match by_id {
            true => pairing::correspond_by_id(sides, (written, read)),
            false => {
                any_name >= AnyName::AtRoot
                    && (has_no_fields || pairing::share_a_field(sides, (written, read)))
            }
        }
    });
    let nested = (any_name == AnyName::AtAnyDepth).then(|| NestedPairs::new(roots.0, roots.1));
    let graph = Graph::new(sides, [roots], nested)?;
    if graph.nodes[graph.roots[0]].blocked_by.is_none() {
        return Ok(graph);
    }

    let walk = Walk::new(&graph, |node| node.blocked_by.is_some());
    let is_misnamed = |(_, node): (usize, &Node<'_>)| {
        matches!(node.rule, Rule::Leaf)
            && pairing::misnamed(sides, node.writer, node.reader).is_some()
    };
    let help = match misnamed.filter(|_| sides.renamed_root.is_none()) {
        Some((written, read)) => {
            let alias = wording::alias(&sides.writer[written].name, &sides.reader[read].name);
            let other_way = match any_name {
                AnyName::Nowhere => ", or turn on the option `any_root_name`",
                _ => "; `any_root_name` does not apply, since no field matches",
            };
            Some(format!("add `{alias}` to the aliases of the reader's record{other_way}"))
        }
        None => walk.nodes().any(is_misnamed).then(|| {
            let other_way = match any_name {
                AnyName::AtAnyDepth => "",
                _ => ", or turn on the option `any_record_name`",
            };
            format!("if a record was renamed, add the writer's name to its aliases{other_way}")
        }),
    };
    let mut blocking = walk.problems().filter(|(_, problem)| problem.is_blocking());
    let shown = blocking.by_ref().take(MAX_REASONS);
    let reasons = shown.map(|(at, problem)| walk.line(at, problem)).collect();
    Err(Incompatible { reasons, omitted: blocking.count(), help })
}

struct Planner<'g, 'a> {
    graph: &'g Graph<'a>,
    budget: Budget,
    /// The node of each entry of [`Plan::records`], and the reverse.
    pending: Vec<usize>,
    positions: HashMap<usize, usize>,
}

impl Planner<'_, '_> {
    /// Recurses only as deep as one type is nested in its text, since it stops at records.
    fn step(&mut self, at: usize) -> Result<Step, TooLarge> {
        let Graph { sides, nodes, .. } = self.graph;
        let node = &nodes[at];
        Ok(match &node.rule {
            _ if !node.differs => Step::Same,
            Rule::Leaf => Step::Same,
            Rule::Promote(number) => Step::Promote(*number),
            Rule::Items => Step::Items {
                step: Box::new(self.step(node.children[0])?),
                are_empty: match &node.writer.kind {
                    Kind::Array(items) => sides.writer.is_empty(items),
                    _ => false,
                },
            },
            Rule::Branch(index) => Step::Branch(*index, Box::new(self.step(node.children[0])?)),
            Rule::WriterUnion(targets) => {
                let branches = node.children.iter().zip(targets);
                let steps = branches.map(|(&child, &target)| self.branch(child, target));
                Step::WriterUnion(steps.collect::<Result<_, _>>()?)
            }
            Rule::Record { .. } => Step::Record(*self.positions.entry(at).or_insert_with(|| {
                self.pending.push(at);
                self.pending.len() - 1
            })),
            Rule::Symbols(targets) => self.symbols(node, targets)?,
        })
    }

    fn branch(&mut self, at: usize, target: Option<usize>) -> Result<Step, TooLarge> {
        if self.graph.nodes[at].blocked_by.is_some() {
            let mut steps = 0;
            let reason = walk::blocking_reason(self.graph, at, &mut steps);
            self.budget.spend(steps)?;
            return self.charge_for(reason).map(Step::Fail);
        }
        let step = self.step(at)?;
        Ok(match target {
            Some(index) => Step::Branch(index, Box::new(step)),
            None => step,
        })
    }

    /// Charges the budget for a message: as many steps as would fit in its memory.
    fn charge_for(&mut self, message: String) -> Result<String, TooLarge> {
        self.budget.spend(message.len() / size_of::<Step>()).map(|()| message)
    }

    fn symbols(&mut self, node: &Node<'_>, targets: &[Option<usize>]) -> Result<Step, TooLarge> {
        let sides = self.graph.sides;
        let Kind::Named(id) = node.writer.kind else { unreachable!("an enum is named") };
        let Definition::Enum { symbols, .. } = &sides.writer[id].definition else {
            unreachable!("only an enum has symbols")
        };
        let reader = describe(sides.reader, node.reader);
        self.budget.spend(symbols.len())?;
        let entries = symbols.iter().zip(targets).map(|(symbol, target)| match *target {
            Some(index) => Ok(Ok(index)),
            None => self.charge_for(wording::missing_symbols(&[symbol], &reader)).map(Err),
        });
        entries.collect::<Result<_, _>>().map(Step::Symbols)
    }

    fn record(&mut self, node: &Node<'_>) -> Result<RecordPlan, TooLarge> {
        let Rule::Record { ids: (writer, reader), ref targets, ref defaults } = node.rule else {
            unreachable!("only records are pending")
        };
        let mut children = node.children.iter();
        let mut fields = Vec::with_capacity(targets.len() + defaults.len());
        for (source, target) in self.graph.sides.writer[writer].fields().iter().zip(targets) {
            fields.push(match target.and_then(|target| Some((target, *children.next()?))) {
                Some((target, child)) => {
                    FieldStep { target, action: Action::Read(self.step(child)?) }
                }
                None => FieldStep {
                    target: FieldStep::NO_TARGET,
                    action: Action::Skip { name: source.name.clone(), ty: source.ty.clone() },
                },
            });
        }
        fields.extend(defaults.iter().map(|&target| FieldStep { target, action: Action::Default }));
        Ok(RecordPlan { writer, reader, fields })
    }
}
