//! Writes Parquet with the columns of each batch encoded on several threads.

use std::io::Write;
use std::mem;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use rayon::prelude::*;

/// A row group is held in memory until it ends, at so many rows or so many encoded bytes.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 64 << 20;

pub(super) struct ParquetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    groups: ArrowRowGroupWriterFactory,
    schema: SchemaRef,
    /// The open row group: a writer for each leaf column, and how many rows they have.
    columns: Vec<ArrowColumnWriter>,
    rows: usize,
}

impl<W: Write + Send> ParquetWriter<W> {
    pub(super) fn new(sink: W, schema: SchemaRef, codec: Compression) -> Result<Self> {
        let properties = WriterProperties::builder().set_compression(codec).build();
        let writer = ArrowWriter::try_new(sink, schema.clone(), Some(properties))?;
        let (file, groups) = writer.into_serialized_writer()?;
        Ok(Self { file, groups, schema, columns: Vec::new(), rows: 0 })
    }

    pub(super) fn write(&mut self, batch: &RecordBatch) -> Result<()> {
        if batch.num_rows() == 0 {
            return Ok(());
        }
        if self.rows == 0 {
            self.columns =
                self.groups.create_column_writers(self.file.flushed_row_groups().len())?;
        }
        let arrays = self.schema.fields().par_iter().zip(batch.columns());
        let leaves: Vec<_> =
            arrays.map(|(field, array)| compute_leaves(field, array)).collect::<Result<_>>()?;
        let leaves: Vec<_> = leaves.into_iter().flatten().collect();
        self.columns
            .par_iter_mut()
            .zip(leaves)
            .try_for_each(|(column, leaf)| column.write(&leaf))?;
        self.rows += batch.num_rows();

        let size: usize =
            self.columns.iter().map(ArrowColumnWriter::get_estimated_total_bytes).sum();
        if self.rows >= GROUP_ROWS || size >= GROUP_BYTES { self.end_group() } else { Ok(()) }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        if self.rows > 0 {
            self.end_group()?;
        }
        self.file.close().map(drop)
    }

    fn end_group(&mut self) -> Result<()> {
        self.rows = 0;
        let columns = mem::take(&mut self.columns).into_par_iter();
        let chunks: Vec<_> = columns.map(ArrowColumnWriter::close).collect::<Result<_>>()?;
        let mut group = self.file.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
        group.close().map(drop)
    }
}
