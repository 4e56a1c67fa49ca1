//! The framing of AWS Glue Schema Registry, in which the datum may be compressed with zlib.

use uuid::Uuid;

use super::id::{GLUE, GLUE_UNCOMPRESSED};
use super::{Frame, SchemaId};
use crate::{Error, ErrorKind, Limits, Result};

const ZLIB: u8 = 5;
const HEADER_LEN: usize = 18;

impl<'a> Frame<'a> {
    /// Takes apart a message of AWS Glue. If its datum is compressed, it is decompressed into
    /// `buffer`, which can serve message after message, up to [`Limits::datum_memory`].
    ///
    /// ```
    /// use avro_runtime::Limits;
    /// use avro_runtime::message::{Decoder, Encoder, Frame, SchemaId, SchemaStore};
    /// use avro_runtime::prelude::*;
    ///
    /// let (id, mut store) = (SchemaId::Glue(Default::default()), SchemaStore::new());
    /// store.insert(id, String::schema())?;
    /// let message = Encoder::<str>::new(id)?.encode_to_vec("weir")?;
    ///
    /// let (decoder, mut buffer) = (Decoder::<&str>::new(store)?, Vec::new());
    /// let frame = Frame::split_glue(&message, &mut buffer, &Limits::DEFAULT)?;
    /// assert_eq!(decoder.decode_frame(frame)?, "weir");
    /// # Ok::<(), avro_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the header or the compressed data is wrong, or this build lacks the feature `deflate`
    /// that a compressed message needs.
    pub fn split_glue(message: &'a [u8], buffer: &'a mut Vec<u8>, limits: &Limits) -> Result<Self> {
        match Self::split_glue_prefix(message, buffer, limits)? {
            (_, Some(rest @ [_, ..])) => {
                let why = format!("{} bytes left over after the zlib data", rest.len());
                Err(Error::new(ErrorKind::Malformed, why))
            }
            (frame, _) => Ok(frame),
        }
    }

    /// Does what [`split_glue`](Self::split_glue) does, for the message that `bytes` start with.
    /// If that is compressed, its end is known, and the bytes after it are returned too.
    #[doc(hidden)]
    pub fn split_glue_prefix(
        bytes: &'a [u8],
        buffer: &'a mut Vec<u8>,
        limits: &Limits,
    ) -> Result<(Self, Option<&'a [u8]>)> {
        if let Some(first) = bytes.first().filter(|&&first| first != GLUE) {
            let why = format_args!("the message starts with {first:02X}, not with 03 (AWS Glue)");
            return Err(Error::new(ErrorKind::Malformed, why));
        }
        let Some((&[_, compression, version @ ..], body)) = bytes.split_first_chunk::<HEADER_LEN>()
        else {
            let len = bytes.len();
            let why = format_args!("the message ends after {len} of the 18 bytes of Glue's header");
            return Err(Error::new(ErrorKind::Truncated, why));
        };
        let id = SchemaId::Glue(Uuid::from_bytes(version));
        match compression {
            GLUE_UNCOMPRESSED => Ok((Self::new(id, body), None)),
            ZLIB => {
                let (datum, rest) = zlib::decompress(body, buffer, limits)?;
                Ok((Self::new(id, datum), Some(rest)))
            }
            other => {
                let why = format_args!("Glue's compression is {other:02X}, not 00 or 05 (zlib)");
                Err(Error::new(ErrorKind::Malformed, why))
            }
        }
    }
}

/// Compresses the datum of the message that `buffer` has from `start` on.
pub(super) fn compress(buffer: &mut Vec<u8>, start: usize) -> Result<()> {
    buffer[start + 1] = ZLIB;
    zlib::compress(buffer, start + HEADER_LEN)
}

#[cfg(feature = "deflate")]
mod zlib {
    use std::cell::RefCell;

    use libdeflater::Compressor;
    use miniz_oxide::inflate::TINFLStatus;
    use miniz_oxide::inflate::core::{self, DecompressorOxide, inflate_flags};

    use crate::error::Limit;
    use crate::{Error, ErrorKind, Limits, Result};

    thread_local! {
        /// Making one takes far longer than compressing a message.
        static COMPRESSOR: RefCell<Compressor> = RefCell::default();
    }

    /// Replaces the bytes from `start` on with their compressed form.
    pub(super) fn compress(buffer: &mut Vec<u8>, start: usize) -> Result<()> {
        COMPRESSOR.with_borrow_mut(|compressor| {
            let end = buffer.len();
            buffer.resize(end + compressor.zlib_compress_bound(end - start), 0);
            let (datum, room) = buffer[start..].split_at_mut(end - start);
            let len = compressor.zlib_compress(datum, room);
            buffer.truncate(end + len.map_err(|why| Error::new(ErrorKind::Io, why))?);
            buffer.drain(start..end);
            Ok(())
        })
    }

    /// Returns what the stream that `input` starts with holds, and the bytes after that stream,
    /// which libdeflate's bindings can't tell.
    pub(super) fn decompress<'a>(
        mut input: &'a [u8],
        buffer: &'a mut Vec<u8>,
        limits: &Limits,
    ) -> Result<(&'a [u8], &'a [u8])> {
        let flags = inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER
            | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let (mut state, mut len) = (DecompressorOxide::new(), 0_usize);
        loop {
            let room = len.saturating_mul(2).max(1024).min(limits.datum_memory.saturating_add(1));
            buffer.resize(room, 0);
            let (status, read, written) = core::decompress(&mut state, input, buffer, len, flags);
            (input, len) = (&input[read..], len + written);
            return Err(match status {
                _ if len > limits.datum_memory => Error::limit(Limit::DatumMemory).under(limits),
                TINFLStatus::Done => return Ok((&buffer[..len], input)),
                TINFLStatus::HasMoreOutput => continue,
                TINFLStatus::FailedCannotMakeProgress => {
                    Error::new(ErrorKind::Truncated, "the message ends inside its zlib data")
                }
                _ => Error::new(ErrorKind::Malformed, "the message's zlib data is damaged"),
            });
        }
    }
}

#[cfg(not(feature = "deflate"))]
mod zlib {
    use crate::error::Blame;
    use crate::{Error, ErrorKind, Limits, Result};

    pub(super) fn compress(_: &mut Vec<u8>, _: usize) -> Result<()> {
        Err(missing())
    }

    pub(super) fn decompress<'a>(
        _: &'a [u8],
        _: &'a mut Vec<u8>,
        _: &Limits,
    ) -> Result<(&'a [u8], &'a [u8])> {
        Err(missing())
    }

    fn missing() -> Error {
        let why = "Glue's compression needs the feature `deflate` of avro-runtime";
        Error::new(ErrorKind::Unsupported, why).blaming(Blame::Setup)
    }
}
