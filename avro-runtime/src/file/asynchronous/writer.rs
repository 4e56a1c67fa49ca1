//! Writes the records of a file to tokio's `AsyncWrite`.

use std::marker::PhantomData;
use std::{fmt, io};

use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::file::builder::{FileBuilder, already_failed};
use crate::file::{Header, WriteOptions};
use crate::record::{RecordWriter, TypedWriter};
use crate::{Avro, Result, Schema};

/// A [`Writer`](crate::file::Writer) for tokio.
///
/// It must be [finished](Self::finish): dropping can't wait for the sink, so it loses the records
/// since the last flush. Blocks are compressed on the task's own thread.
///
/// Cancelling a call never damages the file. A `write` that was polled at all has taken its record,
/// and the next call goes on with any bytes that were left.
#[must_use = "records are lost unless `finish` is called"]
pub struct AsyncWriter<T: ?Sized, W, P = TypedWriter<T>> {
    sink: W,
    records: P,
    builder: FileBuilder,
    has_failed: bool,
    record: PhantomData<fn(&T)>,
}

impl<T: Avro + ?Sized, W: AsyncWrite + Unpin> AsyncWriter<T, W> {
    /// Does what [`Writer::new`](crate::file::Writer::new) does.
    pub async fn new(sink: W) -> Result<Self> {
        Self::with_options(sink, WriteOptions::new()).await
    }

    /// Does what [`Writer::with_options`](crate::file::Writer::with_options) does.
    pub async fn with_options(sink: W, options: WriteOptions) -> Result<Self> {
        Self::start(sink, T::try_schema()?, options, TypedWriter::NEW).await
    }
}

impl<T: ?Sized, W: AsyncWrite + Unpin, P> AsyncWriter<T, W, P> {
    /// Does what [`Writer::with_writer`](crate::file::Writer::with_writer) does.
    pub async fn with_writer(sink: W, options: WriteOptions, writer: P) -> Result<Self>
    where
        P: RecordWriter<T>,
    {
        let schema = writer.schema().clone();
        Self::start(sink, &schema, options, writer).await
    }

    async fn start(sink: W, schema: &Schema, options: WriteOptions, records: P) -> Result<Self> {
        // Waiting for other threads would block the task's.
        #[cfg(feature = "rayon")]
        let options = options.parallel(false);
        let builder = FileBuilder::create(schema, None, &options)?;
        let mut writer = Self { sink, records, builder, has_failed: false, record: PhantomData };
        writer.drain().await?;
        Ok(writer)
    }

    /// Does what [`Writer::write`](crate::file::Writer::write) does.
    pub async fn write<U: ?Sized>(&mut self, record: &U) -> Result<()>
    where
        P: RecordWriter<U>,
    {
        if self.has_failed {
            return Err(already_failed());
        }
        if self.builder.push(&self.records, record)? {
            self.drain().await?;
        }
        Ok(())
    }

    /// Ends the block, and flushes the sink. What is written so far is then a whole file.
    pub async fn flush(&mut self) -> Result<()> {
        self.builder.close_and_wait();
        self.drain().await?;
        Ok(self.sink.flush().await.inspect_err(|_| self.has_failed = true)?)
    }

    /// Flushes, shuts the sink down, and gives it back.
    ///
    /// # Errors
    /// If this or any earlier write to the sink failed.
    pub async fn finish(mut self) -> Result<W> {
        self.flush().await?;
        self.sink.shutdown().await?;
        Ok(self.sink)
    }

    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.builder.header
    }

    async fn drain(&mut self) -> Result<()> {
        if self.has_failed {
            return Err(already_failed());
        }
        self.write_output().await.inspect_err(|_| self.has_failed = true)
    }

    async fn write_output(&mut self) -> Result<()> {
        while let Some(bytes) = self.builder.output()? {
            // Not `write_all`, which forgets how far it came if it is cancelled.
            match self.sink.write(bytes).await? {
                0 => return Err(io::Error::from(io::ErrorKind::WriteZero).into()),
                len => self.builder.written(len),
            }
        }
        Ok(())
    }
}

impl<T: ?Sized, W, P> fmt::Debug for AsyncWriter<T, W, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").field("header", &self.builder.header).finish_non_exhaustive()
    }
}
