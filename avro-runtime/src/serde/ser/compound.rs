//! Writes sequences, tuples and maps.

use avro_idl::ir::Logical;
use serde::ser::{self, Serialize};

use super::branch::Undecided;
use super::record::RecordWriter;
use super::{Context, Serializer};
use crate::logical::Duration;
use crate::program::{Node, Scalar, Shape};
use crate::serde::tuples;
use crate::wire::Encoder;
use crate::{Error, Result};

/// Writes the items of an array or the entries of a map. If their number is not known, each is a
/// block of its own.
pub(super) struct Blocks<'a, 'b> {
    context: &'a Context<'a>,
    out: &'a mut Encoder<'static, 'b>,
    node: &'a Node,
    are_empty: bool,
    len: Option<usize>,
    count: usize,
}

impl<'a, 'b> Blocks<'a, 'b> {
    #[inline(always)]
    fn start(
        Serializer { context, node, out }: Serializer<'a, 'b>,
        key: u32,
        len: Option<usize>,
    ) -> Result<Self> {
        out.check_stack()?;
        out.other_than_null(node.null_branch);
        let items = context.layout.items(key);
        let are_empty = matches!(node.shape, Shape::Array(_)) && context.layout.is_empty(*items);
        out.begin_block(are_empty, len.unwrap_or(0))?;
        Ok(Self { context, out, node: items, are_empty, len, count: 0 })
    }

    #[inline(always)]
    fn begin_item(&mut self) -> Result<()> {
        self.count += 1;
        if self.len.is_none() { self.out.count_items(self.are_empty, 1) } else { Ok(()) }
    }

    #[inline(always)]
    fn finish(self) -> Result<()> {
        if let Some(len) = self.len.filter(|&len| len != self.count) {
            return Err(wrong_length(len, self.count));
        }
        self.out.end_block();
        Ok(())
    }
}

#[cold]
fn wrong_length(len: usize, count: usize) -> Error {
    Encoder::invalid(format_args!("the Rust type announced {len} items, and gave {count}"))
}

/// Writes a sequence or a tuple.
pub(super) enum Sequence<'a, 'b> {
    Array(Blocks<'a, 'b>),
    Record(RecordWriter<'a, 'b>),
    /// The items make up one value, which is written at the end.
    Bytes(Serializer<'a, 'b>, Vec<u8>),
    Logical(Serializer<'a, 'b>, Logical, Vec<i64>),
}

impl<'a, 'b> Sequence<'a, 'b> {
    #[inline(always)]
    pub(super) fn start(
        serializer: Serializer<'a, 'b>,
        len: Option<usize>,
        is_tuple: bool,
    ) -> Result<Self> {
        match serializer.node.shape {
            Shape::Array(key) => Blocks::start(serializer, key, len).map(Self::Array),
            _ => Self::start_otherwise(serializer, len, is_tuple),
        }
    }

    #[inline(never)]
    fn start_otherwise(
        serializer: Serializer<'a, 'b>,
        len: Option<usize>,
        is_tuple: bool,
    ) -> Result<Self> {
        let serializer = serializer.in_only_branch(if is_tuple {
            Undecided::TUPLE
        } else {
            Undecided::SEQUENCE
        })?;
        Ok(match (serializer.node.shape, serializer.node.logical) {
            (Shape::Array(key), _) => Self::Array(Blocks::start(serializer, key, len)?),
            (Shape::Record(_), _) => Self::Record(RecordWriter::start(serializer)?),
            (Shape::Int | Shape::Long, Some(unit)) => Self::Logical(serializer, unit, Vec::new()),
            (_, Some(Logical::Duration)) if len == Some(3) => {
                Self::Logical(serializer, Logical::Duration, Vec::new())
            }
            _ => Self::Bytes(serializer, Vec::with_capacity(len.unwrap_or(0))),
        })
    }

    #[inline(always)]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let Self::Array(array) = self else { return self.item_otherwise(value) };
        array.begin_item()?;
        array
            .context
            .write(value, array.node, array.out)
            .map_err(|error| error.in_item(array.count - 1))
    }

    #[inline(never)]
    fn item_otherwise<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let (serializer, position) = match self {
            Self::Array(_) => unreachable!("an array takes its items itself"),
            Self::Record(record) => return record.next_field(value),
            Self::Bytes(serializer, bytes) => {
                match integer(value).and_then(|number| number.try_into().ok()) {
                    Some(byte) => {
                        bytes.push(byte);
                        return Ok(());
                    }
                    None => (serializer, bytes.len()),
                }
            }
            Self::Logical(serializer, _, numbers) => match integer(value) {
                Some(number) => {
                    numbers.push(number);
                    return Ok(());
                }
                None => (serializer, numbers.len()),
            },
        };
        let found = format_args!("a sequence whose item {position} is no part of one");
        Err(serializer.context.layout.mismatch(serializer.node.not_null(), &found))
    }

    #[inline(always)]
    fn finish(self) -> Result<()> {
        match self {
            Self::Array(array) => array.finish(),
            other => other.finish_otherwise(),
        }
    }

    #[inline(never)]
    fn finish_otherwise(self) -> Result<()> {
        match self {
            Self::Array(array) => array.finish(),
            Self::Record(record) => record.finish(),
            Self::Bytes(serializer, bytes) => serializer.scalar(Scalar::Bytes(&bytes)),
            Self::Logical(serializer, logical, numbers) => match logical_value(logical, &numbers) {
                Some(value) => serializer.scalar(value),
                None => {
                    let found = format!("the tuple {:?}", &numbers[..numbers.len().min(12)]);
                    Err(serializer.context.layout.mismatch(serializer.node.not_null(), &found))
                }
            },
        }
    }
}

