//! Writing a Rust type as messages.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use avro_idl::ir::Kind;

use super::SchemaId;
use crate::codec::{EncodeAs, Marker};
use crate::{Avro, Encode, Error, ErrorKind, Limits, Result, Schema, datum, wire};

/// Writes values of `T` as messages. It knows its ids from the start, so it never does I/O.
///
/// It takes any Rust type that was generated for the same Avro type, such as `PersonRef` for
/// `Person`, and is cheap to clone and to share between threads.
pub struct Encoder<T: ?Sized> {
    layout: Layout,
    limits: Limits,
    writer: PhantomData<fn(&T)>,
}

/// Which ids an encoder writes.
#[derive(Clone, Debug)]
pub(super) enum Layout {
    Whole(Arc<Label>),
    /// One for each branch of a union, in place of the branch's index.
    PerBranch(Arc<[Label]>),
}

/// A schema's id, ready to write.
#[derive(Debug)]
pub(super) struct Label {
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

    /// For a union, such as an enum of records: writes each value as a message of its branch's own
    /// schema, whose id `id_of` gives. For any other type, `id_of` is asked about `T`'s schema.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] or `id_of` fails.
    pub fn per_branch(id_of: impl FnMut(&Schema) -> Result<SchemaId>) -> Result<Self> {
        Layout::per_branch(T::try_schema()?, id_of).map(Self::with_layout)
    }

    /// `layout` must have been made for `T`'s schema.
    pub(super) fn with_layout(layout: Layout) -> Self {
        Self { layout, limits: Limits::DEFAULT, writer: PhantomData }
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
        V: Encode<Marker = T::Marker> + ?Sized,
    {
        let (label, start) = (self.label(value)?, buffer.len());
        buffer.extend_from_slice(&label.bytes);
        self.write_body(label, value, buffer).inspect_err(|_| buffer.truncate(start))
    }

    /// The message, in a new vector.
    pub fn encode_to_vec<V>(&self, value: &V) -> Result<Vec<u8>>
    where
        V: Encode<Marker = T::Marker> + ?Sized,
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
        V: Encode<Marker = T::Marker> + ?Sized,
    {
        let label = self.label(value)?;
        self.write_body(label, value, buffer)?;
        Ok(&label.bytes)
    }

    #[inline(always)]
    fn label<V: EncodeAs<T::Marker> + ?Sized>(&self, value: &V) -> Result<&Label> {
        match &self.layout {
            Layout::Whole(label) => Ok(label),
            Layout::PerBranch(labels) => labels.get(value.branch()).ok_or_else(|| {
                Error::new(ErrorKind::InvalidValue, "the value is in no branch of its union")
            }),
        }
    }

    #[inline(always)]
    fn write_body<V>(&self, label: &Label, value: &V, buffer: &mut Vec<u8>) -> Result<()>
    where
        V: EncodeAs<T::Marker> + ?Sized,
    {
        let start = buffer.len();
        let mut out = wire::Encoder::new(buffer, &self.limits);
        if T::Marker::BRANCHES.is_some() && matches!(self.layout, Layout::Whole(_)) {
            out.index(value.branch());
        }
        let written = value.encode_as(&mut out);
        written.map_err(|error| datum::complete(error, T::Marker::NAME, 0, &self.limits))?;
        out.commit();
        if label.is_raw {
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
        Self::Whole(Arc::new(Label::new(schema, id)))
    }

    pub(super) fn per_branch(
        schema: &Schema,
        mut id_of: impl FnMut(&Schema) -> Result<SchemaId>,
    ) -> Result<Self> {
        let Some(branches) = branches(schema) else {
            return Ok(Self::whole(schema, id_of(schema)?));
        };
        let labels = branches.iter().map(|branch| Ok(Label::new(branch, id_of(branch)?)));
        labels.collect::<Result<_>>().map(Self::PerBranch)
    }
}

impl Label {
    fn new(schema: &Schema, id: SchemaId) -> Self {
        Self { bytes: id.to_bytes(), is_raw: id.is_raw(schema) }
    }
}

/// Each branch as a schema of its own, if `schema` is a union.
pub(super) fn branches(schema: &Schema) -> Option<Vec<Schema>> {
    let Kind::Union(branches) = &schema.root_type().kind else { return None };
    Some(branches.iter().map(|ty| Schema::new(Arc::clone(schema.table()), ty.clone())).collect())
}

impl<T: ?Sized> Clone for Encoder<T> {
    fn clone(&self) -> Self {
        Self { layout: self.layout.clone(), limits: self.limits, writer: PhantomData }
    }
}

impl<T: ?Sized> fmt::Debug for Encoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("layout", &self.layout).finish_non_exhaustive()
    }
}
