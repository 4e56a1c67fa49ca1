//! A file's blocks as bytes, before and after they are decompressed.

use std::iter;

use bytes::Bytes;

use super::buffer::Buffer;
use super::codec::Decompress;
use super::{Codec, Header};
use crate::datum::root_name;
use crate::error::Limit;
use crate::program::{Program, ProgramReader, skip_datum};
use crate::record::{BlockContents, Cursor};
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Result, value};

/// A block as it is stored. Only its framing has been checked.
#[derive(Clone, Debug)]
pub struct CompressedBlock {
    pub(super) header: Header,
    pub(super) contents: BlockContents,
}

impl CompressedBlock {
    /// Returns the block's number, as [`RawBlock::number`] does.
    pub fn number(&self) -> u64 {
        self.contents.origin.number
    }

    /// Returns the block's place in the file, as [`RawBlock::offset`] does.
    pub fn offset(&self) -> u64 {
        self.contents.origin.offset
    }

    /// Returns how many records the block claims to hold.
    pub fn count(&self) -> u64 {
        self.contents.count
    }

    /// Returns what the codec made of the records, with snappy's checksum.
    pub fn bytes(&self) -> &Bytes {
        &self.contents.data
    }

    /// Decompresses this one block. A reader does it faster for many, as it keeps its buffers.
    pub fn decompress(&self) -> Result<RawBlock> {
        BlockDecompressor::new(self.header.codec()?)?.decompress(self.clone())
    }
}

/// A decompressed block: some datums of the file's schema, one after another. It is cheap to clone.
///
/// Once a block is dropped, its reader uses the memory again.
#[derive(Clone, Debug)]
pub struct RawBlock {
    pub(super) header: Header,
    pub(super) contents: BlockContents,
}

impl RawBlock {
    /// Returns the block's number, which is counted from 1 at the start of the file or of the range
    /// that is being read.
    pub fn number(&self) -> u64 {
        self.contents.origin.number
    }

    /// Returns where in the file the block starts, which is just after a sync marker.
    pub fn offset(&self) -> u64 {
        self.contents.origin.offset
    }

    /// Returns how many records the block holds.
    pub fn count(&self) -> u64 {
        self.contents.count
    }

    /// Returns the encoded records.
    pub fn bytes(&self) -> &Bytes {
        &self.contents.data
    }

    /// Returns the bytes of each record, which are checked only as far as it takes to find their
    /// end.
    ///
    /// Bytes left over after the last record are an error, and after an error the iterator ends.
    pub fn datums(&self) -> impl Iterator<Item = Result<&[u8]>> {
        let mut cursor = Cursor::new(&self.contents);
        iter::from_fn(move || self.next_datum(&mut cursor, None))
    }

    /// Returns the bytes of the record at `cursor`. A `checker`, which reads the file's schema, also
    /// finds bad values, such as text that is not UTF-8.
    pub(super) fn next_datum(
        &self,
        cursor: &mut Cursor,
        checker: Option<&value::Reader>,
    ) -> Option<Result<&[u8]>> {
        let schema = self.header.schema();
        cursor.next(&self.contents, root_name(schema), |input| {
            let before = input.rest();
            match checker {
                Some(checker) => checker.check(input)?,
                None => skip_datum(schema, input)?,
            }
            Ok(&before[..before.len() - input.rest().len()])
        })
    }

    /// Returns the place before the block's first record.
    #[doc(hidden)]
    pub fn start(&self) -> Cursor {
        Cursor::new(&self.contents)
    }

    /// Hands the record at `cursor` to `read`, and moves the cursor on. After the last record comes
    /// an error if bytes are left over, and then `None`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn read_next<'de>(
        &'de self,
        cursor: &mut Cursor,
        reader: &ProgramReader,
        read: impl FnOnce(&Program, &mut Decoder<'de, '_>) -> Result<()>,
    ) -> Option<Result<()>> {
        cursor.read(
            &self.contents,
            None,
            #[inline(always)]
            |datum| reader.read(datum, read),
        )
    }

    /// Bounds the count, so that it can be trusted as far as the bytes can.
    fn check_count(&self) -> Result<()> {
        let (count, len) = (self.count(), self.bytes().len() as u64);
        if self.header.has_empty_datums() {
            if count > self.contents.limits.empty_items as u64 {
                return Err(Error::limit(Limit::EmptyItems));
            }
        } else if count > len {
            let why = format_args!("{len} bytes can't hold the {count} records that it claims");
            return Err(Error::new(ErrorKind::Malformed, why));
        }
        if count == 0 && len > 0 {
            let why = format_args!("{len} bytes left over in a block of no records");
            return Err(Error::new(ErrorKind::Malformed, why));
        }
        Ok(())
    }
}

/// Decompresses the blocks of one file, with one buffer.
pub(super) struct BlockDecompressor {
    codec: Option<Box<dyn Decompress>>,
    buffer: Buffer,
}

impl BlockDecompressor {
    pub(super) fn new(codec: Codec) -> Result<Self> {
        Ok(Self { codec: codec.decompressor()?, buffer: Buffer::default() })
    }

    /// Returns the decompressor in `slot`, which is filled on first use for the codec of `header`.
    pub(super) fn get_or_make<'s>(
        slot: &'s mut Option<Self>,
        header: &Header,
    ) -> Result<&'s mut Self> {
        match slot {
            Some(decompressor) => Ok(decompressor),
            None => Ok(slot.insert(Self::new(header.codec()?)?)),
        }
    }

    pub(super) fn decompress(&mut self, block: CompressedBlock) -> Result<RawBlock> {
        let CompressedBlock { header, mut contents } = block;
        let (limits, origin) = (contents.limits, contents.origin);
        let locate = |error: Error| error.under(&limits).context(origin);
        let mut may_be_cut = false;
        // A writer that flushes with nothing to write may leave no bytes at all, in any codec.
        if let Some(codec) = self.codec.as_mut().filter(|_| !contents.data.is_empty()) {
            let len = codec.decompress(&contents.data, &mut self.buffer, limits.block_size);
            contents.data = self.buffer.lend(0..len.map_err(locate)?);
            may_be_cut = codec.was_unfinished();
        }
        let block = RawBlock { header, contents };
        let mut checked = block.check_count().map_err(locate);
        if may_be_cut {
            // Only the records can tell a stream that lacks its end mark from one that lacks more.
            checked = checked.and_then(|()| block.datums().try_for_each(|datum| datum.map(drop)));
            if checked.as_ref().is_err_and(|error| error.kind() != ErrorKind::Limit) {
                let why = "the deflate data is damaged: the stream is cut short";
                return Err(locate(Error::new(ErrorKind::Malformed, why)));
            }
        }
        checked.map(|()| block)
    }

    #[cfg(feature = "rayon")]
    pub(super) fn release_large_buffer(&mut self) {
        self.buffer.release_if_large();
    }
}
