//! Writes a [`Value`] in the binary encoding, and checks it against the schema on the way.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::Value;
use crate::datum::{complete, root_name};
use crate::error::excerpt;
use crate::program::{Checks, Fit, Layout, Node, Shape, check_written};
use crate::wire::Encoder;
use crate::{Limits, Result, Schema};

impl Value {
    /// Appends this value as one datum of `schema`, or else leaves the buffer as it was.
    pub(crate) fn append(
        &self,
        schema: &Schema,
        checks: Checks,
        limits: &Limits,
        buffer: &mut Vec<u8>,
    ) -> Result<()> {
        let (layout, mut out) = (Layout::of(schema), Encoder::new(buffer, limits));
        let written = Writer::new(layout, checks).nested(self, &layout.root, &mut out);
        written.map_err(|error| complete(error, root_name(schema), 0, limits))?;
        out.commit();
        Ok(())
    }

    /// Writes this value as the type `node`. The caller completes an error.
    pub(crate) fn write(
        &self,
        layout: &Layout,
        node: &Node,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        Writer::new(layout, Checks::Logical).nested(self, node, out)
    }

    /// The branch of `union` that takes this value, which does not name one.
    pub(crate) fn branch_in(
        &self,
        layout: &Layout,
        union: Node,
        levels: usize,
    ) -> Result<(usize, Node)> {
        Writer::new(layout, Checks::Logical).find_branch(self, union, levels)
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    checks: Checks,
    /// Whether the record at an address fits a record type. Without this, unions of records inside
    /// one another would take exponential time.
    known_fits: Option<HashMap<(usize, u32), bool>>,
}

impl<'a> Writer<'a> {
    fn new(layout: &'a Layout, checks: Checks) -> Self {
        Self { layout, checks, known_fits: None }
    }

    #[inline(never)]
    fn nested(&mut self, value: &Value, node: &Node, out: &mut Encoder<'_, '_>) -> Result<()> {
        self.value(value, node, out)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, value: &Value, node: &Node, out: &mut Encoder<'_, '_>) -> Result<()> {
        let value = match (value, node.null_branch) {
            (_, None) => value,
            (Value::Union(index @ ..2, inner), Some(null)) => {
                out.small_index(*index as u8);
                match (*index == usize::from(null), &**inner) {
                    (true, Value::Null) => return Ok(()),
                    (true, _) => return Err(self.layout.mismatch(Node::NULL, &Found(inner))),
                    (false, _) => inner,
                }
            }
            (_, Some(_)) => return self.union(value, *node, out),
        };
        match (value, node.shape) {
            (Value::Null, Shape::Null) => {}
            (Value::Boolean(value), Shape::Boolean) => out.boolean(*value),
            (Value::Int(value), Shape::Int) => out.int(*value),
            (Value::Long(value), Shape::Long) => out.long(*value),
            (Value::Float(value), Shape::Float) => out.float(*value),
            (Value::Double(value), Shape::Double) => out.double(*value),
            (Value::Bytes(bytes), Shape::Bytes) => out.bytes(self.checked(bytes, node)?),
            (Value::String(text), Shape::String) => out.bytes(self.checked(text.as_bytes(), node)?),
            (Value::Fixed(bytes), Shape::Fixed(key)) if bytes.len() == self.layout.size(key) => {
                out.raw(self.checked(bytes, node)?);
            }
            (Value::Enum(symbol), Shape::Enum(key)) => {
                out.index(self.position("symbol", key, symbol)?)
            }
            (Value::Array(items), Shape::Array(key)) => self.array(items, key, out)?,
            (Value::Map(entries), Shape::Map(key)) => self.map(entries, key, out)?,
            (Value::Record(fields), Shape::Record(key)) => self.record(fields, key, out)?,
            (_, Shape::Union { .. }) => self.union(value, *node, out)?,
            _ => return Err(self.layout.mismatch(node.not_null(), &Found(value))),
        }
        Ok(())
    }

