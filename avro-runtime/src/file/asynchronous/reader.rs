//! Reads the records of a file from tokio's `AsyncRead`.

use std::future::poll_fn;
use std::io::{self, SeekFrom};
use std::marker::PhantomData;
use std::ops::Range;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::{fmt, mem};

use futures_core::Stream;
use tokio::io::{AsyncRead, AsyncSeek, AsyncSeekExt, ReadBuf};

use crate::file::block::BlockDecompressor;
use crate::file::block_parser::BlockParser;
use crate::file::current::CurrentBlock;
use crate::file::header_parser::HeaderParser;
use crate::file::window::Window;
use crate::file::{Block, Header, RawBlock, ReadOptions};
use crate::record::{RecordReader, TypedReader};
use crate::{Avro, ResolveOptions, Result, Schema};

/// A [`Reader`](crate::file::Reader) for tokio: a `Stream` of `Result<T>`.
///
/// Blocks are decompressed on the task's own thread. Waiting for a record or a block is cancel
/// safe.
pub struct AsyncReader<T, R, P = TypedReader> {
    source: R,
    parser: BlockParser,
    decompressor: BlockDecompressor,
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
        mut source: R,
        options: ReadOptions,
        prepare: impl FnOnce(&Schema, ResolveOptions) -> Result<P>,
    ) -> Result<Self> {
        let mut window = Window::default();
        let mut parser = HeaderParser::new(&window);
        let header = loop {
            if let Poll::Ready(header) = parser.poll(&mut window, &options.limits)? {
                break header;
            }
            poll_fn(|context| poll_fill(&mut window, &mut source, context)).await?;
        };
        let decompressor = BlockDecompressor::new(header.codec()?)?;
        let records = prepare(header.schema(), options.resolving())?;
        let (records, current) = (Arc::new(records), CurrentBlock::default());
        let mut parser = BlockParser::new(window, header, options.limits);
        parser.is_lossy = options.lossy_utf8;
        Ok(Self { source, parser, decompressor, records, current, record: PhantomData })
    }

    /// Returns the next block, from which records can borrow, or the rest of one that is partly
    /// read.
    pub async fn next_block(&mut self) -> Option<Result<Block<T, P>>> {
        let block = match mem::take(&mut self.current).into_rest(&mut self.parser) {
            Some(rest) => Ok(rest),
            None => poll_fn(|context| self.poll_block(context)).await?,
        };
        Some(block.map(|block| Block::new(block, Arc::clone(&self.records))))
    }

    fn poll_block(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<RawBlock>>> {
        let block = loop {
            if let Poll::Ready(block) = self.parser.poll() {
                break block;
            }
            let filled = ready!(poll_fill(&mut self.parser.window, &mut self.source, context));
            filled.map_err(|error| self.parser.fail(error.into()))?;
        };
        let unpack =
            |block| self.decompressor.decompress(block).inspect_err(|_| self.parser.stop());
        Poll::Ready(block.map(|block| block.and_then(unpack)))
    }
}

impl<T, R: AsyncRead + AsyncSeek + Unpin, P> AsyncReader<T, R, P> {
    /// Does what [`Reader::range`](crate::file::Reader::range) does.
    pub async fn range(mut self, range: Range<u64>) -> Result<Self> {
        self.current = CurrentBlock::default();
        if let Some(start) = self.parser.restrict(range) {
            self.source.seek(SeekFrom::Start(start)).await?;
        }
        Ok(self)
    }
}

impl<T, R, P> AsyncReader<T, R, P> {
    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.parser.header
    }
}

impl<T, R: AsyncRead + Unpin, P: for<'de> RecordReader<'de, T>> Stream for AsyncReader<T, R, P> {
    type Item = Result<T>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let this = self.get_mut();
        while !this.current.has_record() {
            this.current.leave(&mut this.parser)?;
            match ready!(this.poll_block(context)?) {
                Some(block) => this.current.enter(block),
                None => return Poll::Ready(None),
            }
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

fn poll_fill(
    window: &mut Window,
    source: &mut (impl AsyncRead + Unpin),
    context: &mut Context<'_>,
) -> Poll<io::Result<()>> {
    let mut room = ReadBuf::new(window.room());
    ready!(Pin::new(source).poll_read(context, &mut room))?;
    let len = room.filled().len();
    window.filled(len);
    Poll::Ready(Ok(()))
}
