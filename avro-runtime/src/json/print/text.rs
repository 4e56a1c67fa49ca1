//! Writes what a walk finds as JSON.

use std::io;
use std::ops::Range;

use avro_idl::ir::{Kind, Logical, Table, Type};
use serde_json::ser::{CompactFormatter, Formatter};

use crate::error::Limit;
use crate::json::{escape, logical};
use crate::value::sink::{Container, Scalar, Sink, Slot};
use crate::wire::{Decoder, Encoder};
use crate::{Error, Limits, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spelling {
    Standard,
    Plain,
    /// That of a field's default: unions are bare, and the keys of a map are sorted.
    Default,
}

pub(super) struct Text<'a, F> {
    table: &'a Table,
    spelling: Spelling,
    formatter: F,
    out: &'a mut Vec<u8>,
    /// The length that `out` may reach.
    most: usize,
    /// How many objects are open.
    depth: usize,
    /// The open objects whose members come in the wrong order, outermost first.
    unsorted: Vec<Unsorted>,
}

/// An object whose members are written as they come, with no commas, and put in order at its end.
struct Unsorted {
    depth: usize,
    /// A field's position or an entry's key, and where its text is.
    members: Vec<((usize, String), Range<usize>)>,
}

impl<'a, F> Text<'a, F> {
    pub(super) fn new(
        table: &'a Table,
        spelling: Spelling,
        formatter: F,
        limits: &Limits,
        out: &'a mut Vec<u8>,
    ) -> Self {
        let most = out.len().saturating_add(limits.datum_memory);
        Self { table, spelling, formatter, out, most, depth: 0, unsorted: Vec::new() }
    }
}

impl<F: Formatter> Text<'_, F> {
    /// Names and defaults can make the text of a datum far longer than its bytes.
    #[inline]
    fn make_room(&self, len: usize, input: &Decoder<'_, '_>) -> Result<()> {
        if self.out.len().saturating_add(len) > self.most {
            return Err(Error::limit(Limit::DatumMemory).before_end(input.rest().len()));
        }
        Ok(())
    }

    #[inline]
    fn wraps(&self, branch: &Type) -> bool {
        self.spelling == Spelling::Standard && !matches!(branch.kind, Kind::Null)
    }

    #[inline]
    fn key(&mut self, key: &str, is_first: bool) -> io::Result<()> {
        self.formatter.begin_object_key(self.out, is_first)?;
        escape::string(key, self.out);
        self.formatter.end_object_key(self.out)?;
        self.formatter.begin_object_value(self.out)
    }

    #[inline]
    fn is_unsorted(&self) -> bool {
        self.unsorted.last().is_some_and(|object| object.depth == self.depth)
    }

    fn begin_unsorted_member(&mut self, slot: Slot<'_>) {
        let rank = match slot {
            Slot::Entry(_, key) => (0, key.to_owned()),
            Slot::Field(index, _) | Slot::Item(index) => (index, String::new()),
        };
        let (Some(object), start) = (self.unsorted.last_mut(), self.out.len()) else { return };
        if let Some((_, previous)) = object.members.last_mut() {
            previous.end = start;
        }
        object.members.push((rank, start..usize::MAX));
    }

    fn sort_members(&mut self) {
        let Some(Unsorted { mut members, .. }) = self.unsorted.pop() else { return };
        let Some(&(_, Range { start, .. })) = members.first() else { return };
        let end = self.out.len();
        members.sort_by(|(one, _), (other, _)| one.cmp(other));
        for (index, (_, text)) in members.into_iter().enumerate() {
            self.out.extend((index > 0).then_some(b','));
            self.out.extend_from_within(text.start..text.end.min(end));
        }
        self.out.drain(start..end);
    }
}

