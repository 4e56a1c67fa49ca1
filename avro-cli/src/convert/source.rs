//! Opens an input of any format as batches.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, SchemaRef};
use avro_arrow::{ReadOptions, Reader};
use avro_runtime::Schema;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};

use super::format::Format;
use super::select::{self, Selection};
use super::unwind::catch_damage;
use super::{Job, external, int96, plain};
use crate::container::inputs::in_file;
use crate::container::progress::{self, Reading};
use crate::failure::{Failure, Result};
use crate::paths::{cannot_read, file_path};

/// The most rows of a batch, and about the most bytes. Several batches are under way at once.
const BATCH_ROWS: usize = 8192;
const BATCH_BYTES: usize = 8 << 20;

type Batches = Box<dyn Iterator<Item = std::result::Result<RecordBatch, ArrowError>>>;

/// An input whose format is known from its first bytes.
pub(super) struct Input<'p> {
    pub(super) path: &'p Path,
    pub(super) format: Format,
    start: Vec<u8>,
    rest: Reading,
}

pub(super) struct Source {
    pub(super) schema: SchemaRef,
    /// The schema that a container file is read as, or that another file keeps in its metadata.
    pub(super) avro: Option<Schema>,
    pub(super) batches: Batches,
}

impl<'p> Input<'p> {
    pub(super) fn open(path: &'p Path) -> Result<Self> {
        let (mut start, mut rest) = (Vec::new(), progress::reading(Some(path))?);
        let read = rest.by_ref().take(Format::MAGIC_LEN).read_to_end(&mut start);
        read.map_err(|error| cannot_read(Some(path), error))?;
        let format = Format::of_magic(&start).ok_or_else(|| {
            in_file(Some(path))(
                "it is not an Avro container file, a Parquet file or in an Arrow IPC format",
            )
        })?;
        Ok(Self { path, format, start, rest })
    }

    pub(super) fn expect_format(self, first: Format) -> Result<Self> {
        if self.format == first {
            return Ok(self);
        }
        Err(in_file(Some(self.path))(format!(
            "it is {}, and the first input is {}",
            self.format.name(),
            first.name()
        )))
    }

    pub(super) fn into_reader(self) -> impl Read + use<> {
        Cursor::new(self.start).chain(self.rest)
    }

    /// Returns the input as a file that can be read in any order. A pipe is copied to disk first.
    fn into_file(self) -> io::Result<File> {
        if let Some(path) = file_path(Some(self.path)).filter(|path| path.is_file()) {
            return File::open(path);
        }
        let mut file = tempfile::tempfile()?;
        io::copy(&mut self.into_reader(), &mut file).map(|_| file)
    }

    pub(super) fn batches(self, job: &Job<'_>) -> Result<Source> {
        let (path, selection) = (self.path, Selection::new(job.fields));
        let opened = match self.format {
            Format::Avro => self.avro(job).map_err(external),
            Format::Parquet => Source::foreign(job, &selection, || self.parquet(job, &selection)),
            Format::Arrow => Source::foreign(job, &selection, || self.arrow_file()),
            Format::ArrowStream => Source::foreign(job, &selection, || {
                StreamReader::try_new(self.into_reader(), None).map(Source::of)
            }),
        };
        opened.map_err(|error| -> Failure { in_file(Some(path))(plain(error)) })
    }

    fn avro(self, job: &Job<'_>) -> avro_runtime::Result<Source> {
        let mut options = ReadOptions::new()
            .batch_size(BATCH_ROWS)
            .batch_bytes(BATCH_BYTES)
            .time_zone("UTC")
            .for_parquet(job.target == Format::Parquet)
            .file(job.read);
        options = job.schema.iter().fold(options, ReadOptions::schema);
        if !job.fields.is_empty() {
            options = options.fields(job.fields);
        }
        let reader = Reader::with_options(self.into_reader(), options)?;
        let (mut schema, header) = (Arc::unwrap_or_clone(reader.schema()), reader.header().clone());
        let entries = job.metadata(&header);
        schema
            .metadata
            .extend(entries.filter_map(|(key, value)| Some((key, str::from_utf8(value).ok()?))));
        let avro = Some(job.reader_schema(header.schema())?);
        Ok(Source { schema: schema.into(), avro, batches: Box::new(reader.par_batches()) })
    }

