//! Compressing and decoding a file's blocks on rayon's threads, in the file's order.

mod pipeline;
mod read;

use std::iter;

pub use self::pipeline::Pipeline;
use self::pipeline::Pool;
use super::Codec;
use super::frame::{Batch, BlockCompressor, Frame};
use super::header::SYNC_LEN;
use crate::Result;

/// The blocks of a writer that are being compressed.
pub(super) struct ParallelCompressor {
    codec: Codec,
    level: i32,
    idle: Pool<BlockCompressor>,
    pipeline: Pipeline<Result<Frame>>,
}

impl ParallelCompressor {
    pub(super) fn new(codec: Codec, level: i32) -> Self {
        Self { codec, level, idle: Pool::new(), pipeline: Pipeline::new() }
    }

    /// Starts on `batch`, and waits for the oldest blocks until there is room for another.
    pub(super) fn submit(
        &mut self,
        batch: Batch,
        sync: [u8; SYNC_LEN],
    ) -> impl Iterator<Item = Result<Frame>> {
        let (codec, level, idle) = (self.codec, self.level, self.idle.clone());
        self.pipeline.push(batch.bytes.len(), move || {
            idle.with(
                || BlockCompressor::new(codec, level),
                |compressor| compressor.compress(batch, &sync),
            )
        });
        iter::from_fn(|| if self.pipeline.is_full() { self.pipeline.pop() } else { None })
    }

    /// Waits for each block that is under way.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Result<Frame>> {
        iter::from_fn(|| self.pipeline.pop())
    }
}
