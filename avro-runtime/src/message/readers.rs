//! The plans by which one Avro type is read from each writer's schema.

use super::cache::{Cache, Found};
use super::encoder::branches;
use super::{DecoderOptions, Frame, SchemaId, SchemaSource};
use crate::codec::Marker;
use crate::datum::{Fresh, Input};
use crate::resolver::Resolution;
use crate::wire::Pieces;
use crate::{Decode, Error, ErrorKind, ResolveOptions, Result, Schema, describe};

/// What the clones of a decoder share. It names no Rust type, so another thread can fill it.
pub(super) struct Readers {
    cache: Cache<Reader>,
    source: Box<dyn SchemaSource>,
    own: &'static Schema,
    resolve: fn(&Schema, ResolveOptions) -> Result<Resolution>,
    options: ResolveOptions,
}

/// Reads the messages of one id.
struct Reader {
    id: SchemaId,
    resolution: Resolution,
    is_raw: bool,
}

impl Readers {
    pub(super) fn new<M: Marker>(
        source: Box<dyn SchemaSource>,
        options: DecoderOptions,
    ) -> Result<Self> {
        Ok(Self {
            cache: Cache::new(options.capacity),
            source,
            own: &describe::cached::<M>()?.schema,
            resolve: Resolution::new::<M>,
            options: options.resolve,
        })
    }

    /// Reads a message. `T` must have the marker that this was made for.
    #[inline(always)]
    pub(super) fn decode<'de, T: Decode<'de>>(
        &self,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Result<T> {
        match self.quick(payload, header) {
            Some((reader, datum)) => reader.decode(Input::Slice(datum)),
            None => self.decode_slowly(payload, header),
        }
    }

    /// As [`Self::decode`], over an existing value.
    #[inline(always)]
    pub(super) fn decode_into<'de, T: Decode<'de>>(
        &self,
        value: &mut T,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Result<()> {
        match self.quick(payload, header) {
            Some((reader, datum)) => reader.decode_into(value, Input::Slice(datum)),
            None => self.decode_into_slowly(value, payload, header),
        }
    }

    /// The usual case: a pinned id, and an ordinary datum. Any other starts afresh, out of line, so
    /// that this one keeps nothing for it.
    #[inline(always)]
    fn quick<'de>(
        &self,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Option<(&Reader, &'de [u8])> {
        let frame = Frame::try_parse(payload, header)?;
        let reader = self.cache.get_pinned(frame.id())?;
        (!reader.is_raw).then_some((reader, frame.body()))
    }

    #[cold]
    #[inline(never)]
    fn decode_slowly<'de, T: Decode<'de>>(
        &self,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Result<T> {
        let frame = Frame::parse(payload, header)?;
        let reader = self.get(frame.id())?;
        reader.decode(reader.input(frame))
    }

    #[cold]
    #[inline(never)]
    fn decode_into_slowly<'de, T: Decode<'de>>(
        &self,
        value: &mut T,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Result<()> {
        let frame = Frame::parse(payload, header)?;
        let reader = self.get(frame.id())?;
        reader.decode_into(value, reader.input(frame))
    }

    /// As [`Self::decode`], but a new id is fetched on one of tokio's blocking threads.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(super) async fn decode_async<'de, T: Decode<'de>>(
        self: &std::sync::Arc<Self>,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Result<T> {
        if let Some((reader, datum)) = self.quick(payload, header) {
            return reader.decode(Input::Slice(datum));
        }
        let frame = Frame::parse(payload, header)?;
        let reader = match self.cache.get(frame.id()) {
            Some(known) => known?,
            None => {
                let (readers, id) = (std::sync::Arc::clone(self), frame.id());
                let fetch = move || readers.get(id).map(Found::into_shared);
                Found::Shared(super::blocking::run(fetch).await?)
            }
        };
        reader.decode(reader.input(frame))
    }

    /// The reader for `id`. If the id is new, this blocks while the source is asked.
    fn get(&self, id: SchemaId) -> Result<Found<'_, Reader>> {
        self.cache.get_or_fetch(id, || self.fetch(id))
    }

    fn fetch(&self, id: SchemaId) -> Result<Reader> {
        let writer = self.source.schema(id)?.or_else(|| self.own_schema(id)).ok_or_else(|| {
            Error::new(ErrorKind::UnknownSchema, format!("no schema is known by {id}"))
        })?;
        let resolution =
            (self.resolve)(&writer, self.options).map_err(|error| blame(error, &id))?;
        Ok(Reader { id, resolution, is_raw: id.is_raw(&writer) })
    }

    /// A fingerprint of the reader's own schema, or of one of its branches, needs no source.
    fn own_schema(&self, id: SchemaId) -> Option<Schema> {
        let mut known = branches(self.own).unwrap_or_default();
        known.push(self.own.clone());
        known.into_iter().find(|schema| id == SchemaId::Fingerprint(schema.fingerprint()))
    }
}

impl Reader {
    #[inline]
    fn input<'de>(&self, frame: Frame<'de>) -> Input<'de, 'de> {
        match self.is_raw {
            true => Input::Pieces(Pieces::Raw(frame.body())),
            false => Input::Slice(frame.body()),
        }
    }

    #[inline(always)]
    fn decode<'de, T: Decode<'de>>(&self, input: Input<'de, '_>) -> Result<T> {
        self.resolution.read(Fresh::VALUE, input).map_err(|error| blame(error, &self.id))
    }

    #[inline(always)]
    fn decode_into<'de, T: Decode<'de>>(&self, value: &mut T, input: Input<'de, '_>) -> Result<()> {
        self.resolution.read(value, input).map_err(|error| blame(error, &self.id))
    }
}

#[cold]
fn blame(error: Error, id: &SchemaId) -> Error {
    error.context(format_args!("written with schema {id}"))
}
