//! The deserializer. It pulls from a program what the Rust type asks for.
//!
//! Each method has a short way for the case that the schema has just that type. All else goes
//! through [`convert`].

mod access;
mod convert;
mod probe;
mod variant;

use std::cell::Cell;

use access::{Entries, Fields, Lent};
use convert::Wanted;
use serde::de::{self, Deserialize, DeserializeSeed, SeqAccess, Visitor};
pub(super) use variant::VariantTable;

use super::bindings::{Bindings, Names, lasting_bytes};
use super::names::newtype_record;
use crate::program::{Code, Layout, Op, Program, Selected, decimal_bytes, uuid_text};
use crate::wire::{self, Decoder};
use crate::{Error, ErrorKind, Result};

/// Reads one datum. The caller completes an error.
#[inline]
pub(super) fn datum<'de, T: Deserialize<'de>>(
    program: &Program,
    bindings: &Bindings,
    input: &mut Decoder<'de, '_>,
) -> Result<T> {
    let context = Context { program, bindings, attempt: Cell::default(), seen: Cell::default() };
    let (start, mut first_error) = (*input, None);
    loop {
        let outcome = T::deserialize(context.at(&program.root, input));
        // A visitor may have swallowed the error that ends a probe.
        if outcome.is_ok() && !context.seen.get().has_learnt {
            return outcome;
        }
        let error =
            outcome.err().map(|error| context.explain(error, &program.root, start.position()));
        context.prepare_retry(error, &mut first_error)?;
        *input = start;
    }
}

/// What all deserializers of one datum share.
struct Context<'p> {
    program: &'p Program,
    bindings: &'p Bindings,
    /// The forms that this attempt uses.
    attempt: Cell<Forms>,
    seen: Cell<Seen>,
}

/// The forms for values whose Rust type does not say what it wants. That is so under `flatten` and
/// in a tagged or untagged enum, where serde reads first and looks at the types later.
#[derive(Clone, Copy, Default, PartialEq)]
struct Forms {
    /// As chrono and jiff want them, and not as numbers.
    times_as_text: bool,
    /// As a `Vec<u8>` wants them.
    bytes_as_sequence: bool,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    /// Which forms have made a difference.
    open: Forms,
    /// Whether the attempt has ended in a probe of an enum's variant.
    has_learnt: bool,
}

impl<'p> Context<'p> {
    #[inline(always)]
    fn at<'a, 'de, 'i>(
        &'a self,
        op: &'a Op,
        input: &'a mut Decoder<'de, 'i>,
    ) -> Deserializer<'a, 'de, 'i> {
        Deserializer { context: self, op, input, is_selected: false }
    }

    #[inline(always)]
    fn layout(&self) -> &'p Layout {
        &self.program.layout
    }

    fn note(&self, change: impl FnOnce(&mut Seen)) {
        let mut seen = self.seen.get();
        change(&mut seen);
        self.seen.set(seen);
    }

    /// Sets up the next attempt at a datum, or returns the error of the first if none is left.
    #[cold]
    fn prepare_retry(&self, error: Option<Error>, first_error: &mut Option<Error>) -> Result<()> {
        let Seen { open, has_learnt } = self.seen.get();
        self.seen.set(Seen { open, has_learnt: false });
        let Some(error) = error.filter(|_| !has_learnt) else { return Ok(()) };
        // The forms count up as the two digits of a binary number.
        let next = match self.attempt.get() {
            _ if error.kind() != ErrorKind::InvalidValue => return Err(error),
            now if open.times_as_text && !now.times_as_text => Forms { times_as_text: true, ..now },
            now if open.bytes_as_sequence && !now.bytes_as_sequence => {
                Forms { times_as_text: false, bytes_as_sequence: true }
            }
            _ => return Err(first_error.take().unwrap_or(error)),
        };
        first_error.get_or_insert(error);
        self.attempt.set(next);
        Ok(())
    }

    /// If the error is a visitor's own, adds where the value starts and what the schema has there.
    #[cold]
    #[inline(never)]
    fn explain(&self, error: Error, op: &Op, start: wire::Position) -> Error {
        if !error.is_bare() {
            return error;
        }
        start.blame(
            error.appending(format_args!(
                " (the schema has {})",
                self.layout().describe(op.declared)
            )),
        )
    }
}

/// Reads one value.
struct Deserializer<'a, 'de, 'i> {
    context: &'a Context<'a>,
    op: &'a Op,
    input: &'a mut Decoder<'de, 'i>,
    /// Whether the branch of the writer's union has been read already.
    is_selected: bool,
}

