//! The serializer. It follows a schema's layout, and checks each value against it.

mod branch;
mod compound;
mod record;
mod scalar;

use std::cell::Cell;

use branch::Undecided;
use compound::{Members, Sequence};
use record::RecordWriter;
use serde::ser::{self, Serialize};

use super::bindings::Bindings;
use super::names;
use crate::program::{Layout, Node, Scalar, Shape};
use crate::wire::Encoder;
use crate::{Error, Result};

/// Writes one datum. The caller completes an error.
#[inline]
pub(super) fn datum<T: Serialize + ?Sized>(
    value: &T,
    layout: &Layout,
    bindings: &Bindings,
    out: &mut Encoder<'static, '_>,
) -> Result<()> {
    let context = Context {
        layout,
        bindings,
        undecided: Cell::new(None),
        tries: Cell::new(None),
        defaults: Cell::new(0),
    };
    context.write(value, &layout.root, out)
}

/// What all serializers of one datum share.
struct Context<'l> {
    layout: &'l Layout,
    bindings: &'l Bindings,
    /// Set with the error of a value that could be in several branches, for its parent to try them.
    undecided: Cell<Option<Undecided>>,
    /// How many branches have been tried for the outermost such value, while that goes on.
    tries: Cell<Option<usize>>,
    /// How many fields have taken their defaults.
    defaults: Cell<usize>,
}

impl Context<'_> {
    /// Writes a whole value of the type `node`.
    #[inline(always)]
    fn write<T: Serialize + ?Sized>(
        &self,
        value: &T,
        node: &Node,
        out: &mut Encoder<'static, '_>,
    ) -> Result<()> {
        match value.serialize(Serializer { context: self, node, out }) {
            Ok(()) => Ok(()),
            Err(error) => self.try_branches(error, value, node, out),
        }
    }
}

/// Writes one value, with its branch if its type is a union.
struct Serializer<'a, 'b> {
    context: &'a Context<'a>,
    node: &'a Node,
    out: &'a mut Encoder<'static, 'b>,
}

impl Serializer<'_, '_> {
    #[inline(always)]
    fn scalar(self, value: Scalar<'_>) -> Result<()> {
        if self.context.layout.write_as_it_is(value, self.node, self.out) {
            return Ok(());
        }
        self.convert(value)
    }

    #[inline(always)]
    fn newtype<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        match names::newtype_record(self.context.layout, self.node) {
            Some(_) => self.wrapped(value),
            None => value.serialize(self),
        }
    }

    #[inline(never)]
    fn wrapped<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        let mut record = RecordWriter::start(self)?;
        record.field(names::NEWTYPE_FIELD, value)?;
        record.finish()
    }
}

macro_rules! scalars {
    ($($method:ident($rust:ty) => $variant:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, value: $rust) -> Result<()> {
            self.scalar(Scalar::$variant(value.into()))
        }
    )*};
}

macro_rules! wide_integers {
    ($($method:ident($rust:ty))*) => {$(
        #[inline]
        fn $method(self, value: $rust) -> Result<()> {
            match i64::try_from(value) {
                Ok(long) if self.context.layout.write_as_it_is(Scalar::Long(long), self.node, self.out) => Ok(()),
                _ => self.wide_integer(value.into()),
            }
        }
    )*};
}

impl<'a, 'b> ser::Serializer for Serializer<'a, 'b> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Sequence<'a, 'b>;
    type SerializeTuple = Sequence<'a, 'b>;
    type SerializeTupleStruct = Sequence<'a, 'b>;
    type SerializeTupleVariant = Sequence<'a, 'b>;
    type SerializeMap = Members<'a, 'b>;
    type SerializeStruct = RecordWriter<'a, 'b>;
    type SerializeStructVariant = RecordWriter<'a, 'b>;

    scalars! {
        serialize_bool(bool) => Boolean;
        serialize_i8(i8) => Int;
        serialize_i16(i16) => Int;
        serialize_i32(i32) => Int;
        serialize_i64(i64) => Long;
        serialize_u8(u8) => Int;
        serialize_u16(u16) => Int;
        serialize_u32(u32) => Long;
        serialize_f32(f32) => Float;
        serialize_f64(f64) => Double;
        serialize_str(&str) => String;
        serialize_bytes(&[u8]) => Bytes;
    }

    wide_integers!(serialize_u64(u64) serialize_i128(i128) serialize_u128(u128));

    fn serialize_char(self, value: char) -> Result<()> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline(always)]
    fn serialize_none(self) -> Result<()> {
        self.scalar(Scalar::Null)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Result<()> {
        self.scalar(Scalar::Null)
    }

    fn serialize_unit_struct(self, name: &'static str) -> Result<()> {
        self.unit_struct(name)
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
    ) -> Result<()> {
        // Most enums list their variants as the schema lists its symbols.
        if let Node { shape: Shape::Enum(key), null_branch: None, .. } = *self.node
            && self
                .context
                .layout
                .symbols(key)
                .get(index as usize)
                .is_some_and(|symbol| **symbol == *variant)
        {
            self.out.index(index as usize);
            return Ok(());
        }
        self.unit_variant(index as usize, variant)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<()> {
        self.in_branch_named(name, 0).newtype(value)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<()> {
        self.out.check_stack()?;
        self.in_variant(index, variant)?.newtype(value)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Sequence<'a, 'b>> {
        Sequence::start(self, len, false)
    }

    fn serialize_tuple(self, len: usize) -> Result<Sequence<'a, 'b>> {
        Sequence::start(self, Some(len), true)
    }

    fn serialize_tuple_struct(self, name: &'static str, len: usize) -> Result<Sequence<'a, 'b>> {
        self.in_branch_named(name, 0).serialize_tuple(len)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<Sequence<'a, 'b>> {
        self.in_variant(index, variant)?.serialize_tuple(len)
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Result<Members<'a, 'b>> {
        Members::start(self, len)
    }

    #[inline(always)]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<RecordWriter<'a, 'b>> {
        RecordWriter::start(if matches!(self.node.shape, Shape::Record(_)) {
            self
        } else {
            self.for_struct(name)?
        })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        index: u32,
        variant: &'static str,
        len: usize,
    ) -> Result<RecordWriter<'a, 'b>> {
        self.in_variant(index, variant)?.serialize_struct(variant, len)
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        names::is_human_readable(self.node)
    }
}
