//! The values inside an array, a map or a record.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use super::Field;
use super::cells::Cell;
use crate::program::{Node, Shape};
use crate::value::Value;

/// The items of an array. `nth` takes constant time.
#[derive(Clone)]
pub struct Items<'r> {
    array: Field<'r>,
    positions: Range<usize>,
}

/// The keys and values of a map, or the names and values of a record's fields. `nth` takes constant
/// time.
#[derive(Clone)]
pub struct Entries<'r> {
    parent: Field<'r>,
    positions: Range<usize>,
}

impl<'r> Items<'r> {
    #[inline(always)]
    pub(super) fn of(array: Field<'r>) -> Self {
        Self { array, positions: 0..array.child_count() }
    }
}

impl<'r> Entries<'r> {
    #[inline(always)]
    pub(super) fn of(parent: Field<'r>) -> Self {
        Self { parent, positions: 0..parent.child_count() }
    }
}

impl<'r> Field<'r> {
    #[inline(always)]
    fn child_count(self) -> usize {
        match (self.cell, self.node.shape) {
            (Cell::Children { len, .. }, Shape::Map(_)) => len / 2,
            (Cell::Children { len, .. } | Cell::Records { len, .. }, _) => len,
            (Cell::Tree(Value::Array(items)), _) => items.len(),
            (Cell::Tree(Value::Map(entries)), _) => entries.len(),
            (Cell::Tree(Value::Record(fields)), _) => fields.len(),
            _ => 0,
        }
    }

    #[inline(always)]
    fn item(self, position: usize) -> Self {
        let Shape::Array(key) = self.node.shape else { unreachable!("only an array has items") };
        let node = self.source.layout.items(key);
        match (self.cell, node.shape) {
            (Cell::Children { start, .. }, _) => self.source.cell_field(node, start + position),
            (Cell::Records { start, .. }, Shape::Record(key)) => {
                let len = self.source.layout.record(key).fields.len();
                let cell = Cell::Children { start: start + position * len, len };
                Self { node, cell, branch: None, ..self }
            }
            (Cell::Tree(Value::Array(items)), _) => self.source.value_field(node, &items[position]),
            _ => unreachable!("an array has items"),
        }
    }

    #[inline(always)]
    fn entry(self, position: usize) -> (&'r str, Self) {
        match self.node.shape {
            Shape::Record(key) => (
                &self.source.layout.record(key).members.names[position],
                self.record_field(key, position),
            ),
            Shape::Map(key) => self.map_entry(self.source.layout.items(key), position),
            _ => unreachable!("only a record or a map has entries"),
        }
    }

    fn map_entry(self, node: &'r Node, position: usize) -> (&'r str, Self) {
        match self.cell {
            Cell::Children { start, .. } => {
                let at = start + 2 * position;
                let Cell::String(key) = self.source.cell_field(&Node::STRING, at).cell else {
                    unreachable!("a key is a string")
                };
                (key, self.source.cell_field(node, at + 1))
            }
            Cell::Tree(Value::Map(entries)) => {
                let (key, value) = &entries[position];
                (key, self.source.value_field(node, value))
            }
            _ => unreachable!("a map has entries"),
        }
    }

    /// The field at `position` of this record, whose key in the layout is `key`. Of a null it is a null.
    #[inline(always)]
    pub(super) fn record_field(self, key: u32, position: usize) -> Self {
        let node = &self.source.layout.record(key).fields[position];
        match self.cell {
            Cell::Children { start, .. } => self.source.cell_field(node, start + position),
            Cell::Tree(Value::Record(fields)) => self.field_of_value(fields, key, position),
            _ => Self { node, cell: Cell::Null, branch: None, ..self },
        }
    }

    /// The fields of a `Value` may be in any order, and may go by their aliases.
    #[inline(never)]
    fn field_of_value(
        self,
        fields: &'r [(std::sync::Arc<str>, Value)],
        key: u32,
        position: usize,
    ) -> Self {
        let (layout, record) = (self.source.layout, self.source.layout.record(key));
        let in_place =
            Some(&fields[position]).filter(|(name, _)| *name == record.members.names[position]);
        let elsewhere =
            || fields.iter().find(|(name, _)| layout.position(key, name) == Some(position));
        let (_, value) = in_place.or_else(elsewhere).expect("the value was checked");
        self.source.value_field(&record.fields[position], value)
    }
}

macro_rules! iterator {
    ($name:ident of $item:ty: |$this:ident, $position:ident| $child:expr, shown as $debug:ident) => {
        impl<'r> Iterator for $name<'r> {
            type Item = $item;

            #[inline(always)]
            fn next(&mut self) -> Option<Self::Item> {
                let ($position, $this) = (self.positions.next()?, &*self);
                Some($child)
            }

            fn nth(&mut self, n: usize) -> Option<Self::Item> {
                let ($position, $this) = (self.positions.nth(n)?, &*self);
                Some($child)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.positions.size_hint()
            }
        }

        impl ExactSizeIterator for $name<'_> {}

        impl FusedIterator for $name<'_> {}

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.$debug().entries(self.clone()).finish()
            }
        }
    };
}

iterator!(Items of Field<'r>: |this, position| this.array.item(position), shown as debug_list);
iterator!(Entries of (&'r str, Field<'r>): |this, position| this.parent.entry(position), shown as debug_map);
