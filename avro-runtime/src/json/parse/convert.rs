//! Writes a JSON value in the binary encoding: arrays, maps and records.

use std::collections::HashMap;
use std::fmt::Display;

use avro_idl::ir::{Definition, Kind, Literal, NamedId, Table, Type};

use super::Parser;
use super::syntax::Fault;
use super::tree::{Node, Shape};
use super::union::Choice;
use crate::Error;
use crate::defaults::Defaults;
use crate::error::{Limit, excerpt};
use crate::json::Style;
use crate::value::names::{describe, members, unknown};
use crate::wire::{Decoder, Encoder};

pub(super) type Outcome<T = ()> = Result<T, Fault>;

/// Converts one datum.
pub(super) struct Converter<'a> {
    pub(super) parser: &'a Parser,
    pub(super) table: &'a Table,
    pub(super) is_plain: bool,
    /// What is left of the limit, for bytes that the text's own size doesn't bound.
    pub(super) memory: usize,
    /// Whether the output is thrown away, to see if a value fits a branch.
    pub(super) is_trying: bool,
    /// What trying has found for the value at an offset and a union. Without it, unions inside
    /// unions would take exponential time.
    pub(super) choices: HashMap<(usize, *const Type), Choice>,
    /// Whether a default was copied that the encoder's limits have not seen.
    has_nested_default: bool,
}

impl<'a> Converter<'a> {
    pub(super) fn new(parser: &'a Parser, memory: usize) -> Self {
        Self {
            parser,
            table: parser.schema.table(),
            is_plain: parser.style == Style::Plain,
            memory,
            is_trying: false,
            choices: HashMap::new(),
            has_nested_default: false,
        }
    }

    pub(super) fn datum(mut self, root: Node<'_>, buffer: &mut Vec<u8>) -> Outcome {
        let (Parser { schema, limits, .. }, start) = (self.parser, buffer.len());
        let mut out = Encoder::new(buffer, limits);
        self.value(root, schema.root_type(), &mut out)?;
        out.commit();
        if self.has_nested_default
            && let Err(error) =
                Decoder::new(&buffer[start..], limits).skip(self.table, schema.root_type())
        {
            buffer.truncate(start);
            return Err(error.unplaced().at(root.start()));
        }
        Ok(())
    }

    pub(super) fn value(
        &mut self,
        node: Node<'_>,
        ty: &Type,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        match (&ty.kind, node.shape()) {
            (Kind::Union(branches), _) => self.union(node, ty, branches, out),
            (Kind::Array(items), Shape::Array) => self.array(node, items, out),
            (Kind::Map(values), Shape::Object) => self.map(node, values, out),
            (&Kind::Named(id), Shape::Object) if self.is_record(ty) => self.record(node, id, out),
            _ => self.scalar(node, ty, out),
        }
    }

    pub(super) fn is_record(&self, ty: &Type) -> bool {
        let Kind::Named(id) = ty.kind else { return false };
        matches!(self.table[id].definition, Definition::Record { .. })
    }

    fn array(&mut self, node: Node<'_>, items: &Type, out: &mut Encoder<'_, '_>) -> Outcome {
        block(node, self.table.is_empty(items), node.children().count(), out, |out| {
            for (index, item) in node.children().enumerate() {
                let written = self.value(item, items, out);
                written.map_err(|Fault { error, at }| error.in_item(index).at(at))?;
            }
            Ok(())
        })
    }

    fn map(&mut self, node: Node<'_>, values: &Type, out: &mut Encoder<'_, '_>) -> Outcome {
        block(node, false, node.members().count(), out, |out| {
            for (key, value) in node.members() {
                let key = key.string()?;
                out.bytes(key.as_bytes());
                let written = self.value(value, values, out);
                written.map_err(|Fault { error, at }| error.in_entry(&key).at(at))?;
            }
            Ok(())
        })
    }

