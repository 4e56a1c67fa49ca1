//! The `zstandard` codec: each block is one or more frames.

use zstd::zstd_safe::zstd_sys::ZSTD_ErrorCode::ZSTD_error_dstSize_tooSmall as TooSmall;
use zstd::zstd_safe::{CCtx, DCtx, compress_bound, get_error_name, is_error_kind};

use super::output::{SizeGuess, damaged, failed};
use super::{Buffer, Codec, Compress, Decompress};
use crate::Result;

pub(super) struct Compressor {
    context: CCtx<'static>,
    level: i32,
}

impl Compressor {
    pub(super) fn new(level: i32) -> Self {
        Self { context: CCtx::create(), level }
    }
}

impl Compress for Compressor {
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize> {
        let room = scratch.reclaim(0..0, compress_bound(data.len()));
        let len = self.context.compress(room, data, self.level);
        len.map_err(|code| failed(Codec::Zstandard, get_error_name(code)))
    }
}

#[derive(Default)]
pub(super) struct Decompressor(DCtx<'static>, SizeGuess);

impl Decompress for Decompressor {
    // In one call the output is the window, so no window that a frame asks for is ever allocated.
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize> {
        self.1.fit(data.len(), out, limit, |room| match self.0.decompress(room, data) {
            Ok(len) => Ok(Some(len)),
            Err(code) if is_error_kind(code, TooSmall) => Ok(None),
            Err(code) => Err(damaged(Codec::Zstandard, get_error_name(code))),
        })
    }
}
