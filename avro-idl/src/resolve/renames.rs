//! Finds fields and symbols that look renamed with no alias, so that a default hides their values.

use std::collections::HashSet;

use super::graph::Graph;
use super::node::{Node, Rule};
use super::problem::Problem;
use super::rules::Sides;
use crate::ir::{Definition, Field};

/// How many dropped fields are tried for each added one, so that wide records take linear time.
const CANDIDATES: usize = 32;

/// Adds a warning to each record and enum of `graph` that both loses a member and gains one.
pub(super) fn warn(graph: &mut Graph<'_>) {
    for node in &mut graph.nodes {
        let suspects = suspects(graph.sides, node);
        node.problems.extend(suspects);
    }
}

fn suspects<'a>(sides: Sides<'a>, node: &Node<'a>) -> Vec<Problem<'a>> {
    let Some((writer, reader)) = node.writer.named_id().zip(node.reader.named_id()) else {
        return Vec::new();
    };
    let (writer, reader) = (&sides.writer[writer], &sides.reader[reader]);
    match (&node.rule, &writer.definition, &reader.definition) {
        (Rule::Record { targets, defaults, .. }, ..) => {
            fields(sides, (writer.fields(), targets), (reader.fields(), defaults))
        }
        (
            Rule::Symbols(_),
            Definition::Enum { symbols: written, .. },
            Definition::Enum { symbols: read, default: Some(_) },
        ) => {
            let suspect = first_not_in(written, read).zip(first_not_in(read, written));
            suspect
                .map(|(dropped, added)| Problem::RenamedSymbol { dropped, added })
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Pairs each field that takes its default with a skipped one whose values it could have read.
fn fields<'a>(
    sides: Sides<'a>,
    (writer, targets): (&'a [Field], &[Option<usize>]),
    (reader, defaults): (&'a [Field], &[usize]),
) -> Vec<Problem<'a>> {
    let mut skipped: Vec<_> = (0..writer.len()).filter(|&at| targets[at].is_none()).collect();
    let mut problems = Vec::new();
    // A field that has kept its position has the first claim.
    let mut unpaired = defaults.to_vec();
    for in_place in [true, false] {
        unpaired.retain(|&position| {
            let added = &reader[position];
            let mut candidates = match in_place {
                true => skipped.binary_search(&position).map_or(0..0, |at| at..at + 1),
                false => 0..skipped.len().min(CANDIDATES),
            };
            let fits = |&at: &usize| sides.may_match(&writer[skipped[at]].ty, &added.ty, &mut 0);
            let Some(at) = candidates.find(fits) else { return true };
            problems.push(Problem::RenamedField { dropped: &writer[skipped.remove(at)], added });
            false
        });
    }
    problems
}

fn first_not_in<'a>(symbols: &'a [String], others: &[String]) -> Option<&'a str> {
    let others: HashSet<_> = others.iter().collect();
    symbols.iter().find(|symbol| !others.contains(symbol)).map(String::as_str)
}
