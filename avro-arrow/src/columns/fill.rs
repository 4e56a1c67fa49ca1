//! Reads a datum into the slots of its row.
//!
//! Most values take the short way, which has no error to build. Whatever that declines is read
//! through the decoder, in the same order as other readers do, and so with the same errors.

use avro_runtime::__compiled::{
    Checks, Decoder, Op, Program, Quick, QuickStep, Selected, Token, read_uuid,
};
use avro_runtime::{Error, ErrorKind, Result};

use super::column::{Column, Values};
use super::number::{duration, wide_decimal};
use super::payloads::Payloads;

/// A payload of so many bytes is left to the decoder, which counts it against the limits.
const LARGE: usize = 8 << 10;

pub(super) const LAID_OUT: &str = "the columns were laid out for the reader's schema";

pub(super) struct Filler<'a, const CHECKS_UTF8: bool> {
    pub(super) program: &'a Program,
    pub(super) checks: Checks,
    /// How many bytes the batch takes so far.
    pub(super) size: usize,
}

impl<const CHECKS_UTF8: bool> Filler<'_, CHECKS_UTF8> {
    #[inline(always)]
    pub(super) fn datum(
        &mut self,
        root: &mut Column,
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        match (self.program.as_record(&self.program.root), &mut root.values) {
            (Some(record), Values::Record(columns)) => self.record(record, columns, row, input)?,
            _ => self.value(&self.program.root, root, row, input)?,
        }
        self.check_size()
    }

    /// Accounts for `bytes` that the columns are about to take.
    #[inline(always)]
    pub(super) fn charge(&mut self, bytes: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        input.allocate::<u8>(bytes)?;
        self.size = self.size.saturating_add(bytes);
        self.check_size()
    }

    #[inline(always)]
    fn check_size(&self) -> Result<()> {
        if self.size <= i32::MAX as usize {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Limit, "with this record, the batch would take more than 2 GiB"))
    }

    /// Reads the value that `rest` starts with by the short way, or else leaves `rest` alone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn quickly(
        &mut self,
        step: QuickStep,
        column: &mut Column,
        row: usize,
        rest: &mut &[u8],
    ) -> bool {
        let input = *rest;
        let is_done = step.read_with::<CHECKS_UTF8, _>(
            rest,
            #[inline(always)]
            |value| {
                match (value, &mut column.values) {
                    (Quick::Null, _) => return true,
                    (Quick::Boolean(value), Values::Boolean(bits)) => set_bit(bits, row, value),
                    (Quick::Int(value), Values::Int(values)) => values[row] = value,
                    (Quick::Long(value), Values::Long(values)) => values[row] = value,
                    (Quick::Float(value), Values::Float(values)) => values[row] = value,
                    (Quick::Double(value), Values::Double(values)) => values[row] = value,
                    (Quick::Bytes(bytes), Values::Payloads(payloads)) if bytes.len() < LARGE => {
                        self.size += bytes.len();
                        payloads.push(row, bytes, input);
                    }
                    (Quick::String(text), Values::Payloads(payloads)) if text.len() < LARGE => {
                        self.size += text.len();
                        payloads.push(row, text.as_bytes(), input);
                    }
                    (Quick::Bytes(bytes), Values::Narrowed(numbers)) => {
                        if !numbers.try_set_decimal(row, bytes) {
                            return false;
                        }
                    }
                    _ => return false,
                }
                column.set_valid(row);
                true
            },
        );
        if is_done != Some(true) {
            *rest = input;
        }
        is_done == Some(true)
    }

    /// Reads a value by the short way if that takes it, and else through the decoder.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn any(
        &mut self,
        (step, op): (QuickStep, &Op),
        column: &mut Column,
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let mut rest = input.rest();
        if !self.quickly(step, column, row, &mut rest) {
            return self.value(op, column, row, input);
        }
        input.set_rest(rest);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn value(
        &mut self,
        op: &Op,
        mut column: &mut Column,
        mut row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let Selected::Value(op) = op.select(input)? else { return Ok(()) };
        if op.is_in_wide_union {
            let Some(slot) = self.branch(op, column, row, input)? else { return Ok(()) };
            (column, row) = slot;
        }
        let start = input.position();
        match (self.program.token(op, self.checks, input)?, &mut column.values) {
            (Token::Null, _) => return Ok(()),
            (Token::Default(default), _) => {
                return input.with_input(&default.bytes, |input| {
                    self.value(&default.op, column, row, input)
                });
            }
            (Token::Record(record), Values::Record(columns)) => {
                self.nested(record, columns, row, input)?
            }
            (Token::Array(op), Values::List { lengths, items }) => {
                self.array(op, &mut lengths[row + 1], items, input)?;
            }
            (Token::Map(op), Values::List { lengths, items }) => {
                self.map(op, &mut lengths[row + 1], items, input)?;
            }
            (token, Values::Payloads(payloads)) => self.payload(token, payloads, row, input)?,
            (token, values) => set_scalar(values, row, token).map_err(|why| start.invalid(why))?,
        }
        column.set_valid(row);
        Ok(())
    }

    /// Notes the branch of the union at `row`, and returns the slot for its value, if it needs one.
    #[inline(never)]
    fn branch<'c>(
        &mut self,
        op: &Op,
        column: &'c mut Column,
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<Option<(&'c mut Column, usize)>> {
        let branch = op.branch.expect(LAID_OUT) as usize;
        if !matches!(column.values, Values::Members { null_branch, .. } if null_branch == Some(branch))
        {
            column.set_valid(row);
        }
        Ok(match &mut column.values {
            Values::Union { tags, branches } => {
                let level = &mut branches[branch];
                self.charge(level.width, input)?;
                tags[row] = branch as u8 + 1;
                let row = level.add(1).start;
                Some((&mut level.column, row))
            }
            Values::Members { columns, null_branch } => match *null_branch {
                Some(null) if null == branch => None,
                Some(null) if null < branch => Some((&mut columns[branch - 1], row)),
                _ => Some((&mut columns[branch], row)),
            },
            _ => None,
        })
    }

    pub(super) fn payload(
        &mut self,
        token: Token<'_, '_>,
        payloads: &mut Payloads,
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let replaced;
        let bytes = match token {
            Token::Bytes(bytes) | Token::Fixed(bytes) => bytes,
            Token::String(text) => text.as_bytes(),
            Token::Symbol(_, name) => name.as_bytes(),
            Token::LossyString(bytes) => {
                replaced = String::from_utf8_lossy(bytes);
                replaced.as_bytes()
            }
            _ => unreachable!("{LAID_OUT}"),
        };
        self.charge(bytes.len(), input).map(|()| payloads.push(row, bytes, &[]))
    }
}

