use std::marker::PhantomData;
use std::{fmt, io};

use tokio::io::{AsyncWrite, AsyncWriteExt};

use crate::codec::Marker;
use crate::file::framer::{Framer, broken};
use crate::file::{Header, WriteOptions};
use crate::{Avro, Encode, Result};

/// A [`Writer`](crate::file::Writer) for tokio.
///
/// It must be [finished](Self::finish): dropping can't wait for the sink, so it loses the records
/// since the last flush. Blocks are compressed on the task's own thread.
///
/// Cancelling a call never damages the file. A `write` that was polled at all has taken its record,
/// and the next call goes on with any bytes that were left.
#[must_use = "records are lost unless `finish` is called"]
pub struct AsyncWriter<T: ?Sized, W> {
    sink: W,
    framer: Framer,
    has_failed: bool,
    record: PhantomData<fn(&T)>,
}

impl<T: Avro + ?Sized, W: AsyncWrite + Unpin> AsyncWriter<T, W> {
    /// As [`Writer::new`](crate::file::Writer::new).
    pub async fn new(sink: W) -> Result<Self> {
        Self::with_options(sink, WriteOptions::new()).await
    }

    /// As [`Writer::with_options`](crate::file::Writer::with_options).
    pub async fn with_options(sink: W, options: WriteOptions) -> Result<Self> {
        // Waiting for other threads would block the task's.
        #[cfg(feature = "rayon")]
        let options = options.parallel(false);
        let framer = Framer::create(T::try_schema()?, None, &options)?;
        let mut writer = Self { sink, framer, has_failed: false, record: PhantomData };
        writer.drain().await?;
        Ok(writer)
    }

    /// As [`Writer::write`](crate::file::Writer::write).
    pub async fn write<U: Encode<Marker = T::Marker> + ?Sized>(
        &mut self,
        record: &U,
    ) -> Result<()> {
        if self.has_failed {
            return Err(broken());
        }
        if self.framer.push(T::Marker::NAME, |out| out.write::<T::Marker, U>(record))? {
            self.drain().await?;
        }
        Ok(())
    }

    /// Ends the block, and flushes the sink. What is written so far is then a whole file.
    pub async fn flush(&mut self) -> Result<()> {
        self.framer.settle();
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

    /// The file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.framer.header
    }

    async fn drain(&mut self) -> Result<()> {
        if self.has_failed {
            return Err(broken());
        }
        self.write_output().await.inspect_err(|_| self.has_failed = true)
    }

    async fn write_output(&mut self) -> Result<()> {
        while let Some(bytes) = self.framer.output()? {
            // Not `write_all`, which forgets how far it came if it is cancelled.
            match self.sink.write(bytes).await? {
                0 => return Err(io::Error::from(io::ErrorKind::WriteZero).into()),
                len => self.framer.written(len),
            }
        }
        Ok(())
    }
}

impl<T: ?Sized, W> fmt::Debug for AsyncWriter<T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").field("header", &self.framer.header).finish_non_exhaustive()
    }
}
