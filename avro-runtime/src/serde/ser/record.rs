//! Writes the fields of a struct or of a map as a record, in whatever order they come.

use std::sync::Arc;

use avro_idl::ir::Literal;
use serde::ser::{Serialize, SerializeStruct, SerializeStructVariant};

use super::{Context, Serializer};
use crate::error::{Limit, excerpt};
use crate::program::{Node, Shape};
use crate::wire::{Aside, Encoder};
use crate::{Error, Result};

/// Writes a record. If the schema has a map, each field is an entry in a block of its own.
pub(super) struct RecordWriter<'a, 'b> {
    context: &'a Context<'a>,
    out: &'a mut Encoder<'static, 'b>,
    /// The record or the map.
    shape: Shape,
    /// The names and types of the fields that are not yet written.
    names: &'a [Arc<str>],
    nodes: &'a [Node],
    /// Fields that have come before their turn, by their positions. It is empty until one does.
    early: Vec<Option<Aside>>,
}

impl<'a, 'b> RecordWriter<'a, 'b> {
    /// The serializer's type must be a record or a map, which may be nullable.
    #[inline(always)]
    pub(super) fn start(Serializer { context, node, out }: Serializer<'a, 'b>) -> Result<Self> {
        out.check_stack()?;
        out.other_than_null(node.null_branch);
        let (is_empty, names, nodes) = match node.shape {
            Shape::Record(key) => {
                let record = context.layout.record(key);
                (record.is_empty, &*record.members.names, &*record.fields)
            }
            _ => (false, &[][..], &[][..]),
        };
        out.enter_record(is_empty, nodes.len())?;
        Ok(Self { context, out, shape: node.shape, names, nodes, early: Vec::new() })
    }

    /// Writes the field called `name`.
    #[inline(always)]
    pub(super) fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<()> {
        if let ([next, names @ ..], [node, nodes @ ..]) = (self.names, self.nodes)
            && **next == *name
            && self.early.is_empty()
        {
            (self.names, self.nodes) = (names, nodes);
            return self.context.write(value, node, self.out).map_err(|error| error.in_field(name));
        }
        let context = self.context;
        self.field_otherwise(name, &|node, out| context.write(value, node, out))
    }

    /// Writes the next field, whatever its name.
    pub(super) fn next_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        match self.names.first() {
            Some(name) => self.field(name, value),
            None => Err(Encoder::invalid("the tuple has more items than the record has fields")),
        }
    }

    #[inline(never)]
    fn field_otherwise(
        &mut self,
        name: &str,
        write: &dyn Fn(&Node, &mut Encoder<'static, '_>) -> Result<()>,
    ) -> Result<()> {
        let layout = self.context.layout;
        let key = match self.shape {
            Shape::Record(key) => key,
            Shape::Map(key) => {
                self.out.index(1);
                self.out.bytes(name.as_bytes());
                return write(layout.items(key), self.out).map_err(|error| error.in_entry(name));
            }
            _ => unreachable!("the type is a record or a map"),
        };
        let unknown = || Encoder::invalid(layout.unknown_member("field", key, name));
        let (position, nodes) =
            (layout.position(key, name).ok_or_else(unknown)?, &layout.record(key).fields);
        let written = nodes.len() - self.nodes.len();
        if position < written || self.early.get(position).is_some_and(Option::is_some) {
            return Err(Encoder::invalid(format_args!("repeated field {}", excerpt(name))));
        }
        if position > written {
            let (aside, outcome) = self.out.aside(|out| write(&nodes[position], out));
            self.early.resize_with(nodes.len(), || None);
            self.early[position] = Some(aside);
            return outcome.map_err(|error| error.in_field(name));
        }
        write(&nodes[position], self.out).map_err(|error| error.in_field(name))?;
        self.advance();
        while let Some(aside) = self.take_early(nodes.len()) {
            self.out.append(&aside)?;
            self.advance();
        }
        Ok(())
    }

    fn advance(&mut self) {
        (self.names, self.nodes) = (&self.names[1..], &self.nodes[1..]);
    }

    /// The next of the record's `count` fields, if it has come already.
    fn take_early(&mut self, count: usize) -> Option<Aside> {
        self.early.get_mut(count - self.nodes.len())?.take()
    }

    /// Writes the next field, which the Rust value lacks: its default, or else a null.
    #[inline(never)]
    fn missing_field(&mut self) -> Result<()> {
        let (layout, Shape::Record(key)) = (self.context.layout, self.shape) else { return Ok(()) };
        let position = layout.record(key).fields.len() - self.nodes.len();
        let default = layout
            .default(key, position)
            .zip(layout.definition(key).fields()[position].default.as_ref());
        let null = || layout.branches(self.nodes[0]).position(|branch| branch == Node::NULL);
        match (default, null()) {
            (Some((_, literal)), _) if depth(literal) > self.out.levels_left() => {
                return Err(Error::limit(Limit::Nesting).in_field(&self.names[0]));
            }
            (Some((bytes, _)), _) => self.out.raw(bytes),
            (None, Some(null)) => self.out.index(null),
            (None, None) if self.nodes[0] == Node::NULL => {}
            (None, None) => {
                let expected = layout.describe(self.nodes[0]);
                let why = format_args!(
                    "the field is missing, and the schema's {expected} has no default"
                );
                return Err(Encoder::invalid(why).in_field(&self.names[0]));
            }
        }
        self.context.defaults.set(self.context.defaults.get() + 1);
        self.advance();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn finish(mut self) -> Result<()> {
        if !self.nodes.is_empty() {
            self.write_the_rest()?;
        }
        match self.shape {
            Shape::Map(_) => self.out.end_block(),
            _ => self.out.leave(),
        }
        Ok(())
    }

    #[inline(never)]
    fn write_the_rest(&mut self) -> Result<()> {
        while !self.nodes.is_empty() {
            let early =
                if self.early.is_empty() { None } else { self.take_early(self.early.len()) };
            match early {
                Some(aside) => self.out.append(&aside).map(|()| self.advance())?,
                None => self.missing_field()?,
            }
        }
        Ok(())
    }

    /// Notes that the field called `name` will not come.
    #[inline]
    fn skip(&mut self, name: &str) -> Result<()> {
        let is_next =
            self.early.is_empty() && self.names.first().is_some_and(|next| **next == *name);
        if is_next { self.missing_field() } else { Ok(()) }
    }
}

/// How many levels of records, arrays and maps a default has.
fn depth(literal: &Literal) -> usize {
    match literal {
        Literal::Array(parts) | Literal::Record(parts) => {
            1 + parts.iter().map(depth).max().unwrap_or(0)
        }
        Literal::Map(entries) => {
            1 + entries.iter().map(|(_, value)| depth(value)).max().unwrap_or(0)
        }
        Literal::Branch(_, value) => depth(value),
        _ => 0,
    }
}

macro_rules! structs {
    ($($name:ident)*) => {$(
        impl $name for RecordWriter<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
                self.field(name, value)
            }

            #[inline]
            fn skip_field(&mut self, name: &'static str) -> Result<()> {
                self.skip(name)
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                self.finish()
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
