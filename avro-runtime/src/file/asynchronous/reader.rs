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

use crate::datum::Fresh;
use crate::file::block::Unpacker;
use crate::file::cursor::Current;
use crate::file::deframer::Deframer;
use crate::file::opening::Opening;
use crate::file::window::Window;
use crate::file::{Block, Header, RawBlock, ReadOptions};
use crate::resolver::Resolution;
use crate::{Avro, DecodeOwned, Result};

/// A [`Reader`](crate::file::Reader) for tokio: a `Stream` of `Result<T>`.
///
/// Blocks are decompressed on the task's own thread. Waiting for a record or a block is cancel
/// safe.
pub struct AsyncReader<T, R> {
    source: R,
    deframer: Deframer,
    unpacker: Unpacker,
    resolution: Arc<Resolution>,
    current: Current,
    record: PhantomData<fn() -> T>,
}

impl<T: Avro, R: AsyncRead + Unpin> AsyncReader<T, R> {
    /// As [`Reader::new`](crate::file::Reader::new).
    pub async fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new()).await
    }

    /// As [`new`](Self::new), with options.
    pub async fn with_options(mut source: R, options: ReadOptions) -> Result<Self> {
        let (mut window, mut opening) = (Window::default(), Opening::default());
        let header = loop {
            if let Poll::Ready(header) = opening.poll(&mut window, &options.limits)? {
                break header;
            }
            poll_fn(|context| poll_fill(&mut window, &mut source, context)).await?;
        };
        let unpacker = Unpacker::new(header.codec()?)?;
        let resolution = Resolution::new::<T::Marker>(header.schema(), options.resolving())?;
        let (resolution, current) = (Arc::new(resolution), Current::default());
        let deframer = Deframer::new(window, header, options.limits);
        Ok(Self { source, deframer, unpacker, resolution, current, record: PhantomData })
    }

    /// The next block, from which records can borrow, or the rest of one that is partly read.
    pub async fn next_block(&mut self) -> Option<Result<Block<T>>> {
        let block = match mem::take(&mut self.current).into_rest(&mut self.deframer) {
            Some(rest) => Ok(rest),
            None => poll_fn(|context| self.poll_block(context)).await?,
        };
        Some(block.map(|block| Block::new(block, Arc::clone(&self.resolution))))
    }

    fn poll_block(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<RawBlock>>> {
        let block = loop {
            if let Poll::Ready(block) = self.deframer.poll() {
                break block;
            }
            let filled = ready!(poll_fill(&mut self.deframer.window, &mut self.source, context));
            filled.map_err(|error| self.deframer.fail(error.into()))?;
        };
        let unpack = |block| self.unpacker.unpack(block).inspect_err(|_| self.deframer.stop());
        Poll::Ready(block.map(|block| block.and_then(unpack)))
    }
}

impl<T: Avro, R: AsyncRead + AsyncSeek + Unpin> AsyncReader<T, R> {
    /// As [`Reader::range`](crate::file::Reader::range).
    pub async fn range(mut self, range: Range<u64>) -> Result<Self> {
        self.current = Current::default();
        if let Some(start) = self.deframer.restrict(range) {
            self.source.seek(SeekFrom::Start(start)).await?;
        }
        Ok(self)
    }
}

impl<T, R> AsyncReader<T, R> {
    /// The file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.deframer.header
    }
}

impl<T: DecodeOwned, R: AsyncRead + Unpin> Stream for AsyncReader<T, R> {
    type Item = Result<T>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let this = self.get_mut();
        while !this.current.has_record() {
            this.current.leave(&mut this.deframer)?;
            match ready!(this.poll_block(context)?) {
                Some(block) => this.current.enter(block),
                None => return Poll::Ready(None),
            }
        }
        Poll::Ready(this.current.read(&this.resolution, Fresh::VALUE))
    }
}

impl<T, R> fmt::Debug for AsyncReader<T, R> {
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
