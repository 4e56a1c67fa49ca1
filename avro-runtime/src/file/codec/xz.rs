//! The `xz` codec, and the C library's `lzma`, which is the same compression with no framing.

use liblzma::bufread::{XzDecoder, XzEncoder};
use liblzma::stream::{self, CONCATENATED, Check, Filters, LzmaOptions, Stream};

use super::output::{compress_stream, damaged, decompress_stream, failed, read_limited};
use super::{Buffer, Codec, Compress, Decompress};
use crate::error::Limit;
use crate::{Error, Result};

/// What a decoder needs for the window of level 9, which Java asks for even in a tiny block.
const LARGEST_PRESET: usize = 65 << 20;

/// Holds the level.
pub(super) struct Compressor(pub(super) u32);

impl Compressor {
    fn stream(&self, len: usize) -> Result<Stream, stream::Error> {
        let mut options = LzmaOptions::new_preset(self.0)?;
        // A window larger than the data gains nothing, and its tables are set up for each block.
        if let Ok(len @ ..0x80_0000) = u32::try_from(len) {
            options.dict_size(len.max(4096));
        }
        Stream::new_stream_encoder(Filters::new().lzma2(&options), Check::Crc64)
    }
}

impl Compress for Compressor {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        let stream = self.stream(data.len()).map_err(|why| failed(Codec::Xz, why))?;
        compress_stream(Codec::Xz, XzEncoder::new_stream(data, stream), scratch)
    }
}

pub(super) struct Decompressor;

impl Decompress for Decompressor {
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        let stream = Stream::new_stream_decoder(limit.max(LARGEST_PRESET) as u64, CONCATENATED);
        let stream = stream.map_err(|why| damaged(Codec::Xz, why))?;
        match read_limited(XzDecoder::new_stream(data, stream), out, limit) {
            Ok(len) => len.ok_or_else(|| Error::limit(Limit::BlockSize)),
            Err(why) => Err(match why.get_ref().and_then(|why| why.downcast_ref()) {
                Some(stream::Error::MemLimit) => {
                    Error::limit(Limit::BlockSize).context("in its xz window")
                }
                _ => damaged(Codec::Xz, why),
            }),
        }
    }
}

/// The C library's `lzma`: a bare LZMA2 stream, whose options are those of the default preset.
pub(super) struct RawLzma;

impl RawLzma {
    fn stream(
        start: fn(&Filters) -> Result<Stream, stream::Error>,
    ) -> Result<Stream, stream::Error> {
        start(Filters::new().lzma2(&LzmaOptions::new_preset(6)?))
    }
}

impl Compress for RawLzma {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        let stream =
            Self::stream(Stream::new_raw_encoder).map_err(|why| failed(Codec::Lzma, why))?;
        compress_stream(Codec::Lzma, XzEncoder::new_stream(data, stream), scratch)
    }
}

impl Decompress for RawLzma {
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        let stream =
            Self::stream(Stream::new_raw_decoder).map_err(|why| damaged(Codec::Lzma, why))?;
        decompress_stream(Codec::Lzma, XzDecoder::new_stream(data, stream), out, limit)
    }
}
