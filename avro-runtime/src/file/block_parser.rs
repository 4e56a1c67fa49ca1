//! Cuts the bytes after a header into blocks. Does no I/O.

use std::ops::Range;
use std::task::Poll;

use memchr::memmem;

use super::frame::MAX_PREFIX;
use super::header::SYNC_LEN;
use super::window::Window;
use super::{Codec, CompressedBlock, Header};
use crate::error::Limit;
use crate::record::{BlockContents, Origin};
use crate::{Error, ErrorKind, Limits, Result};

pub(super) struct BlockParser {
    pub(super) window: Window,
    pub(super) header: Header,
    pub(super) limits: Limits,
    /// Whether the blocks are to be read with `ReadOptions::lossy_utf8`.
    pub(super) is_lossy: bool,
    state: State,
    /// The most bytes that a block may take in the file.
    largest: usize,
    /// Where the sync marker that ends the header starts.
    first_marker: u64,
    /// A block is not read if the marker before it starts here or later.
    end: u64,
    /// How many blocks have been met.
    blocks: u64,
}

#[derive(Clone, Copy)]
enum State {
    AtBlock,
    /// Somewhere before a sync marker.
    Searching,
    Ended,
}

impl BlockParser {
    /// `window` is just past the `header`.
    pub(super) fn new(window: Window, header: Header, limits: Limits) -> Self {
        // Data that can't be compressed grows, by a sixth in snappy and by less in the others.
        let growth = match header.codec() {
            Ok(Codec::Null) => 0,
            _ => limits.block_size / 4 + 1024,
        };
        let largest = limits.block_size.saturating_add(growth).min(usize::MAX / 2);
        let (state, first_marker) = (State::AtBlock, window.offset() - SYNC_LEN as u64);
        Self {
            window,
            header,
            limits,
            is_lossy: false,
            state,
            largest,
            first_marker,
            end: u64::MAX,
            blocks: 0,
        }
    }

    /// From now on reads the blocks whose preceding sync marker starts in `range`, as Hadoop does.
    /// Returns the offset that the source must move to, unless there are none.
    pub(super) fn restrict(&mut self, range: Range<u64>) -> Option<u64> {
        // Some writers put the marker into the metadata too, where no block follows it.
        let start = range.start.max(self.first_marker);
        self.window.moved_to(start);
        (self.end, self.blocks) = (range.end, 0);
        self.state = if start < range.end { State::Searching } else { State::Ended };
        (start < range.end).then_some(start)
    }

    /// After an error, goes on at the next sync marker.
    pub(super) fn recover(&mut self) {
        self.state = State::Searching;
    }

    /// Gives no more blocks.
    pub(super) fn stop(&mut self) {
        self.state = State::Ended;
    }

    /// `Pending` asks for more bytes in the window. After an error it gives no more blocks.
    pub(super) fn poll(&mut self) -> Poll<Option<Result<CompressedBlock>>> {
        if let State::Searching = self.state {
            self.search();
        }
        match self.state {
            State::Searching => return Poll::Pending,
            State::Ended => return Poll::Ready(None),
            State::AtBlock => {}
        }
        let is_past_range = self.window.offset() - SYNC_LEN as u64 >= self.end;
        if is_past_range || (self.window.is_final() && self.window.unread().is_empty()) {
            return Poll::Ready(None);
        }
        match self.block() {
            Ok(block) => block.map(|block| Some(Ok(block))),
            Err(error) => Poll::Ready(Some(Err(self.fail(error)))),
        }
    }

    /// Ends the reading with `error`, which is about the block that is being read.
    pub(super) fn fail(&mut self, error: Error) -> Error {
        self.stop();
        self.blocks += 1;
        error.under(&self.limits).context(self.origin())
    }

    fn origin(&self) -> Origin {
        Origin { number: self.blocks, offset: self.window.offset() }
    }

    fn search(&mut self) {
        let unread = self.window.unread();
        if let Some(at) = memmem::find(unread, self.header.sync_marker()) {
            self.window.advance(at + SYNC_LEN);
            self.state = State::AtBlock;
            return;
        }
        // The last bytes may be the start of a marker.
        self.window.advance(unread.len().saturating_sub(SYNC_LEN - 1));
        if self.window.is_final() || self.window.offset() >= self.end {
            self.stop();
        }
    }

    fn block(&mut self) -> Result<Poll<CompressedBlock>> {
        let prefix = self.window.peek(|input| Ok((input.long()?, input.long()?)))?;
        let Some(((count, size), prefix)) = prefix else {
            return self.wait(|_| "the file ends inside the block's count and size".into());
        };
        let (count, size) = (natural(count, "count")?, natural(size, "size")?);
        let size = usize::try_from(size).ok().filter(|&size| size <= self.largest);
        let size = size.ok_or_else(|| Error::limit(Limit::BlockSize))?;
        let len = prefix + size + SYNC_LEN;
        let Some(marker) = self.window.unread().get(prefix + size..len) else {
            // With the next block's count and size, one read for each block is enough.
            self.window.want(len + MAX_PREFIX);
            return self
                .wait(|has| format!("the file ends after {has} of the block's {len} bytes"));
        };
        if marker != self.header.sync_marker() {
            let at = self.window.offset() + (prefix + size) as u64;
            let why = format_args!("wrong sync marker at offset {at}");
            return Err(Error::new(ErrorKind::Malformed, why));
        }
        self.blocks += 1;
        let (limits, data) = (self.limits, self.window.lend(prefix, size));
        // Records that take no bytes are empty items themselves.
        let empty_records = if self.header.has_empty_datums() { count } else { 0 };
        let empty_items = (limits.empty_items as u64).saturating_sub(empty_records) as usize;
        let contents = BlockContents {
            data,
            count,
            limits,
            empty_items,
            is_lossy: self.is_lossy,
            origin: self.origin(),
        };
        let block = CompressedBlock { header: self.header.clone(), contents };
        self.window.advance(len);
        Ok(Poll::Ready(block))
    }

    /// Asks for more bytes, or says with `why` that there are none.
    fn wait<T>(&self, why: impl FnOnce(usize) -> String) -> Result<Poll<T>> {
        if self.window.is_final() {
            return Err(Error::new(ErrorKind::Truncated, why(self.window.unread().len())));
        }
        Ok(Poll::Pending)
    }
}

fn natural(number: i64, what: &str) -> Result<u64> {
    let negative = |_| Error::new(ErrorKind::Malformed, format_args!("negative {what} {number}"));
    u64::try_from(number).map_err(negative)
}
