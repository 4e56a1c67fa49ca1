//! One block on its way into a file: records first, and then the bytes to write.

use super::Codec;
use super::buffer::Buffer;
use super::codec::Compress;
use super::header::SYNC_LEN;
use crate::wire::Encoder;
use crate::{Limits, Result};

/// The most bytes that a block's count and size take.
pub(super) const MAX_PREFIX: usize = 20;

/// The records of a block, after room for its count and size, so that they need not be moved.
pub(super) struct Batch {
    pub(super) bytes: Vec<u8>,
    pub(super) count: u64,
}

impl Batch {
    /// Makes an empty batch in the memory of `bytes`.
    pub(super) fn new(mut bytes: Vec<u8>) -> Self {
        bytes.resize(MAX_PREFIX, 0);
        Self { bytes, count: 0 }
    }

    /// Adds the count, the size and the marker. The bytes must be compressed already.
    pub(super) fn frame(self, sync: &[u8; SYNC_LEN]) -> Frame {
        let Self { mut bytes, count } = self;
        let end = bytes.len();
        let mut out = Encoder::new(&mut bytes, &Limits::DEFAULT);
        out.raw(sync);
        // Their length is known only once they are encoded, so they move to the front afterwards.
        out.long(count.cast_signed());
        out.index(end - MAX_PREFIX);
        out.commit();
        let start = MAX_PREFIX - (bytes.len() - end - SYNC_LEN);
        bytes.copy_within(end + SYNC_LEN.., start);
        bytes.truncate(end + SYNC_LEN);
        Frame { bytes, start }
    }
}

/// Bytes of the file, of which those from `start` on are still to be written.
pub(super) struct Frame {
    pub(super) bytes: Vec<u8>,
    pub(super) start: usize,
}

/// Compresses the blocks of one file, with one scratch buffer.
pub(super) struct BlockCompressor {
    codec: Option<Box<dyn Compress>>,
    scratch: Buffer,
}

impl BlockCompressor {
    pub(super) fn new(codec: Codec, level: i32) -> Result<Self> {
        Ok(Self { codec: codec.compressor(level)?, scratch: Buffer::default() })
    }

    pub(super) fn compress(&mut self, mut batch: Batch, sync: &[u8; SYNC_LEN]) -> Result<Frame> {
        if let Some(codec) = &mut self.codec {
            let len = codec.compress(&batch.bytes[MAX_PREFIX..], &mut self.scratch)?;
            batch.bytes.truncate(MAX_PREFIX);
            batch.bytes.extend_from_slice(&self.scratch[..len]);
            self.scratch.release_if_large();
        }
        Ok(batch.frame(sync))
    }
}
