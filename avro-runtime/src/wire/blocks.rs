//! The blocks in which an array's items and a map's entries come.

use super::{Decoder, fault, unlikely, varint};
use crate::Result;

impl Decoder<'_, '_> {
    /// The item count of an array's or a map's next block, which is 0 at the end, and the block's
    /// size in bytes if it gives one. The count is bounded by the input or by the limits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn block(&mut self, are_empty: bool) -> Result<(usize, Option<usize>)> {
        let (count, size) = match self.small() {
            Some(count) => (count as u64, None),
            None => match varint::unzigzag(self.consume(fault::varint(self.rest())?)?) {
                count @ 0.. => (count as u64, None),
                count => (count.unsigned_abs(), Some(self.consume(fault::length(self.rest())?)?)),
            },
        };
        let bounded = usize::try_from(count).unwrap_or(usize::MAX);
        if are_empty {
            self.count_empty(bounded)?;
        } else if bounded > self.rest().len() && bounded > self.remaining() {
            return Err(fault::too_many_items(self.rest().len(), count));
        }
        Ok((bounded, size))
    }

    /// Reads an array or a map: `read` gets the count of each block, and reads that many items.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn blocks(
        &mut self,
        are_empty: bool,
        mut read: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        self.enter()?;
        while let (count @ 1.., size) = self.block(are_empty)? {
            let before = size.map_or(0, |_| self.remaining());
            read(self, count)?;
            if let Some(size) = size {
                unlikely();
                self.check_block_size(size, before - self.remaining())?;
            }
        }
        self.leave();
        Ok(())
    }

    /// A reader that skips by the size must come to the same place as one that reads the items.
    #[inline(always)]
    fn check_block_size(&self, claimed: usize, actual: usize) -> Result<()> {
        if claimed == actual {
            return Ok(());
        }
        let message =
            format!("a block claims {claimed} bytes, but its {actual} bytes of items end");
        Err(fault::malformed(self.rest().len(), message))
    }

    /// Moves past `size` bytes if the current segment has them.
    pub(super) fn jump(&mut self, size: usize) -> Result<bool> {
        if size > self.rest().len() && size <= self.remaining() {
            return Ok(false);
        }
        self.take(size).map(|_| true)
    }
}

/// A place in an array or a map, for a reader that is asked for one item at a time.
#[derive(Clone, Copy)]
pub(crate) struct BlockCursor {
    are_empty: bool,
    /// How many items have been begun, and how many there are up to the end of the current block.
    begun: usize,
    announced: usize,
    /// The size that the current block claims, if any, and how much input was left at its start.
    size: Option<(usize, usize)>,
    has_ended: bool,
}

impl BlockCursor {
    /// Goes into the array or the map, and reads the count of its first block.
    #[inline(always)]
    pub(crate) fn start(are_empty: bool, input: &mut Decoder<'_, '_>) -> Result<Self> {
        input.enter()?;
        let mut cursor = Self { are_empty, begun: 0, announced: 0, size: None, has_ended: false };
        cursor.next_block(input).map(|()| cursor)
    }

    /// Returns the position of the item that comes next, or `None` once the last has been read.
    #[inline(always)]
    pub(crate) fn next(&mut self, input: &mut Decoder<'_, '_>) -> Result<Option<usize>> {
        if self.begun == self.announced {
            self.next_block(input)?;
            if self.has_ended {
                return Ok(None);
            }
        }
        self.begun += 1;
        Ok(Some(self.begun - 1))
    }

    #[cfg(feature = "serde")]
    #[inline(always)]
    pub(crate) fn left_in_block(&self) -> usize {
        self.announced - self.begun
    }

    #[inline]
    fn next_block(&mut self, input: &mut Decoder<'_, '_>) -> Result<()> {
        if self.has_ended {
            return Ok(());
        }
        if let Some((size, before)) = self.size {
            input.check_block_size(size, before - input.remaining())?;
        }
        let (count, size) = input.block(self.are_empty)?;
        (self.announced, self.size) =
            (self.announced + count, size.map(|size| (size, input.remaining())));
        if count == 0 {
            self.has_ended = true;
            input.leave();
        }
        Ok(())
    }
}
