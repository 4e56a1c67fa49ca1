//! The records of one block, which may borrow from it.

use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;
use std::{fmt, slice};

use super::RawBlock;
use crate::record::{BlockContents, Cursor, RecordReader, TypedReader};
use crate::wire::{Parts, Pieces};
use crate::{Avro, Decode, Result};

/// A decompressed block of a [`Reader`](super::Reader), with the plan to read it as `T`.
///
/// It has the count, the bytes and the place of a [`RawBlock`], is cheap to clone, and can be sent
/// to another thread.
pub struct Block<T, P = TypedReader> {
    raw: RawBlock,
    pub(super) records: Arc<P>,
    record: PhantomData<fn() -> T>,
}

impl<T: Avro> Block<T> {
    /// Returns the records as `T`, or as any type of the same Avro type, such as its borrowed twin.
    ///
    /// Nothing is copied that need not be: `&str` and `&[u8]` fields borrow from the block, and
    /// [`Bytes`](crate::Bytes) fields point into its buffer and keep it alive.
    pub fn records<'b, U: Decode<'b, Marker = T::Marker>>(&'b self) -> Records<'b, U> {
        self.records_as()
    }
}

impl<T, P> Block<T, P> {
    pub(super) fn new(raw: RawBlock, records: Arc<P>) -> Self {
        Self { raw, records, record: PhantomData }
    }

    /// Returns the records as `T`, for any [`RecordReader`]. They may borrow from the block.
    pub fn iter<'b>(&'b self) -> Records<'b, T, P>
    where
        P: RecordReader<'b, T>,
    {
        self.records_as()
    }

    fn records_as<U>(&self) -> Records<'_, U, P> {
        Records {
            block: &self.raw.contents,
            records: &self.records,
            parts: Parts::new(Pieces::Shared(slice::from_ref(self.bytes()))),
            cursor: Cursor::new(&self.raw.contents),
            record: PhantomData,
        }
    }
}

impl<T, P> Deref for Block<T, P> {
    type Target = RawBlock;

    fn deref(&self) -> &RawBlock {
        &self.raw
    }
}

impl<T, P> Clone for Block<T, P> {
    fn clone(&self) -> Self {
        Self::new(self.raw.clone(), Arc::clone(&self.records))
    }
}

impl<T, P> fmt::Debug for Block<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Block").field(&self.raw).finish()
    }
}

/// An iterator over the records of a [`Block`]. Bytes left over after the last are an error, and
/// after an error it ends.
pub struct Records<'b, U, P = TypedReader> {
    block: &'b BlockContents,
    records: &'b P,
    parts: Parts<'b, 'b>,
    cursor: Cursor,
    record: PhantomData<fn() -> U>,
}

impl<'b, U, P: RecordReader<'b, U>> Records<'b, U, P> {
    /// Reads the next record over `record`, as [`Reader::read_into`](super::Reader::read_into)
    /// does. Returns `false` at the end of the block.
    #[inline]
    pub fn read_into(&mut self, record: &mut U) -> Result<bool> {
        let read = self.cursor.read(
            self.block,
            Some(&self.parts),
            #[inline(always)]
            |datum| self.records.read_into(record, datum),
        );
        read.transpose().map(|read| read.is_some())
    }
}

impl<'b, U, P: RecordReader<'b, U>> Iterator for Records<'b, U, P> {
    type Item = Result<U>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.cursor.read(
            self.block,
            Some(&self.parts),
            #[inline(always)]
            |datum| self.records.read(datum),
        )
    }
}

impl<'b, U, P: RecordReader<'b, U>> FusedIterator for Records<'b, U, P> {}

impl<U, P> fmt::Debug for Records<'_, U, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("left", &self.cursor.records_left()).finish_non_exhaustive()
    }
}
