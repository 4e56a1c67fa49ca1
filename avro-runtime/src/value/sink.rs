//! What a walk over a datum finds, and who it tells.

use avro_idl::ir::{Field, Logical, NamedId, Type};

use crate::Result;
use crate::wire::Decoder;

/// A value that holds no other.
#[derive(Clone, Copy)]
pub(crate) enum Scalar<'a> {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bytes(&'a [u8]),
    String(&'a str),
    Fixed(&'a [u8]),
    Symbol { of: NamedId, index: usize, name: &'a str },
}

/// A value that holds others.
#[derive(Clone, Copy)]
pub(crate) enum Container<'a> {
    Array,
    Map,
    /// The fields come in the writer's order, which need not be the reader's.
    Record {
        id: NamedId,
        is_in_order: bool,
    },
    Branch(usize, &'a Type),
}

/// A place in an array, a map or a record, and its position there.
#[derive(Clone, Copy)]
pub(crate) enum Slot<'a> {
    Item(usize),
    Entry(usize, &'a str),
    Field(usize, &'a Field),
}

/// Receives a datum in the reader's terms. Each call comes right after the bytes that it is about.
pub(crate) trait Sink {
    /// Whether a value that its logical type can't hold is an error.
    fn checks_logical(&self) -> bool;

    fn scalar(&mut self, _: Scalar<'_>, _: Option<Logical>, _: &mut Decoder<'_, '_>) -> Result<()> {
        Ok(())
    }

    fn open(&mut self, _: Container<'_>, _: &mut Decoder<'_, '_>) -> Result<()> {
        Ok(())
    }

    /// The open array or map has `count` more items.
    fn block(&mut self, _count: usize, _: &mut Decoder<'_, '_>) -> Result<()> {
        Ok(())
    }

    fn enter(&mut self, _: Slot<'_>, _: &mut Decoder<'_, '_>) -> Result<()> {
        Ok(())
    }

    fn leave(&mut self, _: Slot<'_>) -> Result<()> {
        Ok(())
    }

    fn close(&mut self, _: Container<'_>, _: &mut Decoder<'_, '_>) -> Result<()> {
        Ok(())
    }
}

/// Wants nothing, so that a walk only checks the datum.
pub(super) struct Discard;

impl Sink for Discard {
    fn checks_logical(&self) -> bool {
        false
    }
}
