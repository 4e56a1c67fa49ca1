//! The records of one block, as Rust types that may borrow from it.

use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, slice};

use super::RawBlock;
use super::cursor::Cursor;
use crate::datum::Fresh;
use crate::resolver::Resolution;
use crate::wire::{Parts, Pieces};
use crate::{Avro, Decode, Result};

/// A decompressed block of a [`Reader`](super::Reader), with the plan to read it as `T`.
///
/// It has the count, the bytes and the place of a [`RawBlock`], is cheap to clone, and can be sent
/// to another thread.
pub struct Block<T> {
    raw: RawBlock,
    pub(super) resolution: Arc<Resolution>,
    record: PhantomData<fn() -> T>,
}

impl<T: Avro> Block<T> {
    pub(super) fn new(raw: RawBlock, resolution: Arc<Resolution>) -> Self {
        Self { raw, resolution, record: PhantomData }
    }

    /// The records, as `T` or any type of the same Avro type, such as its borrowed twin.
    ///
    /// Nothing is copied that need not be: `&str` and `&[u8]` fields borrow from the block, and
    /// [`Bytes`](crate::Bytes) fields point into its buffer and keep it alive.
    pub fn records<'b, U: Decode<'b, Marker = T::Marker>>(&'b self) -> Records<'b, U> {
        Records {
            block: &self.raw,
            resolution: &self.resolution,
            parts: Parts::new(Pieces::Shared(slice::from_ref(self.bytes()))),
            cursor: Cursor::new(self),
            record: PhantomData,
        }
    }
}

impl<T> Deref for Block<T> {
    type Target = RawBlock;

    fn deref(&self) -> &RawBlock {
        &self.raw
    }
}

impl<T> Clone for Block<T> {
    fn clone(&self) -> Self {
        let (raw, resolution) = (self.raw.clone(), Arc::clone(&self.resolution));
        Self { raw, resolution, record: PhantomData }
    }
}

impl<T> fmt::Debug for Block<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Block").field(&self.raw).finish()
    }
}

/// The records of a [`Block`]. Bytes left over after the last are an error, and after an error it
/// ends.
pub struct Records<'b, U> {
    block: &'b RawBlock,
    resolution: &'b Resolution,
    parts: Parts<'b, 'b>,
    cursor: Cursor,
    record: PhantomData<fn() -> U>,
}

impl<'b, U: Decode<'b>> Records<'b, U> {
    /// As [`Reader::read_into`](super::Reader::read_into). `false` at the end of the block.
    #[inline]
    pub fn read_into(&mut self, record: &mut U) -> Result<bool> {
        let read = self.cursor.read(self.block, Some(&self.parts), self.resolution, record);
        read.transpose().map(|read| read.is_some())
    }
}

impl<'b, U: Decode<'b>> Iterator for Records<'b, U> {
    type Item = Result<U>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.cursor.read(self.block, Some(&self.parts), self.resolution, Fresh::VALUE)
    }
}

impl<'b, U: Decode<'b>> FusedIterator for Records<'b, U> {}

impl<U> fmt::Debug for Records<'_, U> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("left", &self.cursor.records()).finish_non_exhaustive()
    }
}
