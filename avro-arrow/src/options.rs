//! The settings of readers and writers.

use std::sync::Arc;

use arrow_schema::SchemaRef;
use avro_runtime::message::DecoderOptions;
use avro_runtime::{Limits, Result, Schema, file};

use crate::schema::{Mapping, derive, incompatible, reader_schema_for};

/// The most that [`ReadOptions::batch_bytes`] can be. The record that fills a batch then has as much
/// room again before a 32-bit offset would overflow.
const MOST_BATCH_BYTES: usize = 1 << 30;

/// How files and messages become batches.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(crate) batch_size: usize,
    pub(crate) batch_bytes: usize,
    pub(crate) mapping: Mapping,
    pub(crate) file: file::ReadOptions,
    pub(crate) messages: DecoderOptions,
    fields: Option<Vec<String>>,
    schema: Option<ReaderSchema>,
}

#[derive(Clone, Debug)]
enum ReaderSchema {
    Avro(Schema),
    Arrow(SchemaRef),
}

impl ReadOptions {
    /// Makes the default options: all fields, in batches of up to 1,024 rows and 64 MiB.
    pub fn new() -> Self {
        Self {
            batch_size: 1024,
            batch_bytes: 64 << 20,
            mapping: Mapping {
                time_zone: "+00:00".into(),
                views: false,
                large_types: false,
                small_decimals: false,
                logical_types: true,
                for_parquet: false,
            },
            file: file::ReadOptions::new(),
            messages: DecoderOptions::new(),
            fields: None,
            schema: None,
        }
    }

    /// Sets the most rows that a batch has, which is at least one.
    pub fn batch_size(self, rows: usize) -> Self {
        Self { batch_size: rows.max(1), ..self }
    }

    /// Ends a batch with the row that takes its columns to so many bytes, which is at most 1 GiB.
    pub fn batch_bytes(self, bytes: usize) -> Self {
        Self { batch_bytes: bytes.clamp(1, MOST_BATCH_BYTES), ..self }
    }

    /// Reads only the fields at `paths`, such as `address.city`, as [`Schema::project`] keeps them.
    /// With a reader's Avro schema, they are paths in that.
    pub fn fields(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { fields: Some(paths.into_iter().map(Into::into).collect()), ..self }
    }

    /// Reads the data as this Avro schema, by the rules of schema resolution.
    pub fn schema(self, reader: &Schema) -> Self {
        Self { schema: Some(ReaderSchema::Avro(reader.clone())), ..self }
    }

    /// Makes batches of exactly this Arrow schema. The data is resolved against what
    /// [`to_avro_schema`](crate::to_avro_schema) gives for it, so a nullable column that the data lacks is all nulls.
    pub fn arrow_schema(self, reader: impl Into<SchemaRef>) -> Self {
        Self { schema: Some(ReaderSchema::Arrow(reader.into())), ..self }
    }

    /// Sets the time zone of timestamps that are instants. It is `+00:00` at first.
    pub fn time_zone(mut self, time_zone: impl Into<Arc<str>>) -> Self {
        self.mapping.time_zone = time_zone.into();
        self
    }

    /// Reads strings as `Utf8View` and bytes as `BinaryView`.
    pub fn views(mut self, views: bool) -> Self {
        self.mapping.views = views;
        self
    }

    /// Reads strings, bytes and arrays as the types with 64-bit offsets. Views take precedence.
    pub fn large_types(mut self, large_types: bool) -> Self {
        self.mapping.large_types = large_types;
        self
    }

    /// Reads decimals of up to 9 digits as `Decimal32`, and of up to 18 as `Decimal64`.
    pub fn small_decimals(mut self, small_decimals: bool) -> Self {
        self.mapping.small_decimals = small_decimals;
        self
    }

    /// Whether logical types count. If not, each is read as its underlying type, which also takes
    /// values that break its rules. It is on at first.
    pub fn logical_types(mut self, logical_types: bool) -> Self {
        self.mapping.logical_types = logical_types;
        self
    }

    /// Uses only types that Parquet has: a union is a struct with a nullable column for each branch,
    /// a record with no fields gets a placeholder, and a `duration` stays 12 bytes.
    pub fn for_parquet(mut self, for_parquet: bool) -> Self {
        self.mapping.for_parquet = for_parquet;
        self
    }

    /// Sets how a file is read: its limits, matching by field id, and what becomes of bad UTF-8.
    pub fn file(self, file: file::ReadOptions) -> Self {
        Self { file, ..self }
    }

    /// Sets the same for messages, and how many of their schemas are kept.
    pub fn messages(self, messages: DecoderOptions) -> Self {
        Self { messages, ..self }
    }

    /// Returns the schema of the batches for data of the `writer`'s schema.
    ///
    /// # Errors
    /// If it has no counterpart in Arrow, as a recursive record has none, or lacks one of the fields.
    pub fn batch_schema(&self, writer: &Schema) -> Result<SchemaRef> {
        let reader = self.reader_schema(Some(writer))?;
        self.columns_of(reader.as_ref().unwrap_or(writer), &Limits::DEFAULT)
    }

    /// Returns the Avro schema to read as, unless that is the `writer`'s own.
    pub(crate) fn reader_schema(&self, writer: Option<&Schema>) -> Result<Option<Schema>> {
        let whole = match (&self.schema, &self.fields) {
            (Some(ReaderSchema::Arrow(_)), Some(_)) => {
                let why =
                    "an Arrow schema says which fields are read, so `fields` can't be set too";
                return Err(incompatible(why));
            }
            (Some(ReaderSchema::Arrow(arrow)), None) => Some(reader_schema_for(arrow, writer)?),
            (Some(ReaderSchema::Avro(avro)), _) => Some(avro.clone()),
            (None, _) => None,
        };
        match (whole.as_ref().or(writer), &self.fields) {
            (Some(schema), Some(paths)) => Ok(Some(schema.project(paths)?)),
            _ => Ok(whole),
        }
    }

    /// Returns the Arrow schema for what [`Self::reader_schema`] has chosen.
    pub(crate) fn columns_of(&self, reader: &Schema, limits: &Limits) -> Result<SchemaRef> {
        match &self.schema {
            Some(ReaderSchema::Arrow(arrow)) => Ok(Arc::clone(arrow)),
            _ => self.mapping.schema(reader, limits).map(Arc::new),
        }
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// How batches become a file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriteOptions {
    pub(crate) file: file::WriteOptions,
    schema: Option<Schema>,
    custom_types: bool,
}

impl WriteOptions {
    /// Makes the default options: the schema of [`to_avro_schema`](crate::to_avro_schema), and the null codec.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes with this Avro schema. Each column goes to the field of its name, and a field that has
    /// no column takes its default.
    pub fn schema(self, schema: &Schema) -> Self {
        Self { schema: Some(schema.clone()), ..self }
    }

    /// Keeps the Arrow types that Avro lacks, such as `UInt8`, as logical types such as
    /// `arrow.uint8`. This crate and arrow-avro read them back as they were.
    pub fn custom_types(self, custom_types: bool) -> Self {
        Self { custom_types, ..self }
    }

    /// Sets the codec, the metadata, the limits and the other options of the file.
    pub fn file(self, file: file::WriteOptions) -> Self {
        Self { file, ..self }
    }

    pub(crate) fn avro_schema(&self, arrow: &arrow_schema::Schema) -> Result<Schema> {
        self.schema.clone().map_or_else(|| derive(arrow, self.custom_types), Ok)
    }
}
