//! Writes the rows of a batch as datums.
//!
//! For each batch, `bind` pairs the arrays with the Avro schema in a tree of sources, which borrow
//! their buffers. Writing a row then follows that tree and decides nothing about types.
//! Columns of short values are `staged` first.

mod bind;
mod convert;
mod number;
mod source;
mod staged;
mod union;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use avro_runtime::record::{Output, RecordWriter};
use avro_runtime::schema::Kind;
use avro_runtime::{Result, Schema};

use self::bind::Binder;
use self::source::{Source, Values};
use crate::options::WriteOptions;
use crate::schema::{incompatible, root_name};

/// The rows of one batch, ready to be written with one Avro schema.
pub(crate) struct Rows<'a> {
    root: Source<'a>,
    len: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    root: &'a Source<'a>,
    index: usize,
}

impl<'a> Rows<'a> {
    /// Fails if a column can't be written as its field, whatever its values are.
    pub(crate) fn new(schema: &'a Schema, batch: &'a RecordBatch) -> Result<Self> {
        let binder = Binder { schema };
        let mut root = match (schema.root().kind(), batch.columns()) {
            (Kind::Record(_), arrays) => binder
                .record(schema.root(), batch.schema_ref().fields(), arrays)
                .map(Source::required)
                .map_err(|error| error.in_field(root_name(schema)))?,
            (_, [only]) => binder.source(schema.root(), only)?,
            (_, columns) => {
                let (ty, count) = (schema.root(), columns.len());
                return Err(incompatible(format_args!(
                    "`{ty}` is no record, so it takes one column and not {count}"
                )));
            }
        };
        root.stage(0..batch.num_rows());
        Ok(Self { root, len: batch.num_rows() })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len).map(|index| Row { root: &self.root, index })
    }
}

/// Connects rows to files and messages. They must have been bound to its schema.
#[derive(Clone)]
pub(crate) struct RowWriter(pub(crate) Schema);

impl RowWriter {
    /// Chooses the Avro schema, and makes sure that batches of `arrow` can be written with it.
    pub(crate) fn for_batches(arrow: SchemaRef, options: &WriteOptions) -> Result<Self> {
        let schema = options.avro_schema(&arrow)?;
        Rows::new(&schema, &RecordBatch::new_empty(arrow))?;
        Ok(Self(schema))
    }
}

impl RecordWriter<Row<'_>> for RowWriter {
    fn schema(&self) -> &Schema {
        &self.0
    }

    fn name(&self) -> &str {
        root_name(&self.0)
    }

    #[inline(always)]
    fn write<'v>(&self, row: &'v Row<'_>, Output(out): &mut Output<'v, '_>) -> Result<()> {
        match &row.root.values {
            Values::Record(record) if row.root.branch.is_none() && row.root.validity.is_empty() => {
                record.write(row.index, out)
            }
            _ => out.call_out_of_line(|out| row.root.write_out_of_line(row.index, out)),
        }
    }
}
