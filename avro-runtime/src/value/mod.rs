//! Data whose schema is known only at run time.
//!
//! A [`Reader`] decodes [`Value`]s by the same plans, checks and limits as a Rust type is decoded.
//!
//! ```
//! use avro_runtime::Schema;
//! use avro_runtime::value::{Reader, Value};
//!
//! let schema: Schema = r#"{"type": "record", "name": "Point", "fields": [
//!     {"name": "x", "type": "int"}, {"name": "label", "type": ["null", "string"]}
//! ]}"#.parse()?;
//!
//! let point = Reader::new(&schema).decode(b"\x06\x02\x04hi")?;
//! assert_eq!(point.get("x"), Some(&Value::Int(3)));
//! assert_eq!(point.get("label"), Some(&Value::String("hi".into())));
//! assert_eq!(point.encode_to_vec(&schema)?, b"\x06\x02\x04hi");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod convert;
mod datums;
mod decode;
pub(crate) mod display;
mod encode;
pub mod explain;
mod random;
mod reader;
mod record;

use std::sync::Arc;

pub use datums::Datums;
pub use random::{Random, TypedRandom};
pub use reader::Reader;

use crate::program::Checks;
use crate::{Limits, Result, Schema};

/// A datum of any schema. A logical type appears as its underlying type.
// Not `non_exhaustive`: these are the types of the specification, and users match on all of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// A `null`.
    #[default]
    Null,
    /// A `boolean`.
    Boolean(bool),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A `bytes`.
    Bytes(Vec<u8>),
    /// A `string`.
    String(String),
    /// The bytes of a fixed.
    Fixed(Vec<u8>),
    /// The symbol of an enum.
    Enum(Arc<str>),
    /// The items of an array.
    Array(Vec<Value>),
    /// The entries of a map, in the order of the data.
    Map(Vec<(String, Value)>),
    /// The fields of a record. Decoded, they are in the schema's order and share their names with
    /// other datums. To be encoded, they may be in any order.
    Record(Vec<(Arc<str>, Value)>),
    /// The position of a union's branch, and the value of that branch.
    Union(usize, Box<Value>),
}

impl Value {
    /// The value inside a union, or else this one.
    pub fn unwrapped(&self) -> &Self {
        match self {
            Self::Union(_, value) => value,
            _ => self,
        }
    }

    /// A record's field or a map's entry, looking through unions. Of two entries with one key it is
    /// the last.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let value = match self.unwrapped() {
            Self::Record(fields) => &fields.iter().find(|(field, _)| **field == *name)?.1,
            Self::Map(entries) => &entries.iter().rfind(|(key, _)| key == name)?.1,
            _ => return None,
        };
        Some(value.unwrapped())
    }

    /// Appends the datum to `buffer`. After an error the buffer is as it was.
    ///
    /// # Errors
    /// If this is no value of `schema`. Nothing is promoted, and no field takes its default. A value
    /// for a union needs no [`Value::Union`] around it if it fits only one branch.
    pub fn encode(&self, schema: &Schema, buffer: &mut Vec<u8>) -> Result<()> {
        self.encode_with_limits(schema, buffer, &Limits::DEFAULT)
    }

    /// As [`encode`](Self::encode), with other limits.
    pub fn encode_with_limits(
        &self,
        schema: &Schema,
        buffer: &mut Vec<u8>,
        limits: &Limits,
    ) -> Result<()> {
        self.append(schema, Checks::Logical, limits, buffer)
    }

    /// The datum, in a new vector.
    pub fn encode_to_vec(&self, schema: &Schema) -> Result<Vec<u8>> {
        let mut buffer = Vec::new();
        self.encode(schema, &mut buffer)?;
        Ok(buffer)
    }
}
