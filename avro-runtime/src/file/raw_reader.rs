//! The blocks of a file of any schema, from `std::io`.

use std::io::{self, Read, Seek, SeekFrom};
use std::iter::FusedIterator;
use std::ops::Range;
use std::task::Poll;
use std::{fmt, mem};

use super::block::Unpacker;
use super::cursor::Current;
use super::deframer::Deframer;
use super::opening::Opening;
use super::window::Window;
use super::{CompressedBlock, Header, RawBlock};
use crate::wire::Decoder;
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
    source: R,
    pub(super) deframer: Deframer,
    /// Made on first use, so that the header can be read whatever the codec is.
    unpacker: Option<Unpacker>,
}

impl<R: Read> RawReader<R> {
    /// Reads the header.
    ///
    /// # Errors
    /// If the source is not a container file, or its header is damaged.
    pub fn new(source: R) -> Result<Self> {
        Self::with_limits(source, Limits::DEFAULT)
    }

    /// As [`new`](Self::new), with other limits.
    pub fn with_limits(mut source: R, limits: Limits) -> Result<Self> {
        let (mut window, mut opening) = (Window::default(), Opening::default());
        let header = loop {
            match opening.poll(&mut window, &limits)? {
                Poll::Ready(header) => break header,
                Poll::Pending => fill(&mut window, &mut source)?,
            }
        };
        Ok(Self { source, deframer: Deframer::new(window, header, limits), unpacker: None })
    }

    /// The next block, not decompressed.
    pub fn next_compressed(&mut self) -> Option<Result<CompressedBlock>> {
        loop {
            if let Poll::Ready(block) = self.deframer.poll() {
                return block;
            }
            if let Err(error) = fill(&mut self.deframer.window, &mut self.source) {
                return Some(Err(self.deframer.fail(error.into())));
            }
        }
    }

    /// Fails if this build can't decompress the file's blocks.
    pub(super) fn unpacker(&mut self) -> Result<&mut Unpacker> {
        let unpacker = match mem::take(&mut self.unpacker) {
            Some(unpacker) => unpacker,
            None => Unpacker::new(self.header().codec()?)?,
        };
        Ok(self.unpacker.insert(unpacker))
    }

    /// What `read` makes of the record after `current`, whose type is called `name`.
    #[inline(always)]
    pub(super) fn next_record<T>(
        &mut self,
        current: &mut Current,
        name: &str,
        read: impl FnOnce(&mut Decoder<'_, '_>) -> Result<T>,
    ) -> Option<Result<T>> {
        if !current.has_record()
            && let Err(error) = self.refill(current)?
        {
            return Some(Err(error));
        }
        current.next(name, read)
    }

    /// Moves `current` on to a block that has a record. `None` at the end of the file.
    #[inline(never)]
    pub(super) fn refill(&mut self, current: &mut Current) -> Option<Result<()>> {
        while !current.has_record() {
            if let Err(error) = current.leave(&mut self.deframer) {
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
        if let Some(start) = self.deframer.restrict(range) {
            self.source.seek(SeekFrom::Start(start))?;
        }
        Ok(self)
    }
}

impl<R> RawReader<R> {
    /// The file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.deframer.header
    }
}

impl<R: Read> Iterator for RawReader<R> {
    type Item = Result<RawBlock>;

    fn next(&mut self) -> Option<Self::Item> {
        let block = self.next_compressed()?.and_then(|block| self.unpacker()?.unpack(block));
        Some(block.inspect_err(|_| self.deframer.stop()))
    }
}

impl<R: Read> FusedIterator for RawReader<R> {}

impl<R> fmt::Debug for RawReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawReader").field("header", self.header()).finish_non_exhaustive()
    }
}

fn fill(window: &mut Window, source: &mut impl Read) -> io::Result<()> {
    match source.read(window.room()) {
        Ok(len) => window.filled(len),
        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
        Err(error) => return Err(error),
    }
    Ok(())
}
