//! Writes a JSON value in the binary encoding: arrays, maps and records.

use std::collections::HashMap;
use std::fmt::Display;

use avro_idl::ir::Literal;

use super::Parser;
use super::syntax::Fault;
use super::tree::{Json, JsonKind};
use super::union::{Choice, Misfit};
use crate::Error;
use crate::error::{Limit, excerpt};
use crate::json::Style;
use crate::program::{Layout, Node, Shape, skip_datum};
use crate::wire::{Decoder, Encoder};

pub(super) type Outcome<T = ()> = Result<T, Fault>;

/// Converts one datum.
pub(super) struct Converter<'a> {
    pub(super) parser: &'a Parser,
    pub(super) layout: &'a Layout,
    pub(super) is_plain: bool,
    /// What is left of the limit, for bytes that the text's own size doesn't bound.
    pub(super) memory: usize,
    /// Whether the output is thrown away, to see if a value fits a branch.
    pub(super) is_trying: bool,
    /// What trying has found for the value at an offset and a union, or a branch. Without them,
    /// unions inside unions would take exponential time.
    pub(super) choices: HashMap<(usize, Node), Choice>,
    pub(super) misfits: HashMap<(usize, Node), Option<Misfit>>,
    /// Whether a default was copied that the encoder's limits have not seen.
    has_nested_default: bool,
}

impl<'a> Converter<'a> {
    pub(super) fn new(parser: &'a Parser, memory: usize) -> Self {
        Self {
            parser,
            layout: Layout::of(&parser.schema),
            is_plain: parser.style == Style::Plain,
            memory,
            is_trying: false,
            choices: HashMap::new(),
            misfits: HashMap::new(),
            has_nested_default: false,
        }
    }

    pub(super) fn datum(mut self, root: Json<'_>, buffer: &mut Vec<u8>) -> Outcome {
        let (Parser { schema, limits, .. }, start) = (self.parser, buffer.len());
        let mut out = Encoder::new(buffer, limits);
        self.value(root, self.layout.root, &mut out)?;
        out.commit();
        if self.has_nested_default
            && let Err(error) = skip_datum(schema, &mut Decoder::new(&buffer[start..], limits))
        {
            buffer.truncate(start);
            return Err(error.unplaced().at(root.start()));
        }
        Ok(())
    }

    pub(super) fn value(
        &mut self,
        json: Json<'_>,
        node: Node,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        match (node.shape, json.kind()) {
            _ if node.is_union() => self.union(json, node, out),
            (Shape::Array(key), JsonKind::Array) => self.array(json, *self.layout.items(key), out),
            (Shape::Map(key), JsonKind::Object) => self.map(json, *self.layout.items(key), out),
            (Shape::Record(key), JsonKind::Object) => self.record(json, key, out),
            _ => self.scalar(json, node, out),
        }
    }

    fn array(&mut self, json: Json<'_>, items: Node, out: &mut Encoder<'_, '_>) -> Outcome {
        block(json, self.layout.is_empty(items), json.children().count(), out, |out| {
            for (index, item) in json.children().enumerate() {
                let written = self.value(item, items, out);
                written.map_err(|Fault { error, at }| error.in_item(index).at(at))?;
            }
            Ok(())
        })
    }

    fn map(&mut self, json: Json<'_>, values: Node, out: &mut Encoder<'_, '_>) -> Outcome {
        block(json, false, json.members().count(), out, |out| {
            for (key, value) in json.members() {
                let key = key.string()?;
                out.bytes(key.as_bytes());
                let written = self.value(value, values, out);
                written.map_err(|Fault { error, at }| error.in_entry(&key).at(at))?;
            }
            Ok(())
        })
    }

    fn record(&mut self, json: Json<'_>, key: u32, out: &mut Encoder<'_, '_>) -> Outcome {
        let (record, values) = (self.layout.record(key), self.field_values(json, key)?);
        out.enter_record(record.is_empty, values.len()).map_err(|error| error.at(json.start()))?;
        for (index, value) in values.into_iter().enumerate() {
            match value {
                Some(value) => self.value(value, record.fields[index], out),
                None => self.default(json, key, index, out),
            }
            .map_err(|Fault { error, at }| error.in_field(&record.members.names[index]).at(at))?;
        }
        out.leave();
        Ok(())
    }

