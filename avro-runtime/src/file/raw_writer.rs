//! A file of any schema, to `std::io`.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{Read, Seek, Write};

use super::builder::{FileBuilder, already_failed};
use super::{CompressedBlock, Header, RawBlock, RawReader, WriteOptions};
use crate::datum::root_name;
use crate::error::excerpt;
use crate::program::skip_datum;
use crate::record::{Cursor, RecordWriter};
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Limits, Result, Schema, datum, value};

/// Writes a file whose schema is known only at run time, from encoded datums or whole blocks.
///
/// Errors, buffering and dropping are as for a [`Writer`](super::Writer).
pub struct RawWriter<W: Write> {
    /// `None` once a write has failed, since whatever followed a gap would be a corrupt file.
    sink: Option<W>,
    builder: FileBuilder,
    /// The header's schema, which writes values while the builder is borrowed.
    schema: Schema,
    /// The limits of the file's readers.
    limits: Limits,
    /// The last other file whose schema was found to be this one's.
    checked: Option<Header>,
}

impl<W: Write> RawWriter<W> {
    /// Writes the header of a file of `schema`.
    ///
    /// # Errors
    /// If the codec's feature is off, the options are not valid, or writing fails.
    pub fn new(sink: W, schema: &Schema, options: WriteOptions) -> Result<Self> {
        Self::start(sink, FileBuilder::create(schema, None, &options)?, options.limits)
    }

    /// Does what [`new`](Self::new) does, with the schema, the metadata and the codec of another
    /// file, where `options` don't set them.
    pub fn like(sink: W, model: &Header, options: WriteOptions) -> Result<Self> {
        Self::start(
            sink,
            FileBuilder::create(model.schema(), Some(model), &options)?,
            options.limits,
        )
    }

    fn start(sink: W, builder: FileBuilder, limits: Limits) -> Result<Self> {
        let schema = builder.header.schema().clone();
        let mut writer = Self { sink: Some(sink), builder, schema, limits, checked: None };
        writer.drain()?;
        Ok(writer)
    }

    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        &self.builder.header
    }

    /// Adds one record in the binary encoding.
    ///
    /// # Errors
    /// If the bytes don't have the structure of exactly one datum of the file's schema.
    pub fn write_datum(&mut self, datum: &[u8]) -> Result<()> {
        let (schema, limits) = (self.header().schema(), &self.builder.limits);
        let mut input = Decoder::new(datum, limits);
        let checked = skip_datum(schema, &mut input).and_then(|()| input.finish());
        checked.map_err(|error| datum::complete(error, root_name(schema), datum.len(), limits))?;
        let counted = limits.empty_items - *input.empty_items();
        self.sink.as_ref().ok_or_else(already_failed)?;
        if self.builder.push_datum(datum, counted)? { self.drain() } else { Ok(()) }
    }

    /// Adds a record.
    ///
    /// # Errors
    /// If it is no value of the file's schema, it is left out and the writer can go on.
    pub fn write_value(&mut self, value: &value::Value) -> Result<()> {
        self.sink.as_ref().ok_or_else(already_failed)?;
        if self.builder.push(&self.schema, value)? { self.drain() } else { Ok(()) }
    }

    /// Adds `record`. The `writer`'s schema must be the file's.
    #[inline(always)]
    pub(super) fn write_record<T: ?Sized>(
        &mut self,
        writer: &impl RecordWriter<T>,
        record: &T,
    ) -> Result<()> {
        if self.sink.is_none() {
            return Err(already_failed());
        }
        if self.builder.push(writer, record)? { self.drain() } else { Ok(()) }
    }

    /// Adds a block of another file, in this file's codec. Its records are not looked at, unless the
    /// block may be past this writer's limits: then they are written one by one, into smaller blocks.
    ///
    /// # Errors
    /// If the schemas differ in more than docs, defaults, aliases and properties.
    pub fn write_block(&mut self, block: &RawBlock) -> Result<()> {
        self.accept(&block.header)?;
        let is_too_large = block.bytes().len() > self.builder.limits.block_size;
        if is_too_large || self.is_stricter_than(&block.contents.limits) {
            return block.datums().try_for_each(|datum| self.write_datum(datum?));
        }
        if block.count() > 0 {
            self.builder.push_block(block.count(), block.bytes());
        }
        self.drain()
    }

    /// Does what [`write_block`](Self::write_block) does, but copies the stored bytes if the codecs
    /// are the same. Under the default limits it does not even decompress them.
    pub fn write_compressed(&mut self, block: &CompressedBlock) -> Result<()> {
        let theirs = &block.contents.limits;
        if block.count() == 0
            || block.header.codec()? != self.builder.codec
            || self.is_stricter_than(theirs)
        {
            return self.write_block(&block.decompress()?);
        }
        self.accept(&block.header)?;
        let allowed = self.limits.for_block(block.bytes().len()).block_size;
        if self.limits != Limits::DEFAULT || theirs.block_size > allowed {
            let decompressed = block.decompress()?;
            if decompressed.bytes().len() > allowed {
                return self.write_block(&decompressed);
            }
        }
        self.builder.push_compressed(block.count(), block.bytes());
        self.drain()
    }

    /// Whether records that pass the `other` limits may be past this writer's.
    fn is_stricter_than(&self, other: &Limits) -> bool {
        self.limits.empty_items < other.empty_items || self.limits.nesting < other.nesting
    }

    /// Fails unless the datums of the `other` file can go into this one.
    #[doc(hidden)]
    pub fn accept(&mut self, other: &Header) -> Result<()> {
        self.sink.as_ref().ok_or_else(already_failed)?;
        if !self.checked.as_ref().is_some_and(|checked| checked.is(other)) {
            self.header().check_same_meaning(other.schema())?;
            self.checked = Some(other.clone());
        }
        Ok(())
    }

    /// Ends the block, and flushes the sink. What is written so far is then a whole file.
    pub fn flush(&mut self) -> Result<()> {
        self.builder.close_and_wait();
        self.drain()?;
        let mut sink = self.sink.take().ok_or_else(already_failed)?;
        sink.flush()?;
        self.sink = Some(sink);
        Ok(())
    }

    /// Flushes, and gives the sink back.
    ///
    /// # Errors
    /// If this or any earlier write to the sink failed.
    pub fn finish(mut self) -> Result<W> {
        self.flush()?;
        self.sink.take().ok_or_else(already_failed)
    }

    #[inline(never)]
    fn drain(&mut self) -> Result<()> {
        // The sink is put back only if all goes well, so that a panic counts as a failure too.
        let mut sink = self.sink.take().ok_or_else(already_failed)?;
        while let Some(bytes) = self.builder.output()? {
            sink.write_all(bytes)?;
            let len = bytes.len();
            self.builder.written(len);
        }
        self.sink = Some(sink);
        Ok(())
    }
}

