//! Finds out what a variant of a Rust enum holds.
//!
//! serde has no way to ask. So the variant is offered to the visitor, which answers by what it wants
//! to read next. That uses the visitor up, and the datum is read again from its start. It happens once
//! for each variant and schema.

use std::sync::OnceLock;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, EnumAccess, VariantAccess, Visitor};

use crate::program::{Fit, Layout, Node, Shape};
use crate::serde::bindings::Names;
use crate::serde::names::likeness;
use crate::{Error, Result};

/// What a variant holds.
pub(super) enum Holds {
    Nothing,
    Boolean,
    /// An integer of up to 32 bits with a sign.
    Int,
    Long,
    Float,
    Double,
    Text,
    Bytes,
    Sequence,
    Tuple(usize),
    Map,
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    Anything,
}

impl Holds {
    /// How well it suits a value of the type `node`, which is no union.
    pub(super) fn fit(&self, layout: &Layout, node: Node) -> Option<Fit> {
        let by_name =
            |name| if likeness(layout, name, node).is_some() { Fit::Exact } else { Fit::Converted };
        Some(match (self, node.shape) {
            (Self::Nothing, Shape::Null)
            | (Self::Boolean, Shape::Boolean)
            | (Self::Int, Shape::Int)
            | (Self::Long, Shape::Long)
            | (Self::Float, Shape::Float)
            | (Self::Double, Shape::Double)
            | (Self::Text, Shape::String)
            | (Self::Bytes, Shape::Bytes | Shape::Fixed(_))
            | (Self::Sequence, Shape::Array(_))
            | (Self::Map, Shape::Map(_)) => Fit::Exact,
            (Self::Struct(name, fields), Shape::Record(key)) => {
                let has_all =
                    layout.record(key).members.names.iter().all(|field| fields.contains(&&**field));
                Some(by_name(name)).filter(|&fit| has_all || fit == Fit::Exact)?
            }
            (Self::Enum(name, variants), Shape::Enum(key)) => {
                let has_some =
                    layout.symbols(key).iter().any(|symbol| variants.contains(&&**symbol));
                has_some.then(|| by_name(name))?
            }
            (Self::Tuple(len), Shape::Record(key)) if layout.record(key).fields.len() == *len => {
                Fit::Converted
            }
            (Self::Tuple(len), Shape::Fixed(key)) if layout.size(key) == *len => Fit::Converted,
            (Self::Text | Self::Anything | Self::Tuple(_), _) if node.logical.is_some() => {
                Fit::Converted
            }
            (Self::Long, Shape::Int)
            | (Self::Int, Shape::Long)
            | (Self::Double, Shape::Float)
            | (Self::Sequence, Shape::Bytes | Shape::Fixed(_))
            | (Self::Tuple(_), Shape::Array(_)) => Fit::Converted,
            (Self::Text, Shape::Enum(_)) | (Self::Map, Shape::Record(_)) | (Self::Anything, _) => {
                Fit::Loose
            }
            _ => return None,
        })
    }
}

/// Offers the variant `name`, and notes what the visitor then asks for.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub(super) name: &'static str,
    pub(super) found: &'a OnceLock<Holds>,
}

impl Probe<'_> {
    fn note<T>(self, holds: Holds) -> Result<T> {
        self.found.get_or_init(|| holds);
        Err(de::Error::custom("the probe has ended"))
    }
}

impl<'de> EnumAccess<'de> for Probe<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.note(Holds::Nothing)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, _: V) -> Result<V::Value> {
        self.note(Holds::Tuple(len))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, _: V) -> Result<V::Value> {
        self.note(Holds::Struct(self.name, fields))
    }
}

macro_rules! note {
    ($($($method:ident)* => $holds:ident;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
            self.note(Holds::$holds)
        }
    )*)*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Error;

    note! {
        deserialize_any deserialize_ignored_any => Anything;
        deserialize_unit => Nothing;
        deserialize_bool => Boolean;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_u8 deserialize_u16 => Int;
        deserialize_i64 deserialize_i128 deserialize_u32 deserialize_u64 deserialize_u128 => Long;
        deserialize_f32 => Float;
        deserialize_f64 => Double;
        deserialize_char deserialize_str deserialize_string deserialize_identifier => Text;
        deserialize_bytes deserialize_byte_buf => Bytes;
        deserialize_seq => Sequence;
        deserialize_map => Map;
    }

    fn deserialize_option<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        self.note(Holds::Anything)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: V,
    ) -> Result<V::Value> {
        self.note(Holds::Struct(name, &[]))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, _: V) -> Result<V::Value> {
        self.note(Holds::Tuple(len))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        _: V,
    ) -> Result<V::Value> {
        self.note(Holds::Tuple(len))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        _: V,
    ) -> Result<V::Value> {
        self.note(Holds::Struct(name, fields))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        _: V,
    ) -> Result<V::Value> {
        self.note(Holds::Enum(name, variants))
    }
}
