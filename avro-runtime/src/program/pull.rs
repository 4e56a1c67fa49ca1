//! How a consumer pulls a datum from a [`Program`].
//!
//! For each value it calls [`Op::select`] and then [`Program::token`], and matches on the token.
//! Both are inlined, so the two matches become one. They call the decoder as the code of a Rust
//! type does, in the same order, so the two paths accept the same input.

use std::sync::Arc;

use super::ops::{Code, FieldDefault, FieldOp, Items, Op, Program, RecordOps};
use crate::logical::wire;
use crate::wire::Decoder;
use crate::{ErrorKind, Result};

/// What a value turns out to be, once its union's branch is known.
pub enum Selected<'p> {
    /// The null of a nullable type, and its branch in the reader's union.
    Null(usize),
    /// Anything else, which this op reads.
    Value(&'p Op),
}

/// A value in the reader's terms, or the start of one that holds others.
#[derive(Clone, Copy)]
pub enum Token<'p, 'de> {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bytes(&'de [u8]),
    String(&'de str),
    /// A string that is not UTF-8, which only a lossy decoder gives. The memory for its text is
    /// accounted for.
    LossyString(&'de [u8]),
    Fixed(&'de [u8]),
    /// The position of the reader's symbol, and its name.
    Symbol(usize, &'p Arc<str>),
    /// Read it with [`Decoder::blocks`].
    Array(&'p Items),
    /// Read it with [`Decoder::blocks`], and [`Decoder::str_or_invalid`] for each key.
    Map(&'p Items),
    /// Read it with [`Program::fields`].
    Record(&'p RecordOps),
    /// Read its op with its bytes as the input.
    Default(&'p FieldDefault),
}

/// Whether a payload that its logical type can't hold is an error.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    Logical,
    UnderlyingOnly,
}

impl Op {
    /// Reads which branch follows, if the writer has a union.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select(&self, input: &mut Decoder<'_, '_>) -> Result<Selected<'_>> {
        if let Some(null) = self.null {
            let is_null = input.branch_index(2)? == usize::from(null.writer_branch);
            return Ok(match is_null {
                true => Selected::Null(null.reader_branch as usize),
                false => Selected::Value(self),
            });
        }
        let Code::Union(branches) = &self.code else { return Ok(Selected::Value(self)) };
        let start = input.position();
        let op = &branches[input.branch_index(branches.len())?];
        match &op.code {
            Code::Fail(why) => Err(start.error(ErrorKind::Incompatible, why)),
            _ => Ok(Selected::Value(op)),
        }
    }
}

impl Program {
    /// Reads the value that [`Op::select`] has found, or says which container starts here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn token<'p, 'de>(
        &'p self,
        op: &'p Op,
        checks: Checks,
        input: &mut Decoder<'de, '_>,
    ) -> Result<Token<'p, 'de>> {
        let start = input.position();
        let checks_logical = checks == Checks::Logical;
        Ok(match op.code {
            Code::Null => Token::Null,
            Code::Boolean => Token::Boolean(input.boolean()?),
            Code::Int => Token::Int(input.int()?),
            Code::Long => Token::Long(input.long()?),
            Code::Float => Token::Float(input.float()?),
            Code::Double => Token::Double(input.double()?),
            Code::IntAsLong => Token::Long(input.int()?.into()),
            Code::IntAsFloat => Token::Float(input.int()? as f32),
            Code::IntAsDouble => Token::Double(input.int()?.into()),
            Code::LongAsFloat => Token::Float(input.long()? as f32),
            Code::LongAsDouble => Token::Double(input.long()? as f64),
            Code::FloatAsDouble => Token::Double(input.float()?.into()),
            Code::Decimal if checks_logical => Token::Bytes(decimal_bytes(input)?),
            Code::Bytes | Code::Decimal => Token::Bytes(input.bytes()?),
            Code::BigDecimal => {
                let bytes = input.bytes()?;
                if checks_logical {
                    wire::split_big_decimal(bytes).map_err(|why| start.malformed(why))?;
                }
                Token::Bytes(bytes)
            }
            Code::Uuid if checks_logical => Token::String(uuid_text(input)?),
            Code::String | Code::Uuid => match input.str_or_invalid()? {
                Ok(text) => Token::String(text),
                Err(bytes) => Token::LossyString(bytes),
            },
            Code::Fixed(size) => Token::Fixed(input.take(size)?),
            Code::Symbol { key, count } => self.symbol(key, input.symbol_index(count)?),
            Code::MappedSymbol { key, ref targets } => {
                match &targets[input.symbol_index(targets.len())?] {
                    Ok(position) => self.symbol(key, *position),
                    Err(why) => return Err(start.error(ErrorKind::Incompatible, why)),
                }
            }
            Code::Array(ref items) => Token::Array(items),
            Code::Map(ref values) => Token::Map(values),
            Code::Record(position) => Token::Record(&self.records[position]),
            Code::Default(ref default) => Token::Default(default),
            Code::Fail(ref why) => return Err(start.error(ErrorKind::Incompatible, why)),
            Code::Union(_) => unreachable!("a union's branch is selected first"),
        })
    }

    #[inline(always)]
    fn symbol<'de>(&self, key: u32, position: usize) -> Token<'_, 'de> {
        Token::Symbol(position, &self.layout.symbols(key)[position])
    }

    /// The record that `op` reads, if that is all it does: no union is involved on either side.
    #[inline(always)]
    pub fn as_record(&self, op: &Op) -> Option<&RecordOps> {
        self.record_of(op).filter(|_| op.null.is_none() && op.branch.is_none())
    }

    /// The record that `op` reads once its branch is selected, if it reads one.
    #[inline(always)]
    pub(crate) fn record_of(&self, op: &Op) -> Option<&RecordOps> {
        if let Code::Record(position) = op.code { Some(&self.records[position]) } else { None }
    }

    /// The items of the array that `op` reads once its branch is selected, if it reads one.
    #[inline(always)]
    pub(crate) fn array_of<'p>(&self, op: &'p Op) -> Option<&'p Items> {
        if let (Code::Array(items), false) = (&op.code, op.is_in_wide_union) {
            Some(items)
        } else {
            None
        }
    }

    /// Reads a record: `read` is called for each of the reader's fields, in the order of the data.
    #[inline(always)]
    pub fn fields<'p, 'de, 'i>(
        &'p self,
        record: &'p RecordOps,
        input: &mut Decoder<'de, 'i>,
        mut read: impl FnMut(&'p FieldOp, &mut Decoder<'de, 'i>) -> Result<()>,
    ) -> Result<()> {
        self.enter_record(record, input)?;
        for field in &record.fields {
            self.skip_to(field, input)?;
            read(field, input).map_err(|error| error.in_field(self.name(record, field)))?;
        }
        self.leave_record(record, input)
    }

    /// The first step of [`Self::fields`], for a consumer that is itself pulled from.
    #[inline(always)]
    pub fn enter_record(&self, record: &RecordOps, input: &mut Decoder<'_, '_>) -> Result<()> {
        input.enter_record(record.is_empty, record.writer_field_count)
    }

    /// The step of [`Self::fields`] before each field.
    #[inline(always)]
    pub fn skip_to(&self, field: &FieldOp, input: &mut Decoder<'_, '_>) -> Result<()> {
        field.skip_before.map_or(Ok(()), |run| self.skipper.skip(run, input))
    }

    /// As [`Self::fields`], with the skipping inlined, for a consumer whose own code is small.
    #[inline(always)]
    pub(crate) fn projected_fields<'p, 'de, 'i>(
        &'p self,
        record: &'p RecordOps,
        input: &mut Decoder<'de, 'i>,
        mut read: impl FnMut(&'p FieldOp, &mut Decoder<'de, 'i>) -> Result<()>,
    ) -> Result<()> {
        self.enter_record(record, input)?;
        let mut fields = record.fields.iter();
        loop {
            let field = fields.next();
            if let Some(run) = field.map_or(record.skip_after, |field| field.skip_before) {
                self.skipper.skip_fields(run, input)?;
            }
            let Some(field) = field else { break };
            read(field, input).map_err(|error| error.in_field(self.name(record, field)))?;
        }
        input.leave();
        Ok(())
    }

    /// The last step of [`Self::fields`].
    #[inline(always)]
    pub fn leave_record(&self, record: &RecordOps, input: &mut Decoder<'_, '_>) -> Result<()> {
        record.skip_after.map_or(Ok(()), |run| self.skipper.skip(run, input))?;
        input.leave();
        Ok(())
    }

    /// The name of the reader's field.
    #[inline]
    pub fn name(&self, record: &RecordOps, field: &FieldOp) -> &str {
        &self.layout.record(record.key).members.names[field.target]
    }

    /// Reads a value and keeps nothing. Any payload passes for a logical type.
    pub(crate) fn validate(&self, op: &Op, input: &mut Decoder<'_, '_>) -> Result<()> {
        let Selected::Value(op) = op.select(input)? else { return Ok(()) };
        self.validate_selected(op, input)
    }

    /// As [`Self::validate`], for what [`Op::select`] has found.
    #[inline]
    pub(crate) fn validate_selected(&self, op: &Op, input: &mut Decoder<'_, '_>) -> Result<()> {
        match self.token(op, Checks::UnderlyingOnly, input)? {
            Token::Array(items) => {
                items.each_item(input, |_, input| self.validate(&items.op, input))
            }
            Token::Map(values) => {
                values.each_entry(input, |_, _, input| self.validate(&values.op, input))
            }
            Token::Record(record) => {
                self.fields(record, input, |field, input| self.validate(&field.op, input))
            }
            Token::Default(default) => {
                input.with_input(&default.bytes, |input| self.validate(&default.op, input))
            }
            _ => Ok(()),
        }
    }
}

impl RecordOps {
    /// Whether the record is just its fields: it has some,
    /// in the reader's order, and the limits count nothing for it but its level.
    #[inline(always)]
    pub fn is_only_its_fields(&self) -> bool {
        self.is_in_order && self.skip_after.is_none() && !self.is_empty && !self.fields.is_empty()
    }
}

impl Items {
    /// Reads an array, for a consumer that has no use for its blocks. `read` gets each position.
    #[inline(always)]
    pub(crate) fn each_item<'de, 'i>(
        &self,
        input: &mut Decoder<'de, 'i>,
        mut read: impl FnMut(usize, &mut Decoder<'de, 'i>) -> Result<()>,
    ) -> Result<()> {
        let mut len = 0;
        input.blocks(self.are_empty, |input, count| {
            len += count;
            (len - count..len).try_for_each(|at| read(at, input).map_err(|error| error.in_item(at)))
        })
    }

    /// As [`Self::each_item`], for a map. `read` gets each position and key.
    #[inline(always)]
    pub(crate) fn each_entry<'de, 'i>(
        &self,
        input: &mut Decoder<'de, 'i>,
        mut read: impl FnMut(usize, &str, &mut Decoder<'de, 'i>) -> Result<()>,
    ) -> Result<()> {
        let mut len = 0;
        input.blocks(false, |input, count| {
            len += count;
            (len - count..len).try_for_each(|at| {
                let key = input.text()?;
                read(at, &key, input).map_err(|error| error.in_entry(&key))
            })
        })
    }
}

/// Reads the bytes of a `decimal`.
#[inline(always)]
pub(crate) fn decimal_bytes<'de>(input: &mut Decoder<'de, '_>) -> Result<&'de [u8]> {
    let start = input.position();
    match input.bytes()? {
        [] => Err(start.malformed(wire::no_digits())),
        bytes => Ok(bytes),
    }
}

/// Reads the string of a `uuid`.
#[inline]
pub(crate) fn uuid_text<'de>(input: &mut Decoder<'de, '_>) -> Result<&'de str> {
    let (start, bytes) = (input.position(), input.bytes()?);
    wire::check_uuid(bytes).map_err(|why| start.malformed(why))?;
    Ok(input.check_utf8(bytes)?.unwrap_or_default())
}