    fn record(&mut self, node: Node<'_>, id: NamedId, out: &mut Encoder<'_, '_>) -> Outcome {
        let (named, values) = (&self.table[id], self.field_values(node, id)?);
        out.enter_record(named.is_empty, values.len()).map_err(|error| error.at(node.start()))?;
        for (index, (field, value)) in named.fields().iter().zip(values).enumerate() {
            match value {
                Some(value) => self.value(value, &field.ty, out),
                None => self.default(node, id, index, out),
            }
            .map_err(|Fault { error, at }| error.in_field(&field.name).at(at))?;
        }
        out.leave();
        Ok(())
    }

    /// The value that `object` has for each field.
    fn field_values<'t>(&self, object: Node<'t>, id: NamedId) -> Outcome<Vec<Option<Node<'t>>>> {
        let fields = self.table[id].fields();
        let mut values = vec![None; fields.len()];
        for (expected, (key, value)) in object.members().enumerate() {
            let name = key.string()?;
            let index = match fields.get(expected) {
                Some(field) if field.name == name => expected,
                _ => self.position("field", id, &name, key)?,
            };
            if values[index].replace(value).is_some() {
                return Err(invalid(key, format_args!("repeated field {}", excerpt(&name))));
            }
        }
        Ok(values)
    }

    /// Where the field or symbol `name` is in its type.
    pub(super) fn position(
        &self,
        what: &str,
        id: NamedId,
        name: &str,
        node: Node<'_>,
    ) -> Outcome<usize> {
        let position = self.parser.lookups.positions.find(self.table, id, name);
        // Nobody sees the error of a try, so it isn't worth a search for a near name.
        let known = members(&self.table[id]).take_while(|_| !self.is_trying);
        position.ok_or_else(|| invalid(node, unknown(what, name, known)))
    }

    fn default(
        &mut self,
        object: Node<'_>,
        id: NamedId,
        index: usize,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let default = match (&self.table[id].fields()[index].default, self.is_plain) {
            (Some(Literal::Branch(_, default)), true) => &**default,
            (Some(default), true) => default,
            (Some(_), false) => {
                let why = "the field is missing, and only plain JSON takes its default";
                return Err(invalid(object, why));
            }
            (None, _) => return Err(invalid(object, "the field is missing, and has no default")),
        };
        self.has_nested_default |=
            matches!(default, Literal::Array(_) | Literal::Map(_) | Literal::Record(_));
        let defaults = self.parser.lookups.defaults.get_or_init(|| Defaults::new(self.table));
        let bytes = defaults.get(id, index);
        self.allocate(bytes.len().max(1), object)?;
        out.raw(bytes);
        Ok(())
    }

    pub(super) fn allocate(&mut self, size: usize, node: Node<'_>) -> Outcome {
        let left = self.memory.checked_sub(size);
        self.memory = left.ok_or_else(|| Error::limit(Limit::DatumMemory).at(node.start()))?;
        Ok(())
    }

    #[cold]
    pub(super) fn mismatch(&self, node: Node<'_>, ty: &Type) -> Fault {
        let help = match (node.shape(), self.table.logical(ty)) {
            (Shape::Array, _) if node.start() == 0 && self.is_record(ty) => {
                "; records follow one another with no brackets or commas around them"
            }
            (Shape::String, Some(_)) if !self.is_plain => "; only plain JSON has this type as text",
            _ => "",
        };
        let (expected, found) = (describe(self.table, ty), node.describe());
        invalid(node, format_args!("expected {expected}, found {found}{help}"))
    }
}

/// Writes an array or a map as one block: `write` writes the `count` items.
fn block(
    node: Node<'_>,
    are_empty: bool,
    count: usize,
    out: &mut Encoder<'_, '_>,
    write: impl FnOnce(&mut Encoder<'_, '_>) -> Outcome,
) -> Outcome {
    let mut blamed = node.start();
    let written = out.block(are_empty, count, |out| {
        write(out).map_err(|Fault { error, at }| {
            blamed = at;
            error
        })
    });
    written.map_err(|error| error.at(blamed))
}

/// `node` is no value of its type.
#[cold]
pub(super) fn invalid(node: Node<'_>, message: impl Display) -> Fault {
    Encoder::invalid(message).at(node.start())
}
