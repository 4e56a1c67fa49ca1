use libdeflater::{CompressionLvl, DecompressionError};

use super::room::{Guess, damaged, failed};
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
pub(super) struct Decompressor(libdeflater::Decompressor, Guess);

impl Decompress for Decompressor {
    // Bytes after the end of the stream are ignored: Python leaves part of zlib's checksum there.
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        self.1.fit(out, limit, |room| match self.0.deflate_decompress(data, room) {
            Ok(len) => Ok(Some(len)),
            Err(DecompressionError::InsufficientSpace) => Ok(None),
            Err(DecompressionError::BadData) => Err(damaged(Codec::Deflate, "invalid stream")),
        })
    }
}
