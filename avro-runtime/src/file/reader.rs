//! A file as records of one Rust type, from `std::io`.

use std::fmt;
use std::io::{Read, Seek};
use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use super::cursor::Current;
use super::{Block, Header, RawReader, ReadOptions};
use crate::datum::{Fresh, Target};
use crate::resolver::Resolution;
use crate::{Avro, DecodeOwned, Result};

/// Reads a file's records as the type `T`, whatever version of the schema they were written with.
///
/// It is an iterator of `Result<T>`. It buffers for itself and holds one block at a time, so a
/// pipe will do as the source. Damage is an error after the records before it, and then it ends.
pub struct Reader<T, R> {
    pub(super) raw: RawReader<R>,
    pub(super) resolution: Arc<Resolution>,
    pub(super) current: Current,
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

    /// As [`new`](Self::new), with options.
    pub fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        let mut raw = RawReader::with_limits(source, options.limits)?;
        raw.unpacker()?;
        let resolution = Resolution::new::<T::Marker>(raw.header().schema(), options.resolving())?;
        let (resolution, current) = (Arc::new(resolution), Current::default());
        Ok(Self { raw, resolution, current, record: PhantomData })
    }

    /// Reads the next record over `record`, and reuses the strings and vectors that it owns.
    /// `false` at the end of the file.
    ///
    /// After an error the value is a mix of old and new: fit to drop, or to read into again.
    #[inline]
    pub fn read_into(&mut self, record: &mut T) -> Result<bool>
    where
        T: DecodeOwned,
    {
        self.read(record).transpose().map(|read| read.is_some())
    }

    /// The rest of the file as blocks, from which records can borrow. Of a block that is partly
    /// read, only the rest comes.
    pub fn blocks(self) -> impl Iterator<Item = Result<Block<T>>> {
        let Self { mut raw, resolution, current, .. } = self;
        let blocks = current.into_rest(&mut raw.deframer).map(Ok).into_iter().chain(raw);
        blocks.map(move |block| Ok(Block::new(block?, Arc::clone(&resolution))))
    }

    #[inline(always)]
    fn read<'de, U: Target<'de>>(&'de mut self, target: U) -> Option<Result<U::Output>> {
        if !self.current.has_record()
            && let Err(error) = self.raw.refill(&mut self.current)?
        {
            return Some(Err(error));
        }
        self.current.read(&self.resolution, target)
    }
}

impl<T: Avro, R: Read + Seek> Reader<T, R> {
    /// Reads only a split of the file: the blocks whose preceding sync marker starts in `range`.
    ///
    /// This is the rule of Hadoop and Spark. However a file is cut into ranges of bytes, each
    /// record is in exactly one.
    pub fn range(self, range: Range<u64>) -> Result<Self> {
        Ok(Self { raw: self.raw.range(range)?, current: Current::default(), ..self })
    }
}

impl<T, R> Reader<T, R> {
    /// The file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.raw.header()
    }
}

impl<T: DecodeOwned, R: Read> Iterator for Reader<T, R> {
    type Item = Result<T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.read(Fresh::VALUE)
    }
}

impl<T: DecodeOwned, R: Read> FusedIterator for Reader<T, R> {}

impl<T, R> fmt::Debug for Reader<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("header", self.header()).finish_non_exhaustive()
    }
}