impl<F: Formatter> Sink for Text<'_, F> {
    #[inline]
    fn checks_logical(&self) -> bool {
        self.spelling == Spelling::Plain
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scalar(
        &mut self,
        scalar: Scalar<'_>,
        logical: Option<Logical>,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        match (scalar, logical, self.spelling) {
            (_, Some(logical), Spelling::Plain) => {
                self.out.push(b'"');
                logical::write(logical, scalar, self.out).map_err(Encoder::invalid)?;
                self.out.push(b'"');
            }
            // Java widens a float, so that a reader that goes through a double gets it exactly.
            (Scalar::Float(float), _, Spelling::Standard) => {
                scalar_text(Scalar::Double(float.into()), self.out)?;
            }
            (Scalar::Bytes(bytes) | Scalar::Fixed(bytes), ..) => {
                self.make_room(bytes.len(), input)?;
                escape::bytes(bytes, self.out);
            }
            (Scalar::String(text), ..) => {
                self.make_room(text.len(), input)?;
                escape::string(text, self.out);
            }
            _ => scalar_text(scalar, self.out)?,
        }
        self.make_room(0, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open(&mut self, container: Container<'_>, _: &mut Decoder<'_, '_>) -> Result<()> {
        let is_in_order = match container {
            Container::Array => return Ok(self.formatter.begin_array(self.out)?),
            Container::Branch(_, branch) => {
                if self.wraps(branch) {
                    self.formatter.begin_object(self.out)?;
                    self.key(self.table.branch_name(branch), true)?;
                }
                return Ok(());
            }
            Container::Map => self.spelling != Spelling::Default,
            Container::Record { is_in_order, .. } => is_in_order,
        };
        self.depth += 1;
        if !is_in_order {
            self.unsorted.push(Unsorted { depth: self.depth, members: Vec::new() });
        }
        Ok(self.formatter.begin_object(self.out)?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self, slot: Slot<'_>, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.make_room(0, input)?;
        let (index, key) = match slot {
            Slot::Item(index) => {
                return Ok(self.formatter.begin_array_value(self.out, index == 0)?);
            }
            Slot::Entry(index, key) => (index, key),
            Slot::Field(index, field) => (index, field.name.as_str()),
        };
        let is_unsorted = self.is_unsorted();
        if is_unsorted {
            self.begin_unsorted_member(slot);
        }
        Ok(self.key(key, index == 0 || is_unsorted)?)
    }

    #[inline]
    fn leave(&mut self, slot: Slot<'_>) -> Result<()> {
        Ok(match slot {
            Slot::Item(_) => self.formatter.end_array_value(self.out),
            _ => self.formatter.end_object_value(self.out),
        }?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(&mut self, container: Container<'_>, _: &mut Decoder<'_, '_>) -> Result<()> {
        match container {
            Container::Array => return Ok(self.formatter.end_array(self.out)?),
            Container::Branch(_, branch) if !self.wraps(branch) => return Ok(()),
            Container::Branch(..) => self.formatter.end_object_value(self.out)?,
            Container::Map | Container::Record { .. } => {
                if self.is_unsorted() {
                    self.sort_members();
                }
                self.depth -= 1;
            }
        }
        Ok(self.formatter.end_object(self.out)?)
    }
}

/// Appends `scalar` as JSON. A number that is not finite is the string that Java writes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn scalar_text(scalar: Scalar<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    let not_finite = |number: f64| match number {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    };
    let text = match scalar {
        Scalar::Null => return CompactFormatter.write_null(out),
        Scalar::Boolean(value) => return CompactFormatter.write_bool(out, value),
        Scalar::Int(value) => return CompactFormatter.write_i32(out, value),
        Scalar::Long(value) => return CompactFormatter.write_i64(out, value),
        Scalar::Float(value) if value.is_finite() => return CompactFormatter.write_f32(out, value),
        Scalar::Double(value) if value.is_finite() => {
            return CompactFormatter.write_f64(out, value);
        }
        Scalar::Float(value) => not_finite(value.into()),
        Scalar::Double(value) => not_finite(value),
        Scalar::String(text) | Scalar::Symbol { name: text, .. } => text,
        Scalar::Bytes(bytes) | Scalar::Fixed(bytes) => {
            escape::bytes(bytes, out);
            return Ok(());
        }
    };
    escape::string(text, out);
    Ok(())
}
