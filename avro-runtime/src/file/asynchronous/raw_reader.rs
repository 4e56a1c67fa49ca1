//! The blocks of a file of any schema, from tokio's `AsyncRead`.

use std::fmt;
use std::future::poll_fn;
use std::io::{self, SeekFrom};
use std::ops::Range;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_core::Stream;
use tokio::io::{AsyncRead, AsyncSeek, AsyncSeekExt, ReadBuf};

use crate::file::block::BlockDecompressor;
use crate::file::block_parser::BlockParser;
use crate::file::header_parser::HeaderParser;
use crate::file::window::Window;
use crate::file::{CompressedBlock, Header, RawBlock};
use crate::{Limits, Result, Schema};

/// A [`RawReader`](crate::file::RawReader) for tokio: a `Stream` of `Result<RawBlock>`.
///
/// Waiting for a block is cancel safe.
pub struct AsyncRawReader<R> {
    source: R,
    pub(super) parser: BlockParser,
    /// Made on first use, so that the header can be read whatever the codec is.
    decompressor: Option<BlockDecompressor>,
}

impl<R: AsyncRead + Unpin> AsyncRawReader<R> {
    /// Does what [`RawReader::new`](crate::file::RawReader::new) does.
    pub async fn new(source: R) -> Result<Self> {
        Self::with_limits(source, Limits::DEFAULT).await
    }

    /// Does what [`new`](Self::new) does, with other limits.
    pub async fn with_limits(source: R, limits: Limits) -> Result<Self> {
        Self::knowing(source, limits, |_| None).await
    }

    /// Reads the header. `known` may have the schema for its text, which then is not parsed.
    pub(in crate::file) async fn knowing(
        mut source: R,
        limits: Limits,
        mut known: impl FnMut(&[u8]) -> Option<Schema>,
    ) -> Result<Self> {
        let mut window = Window::default();
        let mut parser = HeaderParser::new(&window);
        let header = loop {
            if let Poll::Ready(header) = parser.poll(&mut window, &limits, &mut known)? {
                break header;
            }
            poll_fn(|context| poll_fill(&mut window, &mut source, context)).await?;
        };
        Ok(Self { source, parser: BlockParser::new(window, header, limits), decompressor: None })
    }

    /// Returns the next block, which is decompressed on the task's own thread.
    pub async fn next_block(&mut self) -> Option<Result<RawBlock>> {
        poll_fn(|context| self.poll_block(context)).await
    }

    /// Returns the next block, not decompressed, for another thread to work on.
    pub async fn next_compressed(&mut self) -> Option<Result<CompressedBlock>> {
        poll_fn(|context| self.poll_compressed(context)).await
    }

    pub(super) fn poll_block(
        &mut self,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<RawBlock>>> {
        let Some(block) = ready!(self.poll_compressed(context)?) else { return Poll::Ready(None) };
        let block = self.decompressor().and_then(|decompressor| decompressor.decompress(block));
        Poll::Ready(Some(block.inspect_err(|_| self.parser.stop())))
    }

    fn poll_compressed(
        &mut self,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<CompressedBlock>>> {
        loop {
            if let Poll::Ready(block) = self.parser.poll() {
                return Poll::Ready(block);
            }
            let filled = ready!(poll_fill(&mut self.parser.window, &mut self.source, context));
            filled.map_err(|error| self.parser.fail(error.into()))?;
        }
    }

    /// Fails if this build can't decompress the file's blocks.
    pub(super) fn decompressor(&mut self) -> Result<&mut BlockDecompressor> {
        BlockDecompressor::get_or_make(&mut self.decompressor, &self.parser.header)
    }
}

impl<R: AsyncRead + AsyncSeek + Unpin> AsyncRawReader<R> {
    /// Reads only the blocks of a split, as [`Reader::range`](crate::file::Reader::range) does.
    pub async fn range(mut self, range: Range<u64>) -> Result<Self> {
        if let Some(start) = self.parser.restrict(range) {
            self.source.seek(SeekFrom::Start(start)).await?;
        }
        Ok(self)
    }
}

impl<R> AsyncRawReader<R> {
    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.parser.header
    }
}

impl<R: AsyncRead + Unpin> Stream for AsyncRawReader<R> {
    type Item = Result<RawBlock>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.get_mut().poll_block(context)
    }
}

impl<R> fmt::Debug for AsyncRawReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncRawReader").field("header", self.header()).finish_non_exhaustive()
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
