//! The record readers of a decoder, one for each schema id that it has met.

use std::sync::Arc;

use super::cache::{Cache, Found};
use super::failure::FailureRun;
use super::layout::branches;
use super::{Frame, SchemaId, SchemaSource};
use crate::datum::Input;
use crate::error::Blame;
use crate::record::{DatumSource, RecordReader, WholeDatum};
use crate::resolver::blame_for_mismatch;
use crate::wire::Pieces;
use crate::{Decode, Error, ErrorKind, ResolveOptions, Result, Schema};

/// Makes the record reader for a writer's schema.
type Prepare<P> = dyn Fn(&Schema, ResolveOptions) -> Result<P> + Send + Sync;

/// What the clones of a decoder share. It does not name the records' type, so another thread can
/// fill it even if they borrow.
pub(super) struct Readers<P> {
    pub(super) cache: Cache<Prepared<P>>,
    pub(super) source: Box<dyn SchemaSource>,
    /// The reader's schema, if there is one.
    pub(super) own_schema: Option<Schema>,
    pub(super) prepare: Box<Prepare<P>>,
    pub(super) options: ResolveOptions,
    pub(super) failures: Arc<FailureRun>,
}

/// What it takes to read the messages of one id.
pub(super) struct Prepared<P> {
    id: SchemaId,
    records: P,
    /// Whether the body is a `bytes` with no length in front.
    is_raw: bool,
    /// If the writer's schema is a union, what it means that each branch can't be read.
    branch_blames: Vec<Blame>,
    failures: Arc<FailureRun>,
}

