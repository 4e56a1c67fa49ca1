//! Messages of a schema that is known only at run time, as [`Row`]s.

use super::{Decoder, DecoderOptions, SchemaSource};
use crate::row::{self, Row};
use crate::{ResolveOptions, Result, Schema};

/// Reads messages of any schema as rows, which borrow from their messages.
///
/// ```
/// use avro_runtime::message::{RowDecoder, SchemaId, SchemaStore};
///
/// let mut store = SchemaStore::new();
/// store.insert(SchemaId::Id(7), &"record Order { long id; }".parse()?)?;
/// let (decoder, message) = (RowDecoder::new(store)?, vec![0, 0, 0, 0, 7, 42]);
/// assert_eq!(decoder.decode(&message)?.get::<i64>("id")?, 21);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowDecoder(Decoder<Row<'static>, row::Reader>);

impl RowDecoder {
    /// Makes a decoder that gets writers' schemas from `source`. Each row will have the schema that
    /// its message was written with.
    pub fn new(source: impl SchemaSource + 'static) -> Result<Self> {
        Self::with_options(source, DecoderOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(
        source: impl SchemaSource + 'static,
        options: DecoderOptions,
    ) -> Result<Self> {
        Ok(Self(Decoder::with_reader(source, options, row::Reader::as_written)))
    }

    /// Makes a decoder whose rows all have the `reader`'s schema, whichever schema wrote them.
    pub fn resolving(
        source: impl SchemaSource + 'static,
        reader: &Schema,
        options: DecoderOptions,
    ) -> Result<Self> {
        let schema = reader.clone();
        let prepare = move |writer: &Schema, options: ResolveOptions| {
            row::Reader::resolving(writer, &schema, options)
        };
        Ok(Self(Decoder::knowing(Some(reader.clone()), source, options, prepare)))
    }

    /// Reads a message, as [`Decoder::decode`] does.
    #[inline]
    pub fn decode<'a>(&self, message: &'a [u8]) -> Result<Row<'a>> {
        self.as_decoder().decode(message)
    }

    /// Returns the [`Decoder`] that this is, which also reads Kafka's headers and tombstones, and
    /// fetches schemas asynchronously.
    #[inline]
    pub fn as_decoder<'a>(&self) -> &Decoder<Row<'a>, row::Reader> {
        &self.0
    }
}
