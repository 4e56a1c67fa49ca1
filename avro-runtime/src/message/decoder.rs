//! Reads messages as records.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::cache::{Cache, DEFAULT_CAPACITY};
use super::failure::FailureRun;
use super::readers::{Prepared, Readers};
use super::{Frame, SchemaSource};
use crate::record::{RecordReader, TypedReader};
use crate::{Avro, ResolveOptions, Result, Schema};

/// As many stray messages in a row are unlikely, and so few are quickly read again.
const MAX_SCHEMA_FAILURES: u32 = 100;

/// Reads messages straight into `T`, whichever schema wrote them.
///
/// The first message of each [`SchemaId`](super::SchemaId) asks the source for its schema and plans
/// how to read it. Later ones cost no request and no allocation beyond what `T` owns. Clones share
/// what they have learnt, and so do threads.
///
/// If `T` is an enum of records, a message of any of those records is read as its variant. If `T`
/// borrows, one `Decoder<Order<'static>>` serves input of any lifetime.
///
/// After an error, [`scope`](crate::Error::scope) and
/// [`is_retryable`](crate::Error::is_retryable) say what a consumer should do. Offsets in errors
/// count from the start of the datum.
///
/// `P` is the [`RecordReader`], which you name only for a kind of record of your own.
pub struct Decoder<T, P = TypedReader> {
    readers: Arc<Readers<P>>,
    // Covariant, so that one decoder of a borrowing type serves input of any lifetime.
    reader: PhantomData<fn() -> T>,
}

impl<T: Avro> Decoder<T> {
    /// Makes a decoder that gets writers' schemas from `source`. It knows the fingerprint of `T`'s
    /// own.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] fails.
    pub fn new(source: impl SchemaSource + 'static) -> Result<Self> {
        Self::with_options(source, DecoderOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(
        source: impl SchemaSource + 'static,
        options: DecoderOptions,
    ) -> Result<Self> {
        let prepare: fn(&Schema, _) -> _ = TypedReader::new::<T::Marker>;
        Ok(Self::knowing(Some(T::try_schema()?.clone()), source, options, prepare))
    }
}

impl<T, P> Decoder<T, P> {
    /// Makes a decoder that calls `prepare` once for each schema id, with the writer's schema and
    /// the options for resolving it. The [`RecordReader`] that this returns reads that id's messages.
    pub fn with_reader(
        source: impl SchemaSource + 'static,
        options: DecoderOptions,
        prepare: impl Fn(&Schema, ResolveOptions) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        Self::knowing(None, source, options, prepare)
    }

    /// Makes a decoder that needs no source for the fingerprint of `own_schema`.
    pub(super) fn knowing(
        own_schema: Option<Schema>,
        source: impl SchemaSource + 'static,
        options: DecoderOptions,
        prepare: impl Fn(&Schema, ResolveOptions) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        let readers = Readers {
            cache: Cache::new(options.capacity),
            source: Box::new(source),
            own_schema,
            prepare: Box::new(prepare),
            options: options.resolve,
            failures: Arc::new(FailureRun::new(options.max_schema_failures)),
        };
        Self { readers: Arc::new(readers), reader: PhantomData }
    }

    /// Reads a message that starts with its schema's id. A new id blocks while the source is asked.
    #[inline]
    pub fn decode<'de>(&self, message: &'de [u8]) -> Result<T>
    where
        P: RecordReader<'de, T>,
    {
        self.readers.decode(message, None)
    }

    /// Reads a message as [`decode`](Self::decode) does, but over a value whose strings and vectors
    /// are reused.
    #[inline]
    pub fn decode_in_place<'de>(&self, value: &mut T, message: &'de [u8]) -> Result<()>
    where
        P: RecordReader<'de, T>,
    {
        self.readers.decode_into(value, message, None)
    }

