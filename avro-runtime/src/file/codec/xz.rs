use liblzma::bufread::{XzDecoder, XzEncoder};
use liblzma::stream::{self, CONCATENATED, Check, Filters, LzmaOptions, Stream};

use super::room::{damaged, drain, failed, shrink};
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
        shrink(Codec::Xz, XzEncoder::new_stream(data, stream), scratch)
    }
}

pub(super) struct Decompressor;

impl Decompress for Decompressor {
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        let stream = Stream::new_stream_decoder(limit.max(LARGEST_PRESET) as u64, CONCATENATED);
        let stream = stream.map_err(|why| damaged(Codec::Xz, why))?;
        match drain(XzDecoder::new_stream(data, stream), out, limit) {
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
