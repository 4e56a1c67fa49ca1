//! Reads and writes a file with tokio.

use std::fmt;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, SchemaRef};
use avro_runtime::Result;
use avro_runtime::file::{self, Header};
use futures_core::Stream;
use tokio::io::{AsyncRead, AsyncSeek, AsyncWrite};

use super::batcher::Batcher;
use super::external;
use super::writer::in_record;
use crate::encode::{Row, RowWriter, Rows};
use crate::options::{ReadOptions, WriteOptions};

/// A [`Reader`](crate::Reader) for tokio: a `Stream` of batches.
///
/// Blocks are decoded on the task's own thread. Waiting for a batch is cancel safe.
pub struct AsyncReader<R> {
    blocks: file::AsyncRawReader<R>,
    batcher: Batcher,
}

impl<R: AsyncRead + Unpin> AsyncReader<R> {
    /// Does what [`Reader::new`](crate::Reader::new) does.
    pub async fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new()).await
    }

    /// Does what [`new`](Self::new) does, with options.
    pub async fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        let mut batcher = None;
        let blocks =
            file::AsyncReader::<(), _, _>::with_reader(source, options.file, |writer, resolve| {
                Batcher::new(writer, resolve, &options).map(|made| batcher = Some(made))
            });
        Ok(Self {
            blocks: blocks.await?.into_raw(),
            batcher: batcher.expect("it is made with the header"),
        })
    }

    /// Does what the stream does, with an error that is not wrapped in an [`ArrowError`].
    pub async fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        poll_fn(|context| self.poll_batch(context)).await.transpose()
    }

    fn poll_batch(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<RecordBatch>>> {
        self.batcher.poll(|| Pin::new(&mut self.blocks).poll_next(context))
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> AsyncReader<R> {
    /// Does what [`Reader::range`](crate::Reader::range) does.
    pub async fn range(self, range: Range<u64>) -> Result<Self> {
        Ok(Self { blocks: self.blocks.range(range).await?, batcher: self.batcher.fork() })
    }
}

impl<R> AsyncReader<R> {
    /// Returns the file's Avro schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.blocks.header()
    }

    /// Returns the schema of the batches.
    pub fn schema(&self) -> SchemaRef {
        Arc::clone(self.batcher.columns.schema())
    }
}

impl<R: AsyncRead + Unpin> Stream for AsyncReader<R> {
    type Item = Result<RecordBatch, ArrowError>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.get_mut().poll_batch(context).map_err(external)
    }
}

impl<R> fmt::Debug for AsyncReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncReader").field("header", self.header()).finish_non_exhaustive()
    }
}

/// A [`Writer`](crate::Writer) for tokio. It can't flush when it is dropped, so call
/// [`finish`](Self::finish).
pub struct AsyncWriter<W> {
    file: file::AsyncWriter<Row<'static>, W, RowWriter>,
    rows: u64,
}

impl<W: AsyncWrite + Unpin> AsyncWriter<W> {
    /// Does what [`Writer::new`](crate::Writer::new) does.
    pub async fn new(sink: W, schema: impl Into<SchemaRef>) -> Result<Self> {
        Self::with_options(sink, schema, WriteOptions::new()).await
    }

    /// Does what [`new`](Self::new) does, with options.
    pub async fn with_options(
        sink: W,
        schema: impl Into<SchemaRef>,
        options: WriteOptions,
    ) -> Result<Self> {
        let writer = RowWriter::for_batches(schema.into(), &options)?;
        Ok(Self {
            file: file::AsyncWriter::with_writer(sink, options.file, writer).await?,
            rows: 0,
        })
    }

    /// Does what [`Writer::write`](crate::Writer::write) does. If it is cancelled, only some of the
    /// rows are written.
    pub async fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        let schema = self.header().schema().clone();
        for row in Rows::new(&schema, batch)?.iter() {
            self.file.write(&row).await.map_err(|error| in_record(error, self.rows))?;
            self.rows += 1;
        }
        Ok(())
    }

    /// Ends the block, and flushes the sink.
    pub async fn flush(&mut self) -> Result<()> {
        self.file.flush().await
    }

    /// Does what [`file::AsyncWriter::finish`] does.
    pub async fn finish(self) -> Result<W> {
        self.file.finish().await
    }

    /// Returns the file's Avro schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.file.header()
    }
}

impl<W> fmt::Debug for AsyncWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").field("rows", &self.rows).finish_non_exhaustive()
    }
}
