//! Messages of a schema that is known only at run time, as [`Value`]s.

use std::ops::Deref;

use super::{Decoder, DecoderOptions, SchemaSource};
use crate::value::{self, Value};
use crate::{ResolveOptions, Result, Schema};

/// Reads messages of any schema as [`Value`]s. It has the methods of a [`Decoder`].
///
/// ```
/// use avro_runtime::message::{SchemaId, SchemaStore, ValueDecoder};
/// use avro_runtime::value::Value;
///
/// let mut store = SchemaStore::new();
/// store.insert(SchemaId::Id(7), &r#""int""#.parse()?)?;
/// assert_eq!(ValueDecoder::new(store)?.decode(&[0, 0, 0, 0, 7, 42])?, Value::Int(21));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ValueDecoder(Decoder<Value, value::Reader>);

impl ValueDecoder {
    /// Makes a decoder that gets writers' schemas from `source`. Each value will have the schema
    /// that its message was written with.
    pub fn new(source: impl SchemaSource + 'static) -> Result<Self> {
        Self::with_options(source, DecoderOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(
        source: impl SchemaSource + 'static,
        options: DecoderOptions,
    ) -> Result<Self> {
        Ok(Self(Decoder::with_reader(source, options, value::Reader::as_written)))
    }

    /// Makes a decoder whose values all have the `reader`'s schema, whichever schema wrote them.
    pub fn resolving(
        source: impl SchemaSource + 'static,
        reader: &Schema,
        options: DecoderOptions,
    ) -> Result<Self> {
        let schema = reader.clone();
        let prepare = move |writer: &Schema, options: ResolveOptions| {
            value::Reader::resolving(writer, &schema, options)
        };
        Ok(Self(Decoder::knowing(Some(reader.clone()), source, options, prepare)))
    }
}

impl Deref for ValueDecoder {
    type Target = Decoder<Value, value::Reader>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
