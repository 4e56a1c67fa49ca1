//! A file as [`Value`]s, for a schema that is known only at run time.

use std::fmt;
use std::io::{Read, Seek, Write};
use std::iter::FusedIterator;
use std::ops::Range;

use super::cursor::Current;
use super::{Header, RawReader, RawWriter, ReadOptions};
use crate::value::names::root_name;
use crate::value::{self, Value};
use crate::{Result, Schema};

/// A [`Reader`](super::Reader) for any schema: an iterator of `Result<Value>`.
pub struct ValueReader<R> {
    raw: RawReader<R>,
    values: value::Reader,
    /// What errors call a record.
    name: String,
    current: Current,
}

impl<R: Read> ValueReader<R> {
    /// Reads the header. The values will have the file's own schema.
    ///
    /// # Errors
    /// If the source is not a container file, or its codec's feature is off.
    pub fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new())
    }

    /// As [`new`](Self::new), with options.
    pub fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        let raw = RawReader::with_limits(source, options.limits)?;
        let values = value::Reader::with_limits(raw.header().schema(), options.limits);
        Self::start(raw, values)
    }

    /// As [`with_options`](Self::with_options), and the values will have the `reader`'s schema.
    ///
    /// # Errors
    /// Also if no record of the file's schema could be read as that one.
    pub fn resolving(source: R, reader: &Schema, options: ReadOptions) -> Result<Self> {
        let raw = RawReader::with_limits(source, options.limits)?;
        let values = value::Reader::resolving(raw.header().schema(), reader, options.resolving())?;
        Self::start(raw, values)
    }

    fn start(mut raw: RawReader<R>, values: value::Reader) -> Result<Self> {
        raw.unpacker()?;
        let name = root_name(values.schema()).to_owned();
        Ok(Self { raw, values, name, current: Current::default() })
    }
}

impl<R: Read + Seek> ValueReader<R> {
    /// As [`Reader::range`](super::Reader::range).
    pub fn range(self, range: Range<u64>) -> Result<Self> {
        Ok(Self { raw: self.raw.range(range)?, current: Current::default(), ..self })
    }
}

impl<R> ValueReader<R> {
    /// The file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.raw.header()
    }
}

impl<R: Read> Iterator for ValueReader<R> {
    type Item = Result<Value>;

    fn next(&mut self) -> Option<Self::Item> {
        self.raw.next_record(&mut self.current, &self.name, |input| self.values.read(input))
    }
}

impl<R: Read> FusedIterator for ValueReader<R> {}

impl<R> fmt::Debug for ValueReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueReader").field("header", self.header()).finish_non_exhaustive()
    }
}

impl<W: Write> RawWriter<W> {
    /// Adds a record.
    ///
    /// # Errors
    /// If it is no value of the file's schema, it is left out and the writer can go on.
    pub fn write_value(&mut self, value: &Value) -> Result<()> {
        let header = self.header().clone();
        self.write_with(root_name(header.schema()), |out| value.write(header.schema(), out))
    }
}
