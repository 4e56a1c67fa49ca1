//! Writes the values that a program reads as JSON.

use std::io;
use std::ops::Range;

use serde_json::ser::Formatter;

use crate::error::Limit;
use crate::json::Style;
use crate::program::{Checks, Items, Op, Program, RecordOps, Selected, Shape, Token};
use crate::text::{escape, logical, scalar_text};
use crate::wire::{Decoder, Encoder};
use crate::{Error, Result};

/// Appends the text of one datum.
pub(super) struct Text<'a, F> {
    pub(super) program: &'a Program,
    pub(super) style: Style,
    pub(super) formatter: F,
    pub(super) out: &'a mut Vec<u8>,
    /// The length that `out` may reach.
    pub(super) most: usize,
}

impl<F: Formatter> Text<'_, F> {
    pub(super) fn value(&mut self, op: &Op, input: &mut Decoder<'_, '_>) -> Result<()> {
        let Selected::Value(op) = op.select(input)? else {
            return Ok(self.formatter.write_null(self.out)?);
        };
        let is_wrapped =
            op.branch.is_some() && self.style == Style::Standard && op.node.shape != Shape::Null;
        if is_wrapped {
            self.formatter.begin_object(self.out)?;
            self.key(self.program.layout.branch_name(op.node), true)?;
        }
        let checks =
            if self.style == Style::Plain { Checks::Logical } else { Checks::UnderlyingOnly };
        match self.program.token(op, checks, input)? {
            Token::Array(items) => self.array(items, input)?,
            Token::Map(values) => self.map(values, input)?,
            Token::Record(record) => self.record(record, input)?,
            Token::Default(default) => {
                input.with_input(&default.bytes, |input| self.value(&default.op, input))?;
            }
            scalar => self.scalar(scalar, op, input)?,
        }
        if is_wrapped {
            self.formatter.end_object_value(self.out)?;
            self.formatter.end_object(self.out)?;
        }
        self.make_room(0, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scalar(&mut self, scalar: Token<'_, '_>, op: &Op, input: &Decoder<'_, '_>) -> Result<()> {
        match (scalar, op.node.logical, self.style) {
            (_, Some(logical), Style::Plain) => {
                self.out.push(b'"');
                logical::write(logical, scalar, self.out).map_err(Encoder::invalid)?;
                self.out.push(b'"');
                return Ok(());
            }
            // Java widens a float, so that a reader that goes through a double gets it exactly.
            (Token::Float(float), _, Style::Standard) => {
                return Ok(scalar_text(Token::Double(float.into()), self.out)?);
            }
            (Token::Bytes(bytes) | Token::Fixed(bytes) | Token::LossyString(bytes), ..) => {
                self.make_room(bytes.len(), input)?;
            }
            (Token::String(text), ..) => self.make_room(text.len(), input)?,
            _ => {}
        }
        Ok(scalar_text(scalar, self.out)?)
    }

    #[inline(never)]
    fn array(&mut self, items: &Items, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.formatter.begin_array(self.out)?;
        items.each_item(input, |index, input| {
            self.make_room(0, input)?;
            self.formatter.begin_array_value(self.out, index == 0)?;
            self.value(&items.op, input)?;
            Ok(self.formatter.end_array_value(self.out)?)
        })?;
        Ok(self.formatter.end_array(self.out)?)
    }

    #[inline(never)]
    fn map(&mut self, values: &Items, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.formatter.begin_object(self.out)?;
        values.each_entry(input, |index, key, input| {
            self.member(key, index == 0, &values.op, input)
        })?;
        Ok(self.formatter.end_object(self.out)?)
    }

    /// Fields that come in another order than the reader's are written as they come, with no
    /// commas, and put in order at the end.
    #[inline(never)]
    fn record(&mut self, record: &RecordOps, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.formatter.begin_object(self.out)?;
        let (program, start) = (self.program, self.out.len());
        let mut places = vec![0..0; if record.is_in_order { 0 } else { record.fields.len() }];
        program.fields(record, input, |field, input| {
            let (before, has_no_comma) = (self.out.len(), field.target == 0 || !record.is_in_order);
            self.member(program.name(record, field), has_no_comma, &field.op, input)?;
            if let Some(place) = places.get_mut(field.target) {
                *place = before..self.out.len();
            }
            Ok(())
        })?;
        if !record.is_in_order {
            self.sort_members(start, places);
        }
        Ok(self.formatter.end_object(self.out)?)
    }

    fn sort_members(&mut self, start: usize, places: Vec<Range<usize>>) {
        let end = self.out.len();
        for (index, place) in places.into_iter().enumerate() {
            self.out.extend((index > 0).then_some(b','));
            self.out.extend_from_within(place);
        }
        self.out.drain(start..end);
    }

    #[inline]
    fn member(
        &mut self,
        key: &str,
        is_first: bool,
        op: &Op,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        self.make_room(key.len(), input)?;
        self.key(key, is_first)?;
        self.value(op, input)?;
        Ok(self.formatter.end_object_value(self.out)?)
    }

    #[inline]
    fn key(&mut self, key: &str, is_first: bool) -> io::Result<()> {
        self.formatter.begin_object_key(self.out, is_first)?;
        escape::string(key, self.out);
        self.formatter.end_object_key(self.out)?;
        self.formatter.begin_object_value(self.out)
    }

    /// Names and defaults can make the text of a datum far longer than its bytes.
    #[inline]
    fn make_room(&self, len: usize, input: &Decoder<'_, '_>) -> Result<()> {
        if self.out.len().saturating_add(len) > self.most {
            return Err(Error::limit(Limit::DatumMemory).before_end(input.rest().len()));
        }
        Ok(())
    }
}
