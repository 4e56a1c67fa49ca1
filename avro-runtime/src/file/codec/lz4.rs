//! fastavro's `lz4`: the size of the records in four little-endian bytes, and one raw LZ4 block.

use lz4_flex::block::{compress_into, decompress_into, get_maximum_output_size};

use super::output::{damaged, failed, room_for_claim};
use super::{Buffer, Codec, Compress, Decompress};
use crate::Result;

/// Each further byte of a match's length stands for at most 255 bytes.
const BEST_RATIO: usize = 255;

pub(super) struct Lz4;

impl Compress for Lz4 {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        let size = i32::try_from(data.len()).map_err(|why| failed(Codec::Lz4, why))?;
        let room = scratch.reclaim(0..0, 4 + get_maximum_output_size(data.len()));
        room[..4].copy_from_slice(&size.to_le_bytes());
        Ok(4 + compress_into(data, &mut room[4..]).map_err(|why| failed(Codec::Lz4, why))?)
    }
}

impl Decompress for Lz4 {
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        let Some((&size, data)) = data.split_first_chunk() else {
            return Err(damaged(Codec::Lz4, "it has no size"));
        };
        let claimed = u32::from_le_bytes(size) as usize;
        let room = room_for_claim(Codec::Lz4, claimed, data.len(), BEST_RATIO, out, limit)?;
        match decompress_into(data, room).map_err(|why| damaged(Codec::Lz4, why))? {
            len if len == claimed => Ok(len),
            len => Err(damaged(Codec::Lz4, format_args!("it has {len} of its {claimed} bytes"))),
        }
    }
}
