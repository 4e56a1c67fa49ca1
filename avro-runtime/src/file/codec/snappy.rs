//! Raw snappy, and then the big-endian CRC-32 of the uncompressed data.

use snap::raw::{Decoder, Encoder, decompress_len, max_compress_len};

use super::output::{damaged, failed, room_for_claim};
use super::{Buffer, Codec, Compress, Decompress};
use crate::Result;

/// No element of the format gives more than 64 bytes for 3.
const BEST_RATIO: usize = 22;

impl Compress for Encoder {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        let room = scratch.reclaim(0..0, max_compress_len(data.len()) + 4);
        let len = Self::compress(self, data, room).map_err(|why| failed(Codec::Snappy, why))?;
        room[len..len + 4].copy_from_slice(&crc32fast::hash(data).to_be_bytes());
        Ok(len + 4)
    }
}

impl Decompress for Decoder {
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        let Some((data, &checksum)) = data.split_last_chunk() else {
            return Err(damaged(Codec::Snappy, "it has no checksum"));
        };
        let len = decompress_len(data).map_err(|why| damaged(Codec::Snappy, why))?;
        let room = room_for_claim(Codec::Snappy, len, data.len(), BEST_RATIO, out, limit)?;
        Self::decompress(self, data, room).map_err(|why| damaged(Codec::Snappy, why))?;
        let (stated, actual) = (u32::from_be_bytes(checksum), crc32fast::hash(room));
        if stated != actual {
            let why = format_args!("its checksum is {actual:08x}, and should be {stated:08x}");
            return Err(damaged(Codec::Snappy, why));
        }
        Ok(len)
    }
}
