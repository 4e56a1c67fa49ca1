//! Reads a file from `std::io`.

use std::fmt;
use std::io::{Read, Seek};
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use avro_runtime::Result;
use avro_runtime::file::{self, Header, RawReader};

use super::batcher::Batcher;
use super::external;
use crate::options::ReadOptions;

/// Reads a container file as batches. It is a [`RecordBatchReader`].
///
/// It buffers for itself, so a pipe will do as the source. Damage is an error after a batch with the
/// rows before it, and then the file ends.
pub struct Reader<R> {
    pub(super) blocks: RawReader<R>,
    pub(super) batcher: Batcher,
}

impl<R: Read> Reader<R> {
    /// Reads the header. The batches will have a column for each field of the file's schema.
    ///
    /// # Errors
    /// If the source is not a container file, its codec's feature is off, or its schema is recursive.
    pub fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new())
    }

    /// Does what [`new`](Self::new) does, with a projection, a reader's schema or other options.
    pub fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        let mut batcher = None;
        let file =
            file::Reader::<(), _, _>::with_reader(source, options.file, |writer, resolve| {
                Batcher::new(writer, resolve, &options).map(|made| batcher = Some(made))
            })?;
        Ok(Self { blocks: file.into_raw(), batcher: batcher.expect("it is made with the header") })
    }

    /// Does what the iterator does, with an error that is not wrapped in an [`ArrowError`].
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        self.batcher.next(&mut self.blocks).transpose()
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Reads only a split of the file, as [`file::Reader::range`] does. However a file is cut into
    /// ranges of bytes, each record is in exactly one.
    pub fn range(self, range: Range<u64>) -> Result<Self> {
        Ok(Self { blocks: self.blocks.range(range)?, batcher: self.batcher.fork() })
    }
}

impl<R> Reader<R> {
    /// Returns the file's Avro schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.blocks.header()
    }

    /// Returns the schema of the batches.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(self.batcher.columns.schema())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_batch().map_err(external).transpose()
    }
}

impl<R: Read> RecordBatchReader for Reader<R> {
    fn schema(&self) -> SchemaRef {
        self.schema()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("header", self.header()).finish_non_exhaustive()
    }
}
