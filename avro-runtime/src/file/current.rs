//! The block that a reader of records is in, and its place there.

use super::RawBlock;
use super::block_parser::BlockParser;
use crate::Result;
use crate::record::{Cursor, InBlock};

#[derive(Default)]
pub(super) struct CurrentBlock {
    block: Option<RawBlock>,
    cursor: Cursor,
}

impl CurrentBlock {
    #[inline(always)]
    pub(super) fn has_record(&self) -> bool {
        self.cursor.records_left() > 0
    }

    /// Hands the block's next datum to `read`.
    #[inline(always)]
    pub(super) fn read<'de, T>(
        &'de mut self,
        read: impl FnOnce(InBlock<'de, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        self.cursor.read(&self.block.as_ref()?.contents, None, read)
    }

    /// Lets go of a block that has no more records, so that its memory can take the next. If the
    /// block had a fault, this stops the `file`.
    pub(super) fn leave(&mut self, file: &mut BlockParser) -> Result<()> {
        let block = self.block.take();
        let finished = block.map_or(Ok(()), |block| self.cursor.finish(&block.contents));
        if finished.is_err() || self.cursor.has_failed() {
            file.stop();
        }
        finished
    }

    pub(super) fn enter(&mut self, block: RawBlock) {
        *self = Self { cursor: Cursor::new(&block.contents), block: Some(block) };
    }

    /// Returns what is left of the block, unless that is nothing. If the block had a fault, this
    /// stops the `file`.
    pub(super) fn into_rest(self, file: &mut BlockParser) -> Option<RawBlock> {
        let Self { block, cursor } = self;
        if cursor.has_failed() {
            file.stop();
        }
        let mut rest = block.filter(|_| !cursor.is_at_end())?;
        rest.contents.data = rest.bytes().slice_ref(cursor.unread(&rest.contents));
        rest.contents.count = cursor.records_left();
        Some(rest)
    }
}
