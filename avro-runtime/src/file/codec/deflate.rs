//! The `deflate` codec: each block is a raw stream, without zlib's header and checksum.

use libdeflater::{CompressionLvl, DecompressionError};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::output::{SizeGuess, damaged, failed};
use super::{Buffer, Codec, Compress, Decompress};
use crate::Result;

pub(super) struct Compressor(libdeflater::Compressor);

impl Compressor {
    pub(super) fn new(level: i32) -> Self {
        Self(libdeflater::Compressor::new(CompressionLvl::new(level).unwrap_or_default()))
    }
}

impl Compress for Compressor {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        let room = scratch.reclaim(0..0, self.0.deflate_compress_bound(data.len()));
        self.0.deflate_compress(data, room).map_err(|why| failed(Codec::Deflate, why))
    }
}

#[derive(Default)]
pub(super) struct Decompressor {
    inner: libdeflater::Decompressor,
    size: SizeGuess,
    was_unfinished: bool,
}

impl Decompress for Decompressor {
    // Bytes after the end of the stream are ignored: Python leaves part of zlib's checksum there.
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        self.was_unfinished = false;
        self.size.fit(data.len(), out, limit, |room| {
            match self.inner.deflate_decompress(data, room) {
                Ok(len) => Ok(Some(len)),
                Err(DecompressionError::InsufficientSpace) => Ok(None),
                Err(DecompressionError::BadData) => {
                    self.was_unfinished = true;
                    decompress_unfinished(data, room)
                }
            }
        })
    }

    fn was_unfinished(&self) -> bool {
        self.was_unfinished
    }
}

/// Reads a stream that its writer flushed but never finished, as Java does. libdeflate can't, since
/// it takes only whole streams. Returns `None` if `room` is too small.
#[cold]
fn decompress_unfinished(data: &[u8], room: &mut [u8]) -> Result<Option<usize>> {
    let mut state = Box::<DecompressorOxide>::default();
    match decompress(&mut state, data, room, 0, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF) {
        (TINFLStatus::FailedCannotMakeProgress, _, len) => Ok(Some(len)),
        (TINFLStatus::HasMoreOutput, ..) => Ok(None),
        _ => Err(damaged(Codec::Deflate, "invalid stream")),
    }
}
