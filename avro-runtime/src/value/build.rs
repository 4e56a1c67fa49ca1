//! Makes a [`Value`] of what a walk finds, and accounts for its memory.

use std::mem;
use std::sync::Arc;

use avro_idl::ir::{Logical, Table};

use super::Value;
use super::names::SharedNames;
use super::sink::{Container, Scalar, Sink, Slot};
use crate::Result;
use crate::wire::Decoder;

/// The most items that get room on the word of a block's count, before any has been read.
const TRUSTED: usize = 1 << 14;

pub(super) struct Builder<'a> {
    table: &'a Table,
    names: &'a SharedNames,
    /// The arrays, maps and records that are being filled, outermost first.
    open: Vec<Value>,
    /// The value that was finished last, until its container takes it.
    pub(super) finished: Value,
}

impl<'a> Builder<'a> {
    pub(super) fn new(table: &'a Table, names: &'a SharedNames) -> Self {
        Self { table, names, open: Vec::new(), finished: Value::Null }
    }
}

impl Sink for Builder<'_> {
    fn checks_logical(&self) -> bool {
        true
    }

    #[inline]
    fn scalar(
        &mut self,
        scalar: Scalar<'_>,
        _: Option<Logical>,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let mut own = |bytes: &[u8]| input.allocate::<u8>(bytes.len());
        self.finished = match scalar {
            Scalar::Null => Value::Null,
            Scalar::Boolean(value) => Value::Boolean(value),
            Scalar::Int(value) => Value::Int(value),
            Scalar::Long(value) => Value::Long(value),
            Scalar::Float(value) => Value::Float(value),
            Scalar::Double(value) => Value::Double(value),
            Scalar::Bytes(bytes) => own(bytes).map(|()| Value::Bytes(bytes.into()))?,
            Scalar::Fixed(bytes) => own(bytes).map(|()| Value::Fixed(bytes.into()))?,
            Scalar::String(text) => own(text.as_bytes()).map(|()| Value::String(text.into()))?,
            Scalar::Symbol { of, index, .. } => {
                Value::Enum(Arc::clone(&self.names.of(self.table, of)[index]))
            }
        };
        Ok(())
    }

    #[inline]
    fn open(&mut self, container: Container<'_>, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.open.push(match container {
            Container::Branch(..) => return input.allocate::<Value>(1),
            Container::Array => Value::Array(Vec::new()),
            Container::Map => Value::Map(Vec::new()),
            Container::Record { id, .. } => {
                let names = self.names.of(self.table, id);
                input.allocate::<(Arc<str>, Value)>(names.len())?;
                Value::Record(names.iter().map(|name| (Arc::clone(name), Value::Null)).collect())
            }
        });
        Ok(())
    }

    fn block(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        fn reserve<T>(items: &mut Vec<T>, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
            input.allocate::<T>(count)?;
            match items.capacity() {
                0 => items.reserve_exact(count.min(TRUSTED)),
                _ => items.reserve(count.min(TRUSTED)),
            }
            Ok(())
        }
        match self.open.last_mut() {
            Some(Value::Array(items)) => reserve(items, count, input),
            Some(Value::Map(entries)) => reserve(entries, count, input),
            _ => unreachable!("only arrays and maps have blocks"),
        }
    }

    #[inline]
    fn enter(&mut self, slot: Slot<'_>, input: &mut Decoder<'_, '_>) -> Result<()> {
        match slot {
            Slot::Entry(_, key) => input.allocate::<u8>(key.len()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn leave(&mut self, slot: Slot<'_>) -> Result<()> {
        let value = mem::take(&mut self.finished);
        match (self.open.last_mut(), slot) {
            (Some(Value::Array(items)), _) => items.push(value),
            (Some(Value::Map(entries)), Slot::Entry(_, key)) => entries.push((key.into(), value)),
            (Some(Value::Record(fields)), Slot::Field(index, _)) => fields[index].1 = value,
            _ => unreachable!("a slot belongs to the open container"),
        }
        Ok(())
    }

    #[inline]
    fn close(&mut self, container: Container<'_>, _: &mut Decoder<'_, '_>) -> Result<()> {
        self.finished = match container {
            Container::Branch(index, _) => {
                Value::Union(index, mem::take(&mut self.finished).into())
            }
            _ => self.open.pop().expect("a container is opened before it is closed"),
        };
        Ok(())
    }
}
