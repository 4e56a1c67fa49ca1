use std::fmt;

use super::{Path, Row};
use crate::program::{Program, ProgramReader};
use crate::record::{Datum, RecordReader};
use crate::value::Datums;
use crate::wire::Decoder;
use crate::{Limits, ResolveOptions, Result, Schema};

/// Reads datums of one schema as [`Row`]s. It is cheap to clone and to share between threads.
///
/// A datum is checked in full when it is read, as it is for a Rust type.
#[derive(Clone)]
pub struct Reader(pub(crate) ProgramReader);

impl Reader {
    /// Makes a reader of data that was written with `schema`.
    pub fn new(schema: &Schema) -> Self {
        Self::with_limits(schema, Limits::DEFAULT)
    }

    /// Does what [`new`](Self::new) does, with other limits.
    pub fn with_limits(schema: &Schema, limits: Limits) -> Self {
        Self(ProgramReader::new(schema, ResolveOptions::new().limits(limits)))
    }

    /// Makes a reader whose rows have the `reader`'s schema, for data of the `writer`'s.
    ///
    /// To read only some fields, get the reader's schema from [`Schema::project`].
    ///
    /// # Errors
    /// If no datum could be read. A branch or a symbol that only some datums hold is an error when
    /// such a datum arrives.
    pub fn resolving(writer: &Schema, reader: &Schema, options: ResolveOptions) -> Result<Self> {
        ProgramReader::resolving(writer, reader, options).map(Self)
    }

    /// Makes a reader of data as the `writer`'s schema has it. Give this function to `with_reader` of
    /// a file's reader or of a message decoder, if there is no reader's schema.
    ///
    /// # Errors
    /// If `options` ask for something that the schema does not allow.
    pub fn as_written(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        ProgramReader::as_written(writer, options).map(Self)
    }

    /// Returns the schema of the rows: the reader's.
    pub fn schema(&self) -> &Schema {
        self.0.schema()
    }

    /// Looks up a field of the rows, as [`Path::new`] does.
    pub fn path(&self, path: &str) -> Result<Path> {
        Path::new(self.schema(), path)
    }

    /// Reads a datum. Bytes left over are an error.
    #[inline]
    pub fn decode<'a>(&self, datum: &'a [u8]) -> Result<Row<'a>> {
        self.0.whole(datum, |program, input| self.fresh(program, input))
    }

    /// Reads the datum that `bytes` start with, and returns it with the bytes after it.
    pub fn decode_prefix<'a>(&self, bytes: &'a [u8]) -> Result<(Row<'a>, &'a [u8])> {
        self.0.prefix(bytes, |program, input| self.fresh(program, input))
    }

    /// Reads the next of `datums`, or returns `None` at their end.
    pub fn decode_next<'a>(&self, datums: &mut Datums<'a>) -> Result<Option<Row<'a>>> {
        let mut row = Row::blank(self.schema());
        let is_read =
            datums.next(&self.0, |program, input| row.read(self.schema(), program, input));
        Ok(is_read?.then_some(row))
    }

    #[inline(always)]
    fn fresh<'a>(&self, program: &Program, input: &mut Decoder<'a, '_>) -> Result<Row<'a>> {
        let mut row = Row::blank(self.schema());
        row.read(self.schema(), program, input).map(|()| row)
    }
}

impl<'a> RecordReader<'a, Row<'a>> for Reader {
    #[inline(always)]
    fn read(&self, datum: impl Datum<'a>) -> Result<Row<'a>> {
        self.0.read(
            datum,
            #[inline(always)]
            |program, input| self.fresh(program, input),
        )
    }

    #[inline(always)]
    fn read_into(&self, row: &mut Row<'a>, datum: impl Datum<'a>) -> Result<()> {
        self.0.read(datum, |program, input| row.read(self.schema(), program, input))
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("schema", self.schema()).finish_non_exhaustive()
    }
}
