//! Goes through the datums of a block, which lie end to end and whose number is known.

use std::{fmt, mem};

use bytes::Bytes;

use super::DatumSource;
use crate::codec::{ReadMode, Resolved, SameSchema};
use crate::datum::Target;
use crate::resolver::{Resolution, RootMode, WithTail};
use crate::wire::{Decoder, Parts};
use crate::{Error, ErrorKind, Limits, Result, datum};

/// The bytes of a block, and what it takes to read them and to say where a fault is.
#[derive(Clone, Debug)]
pub(crate) struct BlockContents {
    pub(crate) data: Bytes,
    pub(crate) count: u64,
    pub(crate) limits: Limits,
    /// How many items that take no bytes the block's datums may hold between them.
    pub(crate) empty_items: usize,
    /// Whether a string that is not UTF-8 is read with replacement characters.
    pub(crate) is_lossy: bool,
    pub(crate) origin: Origin,
}

/// The place of a block in its file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) number: u64,
    pub(crate) offset: u64,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block {} at offset {}", self.number, self.offset)
    }
}

/// A place between two datums of a block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    bytes_left: usize,
    records_left: u64,
    empty_items_left: usize,
    has_failed: bool,
}

impl Cursor {
    pub(crate) fn new(block: &BlockContents) -> Self {
        Self {
            bytes_left: block.data.len(),
            records_left: block.count,
            empty_items_left: block.empty_items,
            has_failed: false,
        }
    }

    /// Returns how many records the block claims to hold after this place.
    #[inline(always)]
    pub fn records_left(&self) -> u64 {
        self.records_left
    }

    /// Returns the bytes of `block` that are not yet read.
    #[inline(always)]
    pub(crate) fn unread<'de>(&self, block: &'de BlockContents) -> &'de [u8] {
        &block.data[block.data.len() - self.bytes_left..]
    }

    /// Whether nothing more will come: no record, and no error for bytes that are left over.
    pub(crate) fn is_at_end(&self) -> bool {
        self.records_left == 0 && self.bytes_left == 0
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Hands the next datum to `read`. After the last one comes an error if bytes are left over,
    /// and after an error comes nothing. With `parts`, `Bytes` fields point into the block.
    #[inline(always)]
    pub(crate) fn read<'de, T>(
        &mut self,
        block: &'de BlockContents,
        parts: Option<&Parts<'de, '_>>,
        read: impl FnOnce(InBlock<'de, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        let before = self.records_left;
        if before == 0 {
            return self.finish(block).err().map(Err);
        }
        let outcome = read(InBlock { cursor: self, block, parts });
        if self.records_left == before {
            assert!(outcome.is_err(), "a `RecordReader` must call `Datum::read`");
            self.stop();
        }
        Some(outcome)
    }

    /// Calls `read` with a decoder for the next datum, whose type is called `name`.
    #[inline(always)]
    pub(crate) fn next<'de, T>(
        &mut self,
        block: &'de BlockContents,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        self.read(block, None, |datum| datum.decode(name, read))
    }

    /// Fails, once, if bytes are left over after the last datum.
    #[inline(always)]
    pub(crate) fn finish(&mut self, block: &BlockContents) -> Result<()> {
        match mem::take(&mut self.bytes_left) {
            0 => Ok(()),
            bytes => Err(leftover(bytes, block)),
        }
    }

    fn stop(&mut self) {
        *self = Self { has_failed: true, ..Self::default() };
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, error: Error, block: &BlockContents, name: &str) -> Error {
        let record = block.count - self.records_left + 1;
        let error = datum::complete(error, name, self.bytes_left, &block.limits);
        self.stop();
        error.context(format_args!("{}, record {record}", block.origin))
    }
}

#[cold]
#[inline(never)]
fn leftover(bytes: usize, block: &BlockContents) -> Error {
    let unit = if bytes == 1 { "byte" } else { "bytes" };
    let why = format_args!("{bytes} {unit} left over after the last record");
    Error::new(ErrorKind::Malformed, why).context(block.origin)
}

/// The datum that a [`Cursor`] stands in front of. Reading it moves the cursor on.
pub(crate) struct InBlock<'de, 'c> {
    cursor: &'c mut Cursor,
    block: &'de BlockContents,
    parts: Option<&'c Parts<'de, 'c>>,
}

impl<'de> DatumSource<'de> for InBlock<'de, '_> {
    #[inline(always)]
    fn decode<T>(
        self,
        name: &str,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        let Self { cursor, block, parts } = self;
        let mut input = Decoder::new(cursor.unread(block), &block.limits);
        if let Some(parts) = parts {
            input = input.with_parts(parts);
        }
        input.set_lossy(block.is_lossy);
        *input.empty_items() = cursor.empty_items_left;
        let record = match read(&mut input) {
            Ok(record) => record,
            Err(error) => return Err(cursor.fail(error, block, name)),
        };
        (cursor.bytes_left, cursor.empty_items_left) = (input.rest().len(), *input.empty_items());
        cursor.records_left -= 1;
        Ok(record)
    }

    #[inline(always)]
    fn decode_typed<T: Target<'de>>(self, resolution: &Resolution, target: T) -> Result<T::Output> {
        match resolution.mode() {
            RootMode::SameSchema(plan) => {
                self.decode_by(SameSchema::START, WithTail { target, plan })
            }
            RootMode::Resolved(mode) => {
                decode_resolved(self.cursor, self.block, self.parts, mode, target)
            }
        }
    }

    #[inline(always)]
    fn whole(&self) -> Option<&'de [u8]> {
        None
    }
}

impl<'de> InBlock<'de, '_> {
    #[inline(always)]
    fn decode_by<T: Target<'de>>(self, mode: impl ReadMode, target: T) -> Result<T::Output> {
        self.decode(
            T::NAME,
            #[inline(always)]
            |input| target.read(mode, input),
        )
    }
}

/// Reads a datum of another schema than the type's. This is a real call, to keep the loop over a
/// type's own schema small, and it takes an [`InBlock`] in pieces, which travel in registers.
#[inline(never)]
fn decode_resolved<'de, T: Target<'de>>(
    cursor: &mut Cursor,
    block: &'de BlockContents,
    parts: Option<&Parts<'de, '_>>,
    mode: Resolved<'_>,
    target: T,
) -> Result<T::Output> {
    InBlock { cursor, block, parts }.decode_by(mode, target)
}
