//! Reads a datum into a [`Value`], and accounts for its memory.
//!
//! A fresh value is read over a null, so one function serves both ways. What is accounted for is
//! the same whether the memory is new or reused.

use std::mem;
use std::sync::Arc;

use super::Value;
use crate::Result;
use crate::program::{Checks, Items, Op, Program, RecordOps, Selected, Token};
use crate::wire::{self, Decoder};

/// The most items that get room on the word of a block's count, before any has been read.
const TRUSTED: usize = 1 << 14;

impl Value {
    /// Reads a value by `op` over this one, and reuses what it has allocated.
    #[inline(never)]
    pub(crate) fn read(
        &mut self,
        program: &Program,
        op: &Op,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        read_value(self, program, op, input)
    }

    /// Replaces the value. The call of its destructor is spared if it owns nothing.
    #[inline(always)]
    fn set(&mut self, new: Self) {
        use Value::{Boolean, Double, Float, Int, Long, Null};
        match self {
            Null | Boolean(_) | Int(_) | Long(_) | Float(_) | Double(_) => {
                mem::forget(mem::replace(self, new));
            }
            _ => *self = new,
        }
    }

    /// Makes this value branch `index` of a union, and gives the place for what the branch holds.
    #[inline(always)]
    fn in_branch(&mut self, index: usize, input: &mut Decoder<'_, '_>) -> Result<&mut Self> {
        input.allocate::<Self>(1)?;
        if !matches!(self, Self::Union(..)) {
            self.set(Self::Union(index, Box::default()));
        }
        let Self::Union(branch, inner) = self else { unreachable!("it was just made a union") };
        *branch = index;
        Ok(inner)
    }
}

/// Gives `$body` with the contents of `$value`, which first becomes that `$variant` if it is not.
macro_rules! reusing {
    ($value:ident as $variant:ident($contents:ident) => $body:expr) => {{
        if !matches!($value, Value::$variant(_)) {
            $value.set(Value::$variant(Default::default()));
        }
        let Value::$variant($contents) = $value else { unreachable!("it was just made one") };
        $body
    }};
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_value(
    value: &mut Value,
    program: &Program,
    op: &Op,
    input: &mut Decoder<'_, '_>,
) -> Result<()> {
    let op = match op.select(input)? {
        Selected::Null(branch) => {
            return value.in_branch(branch, input).map(|null| null.set(Value::Null));
        }
        Selected::Value(op) => op,
    };
    let value = match op.branch {
        Some(branch) => value.in_branch(branch as usize, input)?,
        None => value,
    };
    match program.token(op, Checks::Logical, input)? {
        Token::Null => value.set(Value::Null),
        Token::Boolean(boolean) => value.set(Value::Boolean(boolean)),
        Token::Int(number) => value.set(Value::Int(number)),
        Token::Long(number) => value.set(Value::Long(number)),
        Token::Float(number) => value.set(Value::Float(number)),
        Token::Double(number) => value.set(Value::Double(number)),
        Token::Bytes(bytes) => reusing!(value as Bytes(old) => copy(bytes, old, input)?),
        Token::Fixed(bytes) => reusing!(value as Fixed(old) => copy(bytes, old, input)?),
        Token::String(text) => {
            input.allocate::<u8>(text.len())?;
            match value {
                Value::String(old) => wire::assign(old, text),
                _ => value.set(Value::String(wire::owned(text))),
            }
        }
        Token::LossyString(bytes) => *value = Value::String(String::from_utf8_lossy(bytes).into()),
        Token::Symbol(_, name) => match value {
            Value::Enum(old) if Arc::ptr_eq(old, name) => {}
            _ => value.set(Value::Enum(Arc::clone(name))),
        },
        Token::Array(items) => reusing!(value as Array(old) => array(old, program, items, input)?),
        Token::Map(values) => reusing!(value as Map(old) => map(old, program, values, input)?),
        Token::Record(ops) => reusing!(value as Record(old) => record(old, program, ops, input)?),
        Token::Default(default) => {
            input.with_input(&default.bytes, |input| value.read(program, &default.op, input))?;
        }
    }
    Ok(())
}

#[inline(always)]
fn copy(bytes: &[u8], old: &mut Vec<u8>, input: &mut Decoder<'_, '_>) -> Result<()> {
    input.allocate::<u8>(bytes.len())?;
    old.clear();
    old.reserve_exact(bytes.len());
    old.extend_from_slice(bytes);
    Ok(())
}

/// Accounts for a block of `count` items after the first `len`, and makes room for them.
#[inline(always)]
fn reserve<T>(
    items: &mut Vec<T>,
    len: usize,
    count: usize,
    input: &mut Decoder<'_, '_>,
) -> Result<()> {
    input.allocate::<T>(count)?;
    match items.capacity() {
        0 => items.reserve_exact(count.min(TRUSTED)),
        _ => items.reserve((len + count.min(TRUSTED)).saturating_sub(items.len())),
    }
    Ok(())
}

#[inline(never)]
fn array(
    values: &mut Vec<Value>,
    program: &Program,
    items: &Items,
    input: &mut Decoder<'_, '_>,
) -> Result<()> {
    let mut len = 0;
    input.blocks(items.are_empty, |input, count| {
        reserve(values, len, count, input)?;
        for _ in 0..count {
            if len == values.len() {
                values.push(Value::Null);
            }
            let read = read_value(&mut values[len], program, &items.op, input);
            read.map_err(|error| error.in_item(len))?;
            len += 1;
        }
        Ok(())
    })?;
    values.truncate(len);
    Ok(())
}

#[inline(never)]
fn map(
    entries: &mut Vec<(String, Value)>,
    program: &Program,
    values: &Items,
    input: &mut Decoder<'_, '_>,
) -> Result<()> {
    let mut len = 0;
    input.blocks(false, |input, count| {
        reserve(entries, len, count, input)?;
        for _ in 0..count {
            if len == entries.len() {
                entries.push(Default::default());
            }
            let (key, value) = &mut entries[len];
            input.string_into(key)?;
            value.read(program, &values.op, input).map_err(|error| error.in_entry(key))?;
            len += 1;
        }
        Ok(())
    })?;
    entries.truncate(len);
    Ok(())
}

#[inline(never)]
fn record(
    fields: &mut Vec<(Arc<str>, Value)>,
    program: &Program,
    ops: &RecordOps,
    input: &mut Decoder<'_, '_>,
) -> Result<()> {
    let names = &program.layout.record(ops.key).members.names;
    input.allocate::<(Arc<str>, Value)>(names.len())?;
    if fields.len() != names.len() {
        *fields = names.iter().map(|name| (Arc::clone(name), Value::Null)).collect();
    }
    program.fields(
        ops,
        input,
        #[inline(always)]
        |field, input| {
            let ((name, value), right_name) = (&mut fields[field.target], &names[field.target]);
            if !Arc::ptr_eq(name, right_name) {
                *name = Arc::clone(right_name);
            }
            read_value(value, program, &field.op, input)
        },
    )
}
