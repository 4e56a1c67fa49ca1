//! Cycles among types.

use avro_idl::ir::Table;
use petgraph::graph::{DiGraph, NodeIndex};

/// Groups `count` nodes into those that reach each other. A group comes after all that it reaches.
pub(crate) fn cycles(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), (), usize>::default();
    for _ in 0..count {
        graph.add_node(());
    }
    graph.extend_with_edges(edges);
    let groups = petgraph::algo::kosaraju_scc(&graph).into_iter();
    groups.map(|group| group.into_iter().map(NodeIndex::index).collect()).collect()
}

/// For each node, the number of its group in [`cycles`].
pub(crate) fn cycle_numbers(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> Vec<usize> {
    let mut numbers = vec![0; count];
    for (number, group) in cycles(count, edges).into_iter().enumerate() {
        group.into_iter().for_each(|node| numbers[node] = number);
    }
    numbers
}

/// Returns the [`cycles`] among the named types of `table`, by their positions.
pub(crate) fn of_named_types(table: &Table) -> Vec<Vec<usize>> {
    let mut edges = Vec::new();
    for id in table.ids() {
        for field in table[id].fields() {
            field.ty.references(&mut |used| edges.push((id.0, used.0)));
        }
    }
    cycles(table.named.len(), edges)
}