    #[inline(always)]
    fn checked<'v>(&self, payload: &'v [u8], node: &Node) -> Result<&'v [u8]> {
        if node.logical.is_some() && self.checks == Checks::Logical {
            check_written(node, payload).map_err(Encoder::invalid)?;
        }
        Ok(payload)
    }

    #[inline(never)]
    fn array(&mut self, items: &[Value], key: u32, out: &mut Encoder<'_, '_>) -> Result<()> {
        let node = self.layout.items(key);
        out.block(self.layout.is_empty(*node), items.len(), |out| {
            items.iter().enumerate().try_for_each(|(index, item)| {
                self.value(item, node, out).map_err(|error| error.in_item(index))
            })
        })
    }

    #[inline(never)]
    fn map(
        &mut self,
        entries: &[(String, Value)],
        key: u32,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        let node = self.layout.items(key);
        out.block(false, entries.len(), |out| {
            entries.iter().try_for_each(|(key, value)| {
                out.bytes(key.as_bytes());
                self.nested(value, node, out).map_err(|error| error.in_entry(key))
            })
        })
    }

    #[inline(never)]
    fn record(
        &mut self,
        given: &[(Arc<str>, Value)],
        key: u32,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        let record = self.layout.record(key);
        let names = &record.members.names;
        let is_same =
            |(one, other): (&Arc<str>, &Arc<str>)| Arc::ptr_eq(one, other) || one == other;
        let is_in_order = given.len() == names.len()
            && given.iter().map(|(name, _)| name).zip(names).all(is_same);
        let sorted = if is_in_order { Vec::new() } else { self.sorted(given, key)? };
        out.enter_record(record.is_empty, names.len())?;
        for (index, node) in record.fields.iter().enumerate() {
            let value = if is_in_order { &given[index].1 } else { sorted[index] };
            self.value(value, node, out).map_err(|error| error.in_field(&names[index]))?;
        }
        out.leave();
        Ok(())
    }

    /// The value of each field, in the schema's order.
    fn sorted<'v>(&self, given: &'v [(Arc<str>, Value)], key: u32) -> Result<Vec<&'v Value>> {
        let names = &self.layout.record(key).members.names;
        let mut values = vec![None; names.len()];
        for (name, value) in given {
            if values[self.position("field", key, name)?].replace(value).is_some() {
                return Err(Encoder::invalid(format_args!("repeated field {}", excerpt(name))));
            }
        }
        let values = values.into_iter().zip(names).map(|(value, name)| {
            value.ok_or_else(|| Encoder::invalid("the field is missing").in_field(name))
        });
        values.collect()
    }

    fn position(&self, what: &str, key: u32, name: &str) -> Result<usize> {
        let position = self.layout.position(key, name);
        position.ok_or_else(|| Encoder::invalid(self.layout.unknown_member(what, key, name)))
    }

    #[inline(never)]
    fn union(&mut self, value: &Value, union: Node, out: &mut Encoder<'_, '_>) -> Result<()> {
        let (index, branch, value) = match value {
            Value::Union(index, inner) => match self.layout.branch(union, *index) {
                Some(branch) => (*index, branch, &**inner),
                None => return Err(self.layout.mismatch(union, &Found(value))),
            },
            _ => {
                let (index, branch) = self.find_branch(value, union, out.levels_left())?;
                (index, branch, value)
            }
        };
        out.index(index);
        self.nested(value, &branch, out)
    }

    /// If only one branch is of the value's kind, that is taken, so that writing says what is wrong
    /// inside it. If several are, the whole value must fit exactly one.
    fn find_branch(&mut self, value: &Value, union: Node, levels: usize) -> Result<(usize, Node)> {
        let layout = self.layout;
        let mut of_its_kind =
            layout.branches(union).enumerate().filter(|(_, node)| is_kind(value, node));
        if let (Some(only), None) = (of_its_kind.next(), of_its_kind.next()) {
            return Ok(only);
        }
        layout.choose_branch(union, &Found(value), |branch| {
            self.fits(value, branch, levels).then_some(Fit::Exact)
        })
    }

    /// Whether `value` is a value of the type `node` that nests no more than `levels` deep.
    fn fits(&mut self, value: &Value, node: Node, levels: usize) -> bool {
        let layout = self.layout;
        match (value, node.shape) {
            (Value::Union(index, inner), _) => {
                layout.branch(node, *index).is_some_and(|branch| self.fits(inner, branch, levels))
            }
            _ if node.is_union() => {
                layout.branches(node).any(|node| self.fits(value, node, levels))
            }
            (Value::Array(_) | Value::Map(_) | Value::Record(_), _) if levels == 0 => false,
            (Value::Array(items), Shape::Array(key)) => {
                items.iter().all(|item| self.fits(item, *layout.items(key), levels - 1))
            }
            (Value::Map(entries), Shape::Map(key)) => {
                entries.iter().all(|(_, value)| self.fits(value, *layout.items(key), levels - 1))
            }
            (Value::Record(fields), Shape::Record(key)) => self.fits_record(fields, key, levels),
            (Value::Enum(symbol), Shape::Enum(key)) => layout.position(key, symbol).is_some(),
            (Value::Fixed(bytes), Shape::Fixed(key)) => bytes.len() == layout.size(key),
            _ => is_kind(value, &node),
        }
    }

    fn fits_record(&mut self, fields: &[(Arc<str>, Value)], key: u32, levels: usize) -> bool {
        let (layout, question) = (self.layout, (fields.as_ptr().addr(), key));
        if let Some(&known) = self.known_fits.get_or_insert_default().get(&question) {
            return known;
        }
        let nodes = &layout.record(key).fields;
        let fits = fields.len() == nodes.len()
            && fields.iter().all(|(name, value)| {
                layout.position(key, name).is_some_and(|at| self.fits(value, nodes[at], levels - 1))
            });
        self.known_fits.get_or_insert_default().insert(question, fits);
        fits
    }
}

/// Whether the value's variant is the one for the type, whatever it holds.
fn is_kind(value: &Value, node: &Node) -> bool {
    matches!(
        (value, node.shape),
        (Value::Null, Shape::Null)
            | (Value::Boolean(_), Shape::Boolean)
            | (Value::Int(_), Shape::Int)
            | (Value::Long(_), Shape::Long)
            | (Value::Float(_), Shape::Float)
            | (Value::Double(_), Shape::Double)
            | (Value::Bytes(_), Shape::Bytes)
            | (Value::String(_), Shape::String)
            | (Value::Fixed(_), Shape::Fixed(_))
            | (Value::Enum(_), Shape::Enum(_))
            | (Value::Array(_), Shape::Array(_))
            | (Value::Map(_), Shape::Map(_))
            | (Value::Record(_), Shape::Record(_))
    )
}

/// Shows what kind a value is, for a message.
struct Found<'v>(&'v Value);

impl fmt::Display for Found<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Value::Null => "null",
            Value::Boolean(_) => "a boolean",
            Value::Int(_) => "an int",
            Value::Long(_) => "a long",
            Value::Float(_) => "a float",
            Value::Double(_) => "a double",
            Value::Bytes(_) => "bytes",
            Value::String(_) => "a string",
            Value::Fixed(bytes) => return write!(f, "a fixed of size {}", bytes.len()),
            Value::Enum(_) => "a symbol",
            Value::Array(_) => "an array",
            Value::Map(_) => "a map",
            Value::Record(_) => "a record",
            Value::Union(index, _) => return write!(f, "branch {index} of a union"),
        })
    }
}
