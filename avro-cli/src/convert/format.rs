//! The formats that `convert` knows, and their codecs.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use arrow_ipc::CompressionType;
use avro_idl::Limits;
use avro_runtime::file::{Codec, WriteOptions, Writer};
use clap::ValueEnum;
use parquet::basic::{self, BrotliLevel, GzipLevel, ZstdLevel};

use crate::failure::{Failure, Result};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    /// A container file
    Avro,
    /// A Parquet file
    Parquet,
    /// Arrow's IPC file format, also known as Feather
    Arrow,
    /// Arrow's IPC streaming format
    ArrowStream,
}

impl Format {
    /// How many bytes it takes to tell the formats apart.
    pub(super) const MAGIC_LEN: u64 = 6;

    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "avro" => Some(Self::Avro),
            "parquet" | "pq" => Some(Self::Parquet),
            "arrow" | "feather" | "ipc" => Some(Self::Arrow),
            "arrows" => Some(Self::ArrowStream),
            _ => None,
        }
    }

    pub(super) fn of_magic(start: &[u8]) -> Option<Self> {
        match start {
            [b'O', b'b', b'j', ..] => Some(Self::Avro),
            [b'P', b'A', b'R', b'1', ..] => Some(Self::Parquet),
            b"ARROW1" => Some(Self::Arrow),
            [0xFF, 0xFF, 0xFF, 0xFF, ..] => Some(Self::ArrowStream),
            _ => None,
        }
    }

    /// Whether the file at `path` is in this format.
    pub(super) fn is_that_of_file(self, path: &Path) -> bool {
        let mut start = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(Self::MAGIC_LEN).read_to_end(&mut start));
        read.is_ok() && Self::of_magic(&start) == Some(self)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Avro => "Avro",
            Self::Parquet => "Parquet",
            Self::Arrow => "Arrow's file format",
            Self::ArrowStream => "Arrow's streaming format",
        }
    }

    fn codecs(self) -> &'static str {
        match self {
            Self::Avro => "null, deflate, snappy, zstandard, bzip2, xz and lz4",
            Self::Parquet => "null, deflate, snappy, zstandard, lz4 and brotli",
            Self::Arrow | Self::ArrowStream => "null, zstandard and lz4",
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CodecName {
    #[value(alias = "none", alias = "uncompressed")]
    Null,
    #[value(alias = "gzip")]
    Deflate,
    Snappy,
    #[value(alias = "zstd")]
    Zstandard,
    Bzip2,
    Xz,
    Lz4,
    Brotli,
}

#[derive(clap::Args)]
pub(super) struct CompressionArgs {
    /// How to compress the output [default: snappy for Parquet, and else null]
    #[arg(long)]
    codec: Option<CodecName>,
    /// How hard to compress Avro or Parquet
    #[arg(long, allow_negative_numbers = true)]
    level: Option<i32>,
}

/// How the output is compressed, in the terms of its format.
pub(super) enum Compression {
    Avro(WriteOptions),
    Parquet(basic::Compression),
    Arrow(Option<CompressionType>),
}

impl CompressionArgs {
    pub(super) fn for_format(&self, format: Format, limits: &Limits) -> Result<Compression> {
        let default = if format == Format::Parquet { CodecName::Snappy } else { CodecName::Null };
        let codec = self.codec.unwrap_or(default);
        let compression = match (format, codec) {
            (Format::Avro, _) => self.avro(codec, limits)?.map(Compression::Avro),
            (Format::Parquet, _) => {
                self.parquet(codec).map_err(Failure::usage)?.map(Compression::Parquet)
            }
            _ if self.level.is_some() => {
                return Err(Failure::usage(format!("{} has no --level", format.name())));
            }
            (_, CodecName::Null) => Some(Compression::Arrow(None)),
            (_, CodecName::Zstandard) => Some(Compression::Arrow(Some(CompressionType::ZSTD))),
            (_, CodecName::Lz4) => Some(Compression::Arrow(Some(CompressionType::LZ4_FRAME))),
            _ => None,
        };
        compression.ok_or_else(|| {
            Failure::usage(format!("the codecs of {} are {}", format.name(), format.codecs()))
        })
    }

    fn avro(&self, codec: CodecName, limits: &Limits) -> Result<Option<WriteOptions>> {
        let codec =
            codec.to_possible_value().and_then(|value| value.get_name().parse::<Codec>().ok());
        let Some(codec) = codec else { return Ok(None) };
        let options =
            self.level.into_iter().fold(WriteOptions::new().codec(codec), WriteOptions::level);
        // A level that the codec lacks is a fault of the call, whatever the input is.
        Writer::<(), _>::with_options(std::io::sink(), options.clone()).map_err(Failure::usage)?;
        Ok(Some(options.limits(*limits).parallel(true)))
    }

    fn parquet(&self, codec: CodecName) -> parquet::errors::Result<Option<basic::Compression>> {
        use basic::Compression::*;
        // A negative level is out of range for the codecs that have none.
        let unsigned = self.level.map(i32::cast_unsigned);
        Ok(Some(match codec {
            CodecName::Null => UNCOMPRESSED,
            CodecName::Deflate => {
                GZIP(unsigned.map(GzipLevel::try_new).transpose()?.unwrap_or_default())
            }
            CodecName::Snappy => SNAPPY,
            CodecName::Zstandard => {
                ZSTD(self.level.map(ZstdLevel::try_new).transpose()?.unwrap_or_default())
            }
            CodecName::Lz4 => LZ4_RAW,
            CodecName::Brotli => {
                BROTLI(unsigned.map(BrotliLevel::try_new).transpose()?.unwrap_or_default())
            }
            CodecName::Bzip2 | CodecName::Xz => return Ok(None),
        }))
    }
}
