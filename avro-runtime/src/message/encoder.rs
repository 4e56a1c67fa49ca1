//! Writes records as messages.

use std::fmt;
use std::marker::PhantomData;

use super::layout::{Layout, Prefix};
use super::{SchemaId, glue};
use crate::record::{Output, RecordWriter, TypedWriter};
use crate::{Avro, Decode, Encode, Error, ErrorKind, Limits, Result, Schema, datum, wire};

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
    is_compressed: bool,
    writer: PhantomData<fn(&T)>,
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
        Ok(Self::with_layout(TypedWriter::NEW, Layout::whole(T::try_schema()?, id)))
    }

    /// Writes each value of a union, such as an enum of records, as a message of its branch's own
    /// schema, whose id `id_of` gives. For any other type, `id_of` is asked about `T`'s schema.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] or `id_of` fails.
    pub fn per_branch(mut id_of: impl FnMut(&Schema) -> Result<SchemaId>) -> Result<Self> {
        let prefix_of = |schema: &Schema| Ok(Prefix::new(schema, id_of(schema)?));
        Ok(Self::with_layout(TypedWriter::NEW, Layout::per_branch(T::try_schema()?, prefix_of)?))
    }
}

impl<T: ?Sized, P> Encoder<T, P> {
    /// Writes every message with `writer`, under `id`, which must stand for the writer's schema.
    pub fn with_writer(id: SchemaId, writer: P) -> Self
    where
        P: RecordWriter<T>,
    {
        let layout = Layout::whole(writer.schema(), id);
        Self::with_layout(writer, layout)
    }

    /// Makes an encoder from a `layout`, which must have been made for the schema of `records`.
    pub(super) fn with_layout(records: P, layout: Layout) -> Self {
        Self { records, layout, limits: Limits::DEFAULT, is_compressed: false, writer: PhantomData }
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

    /// Compresses the datum of each message that has a [`SchemaId::Glue`], with zlib. No other
    /// framing has compression. It needs the feature `deflate`.
    #[must_use]
    pub fn compressed(self, is_compressed: bool) -> Self {
        Self { is_compressed, ..self }
    }

    /// Appends the message: the id, then the datum. After an error the buffer is as it was.
    #[inline]
    pub fn encode<V>(&self, value: &V, buffer: &mut Vec<u8>) -> Result<()>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let start = buffer.len();
        let written = match self.write(value, buffer, true) {
            Ok(Prefix { id: SchemaId::Glue(_), .. }) if self.is_compressed => {
                glue::compress(buffer, start)
            }
            written => written.map(drop),
        };
        written.inspect_err(|_| buffer.truncate(start))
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
    /// [`KEY_SCHEMA_ID`](super::KEY_SCHEMA_ID) or [`VALUE_SCHEMA_ID`](super::VALUE_SCHEMA_ID),
    /// or for Apicurio's header if the id is Apicurio's. After an error the buffer is as it was.
    #[inline]
    pub fn encode_with_header<V>(&self, value: &V, buffer: &mut Vec<u8>) -> Result<&[u8]>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let start = buffer.len();
        self.write(value, buffer, false).map(Prefix::header).inspect_err(|_| buffer.truncate(start))
    }

    /// Appends the record's id, if `has_id` is set, and its body. The caller cleans up after an error.
    #[inline(always)]
    fn write<V>(&self, value: &V, buffer: &mut Vec<u8>, has_id: bool) -> Result<&Prefix>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let (prefix, index) = match (&self.layout, self.records.branch(value)) {
            (Layout::Whole(prefix), branch) => (&**prefix, branch.or(prefix.branch)),
            (Layout::PerBranch(prefixes), Some(branch)) => {
                let prefix = prefixes.get(branch).ok_or_else(in_no_branch)?;
                (prefix, prefix.branch)
            }
            (Layout::PerBranch(prefixes), None) => {
                return self.write_then_find_branch(prefixes, value, buffer, has_id);
            }
        };
        if has_id {
            buffer.extend_from_slice(&prefix.bytes);
        }
        let start = buffer.len();
        self.write_datum(index, value, buffer)?;
        prefix.finish(buffer, start, &self.limits).map(|()| prefix)
    }

    /// Serves a writer that tells a record's branch only by writing its index.
    #[inline(never)]
    fn write_then_find_branch<'p, V>(
        &self,
        prefixes: &'p [Prefix],
        value: &V,
        buffer: &mut Vec<u8>,
        has_id: bool,
    ) -> Result<&'p Prefix>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let start = buffer.len();
        self.write_datum(None, value, buffer)?;
        let (index, record) = i64::decode_prefix(&buffer[start..])?;
        let prefix = prefixes.get(index as usize).ok_or_else(in_no_branch)?;
        let id = if has_id { &prefix.bytes[..] } else { &[] };
        let index = prefix.branch.map(|branch| (branch as i64).encode_to_vec()).transpose()?;
        let old_index = start..buffer.len() - record.len();
        buffer.splice(old_index, id.iter().copied().chain(index.unwrap_or_default()));
        prefix.finish(buffer, start + id.len(), &self.limits).map(|()| prefix)
    }

    /// Appends the record, after the `index` of a union's branch if there is one.
    #[inline(always)]
    fn write_datum<V>(&self, index: Option<usize>, value: &V, buffer: &mut Vec<u8>) -> Result<()>
    where
        V: ?Sized,
        P: RecordWriter<V>,
    {
        let mut output = Output(wire::Encoder::new(buffer, &self.limits));
        if let Some(index) = index {
            output.0.index(index);
        }
        let written = self.records.write(value, &mut output);
        written.map_err(|error| datum::complete(error, self.records.name(), 0, &self.limits))?;
        output.0.commit();
        Ok(())
    }
}

#[cold]
fn in_no_branch() -> Error {
    Error::new(ErrorKind::InvalidValue, "the value is in no branch of its union")
}

impl<T: ?Sized, P: Clone> Clone for Encoder<T, P> {
    fn clone(&self) -> Self {
        let (records, layout) = (self.records.clone(), self.layout.clone());
        Self { records, layout, ..*self }
    }
}

impl<T: ?Sized, P> fmt::Debug for Encoder<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("layout", &self.layout).finish_non_exhaustive()
    }
}
