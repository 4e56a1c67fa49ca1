//! The blocks of a file of any schema, from `std::io`.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::iter::FusedIterator;
use std::ops::Range;
use std::task::Poll;

use super::block::BlockDecompressor;
use super::block_parser::BlockParser;
use super::current::CurrentBlock;
use super::header::KnownSchemas;
use super::header_parser::HeaderParser;
use super::window::Window;
use super::{CompressedBlock, Header, RawBlock};
use crate::{Limits, Result};

/// Reads a file of any schema: its header, and then its blocks, as an iterator.
///
/// It buffers for itself, and holds one block at a time. After an error it ends.
///
/// ```no_run
/// use avro_runtime::file::RawReader;
///
/// let reader = RawReader::new(std::fs::File::open("people.avro")?)?;
/// println!("{}", reader.header().schema());
/// for block in reader {
///     println!("{} records", block?.count());
/// }
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct RawReader<R> {
    pub(super) source: R,
    pub(super) parser: BlockParser,
    /// Made on first use, so that the header can be read whatever the codec is.
    pub(super) decompressor: Option<BlockDecompressor>,
}

impl<R: Read> RawReader<R> {
    /// Reads the header.
    ///
    /// # Errors
    /// If the source is not a container file, or its header is damaged.
    pub fn new(source: R) -> Result<Self> {
        Self::with_limits(source, Limits::DEFAULT)
    }

    /// Does what [`new`](Self::new) does, with other limits.
    pub fn with_limits(source: R, limits: Limits) -> Result<Self> {
        Self::knowing(source, limits, &mut |_| None)
    }

    /// Reads the header, and parses its schema only if that is not `known`.
    pub(super) fn knowing(
        mut source: R,
        limits: Limits,
        known: &mut KnownSchemas<'_>,
    ) -> Result<Self> {
        let mut window = Window::default();
        let header = read_header(&mut window, &mut source, &limits, known)?;
        Ok(Self { source, parser: BlockParser::new(window, header, limits), decompressor: None })
    }

    /// Returns the next block, not decompressed.
    pub fn next_compressed(&mut self) -> Option<Result<CompressedBlock>> {
        loop {
            if let Poll::Ready(block) = self.parser.poll() {
                return block;
            }
            if let Err(error) = fill(&mut self.parser.window, &mut self.source) {
                return Some(Err(self.parser.fail(error.into())));
            }
        }
    }

    /// Fails if this build can't decompress the file's blocks.
    pub(super) fn decompressor(&mut self) -> Result<&mut BlockDecompressor> {
        BlockDecompressor::get_or_make(&mut self.decompressor, &self.parser.header)
    }

    /// Moves `current` on to a block that has a record. `None` at the end of the file.
    #[inline(never)]
    pub(super) fn refill(&mut self, current: &mut CurrentBlock) -> Option<Result<()>> {
        while !current.has_record() {
            if let Err(error) = current.leave(&mut self.parser) {
                return Some(Err(error));
            }
            match self.next()? {
                Ok(block) => current.enter(block),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(Ok(()))
    }
}

impl<R: Read + Seek> RawReader<R> {
    /// Reads only the blocks of a split, as [`Reader::range`](super::Reader::range) does.
    pub fn range(mut self, range: Range<u64>) -> Result<Self> {
        if let Some(start) = self.parser.restrict(range) {
            self.source.seek(SeekFrom::Start(start))?;
        }
        Ok(self)
    }
}

impl<R> RawReader<R> {
    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.parser.header
    }
}

impl<R: Read> Iterator for RawReader<R> {
    type Item = Result<RawBlock>;

    fn next(&mut self) -> Option<Self::Item> {
        let block =
            self.next_compressed()?.and_then(|block| self.decompressor()?.decompress(block));
        Some(block.inspect_err(|_| self.parser.stop()))
    }
}

impl<R: Read> FusedIterator for RawReader<R> {}

impl<R> fmt::Debug for RawReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawReader").field("header", self.header()).finish_non_exhaustive()
    }
}

pub(super) fn read_header(
    window: &mut Window,
    source: &mut impl Read,
    limits: &Limits,
    known: &mut KnownSchemas<'_>,
) -> Result<Header> {
    let mut parser = HeaderParser::new(window);
    loop {
        match parser.poll(window, limits, known)? {
            Poll::Ready(header) => return Ok(header),
            Poll::Pending => fill(window, source)?,
        }
    }
}

/// Reads once from `source` into the `window`.
pub(super) fn fill(window: &mut Window, source: &mut impl Read) -> io::Result<()> {
    match source.read(window.room()) {
        Ok(len) => window.filled(len),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
        Err(error) => return Err(error),
    }
    Ok(())
}
