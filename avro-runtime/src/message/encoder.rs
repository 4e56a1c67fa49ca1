//! Writes records as messages.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use avro_idl::ir::Kind;

use super::SchemaId;
use crate::record::{Output, RecordWriter, TypedWriter};
use crate::{Avro, Error, ErrorKind, Limits, Result, Schema, datum, wire};

/// Writes values of `T` as messages. It knows its ids from the start, so it never does I/O.
///
/// It takes any Rust type that was generated for the same Avro type, such as `PersonRef` for
/// `Person`, and is cheap to clone and to share between threads.
///
/// `P` is the [`RecordWriter`], which you name only for a kind of record of your own.
pub struct Encoder<T: ?Sized, P = TypedWriter<T>> {
    records: P,
    layout: Layout,
    limits: Limits,
    writer: PhantomData<fn(&T)>,
}

/// Which ids an encoder writes.
#[derive(Clone, Debug)]
pub(super) enum Layout {
    Whole(Arc<Prefix>),
    /// One for each branch of a union, in place of the branch's index.
    PerBranch(Arc<[Prefix]>),
}

/// A schema's id, ready to write.
#[derive(Debug)]
pub(super) struct Prefix {
    bytes: Vec<u8>,
    is_raw: bool,
}

impl<T: Avro + ?Sized> Encoder<T> {
    /// Writes the specification's single-object encoding.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] fails.
    pub fn single_object() -> Result<Self> {
        Self::new(SchemaId::Fingerprint(T::try_schema()?.fingerprint()))
    }

    /// Writes every message under `id`, which must stand for `T`'s schema.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] fails.
    pub fn new(id: SchemaId) -> Result<Self> {
        Ok(Self::with_layout(Layout::whole(T::try_schema()?, id)))
    }

    /// Writes each value of a union, such as an enum of records, as a message of its branch's own
    /// schema, whose id `id_of` gives. For any other type, `id_of` is asked about `T`'s schema.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] or `id_of` fails.
    pub fn per_branch(id_of: impl FnMut(&Schema) -> Result<SchemaId>) -> Result<Self> {
        Layout::per_branch(T::try_schema()?, id_of).map(Self::with_layout)
    }

    /// Makes an encoder from a `layout`, which must have been made for `T`'s schema.
    pub(super) fn with_layout(layout: Layout) -> Self {
        Self { records: TypedWriter::NEW, layout, limits: Limits::DEFAULT, writer: PhantomData }
    }
}

impl<T: ?Sized, P> Encoder<T, P> {
    /// Writes every message with `writer`, under `id`, which must stand for the writer's schema.
    pub fn with_writer(id: SchemaId, writer: P) -> Self
    where
        P: RecordWriter<T>,
    {
        let layout = Layout::whole(writer.schema(), id);
        Self { records: writer, layout, limits: Limits::DEFAULT, writer: PhantomData }
    }

    /// Writes every message with `writer`, in the specification's single-object encoding.
    pub fn single_object_with_writer(writer: P) -> Self
    where
        P: RecordWriter<T>,
    {
        Self::with_writer(SchemaId::Fingerprint(writer.schema().fingerprint()), writer)
    }

    /// Sets the limits for each message.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Appends the message: the id, then the datum. After an error the buffer is as it was.
    #[inline]
    pub fn encode<V>(&self, value: &V, buffer: &mut Vec<u8>) -> Result<()>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let (prefix, start) = (self.prefix(value)?, buffer.len());
        buffer.extend_from_slice(&prefix.bytes);
        self.write_body(prefix, value, buffer).inspect_err(|_| buffer.truncate(start))
    }

    /// Returns the message, in a new vector.
    pub fn encode_to_vec<V>(&self, value: &V) -> Result<Vec<u8>>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let mut buffer = Vec::new();
        self.encode(value, &mut buffer)?;
        Ok(buffer)
    }

    /// Appends the bare payload, and returns the value for the Kafka header
    /// [`KEY_SCHEMA_ID`](super::KEY_SCHEMA_ID) or [`VALUE_SCHEMA_ID`](super::VALUE_SCHEMA_ID).
    /// After an error the buffer is as it was.
    #[inline]
    pub fn encode_with_header<V>(&self, value: &V, buffer: &mut Vec<u8>) -> Result<&[u8]>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let prefix = self.prefix(value)?;
        self.write_body(prefix, value, buffer)?;
        Ok(&prefix.bytes)
    }

    #[inline(always)]
    fn prefix<V>(&self, value: &V) -> Result<&Prefix>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        match &self.layout {
            Layout::Whole(prefix) => Ok(prefix),
            Layout::PerBranch(prefixes) => self
                .records
                .branch(value)
                .and_then(|branch| prefixes.get(branch))
                .ok_or_else(|| {
                    Error::new(ErrorKind::InvalidValue, "the value is in no branch of its union")
                }),
        }
    }

    #[inline(always)]
    fn write_body<V>(&self, prefix: &Prefix, value: &V, buffer: &mut Vec<u8>) -> Result<()>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let start = buffer.len();
        let mut output = Output(wire::Encoder::new(buffer, &self.limits));
        if let (Some(branch), Layout::Whole(_)) = (self.records.branch(value), &self.layout) {
            output.0.index(branch);
        }
        let written = self.records.write(value, &mut output);
        written.map_err(|error| datum::complete(error, self.records.name(), 0, &self.limits))?;
        output.0.commit();
        if prefix.is_raw {
            drop_length(buffer, start);
        }
        Ok(())
    }
}

/// Removes the varint at `start`, whose last byte is the first without the high bit.
fn drop_length(buffer: &mut Vec<u8>, start: usize) {
    let more = buffer[start..].iter().take_while(|&&byte| byte >= 0x80).count();
    buffer.drain(start..=start + more);
}

impl Layout {
    pub(super) fn whole(schema: &Schema, id: SchemaId) -> Self {
        Self::Whole(Arc::new(Prefix::new(schema, id)))
    }

    pub(super) fn per_branch(
        schema: &Schema,
        mut id_of: impl FnMut(&Schema) -> Result<SchemaId>,
    ) -> Result<Self> {
        let Some(branches) = branches(schema) else {
            return Ok(Self::whole(schema, id_of(schema)?));
        };
        let prefixes = branches.iter().map(|branch| Ok(Prefix::new(branch, id_of(branch)?)));
        prefixes.collect::<Result<_>>().map(Self::PerBranch)
    }
}

impl Prefix {
    fn new(schema: &Schema, id: SchemaId) -> Self {
        Self { bytes: id.to_bytes(), is_raw: id.is_raw(schema) }
    }
}

/// Returns each branch as a schema of its own, if `schema` is a union.
pub(super) fn branches(schema: &Schema) -> Option<Vec<Schema>> {
    let Kind::Union(branches) = &schema.root_type().kind else { return None };
    Some(branches.iter().map(|ty| Schema::new(Arc::clone(schema.table()), ty.clone())).collect())
}

impl<T: ?Sized, P: Clone> Clone for Encoder<T, P> {
    fn clone(&self) -> Self {
        let (records, layout) = (self.records.clone(), self.layout.clone());
        Self { records, layout, limits: self.limits, writer: PhantomData }
    }
}

impl<T: ?Sized, P> fmt::Debug for Encoder<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("layout", &self.layout).finish_non_exhaustive()
    }
}
