//! Reads the records of a block, one after another.

use super::RawBlock;
use super::deframer::Deframer;
use crate::codec::{Plain, Planned, Route};
use crate::datum::Target;
use crate::resolver::Resolution;
use crate::wire::{Decoder, Parts};
use crate::{Error, ErrorKind, Result, datum};

/// A place between two records of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    /// How many of the block's bytes are not yet read.
    bytes: usize,
    records: u64,
    /// What is left of the budget that the block's records share.
    empty_items: usize,
    has_failed: bool,
}

impl Cursor {
    pub(crate) fn new(block: &RawBlock) -> Self {
        let (records, mut empty_items) = (block.count(), block.0.limits.empty_items);
        if block.0.header.has_empty_datums() {
            empty_items -= records as usize;
        }
        Self { bytes: block.bytes().len(), records, empty_items, has_failed: false }
    }

    /// How many records are left.
    #[inline(always)]
    pub(super) fn records(&self) -> u64 {
        self.records
    }

    /// How many bytes are left.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// What `read` makes of the next record, whose type is called `name`. After the last one comes
    /// an error if bytes are left over, and after an error comes nothing.
    #[inline(always)]
    pub(crate) fn next<'de, T>(
        &mut self,
        block: &'de RawBlock,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        self.next_sharing(block, None, name, read)
    }

    /// As [`Self::next`], for a Rust type. `parts` has the block's bytes, for `Bytes` fields to
    /// point into.
    #[inline(always)]
    pub(super) fn read<'de, T: Target<'de>>(
        &mut self,
        block: &'de RawBlock,
        parts: Option<&Parts<'de, '_>>,
        resolution: &Resolution,
        target: T,
    ) -> Option<Result<T::Output>> {
        match resolution.route() {
            None => self.read_by(block, parts, Plain::START, target),
            Some(route) => self.read_planned(block, parts, route, target),
        }
    }

    #[inline(never)]
    fn read_planned<'de, T: Target<'de>>(
        &mut self,
        block: &'de RawBlock,
        parts: Option<&Parts<'de, '_>>,
        route: Planned<'_>,
        target: T,
    ) -> Option<Result<T::Output>> {
        self.read_by(block, parts, route, target)
    }

    #[inline(always)]
    fn read_by<'de, T: Target<'de>>(
        &mut self,
        block: &'de RawBlock,
        parts: Option<&Parts<'de, '_>>,
        route: impl Route,
        target: T,
    ) -> Option<Result<T::Output>> {
        self.next_sharing(
            block,
            parts,
            T::NAME,
            #[inline(always)]
            |input| target.read(route, input),
        )
    }

    #[inline(always)]
    fn next_sharing<'de, T>(
        &mut self,
        block: &'de RawBlock,
        parts: Option<&Parts<'de, '_>>,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        if self.records == 0 {
            return self.finish(block).err().map(Err);
        }
        let mut input = Decoder::new(self.unread(block), &block.0.limits);
        if let Some(parts) = parts {
            input = input.with_parts(parts);
        }
        *input.empty_items() = self.empty_items;
        let record = match read(&mut input) {
            Ok(record) => record,
            Err(error) => return Some(Err(self.fail(error, block, name))),
        };
        (self.bytes, self.empty_items) = (input.rest().len(), *input.empty_items());
        self.records -= 1;
        Some(Ok(record))
    }

    /// After the last record: fails once if bytes are left over.
    #[inline(always)]
    pub(super) fn finish(&mut self, block: &RawBlock) -> Result<()> {
        match std::mem::take(&mut self.bytes) {
            0 => Ok(()),
            bytes => Err(leftover(bytes, block)),
        }
    }

    /// The records that are left, as a block.
    pub(super) fn rest(&self, mut block: RawBlock) -> RawBlock {
        block.0.data = block.bytes().slice_ref(self.unread(&block));
        block.0.count = self.records;
        block
    }

    #[inline(always)]
    fn unread<'de>(&self, block: &'de RawBlock) -> &'de [u8] {
        &block.0.data[block.0.data.len() - self.bytes..]
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, error: Error, block: &RawBlock, name: &str) -> Error {
        let before = std::mem::replace(self, Self { has_failed: true, ..Self::default() });
        let record = block.count() - before.records + 1;
        datum::complete(error, name, before.bytes, &block.0.limits)
            .context(format_args!("{}, record {record}", block.0.origin))
    }
}

#[cold]
#[inline(never)]
fn leftover(bytes: usize, block: &RawBlock) -> Error {
    let unit = if bytes == 1 { "byte" } else { "bytes" };
    let why = format_args!("{bytes} {unit} left over after the last record");
    Error::new(ErrorKind::Malformed, why).context(block.0.origin)
}

/// The block that a reader of records is in, if any, and its place there.
#[derive(Default)]
pub(super) struct Current {
    block: Option<RawBlock>,
    cursor: Cursor,
}

impl Current {
    #[inline(always)]
    pub(super) fn has_record(&self) -> bool {
        self.cursor.records > 0
    }

    /// As [`Cursor::next`].
    #[inline(always)]
    pub(super) fn next<'de, T>(
        &'de mut self,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        self.cursor.next(self.block.as_ref()?, name, read)
    }

    /// As [`Cursor::read`].
    #[inline(always)]
    pub(super) fn read<'de, T: Target<'de>>(
        &'de mut self,
        resolution: &Resolution,
        target: T,
    ) -> Option<Result<T::Output>> {
        self.cursor.read(self.block.as_ref()?, None, resolution, target)
    }

    /// Lets go of a block that has no more records, so that its memory can take the next. After a
    /// fault in it, `rest` gives no more.
    pub(super) fn leave(&mut self, rest: &mut Deframer) -> Result<()> {
        let finished = self.block.take().map_or(Ok(()), |block| self.cursor.finish(&block));
        if finished.is_err() || self.cursor.has_failed {
            rest.stop();
        }
        finished
    }

    pub(super) fn enter(&mut self, block: RawBlock) {
        *self = Self { cursor: Cursor::new(&block), block: Some(block) };
    }

    /// What is left of the block, unless that is nothing. After a fault in it, `rest` gives no more.
    pub(super) fn into_rest(self, rest: &mut Deframer) -> Option<RawBlock> {
        let Self { block, cursor } = self;
        if cursor.has_failed {
            rest.stop();
        }
        block.filter(|_| cursor.records() > 0 || cursor.bytes() > 0).map(|block| cursor.rest(block))
    }
}
