//! A file of one Rust type, to `std::io`.

use std::fmt;
use std::io::{Read, Seek, Write};
use std::marker::PhantomData;

use super::{Header, RawWriter, WriteOptions};
use crate::codec::Marker;
use crate::{Avro, Encode, Result};

/// Writes records of the type `T` to a file.
///
/// It writes a block at a time, so the sink needs no buffer. Call [`finish`](Self::finish) at the
/// end: a writer that is dropped still flushes, but can't report an error. Once a write to the sink
/// has failed, the sink is dropped and every call fails.
pub struct Writer<T: ?Sized, W: Write> {
    raw: RawWriter<W>,
    record: PhantomData<fn(&T)>,
}

impl<T: Avro + ?Sized, W: Write> Writer<T, W> {
    /// Writes the header of a file with the null codec.
    pub fn new(sink: W) -> Result<Self> {
        Self::with_options(sink, WriteOptions::new())
    }

    /// As [`new`](Self::new), with a codec, metadata or other options.
    ///
    /// # Errors
    /// If the codec's feature is off, the options are not valid, or writing fails.
    pub fn with_options(sink: W, options: WriteOptions) -> Result<Self> {
        Ok(Self { raw: RawWriter::new(sink, T::try_schema()?, options)?, record: PhantomData })
    }

    /// Adds a record: a `T`, or any type of the same Avro type, such as its borrowed twin.
    ///
    /// # Errors
    /// If the record can't be encoded, it is left out and the writer can go on. If the sink fails,
    /// it can't.
    #[inline]
    pub fn write<U: Encode<Marker = T::Marker> + ?Sized>(&mut self, record: &U) -> Result<()> {
        self.raw.write_with(
            T::Marker::NAME,
            #[inline(always)]
            |out| out.root::<T::Marker, U>(record),
        )
    }

    /// Adds each of `records`, up to the first error.
    pub fn write_all<U: Encode<Marker = T::Marker>>(
        &mut self,
        records: impl IntoIterator<Item = U>,
    ) -> Result<()> {
        records.into_iter().try_for_each(|record| self.write(&record))
    }

    /// Ends the block, and flushes the sink. What is written so far is then a whole file.
    pub fn flush(&mut self) -> Result<()> {
        self.raw.flush()
    }

    /// Flushes, and gives the sink back.
    ///
    /// # Errors
    /// If this or any earlier write to the sink failed.
    pub fn finish(self) -> Result<W> {
        self.raw.finish()
    }

    /// The file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.raw.header()
    }
}

impl<T: Avro + ?Sized, W: Read + Write + Seek> Writer<T, W> {
    /// Goes on with an existing file, in its codec. The file is read to its end first, since no
    /// reader would reach records that follow damage.
    ///
    /// # Errors
    /// If the file is damaged, or its schema differs from `T`'s in more than docs, defaults, aliases
    /// and properties. The file is then as it was.
    pub fn append(file: W) -> Result<Self> {
        Self::append_with_options(file, WriteOptions::new())
    }

    /// As [`append`](Self::append), with options. Metadata that the file lacks is an error.
    pub fn append_with_options(file: W, options: WriteOptions) -> Result<Self> {
        let raw = RawWriter::append_as(file, Some(T::try_schema()?), &options)?;
        Ok(Self { raw, record: PhantomData })
    }
}

impl<T: ?Sized, W: Write> fmt::Debug for Writer<T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("header", self.raw.header()).finish_non_exhaustive()
    }
}