    /// Reads the key or the value of a Kafka record, with its id in a header or in the payload. A
    /// tombstone gives `None`. The arguments are those of
    /// [`Frame::from_kafka`](super::Frame::from_kafka).
    #[inline]
    pub fn decode_kafka<'de>(
        &self,
        payload: Option<&'de [u8]>,
        id_header: Option<&[u8]>,
    ) -> Result<Option<T>>
    where
        P: RecordReader<'de, T>,
    {
        let Some(payload) = payload else { return Ok(None) };
        self.readers.decode(payload, id_header).map(Some)
    }

    /// Reads a record as [`decode_kafka`](Self::decode_kafka) does, but over a value whose strings
    /// and vectors are reused. A tombstone gives `None`, and leaves the value as it was.
    #[inline]
    pub fn decode_kafka_in_place<'de, 'v>(
        &self,
        value: &'v mut T,
        payload: Option<&'de [u8]>,
        id_header: Option<&[u8]>,
    ) -> Result<Option<&'v mut T>>
    where
        P: RecordReader<'de, T>,
    {
        let Some(payload) = payload else { return Ok(None) };
        self.readers.decode_into(value, payload, id_header)?;
        Ok(Some(value))
    }

    /// Reads a message that is taken apart already. This is the way to the framings of AWS Glue and
    /// Apicurio, and to an id that came apart from its message.
    #[inline]
    pub fn decode_frame<'de>(&self, frame: Frame<'de>) -> Result<T>
    where
        P: RecordReader<'de, T>,
    {
        self.readers.decode_frame(frame, Prepared::read)
    }

    /// Reads a frame as [`decode_frame`](Self::decode_frame) does, but over a value whose strings
    /// and vectors are reused.
    #[inline]
    pub fn decode_frame_in_place<'de>(&self, value: &mut T, frame: Frame<'de>) -> Result<()>
    where
        P: RecordReader<'de, T>,
    {
        self.readers.decode_frame(frame, |prepared, datum| prepared.read_into(value, datum))
    }

    /// Does what [`decode_frame`](Self::decode_frame) does, in the manner of
    /// [`decode_async`](Self::decode_async).
    #[cfg(feature = "tokio")]
    pub async fn decode_frame_async<'de>(&self, frame: Frame<'de>) -> Result<T>
    where
        P: RecordReader<'de, T> + Send + Sync + 'static,
    {
        self.readers.decode_async(frame, Prepared::read).await
    }

    /// Does what [`decode_frame_in_place`](Self::decode_frame_in_place) does, in the manner of
    /// [`decode_async`](Self::decode_async).
    #[cfg(feature = "tokio")]
    pub async fn decode_frame_in_place_async<'de>(
        &self,
        value: &mut T,
        frame: Frame<'de>,
    ) -> Result<()>
    where
        P: RecordReader<'de, T> + Send + Sync + 'static,
    {
        self.readers.decode_async(frame, |prepared, datum| prepared.read_into(value, datum)).await
    }

    /// Does what [`decode`](Self::decode) does. A known id never leaves the task, and a new one is
    /// fetched on one of tokio's blocking threads.
    #[cfg(feature = "tokio")]
    pub async fn decode_async<'de>(&self, message: &'de [u8]) -> Result<T>
    where
        P: RecordReader<'de, T> + Send + Sync + 'static,
    {
        self.decode_frame_async(Frame::split(message)?).await
    }

    /// Does what [`decode_kafka`](Self::decode_kafka) does, in the manner of
    /// [`decode_async`](Self::decode_async).
    #[cfg(feature = "tokio")]
    pub async fn decode_kafka_async<'de>(
        &self,
        payload: Option<&'de [u8]>,
        id_header: Option<&[u8]>,
    ) -> Result<Option<T>>
    where
        P: RecordReader<'de, T> + Send + Sync + 'static,
    {
        let Some(payload) = payload else { return Ok(None) };
        self.decode_frame_async(Frame::parse(payload, id_header)?).await.map(Some)
    }
}

impl<T, P> Clone for Decoder<T, P> {
    fn clone(&self) -> Self {
        Self { readers: Arc::clone(&self.readers), reader: PhantomData }
    }
}

impl<T, P> fmt::Debug for Decoder<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}

/// The settings of a [`Decoder`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DecoderOptions {
    capacity: usize,
    resolve: ResolveOptions,
    max_schema_failures: Option<u32>,
}

impl DecoderOptions {
    /// Makes the default options: the specification's rules, the default limits, and room for 1,000
    /// schemas.
    pub fn new() -> Self {
        Self {
            capacity: DEFAULT_CAPACITY,
            resolve: ResolveOptions::new(),
            max_schema_failures: Some(MAX_SCHEMA_FAILURES),
        }
    }

    /// Sets how many writers' schemas the decoder keeps a plan for.
    pub fn capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// Sets how many messages in a row may have a schema that is unknown or can't be read, and still
    /// count as [poison](crate::Error::is_poison). It is 100 at first, and `None` sets no bound.
    ///
    /// A longer run is more likely the consumer's fault, such as wrong credentials or a type that
    /// does not fit the topic, and to skip it would lose the whole topic. Only a message that
    /// decodes ends a run. One that has bad bytes, or holds a record of another name than the
    /// reader's, does not count. Clones of a decoder share one count.
    pub fn max_schema_failures(self, max_schema_failures: Option<u32>) -> Self {
        Self { max_schema_failures, ..self }
    }

    /// Sets how each writer's schema is resolved, and the limits for each message.
    pub fn resolve(self, resolve: ResolveOptions) -> Self {
        Self { resolve, ..self }
    }

    /// Returns the limits for each message, for `avro-arrow`.
    #[doc(hidden)]
    pub fn message_limits(&self) -> &crate::Limits {
        &self.resolve.limits
    }
}

impl Default for DecoderOptions {
    fn default() -> Self {
        Self::new()
    }
}
