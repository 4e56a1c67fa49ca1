//! Messages, as on a Kafka topic, to batches and back.
//!
//! ```
//! use avro_arrow::message::{Decoder, Encoder};
//! use avro_runtime::Schema;
//! use avro_runtime::message::{SchemaId, SchemaStore};
//!
//! let old: Schema = "record Order { int id; }".parse()?;
//! let new: Schema = "record Order { long id; string? note = null; }".parse()?;
//! let mut store = SchemaStore::new();
//! store.insert(SchemaId::Id(1), &old)?;
//!
//! let mut decoder = Decoder::new(store, &new)?;
//! decoder.push(&[0, 0, 0, 0, 1, 14])?;
//! assert!(decoder.push(b"not Avro").is_err());
//! let batches = decoder.flush();
//! assert_eq!(batches[0].num_rows(), 1);
//!
//! let messages = Encoder::new(SchemaId::Id(2), &new).encode(&batches[0])?;
//! assert_eq!(messages.value(0), [0, 0, 0, 0, 2, 14, 0]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

use std::sync::Arc;
use std::{fmt, mem};

use arrow_array::{LargeBinaryArray, RecordBatch};
use arrow_buffer::{Buffer, OffsetBuffer};
use arrow_schema::SchemaRef;
use avro_runtime::__compiled::ProgramReader;
use avro_runtime::message::{self, Frame, SchemaId, SchemaSource};
use avro_runtime::record::{Datum, RecordReader};
use avro_runtime::{Limits, Result, Schema};

use crate::columns::Columns;
use crate::encode::{Row, RowWriter, Rows};
use crate::options::ReadOptions;
use crate::schema::incompatible;

/// Gathers messages of any framing and any version of a schema as the rows of batches.
///
/// A message that is bad is an error by itself, and adds nothing. Its error says by
/// [`is_poison`](avro_runtime::Error::is_poison) and
/// [`is_retryable`](avro_runtime::Error::is_retryable) what a consumer should do.
pub struct Decoder {
    messages: message::Decoder<Columns, Appender>,
    columns: Columns,
    full: Vec<RecordBatch>,
}

impl Decoder {
    /// Makes a decoder that gets writers' schemas from `source`, and reads all as `reader`.
    ///
    /// # Errors
    /// If `reader` has no counterpart in Arrow, as a recursive record has none.
    pub fn new(source: impl SchemaSource + 'static, reader: &Schema) -> Result<Self> {
        Self::with_options(source, ReadOptions::new().schema(reader))
    }

    /// Does what [`new`](Self::new) does. The options must have an Avro or an Arrow schema.
    pub fn with_options(source: impl SchemaSource + 'static, options: ReadOptions) -> Result<Self> {
        let reader = options.reader_schema(None)?.ok_or_else(|| {
            incompatible(
                "messages need a reader's schema: set `schema` or `arrow_schema` in the options",
            )
        })?;
        let columns = Columns::new(&reader, &options, options.messages.message_limits())?;
        let source = WithOwn { source, reader: reader.clone() };
        let messages =
            message::Decoder::with_reader(source, options.messages, move |writer, resolve| {
                let program = ProgramReader::resolving(writer, &reader, resolve)?;
                Ok(Appender { program, options: options.clone() })
            });
        Ok(Self { messages, columns, full: Vec::new() })
    }

    /// Adds a message that starts with its schema's id. A new id blocks while the source is asked.
    pub fn push(&mut self, message: &[u8]) -> Result<()> {
        self.push_kafka(Some(message), None).map(drop)
    }

    /// Adds the key or the value of a Kafka record, with its id in a header or in the payload.
    /// Returns `false` for a tombstone, which adds no row.
    pub fn push_kafka(&mut self, payload: Option<&[u8]>, id_header: Option<&[u8]>) -> Result<bool> {
        let is_row =
            self.messages.decode_kafka_in_place(&mut self.columns, payload, id_header)?.is_some();
        self.close_full_batch();
        Ok(is_row)
    }

    /// Adds a message of any framing, such as Glue's or Apicurio's, or a bare datum with its id.
    pub fn push_frame(&mut self, frame: Frame<'_>) -> Result<()> {
        self.messages.decode_frame_in_place(&mut self.columns, frame)?;
        self.close_full_batch();
        Ok(())
    }

    fn close_full_batch(&mut self) {
        if self.columns.is_full() {
            self.full.extend(self.columns.take());
        }
    }

    /// Does what [`push_kafka`](Self::push_kafka) does, but fetches a new id on one of tokio's
    /// blocking threads.
    #[cfg(feature = "tokio")]
    pub async fn push_kafka_async(
        &mut self,
        payload: Option<&[u8]>,
        id_header: Option<&[u8]>,
    ) -> Result<bool> {
        let Some(frame) = Frame::from_kafka(payload, id_header)? else { return Ok(false) };
        self.push_frame_async(frame).await.map(|()| true)
    }

