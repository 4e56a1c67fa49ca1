//! What is timed: one contender doing one operation on one workload.

use std::fmt;

use crate::workloads::Workload;

/// A block of a file is closed once it holds this many bytes.
pub const BLOCK_SIZE: usize = 65_536;
pub const DEFLATE_LEVEL: u8 = 6;
pub const ZSTD_LEVEL: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Codec {
    Null,
    Deflate,
    Snappy,
    Zstandard,
}

impl Codec {
    pub const ALL: [Self; 4] = [Self::Null, Self::Deflate, Self::Snappy, Self::Zstandard];

    pub fn name(self) -> &'static str {
        ["null", "deflate", "snappy", "zstandard"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contender {
    Avroc,
    Floor,
    Fast,
    Apache,
    Prost,
}

impl Contender {
    pub const ALL: [Self; 5] = [Self::Avroc, Self::Floor, Self::Fast, Self::Apache, Self::Prost];

    pub fn name(self) -> &'static str {
        ["avroc", "floor", "serde_avro_fast", "apache-avro", "prost"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Encode,
    DecodeOwned,
    DecodeInPlace,
    DecodeBorrowed,
    ResolveOwned,
    ResolveBorrowed,
    /// Decoding with a reader that has few of the fields.
    DecodeProjection,
    /// Decoding a framed message whose schema is known.
    DecodeMessage,
    DecodeShared,
    DecodeSegments,
    EncodeSegments,
    FileWrite(Codec),
    FileRead(Codec),
}

impl Operation {
    /// The ordinary operation that this one is compared with. It stands in for a peer that has no
    /// such operation.
    pub fn plain(self) -> Self {
        match self {
            Self::DecodeInPlace
            | Self::DecodeBorrowed
            | Self::DecodeProjection
            | Self::DecodeMessage
            | Self::DecodeShared
            | Self::DecodeSegments => Self::DecodeOwned,
            Self::ResolveBorrowed => Self::ResolveOwned,
            Self::EncodeSegments => Self::Encode,
            plain => plain,
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Encode => "encode",
            Self::DecodeOwned => "decode_owned",
            Self::DecodeInPlace => "decode_in_place",
            Self::DecodeBorrowed => "decode_borrowed",
            Self::ResolveOwned => "resolve_owned",
            Self::ResolveBorrowed => "resolve_borrowed",
            Self::DecodeProjection => "decode_projection",
            Self::DecodeMessage => "decode_message",
            Self::DecodeShared => "decode_shared",
            Self::DecodeSegments => "decode_segments",
            Self::EncodeSegments => "encode_segments",
            Self::FileWrite(codec) => return write!(f, "file_write_{}", codec.name()),
            Self::FileRead(codec) => return write!(f, "file_read_{}", codec.name()),
        })
    }
}

/// The variants of avroc's cases that a target names.
pub mod variant {
    pub const DERIVED: &str = "derived";
    pub const CHECKED: &str = "checked";
    pub const PAIRS: &str = "map_as_pairs";
    pub const SERDE: &str = "serde";
    pub const TWO_THREADS: &str = "two_threads";
}

#[derive(Clone, Copy)]
pub struct Case {
    pub workload: &'static Workload,
    pub operation: Operation,
    pub contender: Contender,
    /// Another way of using the contender, or empty.
    pub variant: &'static str,
}

impl Case {
    /// The contender and the variant, as `--loop` takes them.
    pub fn who(&self) -> String {
        match self.variant {
            "" => self.contender.name().to_owned(),
            variant => format!("{}:{variant}", self.contender.name()),
        }
    }

    /// What a filter is matched against.
    pub fn row(&self) -> String {
        format!("{}/{}", self.workload.name, self.operation)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.who(), self.row())
    }
}
