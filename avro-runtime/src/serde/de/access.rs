//! Hands the parts of a record, an array or a map to a visitor.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::slice;

use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::Context;
use crate::program::{self, Code, FieldOp, Op, RecordOps};
use crate::wire::{BlockCursor, Decoder};
use crate::{Error, Result};

/// The fields of a record, in the order of the data.
pub(super) struct Fields<'a, 'de, 'i> {
    context: &'a Context<'a>,
    record: &'a RecordOps,
    left: slice::Iter<'a, FieldOp>,
    input: &'a mut Decoder<'de, 'i>,
}

impl<'a, 'de, 'i> Fields<'a, 'de, 'i> {
    /// Reads a record. `visit` must take all of its fields.
    #[inline(always)]
    pub(super) fn visit<T>(
        context: &'a Context<'a>,
        record: &'a RecordOps,
        input: &'a mut Decoder<'de, 'i>,
        visit: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        input.check_stack()?;
        context.program.enter_record(record, input)?;
        let mut fields = Self { context, record, left: record.fields.iter(), input };
        let mut outcome = visit(&mut fields);
        // The result stays where it is, since a struct may be large.
        if outcome.is_ok()
            && let Err(error) = fields.finish()
        {
            outcome = Err(error);
        }
        outcome
    }

    #[inline(always)]
    fn finish(&mut self) -> Result<()> {
        if self.left.len() > 0 {
            return Err(left_over(self.record.fields.len() - self.left.len(), "fields"));
        }
        self.context.program.leave_record(self.record, self.input)
    }

    #[inline(always)]
    fn read<T: DeserializeSeed<'de>>(&mut self, field: &'a FieldOp, seed: T) -> Result<T::Value> {
        let Self { context, record, .. } = *self;
        context.program.skip_to(field, self.input)?;
        let start = self.input.position();
        seed.deserialize(context.at(&field.op, self.input)).map_err(|error| {
            context.explain(error, &field.op, start).in_field(context.program.name(record, field))
        })
    }
}

impl<'de> SeqAccess<'de> for Fields<'_, 'de, '_> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        match self.left.next() {
            Some(field) => self.read(field, seed).map(Some),
            None => Ok(None),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left.len())
    }
}

/// Lends a sequence to a visitor. serde's own impl for `&mut` would make each element a call.
pub(super) struct Lent<'s, S>(pub(super) &'s mut S);

impl<'de, S: SeqAccess<'de>> SeqAccess<'de> for Lent<'_, S> {
    type Error = S::Error;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, S::Error> {
        self.0.next_element_seed(seed)
    }

    #[inline(always)]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Result<Option<T>, S::Error> {
        self.0.next_element_seed(PhantomData)
    }

    #[inline(always)]
    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

#[cold]
fn left_over(taken: usize, parts: &str) -> Error {
    de::Error::custom(format_args!("the Rust type takes {taken} {parts}, and the data has more"))
}

/// The items of an array.
pub(super) struct Items<'a, 'de, 'i> {
    context: &'a Context<'a>,
    items: &'a program::Items,
    blocks: BlockCursor,
    input: &'a mut Decoder<'de, 'i>,
}

impl<'a, 'de, 'i> Items<'a, 'de, 'i> {
    #[inline]
    pub(super) fn visit<V: Visitor<'de>>(
        context: &'a Context<'a>,
        items: &'a program::Items,
        input: &'a mut Decoder<'de, 'i>,
        visitor: V,
    ) -> Result<V::Value> {
        input.check_stack()?;
        let blocks = BlockCursor::start(items.are_empty, input)?;
        let mut access = Self { context, items, blocks, input };
        let value = visitor.visit_seq(Lent(&mut access))?;
        match access.blocks.next(access.input)? {
            Some(taken) => Err(left_over(taken, "items")),
            None => Ok(value),
        }
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de, '_> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(index) = self.blocks.next(self.input)? else { return Ok(None) };
        let (context, op, start) = (self.context, &self.items.op, self.input.position());
        self.input.allocate::<T::Value>(1)?;
        match seed.deserialize(context.at(op, self.input)) {
            Ok(item) => Ok(Some(item)),
            Err(error) => Err(context.explain(error, op, start).in_item(index)),
        }
    }

    #[inline(always)]
    fn size_hint(&self) -> Option<usize> {
        Some(self.blocks.left_in_block())
    }
}

