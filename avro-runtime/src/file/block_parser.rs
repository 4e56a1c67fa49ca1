//! Cuts the bytes after a header into blocks. It does no I/O.

use std::ops::Range;
use std::task::Poll;

use memchr::memmem;

use super::frame::MAX_PREFIX;
use super::header::{MAGIC, SYNC_LEN};
use super::window::Window;
use super::{Codec, CompressedBlock, Header};
use crate::error::Limit;
use crate::record::{BlockContents, Origin};
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Limits, Result};

pub(super) struct BlockParser {
    pub(super) window: Window,
    pub(super) header: Header,
    pub(super) limits: Limits,
    /// Whether the blocks are to be read with `ReadOptions::lossy_utf8`.
    pub(super) is_lossy: bool,
    /// The marker that ends each block. It is the header's, unless a repair finds that one damaged.
    pub(super) sync: [u8; SYNC_LEN],
    /// How many blocks have been met, sound or not.
    pub(super) blocks: u64,
    state: State,
    /// Where the sync marker that ends the header starts.
    first_marker: u64,
    /// A block is not read if the marker before it starts here or later.
    end: u64,
}

#[derive(Clone, Copy)]
enum State {
    AtBlock,
    /// The window is somewhere before a sync marker.
    Searching,
    Ended,
}

/// What the count and the size of a block say. Places count from the window's first unread byte.
#[derive(Clone, Copy)]
pub(super) struct BlockExtent {
    pub(super) count: u64,
    data_start: usize,
    pub(super) data_end: usize,
}

impl BlockExtent {
    /// Returns the place after the block's sync marker.
    pub(super) fn end(self) -> usize {
        self.data_end + SYNC_LEN
    }
}

impl BlockParser {
    /// Starts with a `window` that is just past the `header`.
    pub(super) fn new(window: Window, header: Header, limits: Limits) -> Self {
        Self {
            first_marker: window.offset() - SYNC_LEN as u64,
            sync: *header.sync_marker(),
            window,
            header,
            limits,
            is_lossy: false,
            blocks: 0,
            state: State::AtBlock,
            end: u64::MAX,
        }
    }

    /// Goes on with the blocks of another `header`, which the window is just past.
    pub(super) fn switch_to(&mut self, header: Header) {
        (self.sync, self.header, self.state) = (*header.sync_marker(), header, State::AtBlock);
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

    /// Goes on after the next sync marker, even if there was an error.
    pub(super) fn search_for_marker(&mut self) {
        self.state = State::Searching;
    }

    /// Gives no more blocks.
    pub(super) fn stop(&mut self) {
        self.state = State::Ended;
    }

    /// Returns the next block, or `Pending` to ask for more bytes in the window. After an error it
    /// gives no more blocks.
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
        error.context(self.origin())
    }

    fn origin(&self) -> Origin {
        Origin { number: self.blocks, offset: self.window.offset() }
    }

    fn search(&mut self) {
        let unread = self.window.unread();
        if let Some(at) = memmem::find(unread, &self.sync) {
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
        let unread = self.window.unread();
        if unread.starts_with(&MAGIC) {
            let why = "a second header starts here: files were concatenated byte by byte, \
                       and a repair can make one file of them";
            return Err(Error::new(ErrorKind::Malformed, why));
        }
        if MAGIC.starts_with(unread) && !self.window.is_final() {
            return Ok(Poll::Pending);
        }
        let Some(extent) = self.extent_at(0)? else {
            return self.wait(|_| "the file ends inside the block's count and size".into());
        };
        let len = extent.end();
        let Some(marker) = unread.get(extent.data_end..len) else {
            // With the next block's count and size, one read for each block is enough.
            self.window.want(len + MAX_PREFIX);
            return self
                .wait(|has| format!("the file ends after {has} of the block's {len} bytes"));
        };
        if marker != self.sync {
            let at = self.window.offset() + extent.data_end as u64;
            let why = format_args!("wrong sync marker at offset {at}");
            return Err(Error::new(ErrorKind::Malformed, why));
        }
        self.blocks += 1;
        Ok(Poll::Ready(self.take_block(extent)))
    }

    /// Reads the count and the size that lie `start` bytes ahead, if they have arrived.
    pub(super) fn extent_at(&self, start: usize) -> Result<Option<BlockExtent>> {
        let read = |input: &mut Decoder<'_, '_>| {
            input.take(start)?;
            Ok((input.long()?, input.long()?))
        };
        let Some(((count, size), data_start)) = self.window.peek(read)? else { return Ok(None) };
        let (count, size) = (non_negative(count, "count")?, non_negative(size, "size")?);
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        let limits = self.limits.for_block(size);
        // Data that can't be compressed grows, by a sixth in snappy and by less in the others.
        let growth = match self.header.codec() {
            Ok(Codec::Null) => 0,
            _ => limits.block_size / 4 + 1024,
        };
        if size > limits.block_size.saturating_add(growth).min(usize::MAX / 4) {
            return Err(Error::limit(Limit::BlockSize).under(&limits));
        }
        Ok(Some(BlockExtent { count, data_start, data_end: data_start + size }))
    }

    /// Takes the block that the window starts with, whatever its marker is, and goes on after it.
    pub(super) fn take_block(&mut self, extent: BlockExtent) -> CompressedBlock {
        let data = self.window.lend(extent.data_start..extent.data_end);
        let (count, limits) = (extent.count, self.limits.for_block(data.len()));
        // Records that take no bytes are empty items themselves.
        let empty_records = if self.header.has_empty_datums() { count } else { 0 };
        let empty_items = (limits.empty_items as u64).saturating_sub(empty_records) as usize;
        let (is_lossy, origin) = (self.is_lossy, self.origin());
        let contents = BlockContents { data, count, limits, empty_items, is_lossy, origin };
        self.window.advance(extent.end().min(self.window.unread().len()));
        self.state = State::AtBlock;
        CompressedBlock { header: self.header.clone(), contents }
    }

    /// Asks for more bytes, or says with `why` that there are none.
    fn wait<T>(&self, why: impl FnOnce(usize) -> String) -> Result<Poll<T>> {
        if self.window.is_final() {
            return Err(Error::new(ErrorKind::Truncated, why(self.window.unread().len())));
        }
        Ok(Poll::Pending)
    }
}

fn non_negative(number: i64, what: &str) -> Result<u64> {
    let negative = |_| Error::new(ErrorKind::Malformed, format_args!("negative {what} {number}"));
    u64::try_from(number).map_err(negative)
}