fn logical_value(logical: Logical, numbers: &[i64]) -> Option<Scalar<'static>> {
    let meaning = logical.row().meaning;
    match (logical, numbers) {
        (Logical::Duration, &[months, days, millis]) => {
            let [months, days, millis] =
                [months, days, millis].map(|part| u32::try_from(part).ok());
            Some(Scalar::Duration(Duration { months: months?, days: days?, millis: millis? }))
        }
        _ => Some(Scalar::Nanos(meaning, tuples::to_nanos(numbers, meaning)?)),
    }
}

#[inline]
fn integer<T: Serialize + ?Sized>(value: &T) -> Option<i64> {
    serde_json::to_value(value).ok()?.as_i64()
}

macro_rules! sequences {
    ($($name:ident::$method:ident)*) => {$(
        impl ser::$name for Sequence<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
                self.item(value)
            }

            #[inline(always)]
            fn end(self) -> Result<()> {
                self.finish()
            }
        }
    )*};
}

sequences! {
    SerializeSeq::serialize_element SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field SerializeTupleVariant::serialize_field
}

/// Writes a map of serde's, which is also what a struct with `flatten` is.
pub(super) struct Members<'a, 'b> {
    target: Target<'a, 'b>,
    /// The key whose value comes next, unless both come in one call.
    key: String,
}

enum Target<'a, 'b> {
    /// The flag says that the keys so far were strings.
    Map(Blocks<'a, 'b>, bool),
    Record(RecordWriter<'a, 'b>),
}

impl<'a, 'b> Members<'a, 'b> {
    #[inline(always)]
    pub(super) fn start(mut serializer: Serializer<'a, 'b>, len: Option<usize>) -> Result<Self> {
        if !matches!(serializer.node.shape, Shape::Map(_)) {
            serializer = serializer.in_only_branch(Undecided::OBJECT)?;
        }
        let target = match serializer.node.shape {
            Shape::Map(key) => Target::Map(Blocks::start(serializer, key, len)?, true),
            _ => Target::Record(RecordWriter::start(serializer)?),
        };
        Ok(Self { target, key: String::new() })
    }
}

/// The text of a key: a string, a number, a boolean or a unit variant.
#[inline(never)]
fn key_text<T: Serialize + ?Sized>(key: &T) -> Result<String> {
    match serde_json::to_value(key).map_err(Encoder::invalid)? {
        serde_json::Value::String(text) => Ok(text),
        key @ (serde_json::Value::Number(_) | serde_json::Value::Bool(_)) => Ok(key.to_string()),
        _ => Err(Encoder::invalid("the key of a map must be a string, a number or a unit variant")),
    }
}

impl ser::SerializeMap for Members<'_, '_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        key_text(key).map(|key| self.key = key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        match &mut self.target {
            Target::Record(record) => record.field(&self.key, value),
            Target::Map(map, _) => {
                map.begin_item()?;
                map.out.bytes(self.key.as_bytes());
                map.context
                    .write(value, map.node, map.out)
                    .map_err(|error| error.in_entry(&self.key))
            }
        }
    }

    #[inline]
    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        let Target::Map(map, are_strings) = &mut self.target else {
            return self.serialize_key(key).and_then(|()| self.serialize_value(value));
        };
        map.begin_item()?;
        // A key that is no string fails before it has written anything.
        *are_strings = *are_strings && map.context.write(key, &Node::STRING, map.out).is_ok();
        if !*are_strings {
            map.out.bytes(key_text(key)?.as_bytes());
        }
        let written = map.context.write(value, map.node, map.out);
        written.map_err(|error| error.in_entry(&key_text(key).unwrap_or_default()))
    }

    #[inline]
    fn end(self) -> Result<()> {
        match self.target {
            Target::Map(map, _) => map.finish(),
            Target::Record(record) => record.finish(),
        }
    }
}