impl<W: Read + Write + Seek> RawWriter<W> {
    /// Goes on with an existing file, in its schema, as
    /// [`Writer::append`](super::Writer::append) does.
    pub fn append(file: W, options: WriteOptions) -> Result<Self> {
        Self::append_as(file, None, &options)
    }

    /// Does what [`Self::append`] does, for datums of `schema`.
    pub(super) fn append_as(
        mut file: W,
        schema: Option<&Schema>,
        options: &WriteOptions,
    ) -> Result<Self> {
        let header = check_whole_file(&mut file, schema, options);
        let header = header.map_err(|error| error.context("can't append"))?;
        Self::start(file, FileBuilder::resume(header, options)?, options.limits)
    }
}

/// Checks all of a file that is to be appended to, and leaves it at its end.
fn check_whole_file(
    file: &mut (impl Read + Seek),
    schema: Option<&Schema>,
    options: &WriteOptions,
) -> Result<Header> {
    file.rewind()?;
    let reader = RawReader::with_limits(file, options.limits)?;
    let header = reader.header().clone();
    schema.map_or(Ok(()), |schema| header.check_same_meaning(schema))?;
    let written: BTreeMap<_, _> = header.metadata().collect();
    if let Some((key, _)) =
        options.entries().iter().find(|(key, value)| written.get(key) != Some(value))
    {
        let why = format!("the header is written already, without this value of {}", excerpt(key));
        return Err(Error::new(ErrorKind::InvalidValue, why));
    }
    let values = value::Reader::with_limits(header.schema(), options.limits);
    for block in reader {
        let block = block?;
        let mut cursor = Cursor::new(&block.contents);
        while block.next_datum(&mut cursor, Some(&values)).transpose()?.is_some() {}
    }
    Ok(header)
}

impl<W: Write> Drop for RawWriter<W> {
    fn drop(&mut self) {
        if self.sink.is_some() {
            // There is no one to tell: `finish` is the way to see the error.
            let _ = self.flush();
        }
    }
}

impl<W: Write> fmt::Debug for RawWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RawWriter").field("header", self.header()).finish_non_exhaustive()
    }
}
