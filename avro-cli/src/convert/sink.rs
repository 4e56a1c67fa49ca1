//! Writes batches in any format.

use arrow_array::RecordBatch;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions, StreamWriter};
use arrow_schema::{ArrowError, DataType, IntervalUnit, SchemaRef};
use avro_arrow::{ReadOptions, Reader, WriteOptions, Writer};
use avro_runtime::file;

use super::format::{Compression, Format};
use super::parquet_writer::ParquetWriter;
use super::{Job, external};
use crate::output::Output;

type Result<T = ()> = std::result::Result<T, ArrowError>;

pub(super) enum Sink<'o> {
    Avro(Writer<&'o mut Output>),
    Parquet(ParquetWriter<&'o mut Output>, Option<Reshaper>),
    ArrowFile(FileWriter<&'o mut Output>),
    ArrowStream(StreamWriter<&'o mut Output>),
}

impl<'o> Sink<'o> {
    pub(super) fn new(job: &Job<'_>, schema: SchemaRef, output: &'o mut Output) -> Result<Self> {
        Ok(match &job.compression {
            Compression::Avro(options) => {
                let is_kept = |key: &str| {
                    job.schema.is_none() && !key.starts_with("avro.") && !key.starts_with("ARROW:")
                };
                let entries = schema.metadata.iter().filter(|(key, _)| is_kept(key));
                let file = entries
                    .fold(options.clone(), |file, (key, value)| file.metadata(key, value.as_str()));
                let options =
                    job.schema.iter().fold(WriteOptions::new().file(file), WriteOptions::schema);
                Self::Avro(Writer::with_options(output, schema, options).map_err(external)?)
            }
            &Compression::Parquet(codec) => {
                let reshaper = Reshaper::if_needed(&schema, job).map_err(external)?;
                let schema = reshaper.as_ref().map_or(schema, |reshaper| reshaper.schema.clone());
                Self::Parquet(ParquetWriter::new(output, schema, codec)?, reshaper)
            }
            &Compression::Arrow(codec) => {
                let options = IpcWriteOptions::default().try_with_compression(codec)?;
                match job.target {
                    Format::Arrow => {
                        Self::ArrowFile(FileWriter::try_new_with_options(output, &schema, options)?)
                    }
                    _ => Self::ArrowStream(StreamWriter::try_new_with_options(
                        output, &schema, options,
                    )?),
                }
            }
        })
    }

    pub(super) fn write(&mut self, batch: &RecordBatch) -> Result {
        match self {
            Self::Avro(writer) => writer.write(batch).map_err(external),
            Self::Parquet(writer, None) => Ok(writer.write(batch)?),
            Self::Parquet(writer, Some(reshaper)) => {
                let file = reshaper.to_avro(batch).map_err(external)?;
                let mut batches =
                    Reader::with_options(&file[..], reshaper.read.clone()).map_err(external)?;
                batches.try_for_each(|batch| Ok(writer.write(&batch?)?))
            }
            Self::ArrowFile(writer) => writer.write(batch),
            Self::ArrowStream(writer) => writer.write(batch),
        }
    }

    pub(super) fn finish(self) -> Result {
        match self {
            Self::Avro(writer) => writer.finish().map(drop).map_err(external),
            Self::Parquet(writer, _) => Ok(writer.finish()?),
            Self::ArrowFile(mut writer) => writer.finish(),
            Self::ArrowStream(mut writer) => writer.finish(),
        }
    }
}

/// Takes batches with a type that Parquet lacks through Avro, to give them the shapes that a
/// container file of the same records would get.
pub(super) struct Reshaper {
    write: WriteOptions,
    read: ReadOptions,
    schema: SchemaRef,
}

impl Reshaper {
    fn if_needed(schema: &SchemaRef, job: &Job<'_>) -> avro_runtime::Result<Option<Self>> {
        let is_lacking = |data_type: &DataType| match data_type {
            DataType::Struct(fields) => fields.is_empty(),
            DataType::Union(..)
            | DataType::FixedSizeBinary(0)
            | DataType::Interval(IntervalUnit::MonthDayNano) => true,
            _ => false,
        };
        let fields = schema.flattened_fields();
        if !fields.is_empty() && !fields.iter().any(|field| is_lacking(field.data_type())) {
            return Ok(None);
        }
        let avro = avro_arrow::to_avro_schema(schema)?;
        let write =
            WriteOptions::new().schema(&avro).file(file::WriteOptions::new().limits(*job.limits));
        let read = ReadOptions::new().time_zone("UTC").for_parquet(true).file(job.read);
        let mut reshaped = read.batch_schema(&avro)?.as_ref().clone();
        let others = schema.metadata.iter().filter(|(key, _)| !key.starts_with("avro."));
        reshaped.metadata.extend(others.map(|(key, value)| (key.clone(), value.clone())));
        Ok(Some(Self { write, read, schema: reshaped.into() }))
    }

    fn to_avro(&self, batch: &RecordBatch) -> avro_runtime::Result<Vec<u8>> {
        let mut writer = Writer::with_options(Vec::new(), batch.schema(), self.write.clone())?;
        writer.write(batch)?;
        writer.finish()
    }
}
