//! Cuts chunks of bytes into datums. It does no I/O.

use std::fmt;
use std::marker::PhantomData;

use super::scanner::Scanner;
use crate::datum::{Input, complete, root_name};
use crate::error::Limit;
use crate::program::{Layout, skip_datum};
use crate::record::{RecordReader, TypedReader, WholeDatum};
use crate::{Avro, Error, ErrorKind, ResolveOptions, Result, Schema};

/// Takes the bytes of a stream in chunks that may end anywhere, and hands out each datum once it is
/// whole. The work is linear, however small the chunks are.
///
/// The limits hold for each datum, and [`Limits::datum_memory`](crate::Limits) also bounds its
/// encoded size, so the decoder holds no more than that and the chunks that are not yet read.
///
/// ```
/// use avro_runtime::stream::DatumDecoder;
///
/// let (mut decoder, mut lengths) = (DatumDecoder::<&str>::new()?, Vec::new());
/// for chunk in [&b"\x06o"[..], b"ne\x0Ath", b"ree"] {
///     decoder.push(chunk);
///     while let Some(datum) = decoder.next_datum()? {
///         lengths.push(datum.read()?.len());
///     }
/// }
/// decoder.finish()?;
/// assert_eq!(lengths, [3, 5]);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
///
/// `P` is the [`RecordReader`], which you name only for rows, values and other kinds of record.
pub struct DatumDecoder<T, P = TypedReader> {
    writer: Schema,
    options: ResolveOptions,
    records: P,
    buffer: Vec<u8>,
    /// Where in the buffer the next datum starts.
    start: usize,
    place: Place,
    state: State,
    record: PhantomData<fn() -> T>,
}

/// What is known of the next datum.
enum State {
    Unseen,
    Unfinished(Scanner),
    /// It has this length.
    Whole(usize),
    /// It has a fault of this kind, which hides where later datums start.
    Failed(ErrorKind),
}

/// Where a datum is in its stream.
#[derive(Clone, Copy, Debug)]
struct Place {
    number: u64,
    offset: u64,
}

impl<T: Avro> DatumDecoder<T> {
    /// Makes a decoder for datums of `T`'s own schema.
    ///
    /// # Errors
    /// If [`Avro::try_schema`] fails.
    pub fn new() -> Result<Self> {
        Self::resolving(T::try_schema()?, ResolveOptions::new())
    }

    /// Makes a decoder that reads datums of the `writer` schema as `T`. The options
    /// `default_missing_tail` and `ignore_trailing_bytes` have no effect, since only the writer's
    /// schema tells where a datum ends.
    ///
    /// # Errors
    /// If no datum of that schema could be a `T`.
    pub fn resolving(writer: &Schema, options: ResolveOptions) -> Result<Self> {
        Self::with_reader(writer, options, TypedReader::new::<T::Marker>)
    }
}

impl<T, P> DatumDecoder<T, P> {
    /// Makes a decoder whose [`RecordReader`] comes from `prepare`, such as
    /// [`row::Reader::as_written`](crate::row::Reader::as_written).
    ///
    /// # Errors
    /// If `prepare` fails.
    pub fn with_reader(
        writer: &Schema,
        options: ResolveOptions,
        prepare: impl FnOnce(&Schema, ResolveOptions) -> Result<P>,
    ) -> Result<Self> {
        Ok(Self {
            records: prepare(writer, options)?,
            writer: writer.clone(),
            options,
            buffer: Vec::new(),
            start: 0,
            place: Place { number: 1, offset: 0 },
            state: State::Unseen,
            record: PhantomData,
        })
    }

    /// Adds the next bytes of the stream.
    pub fn push(&mut self, chunk: &[u8]) {
        if let State::Failed(_) = self.state {
            return;
        }
        // No more bytes are moved than have been read, which keeps the moving linear.
        if self.start >= self.unread().len() {
            self.buffer.drain(..self.start);
            self.start = 0;
        }
        self.buffer.extend_from_slice(chunk);
    }

