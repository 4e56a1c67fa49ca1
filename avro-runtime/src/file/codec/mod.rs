//! The codecs that compress a file's blocks, one module for each.

#[cfg(feature = "bzip2")]
mod bzip2;
#[cfg(feature = "deflate")]
mod deflate;
#[cfg(feature = "lz4")]
mod lz4;
#[cfg(any(
    feature = "deflate",
    feature = "snappy",
    feature = "zstandard",
    feature = "bzip2",
    feature = "xz",
    feature = "lz4"
))]
#[allow(dead_code, reason = "each codec uses a part, and any of them may be off")]
mod output;
#[cfg(feature = "snappy")]
mod snappy;
#[cfg(feature = "xz")]
mod xz;
#[cfg(feature = "zstandard")]
mod zstandard;

use std::fmt;
use std::str::FromStr;

use super::buffer::Buffer;
use crate::error::excerpt;
use crate::{Error, ErrorKind, Result};

/// How the blocks of a file are compressed.
///
/// Each codec but `Null` needs the cargo feature of its name, and `Lzma` needs `xz`. `deflate`,
/// `snappy`, `zstandard` and `lz4` are on by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// No compression.
    #[default]
    Null,
    /// RFC 1951, which every implementation reads. Levels 0 to 12, and 6 by default.
    Deflate,
    /// The fastest, with a CRC-32 of each block. It has no levels.
    Snappy,
    /// The best balance of size and speed. Levels up to 22, and 3 by default. Below 0 it is
    /// faster still.
    Zstandard,
    /// Small and slow. Levels 1 to 9, and 9 by default.
    Bzip2,
    /// The smallest, and slow to write. Levels 0 to 9, and 6 by default.
    Xz,
    /// fastavro's own codec, which is not in the specification and which Java can't read. It has no
    /// levels.
    Lz4,
    /// The C library's own codec, which is not in the specification and which Java can't read. It
    /// has no levels.
    Lzma,
}

/// Compresses blocks, and keeps its tables from one to the next.
pub(super) trait Compress: Send + Sync {
    /// Writes to the start of `scratch`, and returns the length.
    fn compress(&mut self, data: &[u8], scratch: &mut Buffer) -> Result<usize>;
}

/// Decompresses blocks, and keeps its tables from one to the next.
pub(super) trait Decompress: Send + Sync {
    /// Writes at most `limit` bytes to the start of `out`, and returns the length.
    fn decompress(&mut self, data: &[u8], out: &mut Buffer, limit: usize) -> Result<usize>;

    /// Whether the last block's stream stopped with no end mark, so that it may be cut short.
    fn was_unfinished(&self) -> bool {
        false
    }
}

impl Codec {
    /// Every codec of the specification, whether or not its feature is on.
    pub const ALL: &[Self] =
        &[Self::Null, Self::Deflate, Self::Snappy, Self::Zstandard, Self::Bzip2, Self::Xz];

    /// Returns the codec's name in a file's header.
    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Deflate => "deflate",
            Self::Snappy => "snappy",
            Self::Zstandard => "zstandard",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Lz4 => "lz4",
            Self::Lzma => "lzma",
        }
    }

    /// Returns the level to use when `asked` is asked for.
    pub(super) fn level(self, asked: Option<i32>) -> Result<i32> {
        let (levels, default) = match self {
            Self::Null | Self::Snappy | Self::Lz4 | Self::Lzma => return Ok(0),
            Self::Deflate => (0..=12, 6),
            Self::Zstandard => (-131_072..=22, 3),
            Self::Bzip2 => (1..=9, 9),
            Self::Xz => (0..=9, 6),
        };
        match asked {
            Some(level) if levels.contains(&level) => Ok(level),
            // zlib's name for the default, which Java passes on.
            None | Some(-1) => Ok(default),
            Some(level) => {
                let (low, high) = levels.into_inner();
                let why = format!("{self} has levels from {low} to {high}, and no level {level}");
                Err(Error::new(ErrorKind::InvalidValue, why))
            }
        }
    }

    /// Returns `None` for the null codec. `level` must come from [`Self::level`].
    #[allow(unreachable_patterns, unused_variables, reason = "depends on the features")]
    pub(super) fn compressor(self, level: i32) -> Result<Option<Box<dyn Compress>>> {
        match self {
            Self::Null => Ok(None),
            #[cfg(feature = "deflate")]
            Self::Deflate => Ok(Some(Box::new(deflate::Compressor::new(level)))),
            #[cfg(feature = "snappy")]
            Self::Snappy => Ok(Some(Box::new(snap::raw::Encoder::new()))),
            #[cfg(feature = "zstandard")]
            Self::Zstandard => Ok(Some(Box::new(zstandard::Compressor::new(level)))),
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => Ok(Some(Box::new(bzip2::Compressor(level.unsigned_abs())))),
            #[cfg(feature = "xz")]
            Self::Xz => Ok(Some(Box::new(xz::Compressor(level.unsigned_abs())))),
            #[cfg(feature = "xz")]
            Self::Lzma => Ok(Some(Box::new(xz::RawLzma))),
            #[cfg(feature = "lz4")]
            Self::Lz4 => Ok(Some(Box::new(lz4::Lz4))),
            _ => Err(self.missing()),
        }
    }

    /// Returns `None` for the null codec.
    #[allow(unreachable_patterns, reason = "depends on the features")]
    pub(super) fn decompressor(self) -> Result<Option<Box<dyn Decompress>>> {
        match self {
            Self::Null => Ok(None),
            #[cfg(feature = "deflate")]
            Self::Deflate => Ok(Some(Box::<deflate::Decompressor>::default())),
            #[cfg(feature = "snappy")]
            Self::Snappy => Ok(Some(Box::new(snap::raw::Decoder::new()))),
            #[cfg(feature = "zstandard")]
            Self::Zstandard => Ok(Some(Box::<zstandard::Decompressor>::default())),
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => Ok(Some(Box::new(bzip2::Decompressor))),
            #[cfg(feature = "xz")]
            Self::Xz => Ok(Some(Box::new(xz::Decompressor))),
            #[cfg(feature = "xz")]
            Self::Lzma => Ok(Some(Box::new(xz::RawLzma))),
            #[cfg(feature = "lz4")]
            Self::Lz4 => Ok(Some(Box::new(lz4::Lz4))),
            _ => Err(self.missing()),
        }
    }

    fn missing(self) -> Error {
        let feature = if self == Self::Lzma { Self::Xz } else { self };
        let why = format!("the {self} codec needs the feature `{feature}` of avro-runtime");
        Error::new(ErrorKind::Unsupported, why)
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Codec {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        // Apache's C++ library has written this name.
        if name == "zstd" {
            return Ok(Self::Zstandard);
        }
        let codecs = || Self::ALL.iter().copied().chain([Self::Lz4, Self::Lzma]);
        codecs().find(|codec| codec.name() == name).ok_or_else(|| {
            let known: Vec<_> = codecs().map(Self::name).collect();
            let why = format!("unknown codec {}; there are {}", excerpt(name), known.join(", "));
            Error::new(ErrorKind::Unsupported, why)
        })
    }
}
