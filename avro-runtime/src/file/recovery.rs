//! Finds the next block after one whose count, size or sync marker is wrong.

use std::io::Read;
use std::iter;

use memchr::memmem;

use super::block_parser::BlockExtent;
use super::frame::MAX_PREFIX;
use super::header::{MAGIC, SYNC_LEN};
use super::raw_reader::{fill, read_header};
use super::{CompressedBlock, RawReader};
use crate::{ErrorKind, Result};

/// So many right bytes at the start of a marker show that the damage begins after the records.
const CONVINCING_START: usize = 4;

impl<R: Read> RawReader<R> {
    /// Moves past the block at which the reader has just failed, and lets it go on. Returns that
    /// block if the damage is to its sync marker alone.
    pub(super) fn recover(&mut self) -> Result<Option<CompressedBlock>> {
        self.parser.search_for_marker();
        if self.parser.window.unread().starts_with(&MAGIC) {
            return self.enter_joined_file().map(|()| None);
        }
        let Some(block) = self.extent_at(0)? else { return Ok(None) };
        let (sync, found) = (self.parser.sync, self.marker_of(block).to_vec());
        if is_nearly(&found, &sync) {
            return Ok(Some(self.parser.take_block(block)));
        }
        let unread = self.parser.window.unread();
        if memmem::find(&unread[..unread.len().min(block.end() + SYNC_LEN)], &sync).is_some() {
            // The size is wrong, and the search will find where the block really ends.
            return Ok(None);
        }
        // A search would stop only after the next block, and so lose that one too.
        let Some(next) = self.extent_at(block.end())? else { return Ok(None) };
        if self.marker_of(next) == sync {
            // What wiped the marker out may have hit the last records too, so they are not saved.
            self.parser.take_block(block);
        } else if self.parser.blocks == 1
            && next.count > 0
            && self.marker_of(next) == found
            && let Ok(marker) = found.try_into()
        {
            // The first two blocks agree, so it is the header's marker that is damaged.
            self.parser.sync = marker;
            return Ok(Some(self.parser.take_block(block)));
        }
        Ok(None)
    }

    /// Reads the header of a file that follows the first, and goes on with its blocks.
    fn enter_joined_file(&mut self) -> Result<()> {
        match read_header(
            &mut self.parser.window,
            &mut self.source,
            &self.parser.limits,
            &mut |_| None,
        ) {
            Ok(header) => {
                self.parser.switch_to(header);
                self.decompressor = None;
            }
            Err(error) if error.kind() == ErrorKind::Io => return Err(error),
            Err(_) => {}
        }
        Ok(())
    }

    /// Takes the bytes from `start` on for a block, if they can be one, and reads to past its end.
    fn extent_at(&mut self, start: usize) -> Result<Option<BlockExtent>> {
        self.read_ahead(start + MAX_PREFIX)?;
        let extent = self.parser.extent_at(start).ok().flatten();
        extent.map(|extent| self.read_ahead(extent.end() + SYNC_LEN).map(|()| extent)).transpose()
    }

    fn read_ahead(&mut self, len: usize) -> Result<()> {
        let window = &mut self.parser.window;
        while window.unread().len() < len && !window.is_final() {
            window.want(len);
            fill(window, &mut self.source)?;
        }
        Ok(())
    }

    /// Returns as much as the file has of the bytes where the marker of `block` belongs.
    fn marker_of(&self, block: BlockExtent) -> &[u8] {
        let rest = self.parser.window.unread().get(block.data_end..).unwrap_or_default();
        &rest[..rest.len().min(SYNC_LEN)]
    }
}

/// Whether `found` is the `sync` marker with one wrong byte, or with a wrong or missing end.
fn is_nearly(found: &[u8], sync: &[u8; SYNC_LEN]) -> bool {
    found.starts_with(&sync[..CONVINCING_START])
        || iter::zip(found, sync).filter(|(found, right)| found == right).count() == SYNC_LEN - 1
}
