//! Reads the records of a file from tokio's `AsyncRead`.

use std::future::poll_fn;
use std::marker::PhantomData;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, mem};

use futures_core::Stream;
use tokio::io::{AsyncRead, AsyncSeek};

use super::AsyncRawReader;
use crate::file::current::CurrentBlock;
use crate::file::{Block, Header, ReadOptions};
use crate::record::{RecordReader, TypedReader};
use crate::row::{self, Path, Row};
use crate::{Avro, ResolveOptions, Result, Schema};

/// A [`Reader`](crate::file::Reader) for tokio: a `Stream` of `Result<T>`.
///
/// Blocks are decompressed on the task's own thread. Waiting for a record or a block is cancel
/// safe.
pub struct AsyncReader<T, R, P = TypedReader> {
    raw: AsyncRawReader<R>,
    records: Arc<P>,
    current: CurrentBlock,
    record: PhantomData<fn() -> T>,
}

impl<T: Avro, R: AsyncRead + Unpin> AsyncReader<T, R> {
    /// Does what [`Reader::new`](crate::file::Reader::new) does.
    pub async fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new()).await
    }

    /// Does what [`new`](Self::new) does, with options.
    pub async fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        Self::with_reader(source, options, TypedReader::new::<T::Marker>).await
    }
}

impl<T, R: AsyncRead + Unpin, P> AsyncReader<T, R, P> {
    /// Does what [`Reader::with_reader`](crate::file::Reader::with_reader) does.
    pub async fn with_reader(
        source: R,
        options: ReadOptions,
        prepare: impl FnOnce(&Schema, ResolveOptions) -> Result<P>,
    ) -> Result<Self> {
        let raw = AsyncRawReader::with_limits(source, options.limits).await?;
        let records = |header: &Header| prepare(header.schema(), options.resolving()).map(Arc::new);
        Self::start(raw, options, records)
    }

    pub(in crate::file) fn start(
        mut raw: AsyncRawReader<R>,
        options: ReadOptions,
        records: impl FnOnce(&Header) -> Result<Arc<P>>,
    ) -> Result<Self> {
        raw.parser.is_lossy = options.lossy_utf8;
        raw.decompressor()?;
        let records = records(raw.header())?;
        Ok(Self { raw, records, current: CurrentBlock::default(), record: PhantomData })
    }

    /// Does what [`Reader::read_into`](crate::file::Reader::read_into) does.
    pub async fn read_into(&mut self, record: &mut T) -> Result<bool>
    where
        P: for<'de> RecordReader<'de, T>,
    {
        if !poll_fn(|context| self.poll_record(context)).await? {
            return Ok(false);
        }
        let read = self.current.read(|datum| self.records.read_into(record, datum));
        read.transpose().map(|read| read.is_some())
    }

    /// Returns the next block, from which records can borrow, or the rest of one that is partly
    /// read.
    pub async fn next_block(&mut self) -> Option<Result<Block<T, P>>> {
        let block = match mem::take(&mut self.current).into_rest(&mut self.raw.parser) {
            Some(rest) => Ok(rest),
            None => self.raw.next_block().await?,
        };
        Some(block.map(|block| Block::new(block, Arc::clone(&self.records))))
    }

    /// Moves on to a block that has a record, and returns `false` if there is none.
    #[inline]
    fn poll_record(&mut self, context: &mut Context<'_>) -> Poll<Result<bool>> {
        while !self.current.has_record() {
            self.current.leave(&mut self.raw.parser)?;
            match ready!(self.raw.poll_block(context)) {
                Some(block) => self.current.enter(block?),
                None => return Poll::Ready(Ok(false)),
            }
        }
        Poll::Ready(Ok(true))
    }
}

/// Give [`row::Reader::as_written`] to [`with_reader`](Self::with_reader) to get a reader of rows.
impl<R: AsyncRead + Unpin> AsyncReader<Row<'static>, R, row::Reader> {
    /// Does what [`RowReader::next_row`](crate::file::RowReader::next_row) does.
    pub async fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        if !poll_fn(|context| self.poll_record(context)).await? {
            return Ok(None);
        }
        self.current.read(|datum| self.records.read(datum)).transpose()
    }

    /// Looks up a field of the rows, as [`Path::new`] does.
    pub fn path(&self, path: &str) -> Result<Path> {
        self.records.path(path)
    }
}

impl<T, R: AsyncRead + AsyncSeek + Unpin, P> AsyncReader<T, R, P> {
    /// Does what [`Reader::range`](crate::file::Reader::range) does.
    pub async fn range(self, range: Range<u64>) -> Result<Self> {
        Ok(Self { raw: self.raw.range(range).await?, current: CurrentBlock::default(), ..self })
    }
}

impl<T, R, P> AsyncReader<T, R, P> {
    /// Returns the reader of the blocks that have not been begun.
    #[doc(hidden)]
    pub fn into_raw(self) -> AsyncRawReader<R> {
        self.raw
    }

    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.raw.header()
    }
}

impl<T, R: AsyncRead + Unpin, P: for<'de> RecordReader<'de, T>> Stream for AsyncReader<T, R, P> {
    type Item = Result<T>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let this = self.get_mut();
        if !ready!(this.poll_record(context)?) {
            return Poll::Ready(None);
        }
        Poll::Ready(this.current.read(
            #[inline(always)]
            |datum| this.records.read(datum),
        ))
    }
}

impl<T, R, P> fmt::Debug for AsyncReader<T, R, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncReader").field("header", self.header()).finish_non_exhaustive()
    }
}
