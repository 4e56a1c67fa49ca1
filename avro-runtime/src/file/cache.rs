//! Shares a parsed schema and its compiled reader between the files that have that schema.

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Header, RawReader, ReadOptions, Reader};
use crate::record::TypedReader;
use crate::{Avro, ResolveOptions, Result, Schema};

const DEFAULT_CAPACITY: usize = 64;

/// Opens many files, and parses and compiles each distinct schema only once. For a file of a few
/// records, that is most of the work.
///
/// Two files share a schema only if their `avro.schema` is the same, byte for byte, so field ids
/// and other properties count. The rest of their headers may differ. Threads can share one cache.
///
/// ```
/// use avro_runtime::file::{ReadOptions, ReaderCache, RowReader, Writer};
/// use avro_runtime::row;
/// # let mut writer = Writer::<i64, _>::new(Vec::new())?;
/// # writer.write(&7_i64)?;
/// # let files = vec![writer.finish()?; 3];
///
/// let typed = ReaderCache::<i64>::new();
/// let rows = ReaderCache::with_reader(ReadOptions::new(), row::Reader::as_written);
/// for file in &files {
///     assert_eq!(typed.open(&file[..])?.next().transpose()?, Some(7));
///     assert!(RowReader::from(rows.open(&file[..])?).next_row()?.is_some());
/// }
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct ReaderCache<T, P = TypedReader> {
    options: ReadOptions,
    capacity: usize,
    prepare: Box<Prepare<P>>,
    /// The most recently used comes first.
    entries: Mutex<VecDeque<Entry<P>>>,
    record: PhantomData<fn() -> T>,
}

type Prepare<P> = dyn Fn(&Schema, ResolveOptions) -> Result<P> + Send + Sync;

struct Entry<P> {
    text: Box<[u8]>,
    schema: Schema,
    records: Arc<P>,
}

impl<T: Avro> ReaderCache<T> {
    /// Makes a cache whose files are read as `T`, with the default options.
    pub fn new() -> Self {
        Self::with_options(ReadOptions::new())
    }

    /// Does what [`new`](Self::new) does, with options.
    pub fn with_options(options: ReadOptions) -> Self {
        let prepare: fn(&Schema, _) -> _ = TypedReader::new::<T::Marker>;
        Self::with_reader(options, prepare)
    }
}

impl<T, P> ReaderCache<T, P> {
    /// Makes a cache that calls `prepare` for each new schema, as [`Reader::with_reader`] does for
    /// each file. This is the way to rows, values and projections.
    pub fn with_reader(
        options: ReadOptions,
        prepare: impl Fn(&Schema, ResolveOptions) -> Result<P> + Send + Sync + 'static,
    ) -> Self {
        let (prepare, entries) = (Box::new(prepare), Mutex::default());
        Self { options, capacity: DEFAULT_CAPACITY, prepare, entries, record: PhantomData }
    }

    /// Sets how many schemas are kept, which is 64 at first. The least recently used makes way,
    /// also when their texts together are longer than [`Limits::schema_size`](crate::Limits).
    #[must_use]
    pub fn capacity(self, capacity: usize) -> Self {
        Self { capacity, ..self }
    }

    /// Reads the header of a file, as [`Reader::with_options`] does.
    pub fn open<R: Read>(&self, source: R) -> Result<Reader<T, R, P>> {
        let mut found = None;
        let known = &mut |text: &[u8]| self.find(text, &mut found);
        let raw = RawReader::knowing(source, self.options.limits, known)?;
        Reader::start(raw, self.options, |header| self.reader_for(header, found))
    }

    /// Does what [`open`](Self::open) does, for tokio.
    #[cfg(feature = "tokio")]
    pub async fn open_async<R: tokio::io::AsyncRead + Unpin>(
        &self,
        source: R,
    ) -> Result<super::AsyncReader<T, R, P>> {
        let mut found = None;
        let known = |text: &[u8]| self.find(text, &mut found);
        let raw = super::AsyncRawReader::knowing(source, self.options.limits, known).await?;
        super::AsyncReader::start(raw, self.options, |header| self.reader_for(header, found))
    }

    /// Returns the schema that has this `text`, and puts its reader into `records`. Comparing is
    /// quicker than hashing, since the first entry is nearly always the one.
    fn find(&self, text: &[u8], records: &mut Option<Arc<P>>) -> Option<Schema> {
        let mut entries = self.lock();
        let position = entries.iter().position(|entry| *entry.text == *text)?;
        let entry = entries.remove(position)?;
        *records = Some(Arc::clone(&entry.records));
        let schema = entry.schema.clone();
        entries.push_front(entry);
        Some(schema)
    }

    /// Returns the reader that was `found`, or else makes and keeps one. No lock is held meanwhile,
    /// so threads that meet a new schema together may each make one.
    fn reader_for(&self, header: &Header, found: Option<Arc<P>>) -> Result<Arc<P>> {
        if let Some(records) = found {
            return Ok(records);
        }
        let (text, schema) = (header.schema_text(), header.schema().clone());
        let records = Arc::new((self.prepare)(&schema, self.options.resolving())?);
        let mut entries = self.lock();
        entries.retain(|entry| *entry.text != *text);
        entries.push_front(Entry { text: text.into(), schema, records: Arc::clone(&records) });
        let mut size = 0;
        let fitting = entries.iter().take(self.capacity).take_while(|entry| {
            size += entry.text.len();
            size <= self.options.limits.schema_size
        });
        let kept = fitting.count();
        entries.truncate(kept);
        Ok(records)
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Entry<P>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Avro> Default for ReaderCache<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, P> fmt::Debug for ReaderCache<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReaderCache").field("schemas", &self.lock().len()).finish_non_exhaustive()
    }
}
