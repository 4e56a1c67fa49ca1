//! Files of a schema that is known only at run time, as [`Value`]s.

use std::fmt;
use std::io::{Read, Seek};
use std::iter::FusedIterator;
use std::ops::Range;

use super::{Header, RawBlock, ReadOptions, Reader};
use crate::value::{self, Datums, Value};
use crate::{Result, Schema};

/// Reads a file of any schema. It is an iterator of `Result<Value>`.
pub struct ValueReader<R>(Reader<Value, R, value::Reader>);

impl<R: Read> ValueReader<R> {
    /// Reads the header. The values will have the file's own schema.
    ///
    /// # Errors
    /// If the source is not a container file, or its codec's feature is off.
    pub fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        let prepare = |writer: &Schema, _| Ok(value::Reader::with_limits(writer, options.limits));
        Reader::with_reader(source, options, prepare).map(Self)
    }

    /// Reads the header. The values will have the `reader`'s schema.
    ///
    /// # Errors
    /// Those of [`new`](Self::new), and if no record of the file's schema could be read as `reader`.
    pub fn resolving(source: R, reader: &Schema, options: ReadOptions) -> Result<Self> {
        let prepare = |writer: &Schema, options| value::Reader::resolving(writer, reader, options);
        Reader::with_reader(source, options, prepare).map(Self)
    }

    /// Reads the header. The values will have only the fields at `paths`, as [`Schema::project`]
    /// keeps them, and the others are skipped.
    ///
    /// # Errors
    /// Those of [`new`](Self::new), and if the file's schema lacks one of the paths.
    pub fn projecting(
        source: R,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
        options: ReadOptions,
    ) -> Result<Self> {
        let prepare = |writer: &Schema, options| {
            value::Reader::resolving(writer, &writer.project(paths)?, options)
        };
        Reader::with_reader(source, options, prepare).map(Self)
    }

    /// Reads the next record over `value`, and reuses what that has allocated. Returns `false` at the
    /// end of the file.
    pub fn read_into(&mut self, value: &mut Value) -> Result<bool> {
        self.0.read_into(value)
    }
}

impl<R: Read + Seek> ValueReader<R> {
    /// Reads only a split of the file, as [`Reader::range`] does.
    pub fn range(self, range: Range<u64>) -> Result<Self> {
        self.0.range(range).map(Self)
    }
}

impl<R> ValueReader<R> {
    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.0.header()
    }

    /// Returns the schema of the values.
    pub fn schema(&self) -> &Schema {
        self.0.records.schema()
    }

    /// Returns the [`Reader`] that this is, which can also hand out blocks and work on several threads.
    pub fn into_reader(self) -> Reader<Value, R, value::Reader> {
        self.0
    }
}

impl<R> From<Reader<Value, R, value::Reader>> for ValueReader<R> {
    fn from(reader: Reader<Value, R, value::Reader>) -> Self {
        Self(reader)
    }
}

impl<R: Read> Iterator for ValueReader<R> {
    type Item = Result<Value>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl<R: Read> FusedIterator for ValueReader<R> {}

impl<R> fmt::Debug for ValueReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ValueReader").field("header", self.header()).finish_non_exhaustive()
    }
}

impl<'a> Datums<'a> {
    /// Takes the records of a file's block, under the limits that the file is read with. Bytes left
    /// over after the last are an error.
    pub fn of(block: &'a RawBlock) -> Self {
        Self::in_block(&block.contents)
    }
}
