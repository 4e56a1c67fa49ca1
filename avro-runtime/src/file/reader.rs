//! Reads the records of a file from `std::io`.

use std::fmt;
use std::io::{Read, Seek};
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use super::current::CurrentBlock;
use super::{Block, Header, RawReader, ReadOptions};
use crate::record::{InBlock, RecordReader, TypedReader};
use crate::{Avro, ResolveOptions, Result, Schema};

/// Reads a file's records as the type `T`, whatever version of the schema they were written with.
///
/// It is an iterator of `Result<T>`. It buffers for itself and holds one block at a time, so a
/// pipe will do as the source. Damage is an error after the records before it, and then it ends.
///
/// `P` is the [`RecordReader`], which you name only for a kind of record of your own.
pub struct Reader<T, R, P = TypedReader> {
    pub(super) raw: RawReader<R>,
    pub(super) records: Arc<P>,
    pub(super) current: CurrentBlock,
    record: PhantomData<fn() -> T>,
}

impl<T: Avro, R: Read> Reader<T, R> {
    /// Reads the header, and plans how to read the file's schema as `T`.
    ///
    /// # Errors
    /// If the source is not a container file, its codec's feature is off, or no record of its
    /// schema could be a `T`.
    pub fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        Self::with_reader(source, options, TypedReader::new::<T::Marker>)
    }
}

impl<T, R: Read, P> Reader<T, R, P> {
    /// Reads the header, and calls `prepare` with the file's schema and the options for resolving
    /// it. The [`RecordReader`] that this returns reads the records.
    ///
    /// # Errors
    /// If the source is not a container file, its codec's feature is off, or `prepare` fails.
    pub fn with_reader(
        source: R,
        options: ReadOptions,
        prepare: impl FnOnce(&Schema, ResolveOptions) -> Result<P>,
    ) -> Result<Self> {
        let raw = RawReader::with_limits(source, options.limits)?;
        let records = |header: &Header| prepare(header.schema(), options.resolving()).map(Arc::new);
        Self::start(raw, options, records)
    }

    pub(super) fn start(
        mut raw: RawReader<R>,
        options: ReadOptions,
        records: impl FnOnce(&Header) -> Result<Arc<P>>,
    ) -> Result<Self> {
        raw.parser.is_lossy = options.lossy_utf8;
        raw.decompressor()?;
        let records = records(raw.header())?;
        Ok(Self { raw, records, current: CurrentBlock::default(), record: PhantomData })
    }

    /// Reads the next record over `record`, and reuses the strings and vectors that it owns.
    /// Returns `false` at the end of the file.
    ///
    /// After an error the value is a mix of old and new: fit to drop, or to read into again.
    #[inline]
    pub fn read_into(&mut self, record: &mut T) -> Result<bool>
    where
        P: for<'de> RecordReader<'de, T>,
    {
        let read = self.read(
            #[inline(always)]
            |records, datum| records.read_into(record, datum),
        );
        read.transpose().map(|read| read.is_some())
    }

    /// Returns the rest of the file as blocks, from which records can borrow. Of a block that is
    /// partly read, only the rest comes.
    pub fn blocks(self) -> impl Iterator<Item = Result<Block<T, P>>> {
        let Self { mut raw, records, current, .. } = self;
        let blocks = current.into_rest(&mut raw.parser).map(Ok).into_iter().chain(raw);
        blocks.map(move |block| Ok(Block::new(block?, Arc::clone(&records))))
    }

    #[inline(always)]
    pub(super) fn read<'de, U>(
        &'de mut self,
        read: impl FnOnce(&P, InBlock<'de, '_>) -> Result<U>,
    ) -> Option<Result<U>> {
        if !self.current.has_record()
            && let Err(error) = self.raw.refill(&mut self.current)?
        {
            return Some(Err(error));
        }
        self.current.read(
            #[inline(always)]
            |datum| read(&self.records, datum),
        )
    }
}

impl<T, R: Read + Seek, P> Reader<T, R, P> {
    /// Reads only a split of the file: the blocks whose preceding sync marker starts in `range`.
    ///
    /// This is the rule of Hadoop and Spark. However a file is cut into ranges of bytes, each
    /// record is in exactly one.
    pub fn range(self, range: Range<u64>) -> Result<Self> {
        Ok(Self { raw: self.raw.range(range)?, current: CurrentBlock::default(), ..self })
    }
}

impl<T, R, P> Reader<T, R, P> {
    /// Returns the reader of the blocks that have not been begun.
    #[doc(hidden)]
    pub fn into_raw(self) -> RawReader<R> {
        self.raw
    }

    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.raw.header()
    }
}

impl<T, R: Read, P: for<'de> RecordReader<'de, T>> Iterator for Reader<T, R, P> {
    type Item = Result<T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.read(
            #[inline(always)]
            |records, datum| records.read(datum),
        )
    }
}

impl<T, R: Read, P: for<'de> RecordReader<'de, T>> FusedIterator for Reader<T, R, P> {}

impl<T, R, P> fmt::Debug for Reader<T, R, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("header", self.header()).finish_non_exhaustive()
    }
}