#[inline(always)]
fn set_bit(bits: &mut [u8], row: usize, value: bool) {
    bits[row / 8] |= u8::from(value) << (row % 8);
}

/// Sets a slot of a fixed size, or says why the value does not fit it.
#[inline(always)]
fn set_scalar(values: &mut Values, row: usize, token: Token<'_, '_>) -> Result<(), String> {
    match (token, values) {
        (Token::Boolean(value), Values::Boolean(bits)) => set_bit(bits, row, value),
        (Token::Int(value), Values::Int(values)) => values[row] = value,
        (Token::Long(value), Values::Long(values)) => values[row] = value,
        (Token::Float(value), Values::Float(values)) => values[row] = value,
        (Token::Double(value), Values::Double(values)) => values[row] = value,
        (Token::Symbol(position, _), Values::Symbol { keys, .. }) => keys[row] = position as i32,
        (Token::Int(value), Values::Narrowed(numbers)) => numbers.set_integer(row, value.into())?,
        (Token::Long(value), Values::Narrowed(numbers)) => numbers.set_integer(row, value)?,
        (Token::Bytes(bytes) | Token::Fixed(bytes), Values::Narrowed(numbers)) => {
            numbers.set_decimal(row, bytes)?;
        }
        (Token::Bytes(bytes) | Token::Fixed(bytes), Values::WideDecimal(values, bound)) => {
            values[row] = wide_decimal(bytes, **bound)?;
        }
        (Token::Fixed(bytes), Values::Duration(values)) => values[row] = duration(bytes)?,
        (Token::Fixed(value), Values::Fixed { bytes, size }) => {
            bytes[row * *size..][..*size].copy_from_slice(value);
        }
        (Token::String(text), Values::Fixed { bytes, .. }) => {
            let uuid = read_uuid(text.as_bytes()).map_err(|why| why.to_string())?;
            bytes[row * 16..][..16].copy_from_slice(uuid.as_bytes());
        }
        (Token::LossyString(_), Values::Fixed { .. }) => return Err("a uuid must be UTF-8".into()),
        _ => unreachable!("{LAID_OUT}"),
    }
    Ok(())
}
