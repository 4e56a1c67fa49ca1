//! Gathers records into blocks, and queues the bytes of a file. It does no I/O.

use std::collections::{BTreeSet, VecDeque};
use std::mem;

use super::buffer::LARGE;
use super::frame::{Batch, BlockCompressor, Frame, MAX_PREFIX};
use super::header::{self, CODEC_KEY, Metadata, SCHEMA_KEY};
#[cfg(feature = "rayon")]
use super::parallel::ParallelCompressor;
use super::{Codec, Header, WriteOptions};
use crate::error::{Limit, excerpt};
use crate::record::{Output, RecordWriter};
use crate::wire::Encoder;
use crate::{Error, ErrorKind, Limits, Result, Schema, datum};

pub(super) struct FileBuilder {
    pub(super) header: Header,
    /// The limits for a block that this makes, however well it compresses.
    pub(super) limits: Limits,
    pub(super) codec: Codec,
    open: Batch,
    /// The length of the open batch's bytes at which it is closed.
    full: usize,
    /// What is left of the open batch's budget of items that take no bytes.
    empty_items: usize,
    /// What a record as a whole takes of that budget.
    empty_per_record: usize,
    compressor: BlockCompressor,
    #[cfg(feature = "rayon")]
    parallel: Option<ParallelCompressor>,
    /// What is ready to be written, in order. A failure to compress is reported in its turn.
    ready: VecDeque<Result<Frame>>,
    spare: Vec<Vec<u8>>,
}

impl FileBuilder {
    /// Starts a new file of `schema`, which takes its schema's text and metadata from any `model`.
    pub(super) fn create(
        schema: &Schema,
        model: Option<&Header>,
        options: &WriteOptions,
    ) -> Result<Self> {
        let codec = match (options.codec, model) {
            (None, Some(model)) => model.codec()?,
            (codec, _) => codec.unwrap_or_default(),
        };
        let mut metadata = Metadata::default();
        match model.map(Header::schema_text) {
            Some(text) => metadata.push(SCHEMA_KEY, text),
            None => metadata.push(SCHEMA_KEY, schema.to_json().as_bytes()),
        }
        metadata.push(CODEC_KEY, codec.name().as_bytes());
        let entries = options.entries();
        let replaced: BTreeSet<_> = entries.iter().map(|entry| entry.0).collect();
        let inherited = model.into_iter().flat_map(Header::user_metadata);
        for (key, value) in inherited.filter(|entry| !replaced.contains(entry.0)) {
            metadata.push(key, value);
        }
        for (key, value) in entries {
            if header::is_reserved(key) {
                let why = format!(
                    "the metadata key {} is reserved: it starts with `avro.`",
                    excerpt(key)
                );
                return Err(Error::new(ErrorKind::InvalidValue, why));
            }
            metadata.push(key, value);
        }
        let sync = options.sync_marker.unwrap_or_else(new_sync_marker);
        let mut builder = Self::resume(Header::new(metadata, sync, schema.clone()), options)?;
        let bytes = builder.header.encode(&options.limits)?;
        builder.ready.push_back(Ok(Frame { bytes, start: 0 }));
        Ok(builder)
    }

    /// Goes on with more blocks of the file that has `header`.
    pub(super) fn resume(header: Header, options: &WriteOptions) -> Result<Self> {
        let (codec, limits) = (header.codec()?, options.limits.for_block(0));
        let level =
            codec.level(options.level.filter(|_| options.codec.unwrap_or(codec) == codec))?;
        Ok(Self {
            open: Batch::new(Vec::new()),
            full: MAX_PREFIX.saturating_add(options.block_size.min(limits.block_size).max(1)),
            empty_items: limits.empty_items,
            empty_per_record: header.has_empty_datums().into(),
            compressor: BlockCompressor::new(codec, level)?,
            #[cfg(feature = "rayon")]
            parallel: (options.parallel && codec != Codec::Null)
                .then(|| ParallelCompressor::new(codec, level)),
            ready: VecDeque::new(),
            spare: Vec::new(),
            header,
            limits,
            codec,
        })
    }

    /// Adds `record`, or else changes nothing. Says whether there may now be bytes to write.
    #[inline(always)]
    pub(super) fn push<T: ?Sized>(
        &mut self,
        writer: &impl RecordWriter<T>,
        record: &T,
    ) -> Result<bool> {
        let start = self.open.bytes.len();
        let mut output = Output(Encoder::new(&mut self.open.bytes, &self.limits));
        if let Some(branch) = writer.branch(record) {
            output.0.index(branch);
        }
        let written = writer.write(record, &mut output);
        written.map_err(|error| datum::complete(error, writer.name(), 0, &self.limits))?;
        let counted = self.limits.empty_items - *output.0.empty_items();
        output.0.commit();
        self.end_record(start, counted)
    }

