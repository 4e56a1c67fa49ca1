//! Container files. Codec state and buffers are made once per file and reused for every block.

use super::bits::Error;
use super::{Decode, Encode, Reader, Result, Writer, encode};
use crate::case::{BLOCK_SIZE, Codec, DEFLATE_LEVEL, ZSTD_LEVEL};
use crate::model::Pairs;
use flate2::{FlushCompress, FlushDecompress, Status};
use serde_bytes::Bytes;

const MAGIC: [u8; 4] = *b"Obj\x01";
const SYNC: [u8; 16] = *b"floor-sync-bytes";
/// The most that a block may decompress to.
const MAX_BLOCK: usize = 64 << 20;

fn bad<E>(_: E) -> Error {
    Error::Container
}

fn ensure(ok: bool) -> Result<()> {
    if ok { Ok(()) } else { Err(Error::Container) }
}

/// The first `len` bytes of a scratch buffer that only grows, so that it is zeroed only once.
fn room(scratch: &mut Vec<u8>, len: usize) -> &mut [u8] {
    scratch.resize(len.max(scratch.len()), 0);
    &mut scratch[..len]
}

/// Compresses or decompresses a block into a scratch buffer, and returns the length of the result.
type Transform = Box<dyn FnMut(&[u8], &mut Vec<u8>) -> Result<usize>>;

fn compressor(codec: Codec) -> Result<Option<Transform>> {
    Ok(Some(match codec {
        Codec::Null => return Ok(None),
        Codec::Deflate => {
            let mut state =
                flate2::Compress::new(flate2::Compression::new(DEFLATE_LEVEL.into()), false);
            Box::new(move |block, scratch| {
                state.reset();
                let out = room(scratch, block.len() + block.len() / 8 + 128);
                ensure(
                    state.compress(block, out, FlushCompress::Finish).map_err(bad)?
                        == Status::StreamEnd,
                )?;
                Ok(state.total_out() as usize)
            })
        }
        Codec::Snappy => {
            let mut state = snap::raw::Encoder::new();
            Box::new(move |block, scratch| {
                let out = room(scratch, snap::raw::max_compress_len(block.len()) + 4);
                let len = state.compress(block, out).map_err(bad)?;
                out[len..len + 4].copy_from_slice(&crc32fast::hash(block).to_be_bytes());
                Ok(len + 4)
            })
        }
        Codec::Zstandard => {
            let mut state = zstd::bulk::Compressor::new(ZSTD_LEVEL.into()).map_err(bad)?;
            Box::new(move |block, scratch| {
                let out = room(scratch, zstd::zstd_safe::compress_bound(block.len()));
                state.compress_to_buffer(block, out).map_err(bad)
            })
        }
    }))
}

/// For codecs that may not state the decompressed size: retries with more room until the block fits.
fn growing(mut attempt: impl FnMut(&[u8], &mut [u8]) -> Option<usize> + 'static) -> Transform {
    let mut len = 2 * BLOCK_SIZE;
    Box::new(move |block, scratch| {
        loop {
            if let Some(len) = attempt(block, room(scratch, len)) {
                return Ok(len);
            }
            len *= 2;
            ensure(len <= MAX_BLOCK)?;
        }
    })
}

fn decompressor(codec: Codec) -> Result<Option<Transform>> {
    Ok(Some(match codec {
        Codec::Null => return Ok(None),
        Codec::Deflate => {
            let mut state = flate2::Decompress::new(false);
            growing(move |block, out| {
                state.reset(false);
                let status = state.decompress(block, out, FlushDecompress::Finish).ok()?;
                (status == Status::StreamEnd).then(|| state.total_out() as usize)
            })
        }
        Codec::Snappy => Box::new(|block, scratch| {
            let (block, &crc) = block.split_last_chunk().ok_or(Error::Truncated)?;
            let len = snap::raw::decompress_len(block).map_err(bad)?;
            ensure(len <= MAX_BLOCK)?;
            let out = room(scratch, len);
            snap::raw::Decoder::new().decompress(block, out).map_err(bad)?;
            ensure(crc32fast::hash(out) == u32::from_be_bytes(crc))?;
            Ok(len)
        }),
        Codec::Zstandard => {
            let mut state = zstd::bulk::Decompressor::new().map_err(bad)?;
            growing(move |block, out| state.decompress_to_buffer(block, out).ok())
        }
    }))
}

fn apply<'a>(
    transform: &mut Option<Transform>,
    block: &'a [u8],
    scratch: &'a mut Vec<u8>,
) -> Result<&'a [u8]> {
    let Some(transform) = transform else { return Ok(block) };
    let len = transform(block, scratch)?;
    Ok(&scratch[..len])
}

pub fn write<T: Encode>(
    schema: &str,
    codec: Codec,
    records: &[T],
    out: &mut Vec<u8>,
) -> Result<()> {
    out.extend(MAGIC);
    encode(&Pairs(vec![("avro.schema", schema), ("avro.codec", codec.name())]), out);
    out.extend(SYNC);
    let mut compress = compressor(codec)?;
    let (mut block, mut scratch, mut count) =
        (Vec::with_capacity(BLOCK_SIZE + 4096), Vec::new(), 0);
    for (i, record) in records.iter().enumerate() {
        encode(record, &mut block);
        count += 1;
        if block.len() >= BLOCK_SIZE || i + 1 == records.len() {
            let mut w = Writer::new(out);
            w.long(count);
            w.bytes(apply(&mut compress, &block, &mut scratch)?);
            w.prefix(SYNC, 16);
            w.finish();
            block.clear();
            count = 0;
        }
    }
    Ok(())
}

pub struct File<'a> {
    pub schema: serde_json::Value,
    pub codec: Codec,
    sync: [u8; 16],
    blocks: Reader<'a>,
}

impl<'a> File<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self> {
        let mut r = Reader::new(file);
        ensure(r.array()? == MAGIC)?;
        let Pairs::<&Bytes>(metadata) = Decode::get(&mut r)?;
        let entry = |key: &str| {
            metadata.iter().find(|(k, _)| k[..] == *key.as_bytes()).map(|(_, v)| &v[..])
        };
        let codec = entry("avro.codec").unwrap_or(b"null");
        Ok(File {
            schema: serde_json::from_slice(entry("avro.schema").ok_or(Error::Container)?)
                .map_err(bad)?,
            codec: Codec::ALL
                .into_iter()
                .find(|c| c.name().as_bytes() == codec)
                .ok_or(Error::Container)?,
            sync: r.array()?,
            blocks: r,
        })
    }

    /// Calls `each` with every block's record count and decompressed bytes.
    #[inline(always)]
    pub fn blocks(mut self, mut each: impl FnMut(i64, &[u8]) -> Result<()>) -> Result<()> {
        let (mut decompress, mut scratch) = (decompressor(self.codec)?, Vec::new());
        while !self.blocks.rest.is_empty() {
            let (count, block) = (self.blocks.long()?, self.blocks.bytes()?);
            ensure(count >= 0 && self.blocks.array()? == self.sync)?;
            each(count, apply(&mut decompress, block, &mut scratch)?)?;
        }
        Ok(())
    }

    pub fn read<T: for<'b> Decode<'b>>(self, mut each: impl FnMut(&T)) -> Result<()> {
        self.blocks(|count, block| {
            let mut r = Reader::new(block);
            for _ in 0..count {
                each(&T::get(&mut r)?);
            }
            r.finish()
        })
    }
}
