//! Writes the records of a file to `std::io`.

use std::fmt;
use std::io::{Read, Seek, Write};
use std::marker::PhantomData;

use super::{Header, RawWriter, WriteOptions};
use crate::record::{RecordWriter, TypedWriter};
use crate::{Avro, Result};

/// Writes records of the type `T` to a file.
///
/// It writes a block at a time, so the sink needs no buffer. Call [`finish`](Self::finish) at the
/// end: a writer that is dropped still flushes, but can't report an error. Once a write to the sink
/// has failed, the sink is dropped and every call fails.
///
/// `P` is the [`RecordWriter`], which you name only for a kind of record of your own.
pub struct Writer<T: ?Sized, W: Write, P = TypedWriter<T>> {
    raw: RawWriter<W>,
    records: P,
    record: PhantomData<fn(&T)>,
}

impl<T: Avro + ?Sized, W: Write> Writer<T, W> {
    /// Writes the header of a file with the null codec.
    pub fn new(sink: W) -> Result<Self> {
        Self::with_options(sink, WriteOptions::new())
    }

    /// Does what [`new`](Self::new) does, with a codec, metadata or other options.
    ///
    /// # Errors
    /// If the codec's feature is off, the options are not valid, or writing fails.
    pub fn with_options(sink: W, options: WriteOptions) -> Result<Self> {
        let raw = RawWriter::new(sink, T::try_schema()?, options)?;
        Ok(Self { raw, records: TypedWriter::NEW, record: PhantomData })
    }
}

impl<T: ?Sized, W: Write, P> Writer<T, W, P> {
    /// Writes the header of a file whose records, and whose schema, come from `writer`.
    ///
    /// # Errors
    /// If the codec's feature is off, the options are not valid, or writing fails.
    pub fn with_writer(sink: W, options: WriteOptions, writer: P) -> Result<Self>
    where
        P: RecordWriter<T>,
    {
        let raw = RawWriter::new(sink, writer.schema(), options)?;
        Ok(Self { raw, records: writer, record: PhantomData })
    }

    /// Adds a record: a `T`, or any type of the same Avro type, such as its borrowed twin.
    ///
    /// # Errors
    /// If the record can't be encoded, it is left out and the writer can go on. If the sink fails,
    /// it can't.
    #[inline]
    pub fn write<U: ?Sized>(&mut self, record: &U) -> Result<()>
    where
        P: RecordWriter<U>,
    {
        self.raw.write_record(&self.records, record)
    }

    /// Adds each of `records`, up to the first error.
    pub fn write_all<U>(&mut self, records: impl IntoIterator<Item = U>) -> Result<()>
    where
        P: RecordWriter<U>,
    {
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

    /// Returns the file's schema, codec and metadata.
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

    /// Does what [`append`](Self::append) does, with options. Metadata that the file lacks is an
    /// error.
    pub fn append_with_options(file: W, options: WriteOptions) -> Result<Self> {
        let raw = RawWriter::append_as(file, Some(T::try_schema()?), &options)?;
        Ok(Self { raw, records: TypedWriter::NEW, record: PhantomData })
    }
}

impl<T: ?Sized, W: Write, P> fmt::Debug for Writer<T, W, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("header", self.raw.header()).finish_non_exhaustive()
    }
}
