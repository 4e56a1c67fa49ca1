//! The plans by which one Avro type is read from each writer's schema.

use super::cache::{Cache, Found};
use super::encoder::branches;
use super::{DecoderOptions, Frame, SchemaId, SchemaSource};
use crate::codec::Marker;
use crate::datum::Input;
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
pub(super) struct Reader {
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

    /// The reader for `id`. If the id is new, this blocks while the source is asked.
    #[inline(always)]
    pub(super) fn get(&self, id: SchemaId) -> Result<Found<'_, Reader>> {
        self.cache.get_or_fetch(id, || self.fetch(id))
    }

    /// As [`Self::get`], but a new id is fetched on one of tokio's blocking threads.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(super) async fn get_async(
        self: &std::sync::Arc<Self>,
        id: SchemaId,
    ) -> Result<Found<'_, Reader>> {
        if let Some(found) = self.cache.get(id) {
            return found;
        }
        let readers = std::sync::Arc::clone(self);
        super::blocking::run(move || readers.get(id).map(Found::into_shared))
            .await
            .map(Found::Shared)
    }

    fn fetch(&self, id: SchemaId) -> Result<Reader> {
        let writer = self.source.schema(id)?.or_else(|| self.own_schema(id)).ok_or_else(|| {
            Error::new(ErrorKind::UnknownSchema, format!("no schema is known by {id}"))
        })?;
        let resolution = (self.resolve)(&writer, self.options).map_err(|error| blame(error, id))?;
        Ok(Reader { resolution, is_raw: id.is_raw(&writer) })
    }

    /// A fingerprint of the reader's own schema, or of one of its branches, needs no source.
    fn own_schema(&self, id: SchemaId) -> Option<Schema> {
        let mut known = branches(self.own).unwrap_or_default();
        known.push(self.own.clone());
        known.into_iter().find(|schema| id == SchemaId::Fingerprint(schema.fingerprint()))
    }
}

impl Reader {
    /// `T` must have the marker that the [`Readers`] were made for.
    #[inline(always)]
    pub(super) fn decode<'de, T: Decode<'de>>(&self, frame: Frame<'de>) -> Result<T> {
        match self.is_raw {
            false => self.resolution.decode(Input::Slice(frame.body())),
            true => self.decode_raw(frame.body()),
        }
        .map_err(|error| blame(error, frame.id()))
    }

    /// As [`Self::decode`], over an existing value.
    #[inline(always)]
    pub(super) fn decode_into<'de, T: Decode<'de>>(
        &self,
        value: &mut T,
        frame: Frame<'de>,
    ) -> Result<()> {
        match self.is_raw {
            false => self.resolution.decode_into(value, Input::Slice(frame.body())),
            true => self.decode_raw_into(value, frame.body()),
        }
        .map_err(|error| blame(error, frame.id()))
    }

    // These two are apart so that the decoder of a slice is compiled knowing that it has one.
    #[inline(never)]
    fn decode_raw<'de, T: Decode<'de>>(&self, body: &'de [u8]) -> Result<T> {
        self.resolution.decode(Input::Pieces(Pieces::Raw(body)))
    }

    #[inline(never)]
    fn decode_raw_into<'de, T: Decode<'de>>(&self, value: &mut T, body: &'de [u8]) -> Result<()> {
        self.resolution.decode_into(value, Input::Pieces(Pieces::Raw(body)))
    }
}

#[cold]
fn blame(error: Error, id: SchemaId) -> Error {
    error.context(format_args!("written with schema {id}"))
}