    /// Does what [`push_frame`](Self::push_frame) does, but fetches a new id on one of tokio's
    /// blocking threads.
    #[cfg(feature = "tokio")]
    pub async fn push_frame_async(&mut self, frame: Frame<'_>) -> Result<()> {
        self.messages.decode_frame_in_place_async(&mut self.columns, frame).await?;
        self.close_full_batch();
        Ok(())
    }

    /// Returns how many rows wait to be flushed.
    pub fn len(&self) -> usize {
        self.columns.len() + self.full.iter().map(RecordBatch::num_rows).sum::<usize>()
    }

    /// Whether no row waits to be flushed.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a batch has reached its size in rows or in bytes. More messages start another.
    pub fn is_full(&self) -> bool {
        !self.full.is_empty()
    }

    /// Takes all rows, in the order of their messages. That is one batch or none, unless messages
    /// were pushed after a batch was full.
    #[must_use]
    pub fn flush(&mut self) -> Vec<RecordBatch> {
        self.full.extend(self.columns.take());
        mem::take(&mut self.full)
    }

    /// Returns the schema of the batches.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(self.columns.schema())
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// A source that also knows the reader's own schema by its fingerprint, as other decoders do.
struct WithOwn<S> {
    source: S,
    reader: Schema,
}

impl<S: SchemaSource> SchemaSource for WithOwn<S> {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        let own = || {
            (id == SchemaId::Fingerprint(self.reader.fingerprint())).then(|| self.reader.clone())
        };
        Ok(self.source.schema(id)?.or_else(own))
    }
}

/// Adds the datums of one writer's schema to columns.
struct Appender {
    program: ProgramReader,
    options: ReadOptions,
}

impl<'de> RecordReader<'de, Columns> for Appender {
    fn read(&self, datum: impl Datum<'de>) -> Result<Columns> {
        let mut columns =
            Columns::new(self.program.schema(), &self.options, self.program.limits())?;
        self.read_into(&mut columns, datum).map(|()| columns)
    }

    fn read_into(&self, columns: &mut Columns, datum: impl Datum<'de>) -> Result<()> {
        let mark = columns.mark();
        let read = self.program.read(datum, |program, input| columns.push::<true>(program, input));
        read.inspect_err(|_| columns.go_back(mark))
    }
}

/// Writes each row of a batch as a message.
///
/// [`to_avro_schema`](crate::to_avro_schema) gives a schema to register. With any other, each column
/// goes to the field of its name.
#[derive(Clone, Debug)]
pub struct Encoder {
    messages: message::Encoder<Row<'static>, RowWriter>,
    schema: Schema,
}

impl Encoder {
    /// Writes every message under `id`, which must stand for `schema`.
    pub fn new(id: SchemaId, schema: &Schema) -> Self {
        Self {
            messages: message::Encoder::with_writer(id, RowWriter(schema.clone())),
            schema: schema.clone(),
        }
    }

    /// Writes the specification's single-object encoding.
    pub fn single_object(schema: &Schema) -> Self {
        Self::new(SchemaId::Fingerprint(schema.fingerprint()), schema)
    }

    /// Sets the limits for each message.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { messages: self.messages.limits(limits), ..self }
    }

    /// Returns a message for each row: the id, and then the datum. They lie end to end in one buffer.
    ///
    /// # Errors
    /// If a value does not fit its Avro type. The error names the column and the row, counted from 0.
    pub fn encode(&self, batch: &RecordBatch) -> Result<LargeBinaryArray> {
        self.each_row(batch, |row, buffer| self.messages.encode(row, buffer))
    }

    /// Does what [`encode`](Self::encode) does without the id, which then belongs in a Kafka header
    /// or a framing of your own.
    pub fn encode_bodies(&self, batch: &RecordBatch) -> Result<LargeBinaryArray> {
        self.each_row(batch, |row, buffer| self.messages.encode_with_header(row, buffer).map(drop))
    }

    fn each_row(
        &self,
        batch: &RecordBatch,
        encode: impl Fn(&Row<'_>, &mut Vec<u8>) -> Result<()>,
    ) -> Result<LargeBinaryArray> {
        let (mut offsets, mut buffer) = (vec![0], Vec::new());
        for (at, row) in Rows::new(&self.schema, batch)?.iter().enumerate() {
            encode(&row, &mut buffer).map_err(|error| error.context(format_args!("row {at}")))?;
            offsets.push(buffer.len() as i64);
        }
        Ok(LargeBinaryArray::new(OffsetBuffer::new(offsets.into()), Buffer::from_vec(buffer), None))
    }
}