    fn parquet(
        self,
        job: &Job<'_>,
        selection: &Selection<'_>,
    ) -> std::result::Result<Source, ArrowError> {
        let file = self.into_file()?;
        let mut metadata = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new())?;
        let mut wanted = int96::with_units(metadata.schema(), metadata.parquet_schema(), &file)?;
        if job.target == Format::Arrow {
            // Each row group has dictionaries of its own, and that format has room for only one.
            wanted = select::without_dictionaries(&wanted);
        }
        if wanted != *metadata.schema() {
            let options = ArrowReaderOptions::new().with_schema(wanted);
            metadata = ArrowReaderMetadata::try_new(Arc::clone(metadata.metadata()), options)?;
        }
        let whole = Arc::clone(metadata.schema());
        selection.apply(&RecordBatch::new_empty(Arc::clone(&whole)))?;
        let roots = (0..whole.fields().len()).filter(|&at| selection.has(whole.field(at).name()));
        let roots: Vec<_> = roots.collect();
        let mask = ProjectionMask::roots(metadata.parquet_schema(), roots.iter().copied());

        let groups = metadata.metadata().row_groups().iter();
        let widest_row = groups.map(|group| decoded_size(group) / group.num_rows().max(1)).max();
        let rows = BATCH_BYTES / usize::try_from(widest_row.unwrap_or(0)).unwrap_or(0).max(1);
        let total = metadata.metadata().file_metadata().num_rows();
        let mut progress = progress::counting(total.try_into().unwrap_or(0));
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata)
            .with_projection(mask)
            .with_batch_size(rows.clamp(1, BATCH_ROWS))
            .build()?;
        let batches = reader.inspect(move |batch| {
            progress.inc(batch.as_ref().map_or(0, RecordBatch::num_rows) as u64)
        });
        // Only this schema has the file's metadata.
        Ok(Source { schema: whole.project(&roots)?.into(), avro: None, batches: Box::new(batches) })
    }

    fn arrow_file(self) -> std::result::Result<Source, ArrowError> {
        let reader = FileReader::try_new(BufReader::new(self.into_file()?), None)?;
        let mut progress = progress::counting_in("batches", reader.num_batches() as u64);
        let Source { schema, avro, batches } = Source::of(reader);
        Ok(Source { schema, avro, batches: Box::new(batches.inspect(move |_| progress.inc(1))) })
    }
}

/// Returns about how many bytes a row group takes in memory, as far as its metadata says.
fn decoded_size(group: &parquet::file::metadata::RowGroupMetaData) -> i64 {
    let size = |column: &parquet::file::metadata::ColumnChunkMetaData| {
        let payloads = column.unencoded_byte_array_data_bytes().unwrap_or(0);
        column
            .num_values()
            .saturating_mul(8)
            .saturating_add(payloads)
            .max(column.uncompressed_size())
    };
    group.columns().iter().map(size).fold(0, i64::saturating_add)
}

impl Source {
    fn of(reader: impl RecordBatchReader + 'static) -> Self {
        Self { schema: reader.schema(), avro: None, batches: Box::new(reader) }
    }

    /// Opens a source that is no container file.
    fn foreign(
        job: &Job<'_>,
        selection: &Selection<'_>,
        open: impl FnOnce() -> std::result::Result<Self, ArrowError>,
    ) -> std::result::Result<Self, ArrowError> {
        let Self { schema, mut batches, .. } = catch_damage(open)?.keep(selection)?;
        let avro = select::avro_schema(&schema).filter(|_| job.schema.is_none());
        let next = move || catch_damage(|| batches.next().transpose()).transpose();
        Ok(Self { schema, avro, batches: Box::new(std::iter::from_fn(next)) })
    }

    /// Keeps only the selected columns.
    fn keep(self, selection: &Selection<'_>) -> std::result::Result<Self, ArrowError> {
        if selection.is_all() {
            return Ok(self);
        }
        let schema = selection.schema(&self.schema)?;
        let paths = selection.paths.to_vec();
        let batches = self.batches.map(move |batch| Selection::new(&paths).apply(&batch?));
        Ok(Self { schema, avro: None, batches: Box::new(batches) })
    }
}