    /// The value that `object` has for each field of a record.
    pub(super) fn field_values<'t>(
        &self,
        object: Json<'t>,
        record: u32,
    ) -> Outcome<Vec<Option<Json<'t>>>> {
        let names = &self.layout.record(record).members.names;
        let mut values = vec![None; names.len()];
        for (expected, (key, value)) in object.members().enumerate() {
            let name = key.string()?;
            let index = match names.get(expected) {
                Some(field) if **field == *name => Some(expected),
                _ => self.layout.position(record, &name),
            };
            match index {
                Some(index) if values[index].replace(value).is_some() => {
                    return Err(invalid(key, format_args!("repeated field {}", excerpt(&name))));
                }
                None if !self.parser.ignore_unknown => {
                    let Fault { error, at } = self.unknown("field", record, &name, key);
                    return Err(error
                        .with_remedy("the option `ignore_unknown` drops such keys")
                        .at(at));
                }
                _ => {}
            }
        }
        Ok(values)
    }

    /// The error for a field or a symbol that its type lacks.
    #[cold]
    pub(super) fn unknown(&self, what: &str, key: u32, name: &str, json: Json<'_>) -> Fault {
        // Nobody sees the error of a try, so it isn't worth a search for a near name.
        match self.is_trying {
            true => invalid(json, what),
            false => invalid(json, self.layout.unknown_member(what, key, name)),
        }
    }

    fn default(
        &mut self,
        object: Json<'_>,
        record: u32,
        index: usize,
        out: &mut Encoder<'_, '_>,
    ) -> Outcome {
        let Some(bytes) = self.layout.default(record, index) else {
            return Err(invalid(object, "the field is missing, and has no default"));
        };
        if !self.is_plain {
            return Err(invalid(
                object,
                "the field is missing, and only plain JSON takes its default",
            ));
        }
        let default = match &self.layout.definition(record).fields()[index].default {
            Some(Literal::Branch(_, default)) => Some(&**default),
            default => default.as_ref(),
        };
        self.has_nested_default |=
            matches!(default, Some(Literal::Array(_) | Literal::Map(_) | Literal::Record(_)));
        self.allocate(bytes.len().max(1), object)?;
        out.raw(bytes);
        Ok(())
    }

    pub(super) fn allocate(&mut self, size: usize, json: Json<'_>) -> Outcome {
        let left = self.memory.checked_sub(size);
        self.memory = left.ok_or_else(|| Error::limit(Limit::DatumMemory).at(json.start()))?;
        Ok(())
    }

    #[cold]
    pub(super) fn mismatch(&self, json: Json<'_>, node: Node) -> Fault {
        if self.is_trying {
            return invalid(json, "another type");
        }
        let has_text = node.logical.is_some() && !node.is_union();
        let help = match json.kind() {
            JsonKind::String if has_text && !self.is_plain => {
                "; only plain JSON has this type as text"
            }
            _ => "",
        };
        self.layout.mismatch(node, &format_args!("{}{help}", json.describe())).at(json.start())
    }
}

/// Writes an array or a map as one block: `write` writes the `count` items.
fn block(
    json: Json<'_>,
    are_empty: bool,
    count: usize,
    out: &mut Encoder<'_, '_>,
    write: impl FnOnce(&mut Encoder<'_, '_>) -> Outcome,
) -> Outcome {
    let mut blamed = json.start();
    let written = out.block(are_empty, count, |out| {
        write(out).map_err(|Fault { error, at }| {
            blamed = at;
            error
        })
    });
    written.map_err(|error| error.at(blamed))
}

/// `json` is no value of its type.
#[cold]
pub(super) fn invalid(json: Json<'_>, message: impl Display) -> Fault {
    Encoder::invalid(message).at(json.start())
}
