//! Files of a schema that is known only at run time, as [`Row`]s.

use std::fmt;
use std::io::{Read, Seek};
use std::ops::Range;

use super::{Header, ReadOptions, Reader};
use crate::record::RecordReader;
use crate::row::{self, Path, Row};
use crate::{Result, Schema};

/// Reads a file of any schema as rows, which borrow from the block that the reader holds.
///
/// ```
/// use avro_runtime::file::{ReadOptions, RowReader, Writer};
/// # use avro_runtime::Avro;
/// # #[derive(Avro)]
/// # struct Order { id: i64, note: String }
/// # let mut writer = Writer::<Order, _>::new(Vec::new())?;
/// # writer.write(&Order { id: 7, note: "fragile".into() })?;
/// # let file = writer.finish()?;
///
/// let mut orders = RowReader::projecting(&file[..], ["id"], ReadOptions::new())?;
/// let id = orders.path("id")?;
/// while let Some(order) = orders.next_row()? {
///     assert_eq!(order.get::<i64>(&id)?, 7);
/// }
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct RowReader<R>(Reader<Row<'static>, R, row::Reader>);

impl<R: Read> RowReader<R> {
    /// Reads the header. The rows will have the file's own schema.
    ///
    /// # Errors
    /// If the source is not a container file, or its codec's feature is off.
    pub fn new(source: R) -> Result<Self> {
        Self::with_options(source, ReadOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(source: R, options: ReadOptions) -> Result<Self> {
        let prepare = |writer: &Schema, _| Ok(row::Reader::with_limits(writer, options.limits));
        Reader::with_reader(source, options, prepare).map(Self)
    }

    /// Reads the header. The rows will have the `reader`'s schema.
    ///
    /// # Errors
    /// Those of [`new`](Self::new), and if no record of the file's schema could be read as `reader`.
    pub fn resolving(source: R, reader: &Schema, options: ReadOptions) -> Result<Self> {
        let prepare = |writer: &Schema, options| row::Reader::resolving(writer, reader, options);
        Reader::with_reader(source, options, prepare).map(Self)
    }

    /// Reads the header. The rows will have only the fields at `paths`, as [`Schema::project`] keeps
    /// them, and the others are skipped.
    ///
    /// # Errors
    /// Those of [`new`](Self::new), and if the file's schema lacks one of the paths.
    pub fn projecting(
        source: R,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
        options: ReadOptions,
    ) -> Result<Self> {
        let prepare = |writer: &Schema, options| {
            row::Reader::resolving(writer, &writer.project(paths)?, options)
        };
        Reader::with_reader(source, options, prepare).map(Self)
    }

    /// Reads the next row, or returns `None` at the end of the file.
    ///
    /// # Errors
    /// Damage is an error after the rows before it, and then the file ends.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        self.0.read(|rows, datum| rows.read(datum)).transpose()
    }
}

impl<R: Read + Seek> RowReader<R> {
    /// Reads only a split of the file, as [`Reader::range`] does.
    pub fn range(self, range: Range<u64>) -> Result<Self> {
        self.0.range(range).map(Self)
    }
}

impl<R> RowReader<R> {
    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.0.header()
    }

    /// Returns the schema of the rows.
    pub fn schema(&self) -> &Schema {
        self.0.records.schema()
    }

    /// Looks up a field of the rows, as [`Path::new`] does.
    pub fn path(&self, path: &str) -> Result<Path> {
        Path::new(self.schema(), path)
    }

    /// Returns the [`Reader`] that this is, which can also hand out blocks and work on several
    /// threads. The rows of a block all live as long as it does.
    pub fn into_reader(self) -> Reader<Row<'static>, R, row::Reader> {
        self.0
    }
}

impl<R> From<Reader<Row<'static>, R, row::Reader>> for RowReader<R> {
    fn from(reader: Reader<Row<'static>, R, row::Reader>) -> Self {
        Self(reader)
    }
}

impl<R> fmt::Debug for RowReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowReader").field("header", self.header()).finish_non_exhaustive()
    }
}
