//! Finds the end of a datum whose bytes arrive in pieces, and looks at each byte once.
//!
//! The compiled skipper is faster, but it can't stop and go on. This takes over for a datum that
//! the skipper has found to be unfinished.

use crate::error::Limit;
use crate::program::{Layout, Node, Shape};
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Limits, Result};

/// How far one datum has been scanned.
pub(super) struct Scanner {
    /// What is left to do, with the next task last.
    tasks: Vec<Task>,
    /// Where the next task starts. It is past the input while a long value is arriving.
    position: usize,
}

#[derive(Clone, Copy)]
enum Task {
    Value(Node),
    /// The fields of a record, from the one at `next` on.
    Fields {
        record: u32,
        next: usize,
    },
    /// An array or a map, with `left` items to go in its current block.
    Items {
        item: Node,
        has_keys: bool,
        left: usize,
    },
}

impl Scanner {
    pub(super) fn new(layout: &Layout) -> Self {
        Self { tasks: vec![Task::Value(layout.root)], position: 0 }
    }

    /// Returns the datum's length, once `bytes` hold all of it. They start with the datum, and each
    /// call gets at least those of the last.
    pub(super) fn scan(
        &mut self,
        layout: &Layout,
        bytes: &[u8],
        limits: &Limits,
    ) -> Result<Option<usize>> {
        while let Some(rest) = bytes.get(self.position..) {
            let Some(task) = self.tasks.pop() else { return Ok(Some(self.position)) };
            let mut input = Decoder::new(rest, limits);
            let payload = match self.step(task, layout, &mut input, limits) {
                Ok(payload) => payload,
                Err(error) if error.kind() == ErrorKind::Truncated => {
                    self.tasks.push(task);
                    break;
                }
                Err(error) => return Err(error),
            };
            self.position = (bytes.len() - input.rest().len()).saturating_add(payload);
            if self.position > limits.datum_memory {
                return Err(Error::limit(Limit::DatumMemory));
            }
            // There is a task for each level, and up to two for the values that come next.
            if self.tasks.len() > limits.nesting.saturating_add(2) {
                return Err(Error::limit(Limit::Nesting));
            }
        }
        Ok(None)
    }

    /// Reads the numbers that `task` starts with, and returns how many bytes to pass after them. It
    /// adds further tasks only if it succeeds.
    fn step(
        &mut self,
        task: Task,
        layout: &Layout,
        input: &mut Decoder<'_, '_>,
        limits: &Limits,
    ) -> Result<usize> {
        match task {
            Task::Value(node) => return self.value(node, layout, input),
            Task::Fields { record, next } => {
                if let Some(&field) = layout.record(record).fields.get(next) {
                    let later = Task::Fields { record, next: next + 1 };
                    self.tasks.extend([later, Task::Value(field)]);
                }
            }
            Task::Items { item, has_keys, left: 0 } => {
                let (left, size) = match input.long()? {
                    0 => return Ok(0),
                    ..0 => (0, length(input)?),
                    _ if !has_keys && takes_no_bytes(item, layout) => (0, 0),
                    count => (usize::try_from(count).unwrap_or(usize::MAX), 0),
                };
                if left > limits.datum_memory {
                    return Err(Error::limit(Limit::DatumMemory));
                }
                self.tasks.push(Task::Items { item, has_keys, left });
                return Ok(size);
            }
            Task::Items { item, has_keys, left } => {
                let later = Task::Items { item, has_keys, left: left - 1 };
                self.tasks.extend([later, Task::Value(item)]);
                self.tasks.extend(has_keys.then_some(Task::Value(Node::STRING)));
            }
        }
        Ok(0)
    }

    fn value(&mut self, node: Node, layout: &Layout, input: &mut Decoder<'_, '_>) -> Result<usize> {
        if let Some(null) = node.null_branch {
            let is_null = input.branch_index(2)? == usize::from(null);
            self.tasks.extend((!is_null).then_some(Task::Value(node.not_null())));
            return Ok(0);
        }
        let items = |key, has_keys| Task::Items { item: *layout.items(key), has_keys, left: 0 };
        let inner = match node.shape {
            Shape::Null => return Ok(0),
            Shape::Boolean => return Ok(1),
            Shape::Float => return Ok(4),
            Shape::Double => return Ok(8),
            Shape::Fixed(key) => return Ok(layout.size(key)),
            Shape::Int | Shape::Long | Shape::Enum(_) => return input.long().map(|_| 0),
            Shape::Bytes | Shape::String => return length(input),
            Shape::Record(_) if takes_no_bytes(node, layout) => return Ok(0),
            Shape::Record(record) => Task::Fields { record, next: 0 },
            Shape::Array(key) => items(key, false),
            Shape::Map(key) => items(key, true),
            Shape::Union { count, .. } => {
                Task::Value(*layout.wide_branch(&node, input.branch_index(count as usize)?))
            }
        };
        self.tasks.push(inner);
        Ok(0)
    }
}

fn takes_no_bytes(node: Node, layout: &Layout) -> bool {
    match node.shape {
        _ if node.is_union() => false,
        Shape::Null => true,
        Shape::Fixed(key) | Shape::Record(key) => layout.definition(key).is_empty,
        _ => false,
    }
}

fn length(input: &mut Decoder<'_, '_>) -> Result<usize> {
    let position = input.position();
    match input.long()? {
        negative @ ..0 => Err(position.malformed(format_args!("negative length {negative}"))),
        length => Ok(usize::try_from(length).unwrap_or(usize::MAX)),
    }
}
