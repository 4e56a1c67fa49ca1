//! Turns the comparison of two schemas into a [`Plan`].

use std::collections::HashMap;

use super::Incompatible;
use super::graph::{Budget, Graph, Node, Rule, TooLarge};
use super::plan::{Action, FieldStep, Plan, RecordPlan, Step};
use super::rules::{Fields, Sides, names_match};
use super::walk::Walk;
use super::wording::{self, describe};
use crate::Schema;
use crate::ir::{Definition, Kind, NamedId};

const MAX_REASONS: usize = 100;

impl Plan {
    /// Fails if no datum could ever be read. What only some data holds fails when it arrives.
    ///
    /// `any_root_name` lets the top-level records differ in name, as long as some field matches or
    /// one of them has no fields.
    pub fn new(
        writer: &Schema,
        reader: &Schema,
        any_root_name: bool,
    ) -> Result<Self, Incompatible> {
        let (writer_table, reader_table) = (&**writer.table(), &**reader.table());
        let misnamed = root_record(writer).zip(root_record(reader));
        let misnamed = misnamed.filter(|&(w, r)| !names_match(&writer_table[w], &reader_table[r]));
        let renamed = misnamed.filter(|&(written, read)| {
            let (sources, own) = (writer_table[written].fields(), reader_table[read].fields());
            let overlap = || Fields::pair(sources, own).targets.iter().any(Option::is_some);
            any_root_name && (sources.is_empty() || own.is_empty() || overlap())
        });
        let sides = Sides { writer: writer_table, reader: reader_table, renamed };
        let graph = Graph::new(sides, [(writer.root_type(), reader.root_type())])?;

        if graph.nodes[graph.roots[0]].blocked_by.is_some() {
            let help = misnamed.filter(|_| renamed.is_none()).map(|(written, read)| {
                let alias = wording::alias(&writer_table[written].name, &reader_table[read].name);
                let other_way = match any_root_name {
                    true => "; `any_root_name` does not apply, since no field matches",
                    false => ", or turn on the option `any_root_name`",
                };
                format!("add `{alias}` to the aliases of the reader's record{other_way}")
            });
            let walk = Walk::new(&graph, |node| node.blocked_by.is_some());
            let mut blocking = walk.problems().filter(|(_, problem)| problem.is_blocking());
            let shown = blocking.by_ref().take(MAX_REASONS);
            let reasons = shown.map(|(at, problem)| walk.line(at, problem)).collect();
            return Err(Incompatible { reasons, omitted: blocking.count(), help });
        }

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

/// The top-level record, which may be the only record of a top-level union.
fn root_record(schema: &Schema) -> Option<NamedId> {
    let branches = match &schema.root_type().kind {
        Kind::Union(branches) => branches.as_slice(),
        _ => std::slice::from_ref(schema.root_type()),
    };
    let mut records = branches.iter().filter_map(|branch| match branch.kind {
        Kind::Named(id) if matches!(schema.table()[id].definition, Definition::Record { .. }) => {
            Some(id)
        }
        _ => None,
    });
    records.next().filter(|_| records.next().is_none())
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
        let Graph { sides, nodes, .. } = self.graph;
        let Some(cause) = nodes[at].blocked_by else {
            let step = self.step(at)?;
            return Ok(match target {
                Some(index) => Step::Branch(index, Box::new(step)),
                None => step,
            });
        };
        let problem = nodes[cause].problems.iter().find(|problem| problem.is_blocking());
        let reason = wording::message(*sides, &nodes[cause], problem.expect("it blocks its node"));
        let reason = match cause == at {
            true => reason,
            false => format!("in {}, {reason}", describe(sides.writer, nodes[at].writer)),
        };
        self.paid(reason).map(Step::Fail)
    }

    /// A message counts for as many steps as would fit in its memory.
    fn paid(&mut self, message: String) -> Result<String, TooLarge> {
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
            None => self.paid(wording::missing_symbols(&[symbol], &reader)).map(Err),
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