    /// Does what [`Self::push`] does for an encoded datum, which has `counted` empty items.
    pub(super) fn push_datum(&mut self, datum: &[u8], counted: usize) -> Result<bool> {
        let start = self.open.bytes.len();
        self.open.bytes.extend_from_slice(datum);
        self.end_record(start, counted)
    }

    /// Accounts for the record that the open batch has from `start` on.
    #[inline(always)]
    fn end_record(&mut self, start: usize, counted: usize) -> Result<bool> {
        let empty = counted + self.empty_per_record;
        if self.open.bytes.len() >= self.full || empty > self.empty_items {
            return self.overflow(start, empty).map(|()| true);
        }
        self.open.count += 1;
        self.empty_items -= empty;
        Ok(false)
    }

    /// Handles the record from `start` on, which has `empty` items of no bytes and fills the open
    /// batch. If a reader would refuse the batch with it, it starts the next one.
    #[cold]
    #[inline(never)]
    fn overflow(&mut self, start: usize, empty: usize) -> Result<()> {
        let Limits { block_size, empty_items, .. } = self.limits;
        let end = self.open.bytes.len();
        if end - start > block_size || empty > empty_items {
            self.open.bytes.truncate(start);
            let limit = if empty > empty_items { Limit::EmptyItems } else { Limit::BlockSize };
            return Err(Error::limit(limit).under(&self.limits));
        }
        if end - MAX_PREFIX > block_size || empty > self.empty_items {
            let record = self.open.bytes.split_off(start);
            self.close();
            self.open.bytes.extend_from_slice(&record);
        }
        self.open.count += 1;
        self.empty_items -= empty;
        if self.open.bytes.len() >= self.full {
            self.close();
        }
        Ok(())
    }

    /// Ends the open block, if it has any records: Java takes one with none for the file's end.
    pub(super) fn close(&mut self) {
        if self.open.count == 0 {
            return;
        }
        let next = Batch::new(self.spare.pop().unwrap_or_default());
        let batch = mem::replace(&mut self.open, next);
        self.empty_items = self.limits.empty_items;
        #[cfg(feature = "rayon")]
        if let Some(parallel) = &mut self.parallel {
            return self.ready.extend(parallel.submit(batch, *self.header.sync_marker()));
        }
        self.ready.push_back(self.compressor.compress(batch, self.header.sync_marker()));
    }

    /// Closes the open block, and waits until every block is ready to be written.
    pub(super) fn close_and_wait(&mut self) {
        self.close();
        #[cfg(feature = "rayon")]
        self.ready.extend(self.parallel.iter_mut().flat_map(ParallelCompressor::drain));
    }

    /// Adds `count` encoded records as a block of their own.
    pub(super) fn push_block(&mut self, count: u64, records: &[u8]) {
        self.close();
        self.open.bytes.extend_from_slice(records);
        self.open.count = count;
        self.close();
    }

    /// Adds a block that is in the file's codec already.
    pub(super) fn push_compressed(&mut self, count: u64, data: &[u8]) {
        self.close_and_wait();
        let mut batch = Batch { count, ..Batch::new(self.spare.pop().unwrap_or_default()) };
        batch.bytes.extend_from_slice(data);
        self.ready.push_back(Ok(batch.frame(self.header.sync_marker())));
    }

    /// Returns the next bytes to write, if any are ready.
    pub(super) fn output(&mut self) -> Result<Option<&[u8]>> {
        if let Some(Err(_)) = self.ready.front() {
            self.ready.pop_front().transpose()?;
        }
        Ok(self.ready.iter().flatten().next().map(|frame| &frame.bytes[frame.start..]))
    }

    /// Notes that `len` bytes of the [output](Self::output) have been written.
    pub(super) fn written(&mut self, len: usize) {
        let Some(Ok(frame)) = self.ready.front_mut() else { return };
        frame.start += len;
        if frame.start == frame.bytes.len() {
            if frame.bytes.capacity() <= LARGE {
                self.spare.push(mem::take(&mut frame.bytes));
            }
            self.ready.pop_front();
        }
    }
}

/// Returns the error that a writer gives once a block has been lost or cut short.
#[cold]
pub(super) fn already_failed() -> Error {
    Error::new(ErrorKind::Io, "an earlier write failed, so the file is incomplete")
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn new_sync_marker() -> [u8; 16] {
    uuid::Uuid::new_v4().into_bytes()
}

/// Bare WebAssembly has no source of randomness, so each run of a program gets the same markers.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn new_sync_marker() -> [u8; 16] {
    fastrand::u128(..).to_le_bytes()
}