impl<P> Readers<P> {
    /// Reads a message as a new record.
    #[inline(always)]
    pub(super) fn decode<'de, T>(&self, payload: &'de [u8], header: Option<&[u8]>) -> Result<T>
    where
        P: RecordReader<'de, T>,
    {
        match self.fast_path(payload, header) {
            Some((prepared, datum)) => prepared.read(datum),
            None => self.slow_path(payload, header, |prepared, datum| prepared.read(datum)),
        }
    }

    /// Reads a message into a record that exists.
    #[inline(always)]
    pub(super) fn decode_into<'de, T>(
        &self,
        record: &mut T,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Result<()>
    where
        P: RecordReader<'de, T>,
    {
        match self.fast_path(payload, header) {
            Some((prepared, datum)) => prepared.read_into(record, datum),
            None => {
                self.slow_path(payload, header, |prepared, datum| prepared.read_into(record, datum))
            }
        }
    }

    /// Calls `read` for a message that is taken apart already.
    #[inline]
    pub(super) fn decode_frame<'de, T>(
        &self,
        frame: Frame<'de>,
        read: impl FnOnce(&Prepared<P>, WholeDatum<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        self.finish(frame, self.get(frame.id()), read)
    }

    /// As [`Self::decode_frame`], but fetches a new id on one of tokio's blocking threads.
    #[cfg(feature = "tokio")]
    #[inline]
    pub(super) async fn decode_async<'de, T>(
        self: &Arc<Self>,
        frame: Frame<'de>,
        read: impl FnOnce(&Prepared<P>, WholeDatum<'de, '_>) -> Result<T>,
    ) -> Result<T>
    where
        P: Send + Sync + 'static,
    {
        let prepared = match self.cache.get(frame.id()) {
            Some(known) => known,
            None => {
                let (readers, id) = (Arc::clone(self), frame.id());
                let fetch = move || readers.get(id).map(Found::into_shared);
                super::blocking::run(fetch).await.map(Found::Shared)
            }
        };
        self.finish(frame, prepared, read)
    }

    /// Calls `read` if the frame's id has a reader, and keeps count of the messages that have none.
    #[inline(always)]
    fn finish<'de, T>(
        &self,
        frame: Frame<'de>,
        prepared: Result<Found<'_, Prepared<P>>>,
        read: impl FnOnce(&Prepared<P>, WholeDatum<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        let prepared = prepared.map_err(|error| self.failures.count(error))?;
        read(&prepared, self.datum(frame, prepared.is_raw)).inspect(|_| self.failures.end())
    }

    /// Serves the usual case: a pinned id, an ordinary datum, and no run of failures to end. Any
    /// other case starts afresh, out of line, so that this one keeps nothing for it.
    #[inline(always)]
    fn fast_path<'de>(
        &self,
        payload: &'de [u8],
        header: Option<&[u8]>,
    ) -> Option<(&Prepared<P>, WholeDatum<'de, '_>)> {
        let frame = Frame::try_parse(payload, header)?;
        let prepared = self.cache.get_pinned(frame.id())?;
        (!prepared.is_raw && self.failures.is_empty())
            .then_some((prepared, self.datum(frame, false)))
    }

    #[cold]
    #[inline(never)]
    fn slow_path<'de, T>(
        &self,
        payload: &'de [u8],
        header: Option<&[u8]>,
        read: impl FnOnce(&Prepared<P>, WholeDatum<'de, '_>) -> Result<T>,
    ) -> Result<T> {
        self.decode_frame(Frame::parse(payload, header)?, read)
    }

    #[inline(always)]
    fn datum<'de>(&self, frame: Frame<'de>, is_raw: bool) -> WholeDatum<'de, '_> {
        let input = match is_raw {
            true => Input::Pieces(Pieces::Raw(frame.body())),
            false => Input::Slice(frame.body()),
        };
        WholeDatum { input, options: &self.options }
    }

    /// Returns the reader for `id`. If the id is new, this blocks while the source is asked.
    fn get(&self, id: SchemaId) -> Result<Found<'_, Prepared<P>>> {
        self.cache.get_or_fetch(id, || self.fetch(id))
    }

    fn fetch(&self, id: SchemaId) -> Result<Prepared<P>> {
        let writer = self.source.schema(id)?.or_else(|| self.find_in_own(id)).ok_or_else(|| {
            Error::new(ErrorKind::UnknownSchema, format!("no schema is known by {id}"))
        })?;
        let records = (self.prepare)(&writer, self.options).map_err(|error| with_id(error, &id))?;
        let blame = |branch: &Schema| match &self.own_schema {
            Some(own) => blame_for_mismatch(branch, own),
            None if branch.full_name().is_some() => Blame::OtherRecord,
            None => Blame::Schema,
        };
        let branch_blames = branches(&writer).iter().flatten().map(blame).collect();
        let failures = Arc::clone(&self.failures);
        Ok(Prepared { id, records, is_raw: id.is_raw(&writer), branch_blames, failures })
    }

    /// A fingerprint of the reader's own schema, or of one of its branches, needs no source.
    /// But it says nothing of the writer's field ids.
    fn find_in_own(&self, id: SchemaId) -> Option<Schema> {
        let own = self.own_schema.as_ref().filter(|_| !self.options.match_field_ids)?;
        let mut known = branches(own).unwrap_or_default();
        known.push(own.clone());
        known.into_iter().find(|schema| id == SchemaId::Fingerprint(schema.fingerprint()))
    }
}

impl<P> Prepared<P> {
    #[inline(always)]
    pub(super) fn read<'de, T>(&self, datum: WholeDatum<'de, '_>) -> Result<T>
    where
        P: RecordReader<'de, T>,
    {
        let body = datum.whole();
        self.records.read(datum).map_err(|error| self.fail(error, body))
    }

    #[inline(always)]
    pub(super) fn read_into<'de, T>(&self, record: &mut T, datum: WholeDatum<'de, '_>) -> Result<()>
    where
        P: RecordReader<'de, T>,
    {
        let body = datum.whole();
        self.records.read_into(record, datum).map_err(|error| self.fail(error, body))
    }

    /// Completes the error of a message with this `body`. A branch or a symbol that the reader can't
    /// take is found only now, but every message may hold it, so it counts as the schema's fault.
    #[cold]
    #[inline(never)]
    fn fail(&self, error: Error, body: Option<&[u8]>) -> Error {
        let error = with_id(error, &self.id);
        if error.kind() != ErrorKind::Incompatible {
            return error;
        }
        let index = body.and_then(|body| i64::decode_prefix(body).ok());
        let blame = index.and_then(|(index, _)| self.branch_blames.get(index as usize));
        self.failures.count(error.blaming(blame.copied().unwrap_or(Blame::Schema)))
    }
}

#[cold]
fn with_id(error: Error, id: &SchemaId) -> Error {
    error.context(format_args!("written with schema {id}"))
}
