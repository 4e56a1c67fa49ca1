//! One place where a writer's type meets a reader's.

use super::plan::Number;
use super::problem::Problem;
use super::rules::NamedPair;
use crate::ir::Type;

pub(super) struct Node<'a> {
    pub(super) writer: &'a Type,
    pub(super) reader: &'a Type,
    /// Two records that match at this place although their names don't.
    pub(super) renamed: Option<NamedPair>,
    pub(super) rule: Rule,
    pub(super) children: Vec<usize>,
    pub(super) problems: Vec<Problem<'a>>,
    /// Whether the reader's plain decoder is wrong for the writer's bytes, here or further down.
    pub(super) differs: bool,
    /// If no value can ever be read here: this node, if its own problems are the reason, or else the
    /// child that is.
    pub(super) blocked_by: Option<usize>,
}

/// How a node's value is read, and what its children are.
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
        ids: NamedPair,
        targets: Vec<Option<usize>>,
        defaults: Vec<usize>,
    },
    Symbols(Vec<Option<usize>>),
}

/// Spreads `differs` and `blocked_by` to parents. A cycle that nothing reaches keeps neither,
/// which is what makes equal recursive types the same.
pub(super) fn propagate(nodes: &mut [Node<'_>]) {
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
        for &parent in &parents[at] {
            let node = &mut nodes[parent];
            blocked_children[parent] += 1;
            let has_open_branch = matches!(node.rule, Rule::WriterUnion(_))
                && blocked_children[parent] < node.children.len();
            if node.blocked_by.is_none() && !has_open_branch {
                node.blocked_by = Some(at);
                work.push(parent);
            }
        }
    }
}
