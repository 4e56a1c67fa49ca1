//! Columns that are being filled from datums, and become a batch.
//!
//! Each value has a slot, whose position is its row. Slots start as zeros, which mean null, so a
//! null costs no work, however many columns lie under it.

mod column;
mod containers;
mod fill;
mod finish;
mod layout;
mod number;
mod payloads;

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, FieldRef, SchemaRef};
use avro_runtime::__compiled::{Checks, Decoder, Program};
use avro_runtime::schema::Kind;
use avro_runtime::{Error, ErrorKind, Limits, Result, Schema};

use self::column::Level;
use self::fill::Filler;
use crate::options::ReadOptions;
use crate::schema::root_name;

/// The rows of the next batch.
#[derive(Clone)]
pub(crate) struct Columns {
    schema: SchemaRef,
    /// What a datum is as a whole: a struct of all columns if it is a record, or else the only one.
    field: FieldRef,
    is_record: bool,
    root: Level,
    /// About how many bytes the rows take. No offset in any column is larger.
    size: usize,
    most_rows: usize,
    most_bytes: usize,
    checks: Checks,
}

/// A number of rows to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    rows: usize,
    size: usize,
}

impl Columns {
    /// Makes empty columns for datums of the `reader`'s schema.
    pub(crate) fn new(reader: &Schema, options: &ReadOptions, limits: &Limits) -> Result<Self> {
        let schema = options.columns_of(reader, limits)?;
        let is_record = matches!(reader.root().kind(), Kind::Record(_));
        let field = match is_record {
            true => Arc::new(Field::new_struct("", schema.fields.clone(), false)),
            false => Arc::clone(&schema.fields[0]),
        };
        let root = layout::level(reader.root(), &field);
        let root = root.map_err(|error| error.in_field(root_name(reader)))?;
        if root.width > limits.datum_memory {
            let why =
                "even a row of nulls needs too many bytes of memory; raise `Limits::datum_memory`";
            return Err(Error::new(ErrorKind::Limit, why));
        }
        Ok(Self {
            most_rows: options.batch_size.min(options.batch_bytes.div_ceil(root.width)),
            most_bytes: options.batch_bytes,
            checks: if options.mapping.logical_types {
                Checks::Logical
            } else {
                Checks::UnderlyingOnly
            },
            size: 0,
            schema,
            field,
            is_record,
            root,
        })
    }

    pub(crate) fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub(crate) fn len(&self) -> usize {
        self.root.len
    }

    /// Returns how many rows and how many bytes make a batch full.
    #[cfg(feature = "rayon")]
    pub(crate) fn bounds(&self) -> (usize, usize) {
        (self.most_rows, self.most_bytes)
    }

    #[inline(always)]
    pub(crate) fn is_full(&self) -> bool {
        self.root.len >= self.most_rows || self.size >= self.most_bytes
    }

    /// Makes room for so many more rows, as far as the batch takes them.
    pub(crate) fn reserve(&mut self, rows: u64) {
        let room = self.most_rows.saturating_sub(self.root.len);
        self.root.reserve(usize::try_from(rows).map_or(room, |rows| rows.min(room)));
    }

    /// Adds a datum as a row. After an error, the caller must [go back](Self::go_back).
    ///
    /// Without `CHECKS_UTF8`, the caller must call [`Self::check_text`] before the batch is taken.
    #[inline(always)]
    pub(crate) fn push<const CHECKS_UTF8: bool>(
        &mut self,
        program: &Program,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let size = self.size + self.root.width;
        let mut filler = Filler::<CHECKS_UTF8> { program, checks: self.checks, size };
        let row = self.root.add(1).start;
        filler.datum(&mut self.root.column, row, input)?;
        self.size = filler.size;
        Ok(())
    }

    /// Whether the strings that have come since the last call are all UTF-8.
    pub(crate) fn check_text(&mut self) -> bool {
        self.root.check_text()
    }

    #[inline(always)]
    pub(crate) fn mark(&self) -> Mark {
        Mark { rows: self.root.len, size: self.size }
    }

    /// Drops the rows after `mark`, whole or not.
    pub(crate) fn go_back(&mut self, mark: Mark) {
        self.root.remove(self.root.len - mark.rows);
        self.size = mark.size;
    }

    /// Takes the rows as a batch, unless there are none.
    pub(crate) fn take(&mut self) -> Option<RecordBatch> {
        if self.root.len == 0 {
            return None;
        }
        let options = RecordBatchOptions::new().with_row_count(Some(self.root.len));
        self.size = 0;
        let batch = self.root.finish(self.field.data_type()).and_then(|root| {
            let columns =
                if self.is_record { root.as_struct().columns().to_vec() } else { vec![root] };
            RecordBatch::try_new_with_options(Arc::clone(&self.schema), columns, &options)
        });
        Some(batch.expect("the columns were laid out for this schema"))
    }
}
