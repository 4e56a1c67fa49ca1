//! Writes a file to `std::io`.

use std::fmt;
use std::io::Write;

use arrow_array::{RecordBatch, RecordBatchWriter};
use arrow_schema::{ArrowError, SchemaRef};
use avro_runtime::Result;
use avro_runtime::file::{self, Header};

use super::external;
use crate::encode::{Row, RowWriter, Rows};
use crate::options::WriteOptions;

/// Writes batches to a container file. It is a [`RecordBatchWriter`].
///
/// It writes a block at a time, so the sink needs no buffer. Call [`finish`](Self::finish) at the
/// end: a writer that is dropped still flushes, but can't report an error.
pub struct Writer<W: Write> {
    file: file::Writer<Row<'static>, W, RowWriter>,
    rows: u64,
}

impl<W: Write> Writer<W> {
    /// Writes the header of a file for batches of this schema, with the null codec.
    ///
    /// # Errors
    /// If a column has a type that no Avro type holds, or writing fails.
    pub fn new(sink: W, schema: impl Into<SchemaRef>) -> Result<Self> {
        Self::with_options(sink, schema, WriteOptions::new())
    }

    /// Does what [`new`](Self::new) does, with a codec, an Avro schema or other options.
    pub fn with_options(
        sink: W,
        schema: impl Into<SchemaRef>,
        options: WriteOptions,
    ) -> Result<Self> {
        let writer = RowWriter::for_batches(schema.into(), &options)?;
        Ok(Self { file: file::Writer::with_writer(sink, options.file, writer)?, rows: 0 })
    }

    /// Adds a record for each row of `batch`.
    ///
    /// # Errors
    /// If a value does not fit its Avro type. The error names the column, and the record's number in
    /// the file. The rows before that one are written, and the writer can go on.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let schema = self.header().schema().clone();
        for row in Rows::new(&schema, batch)?.iter() {
            self.file.write(&row).map_err(|error| in_record(error, self.rows))?;
            self.rows += 1;
        }
        Ok(())
    }

    /// Ends the block, and flushes the sink. What is written so far is then a whole file.
    pub fn flush(&mut self) -> Result<()> {
        self.file.flush()
    }

    /// Flushes, and gives the sink back.
    pub fn finish(self) -> Result<W> {
        self.file.finish()
    }

    /// Returns the file's Avro schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.file.header()
    }
}

/// Says which record an error is about, unless it is about the sink.
#[cold]
pub(super) fn in_record(error: avro_runtime::Error, written: u64) -> avro_runtime::Error {
    match error.kind() {
        avro_runtime::ErrorKind::Io => error,
        _ => error.context(format_args!("record {}", written + 1)),
    }
}

impl<W: Write> RecordBatchWriter for Writer<W> {
    fn write(&mut self, batch: &RecordBatch) -> Result<(), ArrowError> {
        self.write(batch).map_err(external)
    }

    fn close(self) -> Result<(), ArrowError> {
        self.finish().map(drop).map_err(external)
    }
}

impl<W: Write> fmt::Debug for Writer<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("header", self.header()).finish_non_exhaustive()
    }
}