    /// Returns the next datum, or `None` if more bytes must be pushed first.
    ///
    /// # Errors
    /// If the bytes don't have the structure of a datum, or are past a limit. Nothing tells where
    /// the next datum starts then, so every later call fails too.
    #[inline]
    pub fn next_datum(&mut self) -> Result<Option<StreamDatum<'_, T, P>>> {
        let Some(len) = self.next_len()? else { return Ok(None) };
        let (start, place) = (self.start, self.place);
        self.place = Place { number: place.number + 1, offset: place.offset + len as u64 };
        (self.start, self.state) = (start + len, State::Unseen);
        Ok(Some(StreamDatum { decoder: self, bytes: &self.buffer[start..start + len], place }))
    }

    /// Checks, at the end of the stream, that every byte that was pushed has been handed out.
    ///
    /// # Errors
    /// If the stream ends inside a datum, or a datum was not taken.
    pub fn finish(&self) -> Result<()> {
        if let State::Failed(kind) = self.state {
            return Err(self.failed_before(kind));
        }
        if self.unread().is_empty() {
            return Ok(());
        }
        let untaken = || Error::new(ErrorKind::InvalidValue, "it was pushed, but not taken");
        Err(self.skip().err().unwrap_or_else(untaken).context(self.place))
    }

    /// Returns the length of the next datum, if it is whole.
    #[inline]
    pub(super) fn next_len(&mut self) -> Result<Option<usize>> {
        let found = match self.state {
            State::Whole(len) => return Ok(Some(len)),
            State::Failed(kind) => return Err(self.failed_before(kind)),
            State::Unseen if self.unread().is_empty() => return Ok(None),
            State::Unseen => match self.skip() {
                Err(error) if error.kind() == ErrorKind::Truncated => self.scan(),
                skipped => skipped.map(Some),
            },
            State::Unfinished(_) => self.scan(),
        };
        match found.and_then(|len| len.map(|len| self.check_len(len)).transpose()) {
            Ok(len) => Ok(len.inspect(|&len| self.state = State::Whole(len))),
            Err(error) => {
                self.state = State::Failed(error.kind());
                Err(error.under(&self.options.limits).context(self.place))
            }
        }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    fn skip(&self) -> Result<usize> {
        let (bytes, name) = (self.unread(), root_name(&self.writer));
        Input::Slice(bytes).decode(name, &self.options.limits, false, |input| {
            skip_datum(&self.writer, input).map(|()| bytes.len() - input.rest().len())
        })
    }

    fn scan(&mut self) -> Result<Option<usize>> {
        let (layout, limits) = (Layout::of(&self.writer), &self.options.limits);
        if let State::Unseen = self.state {
            self.state = State::Unfinished(Scanner::new(layout));
        }
        let State::Unfinished(scanner) = &mut self.state else { return Ok(None) };
        let bytes = &self.buffer[self.start..];
        scanner.scan(layout, bytes, limits).map_err(|error| match self.skip() {
            // The skipper knows the field that a fault is in.
            Err(worded) if worded.kind() != ErrorKind::Truncated => worded,
            _ => complete(error, root_name(&self.writer), bytes.len(), limits),
        })
    }

    fn check_len(&self, len: usize) -> Result<usize> {
        match len {
            0 => {
                let why = "the stream has bytes, but a datum of this schema takes none";
                Err(Error::new(ErrorKind::Malformed, why))
            }
            _ if len > self.options.limits.datum_memory => Err(Error::limit(Limit::DatumMemory)),
            _ => Ok(len),
        }
    }

    #[cold]
    fn failed_before(&self, kind: ErrorKind) -> Error {
        Error::new(kind, "the stream can't be read past this datum's fault").context(self.place)
    }
}

impl<T, P> fmt::Debug for DatumDecoder<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DatumDecoder").field("next", &self.place).finish_non_exhaustive()
    }
}

/// One whole datum of a stream. A record that is read from it may borrow from the decoder.
///
/// Its end is known, so the stream can go on after a bad value in it.
pub struct StreamDatum<'de, T, P = TypedReader> {
    decoder: &'de DatumDecoder<T, P>,
    bytes: &'de [u8],
    place: Place,
}

impl<'de, T, P> StreamDatum<'de, T, P> {
    /// Returns the encoded datum.
    pub fn bytes(&self) -> &'de [u8] {
        self.bytes
    }

    /// Reads the datum as a new record.
    #[inline]
    pub fn read(&self) -> Result<T>
    where
        P: RecordReader<'de, T>,
    {
        self.decoder.records.read(self.whole()).map_err(|error| error.context(self.place))
    }

    /// Reads the datum over `record`, and reuses the strings and vectors that it owns.
    #[inline]
    pub fn read_into(&self, record: &mut T) -> Result<()>
    where
        P: RecordReader<'de, T>,
    {
        let read = self.decoder.records.read_into(record, self.whole());
        read.map_err(|error| error.context(self.place))
    }

    #[inline(always)]
    fn whole(&self) -> WholeDatum<'de, 'de> {
        WholeDatum { input: Input::Slice(self.bytes), options: &self.decoder.options }
    }
}

impl<T, P> fmt::Debug for StreamDatum<'_, T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StreamDatum").field("place", &self.place).finish_non_exhaustive()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "datum {} at offset {}", self.number, self.offset)
    }
}