/// The entries of a map, or the fields of a record with their names. One type serves both, so that
/// a struct's visitor is compiled once.
pub(super) enum Entries<'r, 'a, 'de, 'i> {
    Record { fields: &'r mut Fields<'a, 'de, 'i>, current: Option<&'a FieldOp> },
    Map { values: Items<'a, 'de, 'i>, key: Cow<'de, str> },
}

impl<'a, 'de, 'i> Entries<'_, 'a, 'de, 'i> {
    /// Reads the record or the map of `op`, whose branch is selected.
    #[inline(never)]
    pub(super) fn visit<V: Visitor<'de>>(
        context: &'a Context<'a>,
        op: &'a Op,
        input: &'a mut Decoder<'de, 'i>,
        visitor: V,
    ) -> Result<V::Value> {
        let Code::Map(items) = op.code() else {
            let record = context.program.record_of(op).expect("the value is a record or a map");
            return Fields::visit(context, record, input, |fields| {
                Entries::Record { fields, current: None }.hand_to(visitor)
            });
        };
        input.check_stack()?;
        let values = Items { context, items, blocks: BlockCursor::start(false, input)?, input };
        Entries::Map { values, key: Cow::Borrowed("") }.hand_to(visitor)
    }

    #[inline(always)]
    fn hand_to<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value> {
        let value = visitor.visit_map(&mut self)?;
        match &mut self {
            Self::Map { values, .. } => match values.blocks.next(values.input)? {
                Some(taken) => Err(left_over(taken, "entries")),
                None => Ok(value),
            },
            Self::Record { .. } => Ok(value),
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_, '_, 'de, '_> {
    type Error = Error;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        match self {
            Self::Record { fields, current } => {
                *current = fields.left.next();
                let Some(field) = current else { return Ok(None) };
                let name = fields.context.program.name(fields.record, field);
                seed.deserialize(StrDeserializer::new(name)).map(Some)
            }
            Self::Map { values: Items { blocks, input, .. }, key } => {
                if blocks.next(input)?.is_none() {
                    return Ok(None);
                }
                *key = input.text()?;
                input.allocate::<[K::Value; 2]>(1)?;
                input.allocate::<u8>(key.len())?;
                seed.deserialize(Key(key)).map(Some).map_err(|error| error.in_entry(key))
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let (context, op, input) = match self {
            Self::Record { fields, current } => {
                let field = current.expect("serde asks for a key before its value");
                fields.context.program.skip_to(field, fields.input)?;
                (fields.context, &field.op, &mut *fields.input)
            }
            Self::Map { values, .. } => {
                values.input.allocate::<[T::Value; 2]>(1)?;
                (values.context, &values.items.op, &mut *values.input)
            }
        };
        let start = input.position();
        seed.deserialize(context.at(op, input))
            .map_err(|error| self.blame(context.explain(error, op, start)))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(match self {
            Self::Record { fields, .. } => fields.left.len(),
            Self::Map { values, .. } => values.blocks.left_in_block(),
        })
    }
}

impl Entries<'_, '_, '_, '_> {
    #[cold]
    fn blame(&self, error: Error) -> Error {
        match self {
            Self::Record { fields, current: Some(field) } => {
                error.in_field(fields.context.program.name(fields.record, field))
            }
            Self::Record { .. } => error,
            Self::Map { key, .. } => error.in_entry(key),
        }
    }
}

/// The key of a map's entry. It is a string, which is parsed if the Rust type wants a number.
struct Key<'k, 'de>(&'k Cow<'de, str>);

macro_rules! parsed_keys {
    ($($method:ident: $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            match self.0.parse() {
                Ok(number) => visitor.$visit(number),
                Err(_) => Err(de::Error::invalid_value(de::Unexpected::Str(self.0), &visitor)),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Key<'_, 'de> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.0 {
            Cow::Borrowed(text) => BorrowedStrDeserializer::new(text).deserialize_any(visitor),
            Cow::Owned(text) => visitor.visit_str(text),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_string(crate::wire::owned(self.0))
    }

    parsed_keys! {
        deserialize_bool: visit_bool deserialize_f32: visit_f32 deserialize_f64: visit_f64
        deserialize_i8: visit_i8 deserialize_i16: visit_i16 deserialize_i32: visit_i32
        deserialize_i64: visit_i64 deserialize_i128: visit_i128
        deserialize_u8: visit_u8 deserialize_u16: visit_u16 deserialize_u32: visit_u32
        deserialize_u64: visit_u64 deserialize_u128: visit_u128
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    serde::forward_to_deserialize_any! {
        char str bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct identifier
        ignored_any
    }
}
