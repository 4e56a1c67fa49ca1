//! The `bzip2` codec: each block is a whole bzip2 stream.

use bzip2::Compression;
use bzip2::bufread::{BzEncoder, MultiBzDecoder};

use super::output::{compress_stream, decompress_stream};
use super::{Buffer, Codec, Compress, Decompress};
use crate::Result;

/// Holds the level.
pub(super) struct Compressor(pub(super) u32);

impl Compress for Compressor {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        // The level is the window in units of 100 kB, and one larger than the data only costs time.
        let enough = u32::try_from(data.len() / 75_000 + 1).unwrap_or(u32::MAX);
        compress_stream(
            Codec::Bzip2,
            BzEncoder::new(data, Compression::new(self.0.min(enough))),
            scratch,
        )
    }
}

pub(super) struct Decompressor;

impl Decompress for Decompressor {
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        decompress_stream(Codec::Bzip2, MultiBzDecoder::new(data), out, limit)
    }
}