impl<'a, 'de, 'i> Deserializer<'a, 'de, 'i> {
    /// The op's code, if that is next in the input.
    #[inline(always)]
    fn code(&self) -> Option<&'a Code> {
        (self.is_selected || !self.op.is_nullable()).then_some(self.op.code())
    }

    /// Reads the branch, if there is one to read, and calls `read` for the value, or with `None` for
    /// the null of a nullable type. A default is read in place of the input.
    #[inline(always)]
    fn select<T>(
        mut self,
        read: impl FnOnce(&'a Op, Option<Deserializer<'_, 'de, 'i>>) -> Result<T>,
    ) -> Result<T> {
        let mut suspended = None;
        if let Code::Default(default) = self.op.code() {
            (self.op, suspended) = (&default.op, Some(self.input.suspend(lasting_bytes(default))));
        }
        let Self { context, op, input, is_selected } = self;
        let selected = if is_selected { Ok(Selected::Value(op)) } else { op.select(input) };
        let outcome = selected.and_then(|selected| {
            let value = match selected {
                Selected::Null(_) => None,
                Selected::Value(op) if matches!(op.code(), Code::Null) => None,
                Selected::Value(op) => Some(Deserializer { context, op, input, is_selected: true }),
            };
            read(op, value)
        });
        let Some(suspended) = suspended else { return outcome };
        input.resume(suspended);
        outcome.map_err(Error::unplaced)
    }

    #[inline(never)]
    fn option_otherwise<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.input.check_stack()?;
        self.select(|_, value| match value {
            Some(value) => visitor.visit_some(value),
            None => visitor.visit_none(),
        })
    }

    #[inline(never)]
    fn struct_otherwise<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.select(|_, value| match value {
            Some(value) if matches!(value.op.code(), Code::Record(_) | Code::Map(_)) => {
                value.structure(fields, visitor)
            }
            value => Err(de::Error::invalid_type(convert::unexpected(value.as_ref()), &visitor)),
        })
    }

    /// Reads what a newtype holds, which may be wrapped in a record of its own.
    #[inline(always)]
    fn newtype<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        match newtype_record(self.context.layout(), &self.op.node) {
            Some(_) => self.wrapped(seed),
            None => seed.deserialize(self),
        }
    }

    #[inline(never)]
    fn wrapped<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        self.select(|_, value| {
            let record = value.as_ref().and_then(|value| value.context.program.record_of(value.op));
            let (Some(Deserializer { context, input, .. }), Some(record)) = (value, record) else {
                return Err(de::Error::custom("the value is null, and the newtype is no `Option`"));
            };
            Fields::visit(context, record, input, |fields| {
                Ok(fields.next_element_seed(seed)?.expect("the record has one field"))
            })
        })
    }

    /// Reads a record or a map, whose branch is selected, as a struct.
    #[inline(always)]
    fn structure<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        let Self { context, op, input, .. } = self;
        if let Some(record) = context.program.record_of(op)
            && record.is_in_order
            && context.bindings.takes_sequence::<V>(context.layout(), record.key, fields)
        {
            return Fields::visit(context, record, input, |fields| visitor.visit_seq(Lent(fields)));
        }
        Entries::visit(context, op, input, visitor)
    }
}

/// Hands a deserializer to the visitor of a newtype struct.
struct Newtype<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Newtype<V> {
    type Value = V::Value;

    #[inline(always)]
    fn deserialize<D: de::Deserializer<'de>>(self, value: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(value)
    }
}

/// Methods whose short way is a number that the schema has as it is.
macro_rules! numbers {
    ($($method:ident as $wanted:ident: $($code:ident => $visit:ident($read:ident)),*;)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.code() {
                $(Some(Code::$code) => visitor.$visit(self.input.$read()?),)*
                _ => self.convert(Wanted::$wanted, visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Deserializer<'_, 'de, '_> {
    type Error = Error;

    numbers! {
        deserialize_bool as Any: Boolean => visit_bool(boolean);
        deserialize_i8 as Integer: Int => visit_i32(int);
        deserialize_i16 as Integer: Int => visit_i32(int);
        deserialize_i32 as Integer: Int => visit_i32(int);
        deserialize_i64 as Integer: Long => visit_i64(long);
        deserialize_i128 as Integer: ;
        deserialize_u8 as Integer: Int => visit_i32(int);
        deserialize_u16 as Integer: Int => visit_i32(int);
        deserialize_u32 as Integer: Int => visit_i32(int), Long => visit_i64(long);
        deserialize_u64 as Integer: Long => visit_i64(long);
        deserialize_u128 as Integer: ;
        deserialize_f32 as Float: Float => visit_f32(float);
        deserialize_f64 as Double: Double => visit_f64(double);
        deserialize_char as Text: ;
        deserialize_unit as Any: ;
        deserialize_map as Any: ;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.convert(Wanted::by::<V::Value>(), visitor)
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = match self.code() {
            Some(Code::String) => self.input.str_or_invalid()?,
            Some(Code::Uuid) => Ok(uuid_text(self.input)?),
            _ => return self.convert(Wanted::Text, visitor),
        };
        match text {
            Ok(text) => visitor.visit_borrowed_str(text),
            Err(bytes) => visitor.visit_string(String::from_utf8_lossy(bytes).into()),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.code() {
            Some(Code::String) => visitor.visit_string(self.input.string()?),
            _ => self.convert(Wanted::Text, visitor),
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let bytes = match self.code() {
            Some(Code::Bytes) => self.input.bytes()?,
            Some(Code::Decimal) => decimal_bytes(self.input)?,
            Some(Code::Fixed(size)) => self.input.take(*size)?,
            _ => return self.convert(Wanted::Bytes, visitor),
        };
        visitor.visit_borrowed_bytes(bytes)
    }

    #[inline]
    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_bytes(visitor)
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.is_selected || !self.op.is_nullable() {
            return self.option_otherwise(visitor);
        }
        match self.op.select(self.input)? {
            Selected::Null(_) => visitor.visit_none(),
            Selected::Value(_) => visitor.visit_some(Self { is_selected: true, ..self }),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.convert(Wanted::Unit, visitor)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.newtype(Newtype(visitor))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.code() {
            Some(Code::Array(items)) => {
                access::Items::visit(self.context, items, self.input, visitor)
            }
            _ => self.convert(Wanted::Sequence, visitor),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.convert(Wanted::Tuple(len), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value> {
        match self.code() {
            Some(Code::Record(_)) => self.structure(fields, visitor),
            _ => self.struct_otherwise(fields, visitor),
        }
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value> {
        variant::visit(self, variants, visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.ignore().and_then(|()| visitor.visit_unit())
    }

    /// A type that can be text or bytes is bytes where the schema has those, with no logical type.
    #[inline]
    fn is_human_readable(&self) -> bool {
        super::names::is_human_readable(&self.op.node)
    }
}
