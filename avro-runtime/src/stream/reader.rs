//! Reads the datums of a stream from `std::io`.

use std::fmt;
use std::io::{self, Read};
use std::iter::FusedIterator;

use super::{DatumDecoder, StreamDatum};
use crate::record::{RecordReader, TypedReader};
use crate::{Avro, Error, Result};

/// The most that is asked of the source at once.
const CHUNK: usize = 32 << 10;

/// Reads datums that lie end to end from a socket, a pipe or a file. It is an iterator of
/// `Result<T>`.
///
/// It buffers for itself, and asks the source for more only while the next datum is unfinished.
/// After an error it ends, unless the source only timed out or would block.
///
/// For another writer's schema, for other limits, or for rows and values, make a [`DatumDecoder`]
/// and give it to [`with_decoder`](Self::with_decoder).
pub struct DatumReader<T, R, P = TypedReader> {
    source: R,
    chunk: Box<[u8]>,
    /// Once there is no decoder, this is the error that is still to be reported, if any.
    decoder: Result<DatumDecoder<T, P>, Option<Error>>,
}

impl<T: Avro, R: Read> DatumReader<T, R> {
    /// Makes a reader of datums of `T`'s own schema. If [`Avro::try_schema`] fails, that error is
    /// the first item.
    pub fn new(source: R) -> Self {
        Self::start(source, DatumDecoder::new())
    }
}

impl<T, R: Read, P> DatumReader<T, R, P> {
    /// Makes a reader that pushes the bytes of `source` into `decoder`.
    pub fn with_decoder(source: R, decoder: DatumDecoder<T, P>) -> Self {
        Self::start(source, Ok(decoder))
    }

    fn start(source: R, decoder: Result<DatumDecoder<T, P>>) -> Self {
        Self { source, chunk: vec![0; CHUNK].into(), decoder: decoder.map_err(Some) }
    }

    /// Returns the next datum, from which a record can borrow, or `None` at the end of the stream.
    ///
    /// # Errors
    /// Those of [`DatumDecoder::next_datum`] and of the source, and if the stream ends inside a
    /// datum.
    pub fn next_datum(&mut self) -> Result<Option<StreamDatum<'_, T, P>>> {
        self.wait_for_datum()?;
        match &mut self.decoder {
            Ok(decoder) => decoder.next_datum(),
            Err(unreported) => unreported.take().map_or(Ok(None), Err),
        }
    }

    /// Reads until the decoder has a whole datum, or is given up. It returns only an error after
    /// which reading can go on.
    fn wait_for_datum(&mut self) -> Result<()> {
        use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
        let Ok(decoder) = &mut self.decoder else { return Ok(()) };
        let failure = loop {
            match decoder.next_len() {
                Ok(Some(_)) => return Ok(()),
                Ok(None) => {}
                Err(error) => break Some(error),
            }
            match self.source.read(&mut self.chunk) {
                Ok(0) => break decoder.finish().err(),
                Ok(len) => decoder.push(&self.chunk[..len]),
                Err(error) => match error.kind() {
                    Interrupted => {}
                    TimedOut | WouldBlock => return Err(error.into()),
                    _ => break Some(error.into()),
                },
            }
        };
        self.decoder = Err(failure);
        Ok(())
    }
}

impl<T, R: Read, P: for<'de> RecordReader<'de, T>> Iterator for DatumReader<T, R, P> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let record = match self.next_datum() {
            Ok(datum) => datum?.read(),
            Err(error) => return Some(Err(error)),
        };
        Some(record.inspect_err(|_| self.decoder = Err(None)))
    }
}

impl<T, R: Read, P: for<'de> RecordReader<'de, T>> FusedIterator for DatumReader<T, R, P> {}

impl<T, R, P> fmt::Debug for DatumReader<T, R, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DatumReader").field("decoder", &self.decoder).finish_non_exhaustive()
    }
}
