//! Fast, typed Apache Avro: datums, schema evolution, container files and Kafka messages.
//!
//! A type gets the traits [`Avro`](trait@Avro), [`Encode`] and [`Decode`] from the derive, or by
//! being generated from a schema: see [`include_schemas!`].
//!
//! ```
//! use avro_runtime::Resolver;
//! use avro_runtime::prelude::*;
//!
//! #[derive(Avro, Debug, PartialEq)]
//! struct Person {
//!     name: String,
//!     age: Option<i32>,
//! }
//!
//! let ada = Person { name: "Ada".into(), age: None };
//! assert_eq!(Person::decode(&ada.encode_to_vec()?)?, ada);
//!
//! // Data of an older schema goes straight into the same struct.
//! let old = "record Person { string name; }".parse()?;
//! assert_eq!(Resolver::<Person>::new(&old)?.decode(b"\x06Ada")?, ada);
//! # Ok::<(), avro_runtime::Error>(())
//! ```
//!
//! | for | use |
//! | --- | --- |
//! | one datum | [`Encode`], [`Decode`] |
//! | a datum of another schema | [`Resolver`] |
//! | large payloads, with no copy | [`Segments`] |
//! | container files | [`file`](mod@file) |
//! | Kafka, and the schema registry | [`message`] |
//! | types that implement serde's traits | `serde`, with that feature |
//! | datums that lie end to end, as on a socket | [`stream`] |
//! | JSON | [`json`] |
//! | a schema that is known only at run time | [`row`], [`value`] |
//! | walking, building and comparing schemas | [`schema`] |
//! | files and messages of your own kind of record | [`record`] |
//! | dates, times, decimals and UUIDs | [`logical`] |
//! | untrusted input | [`Limits`] |
//!
//! # Features
//!
//! | feature | gives | default |
//! | --- | --- | --- |
//! | `macros` | `#[derive(Avro)]` and `generate!` | on |
//! | `deflate`, `snappy`, `zstandard`, `lz4` | those codecs of container files | on |
//! | `bzip2`, `xz` | those codecs, and with `xz` the C library's `lzma` | |
//! | `rayon` | compressing and decoding a file on several threads | |
//! | `tokio` | async files and messages | |
//! | `registry` | a client for Confluent's schema registry | |
//! | `chrono`, `jiff`, `time`, `rust_decimal`, `indexmap`, `smallvec` | those crates' types as fields | |
//! | `serde` | reading and writing any serde type, and what code that is generated with the option `serde` needs | |
//! | `digests` | MD5 and SHA-256 fingerprints | |
//!
//! Generated code needs none. `deflate`, `zstandard`, `xz` and `registry` need a C compiler.
//! Without those, the crate builds for `wasm32-unknown-unknown`.

// Each module uses only those of its own group and the groups above. Bytes and scalars:
mod error;
pub mod logical;
#[allow(missing_docs)]
mod wire;

// Which Rust type is which Avro type:
#[allow(missing_docs)]
mod codec;
mod defaults;
#[allow(missing_docs)]
mod describe;

// Whole datums of a Rust type, and the traits for any kind of record:
mod datum;
pub mod record;
mod resolver;
mod segments;
mod traits;

// Datums of a schema that is known only at run time:
pub mod json;
mod order;
#[allow(missing_docs)]
mod program;
pub mod row;
#[cfg(feature = "serde")]
pub mod serde;
mod text;
pub mod value;

// What datums travel in:
pub mod file;
pub mod message;
pub mod stream;

#[cfg(feature = "macros")]
#[doc = include_str!("derive.md")]
pub use avro_derive::Avro;
/// Generates Rust types from schema files, as `build.rs` would.
///
/// It takes files and folders, relative to the crate's `Cargo.toml`, and then options that are
/// named and used as the methods of `avro_codegen::Config`:
/// `generate!("schemas/person.avdl", borrowed, btree_map("."))`.
#[cfg(feature = "macros")]
pub use avro_derive::generate;
pub use avro_idl::resolve::Pairing;
#[doc(inline)]
pub use avro_idl::schema;
pub use avro_idl::{Limits, Schema};
#[doc(no_inline)]
pub use bytes::{self, Bytes};
#[cfg(feature = "chrono")]
pub use chrono;
pub use describe::Avro;
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "indexmap")]
pub use indexmap;
#[cfg(feature = "jiff")]
pub use jiff;
pub use order::compare;
pub use resolver::{ResolveOptions, Resolver};
#[cfg(feature = "rust_decimal")]
pub use rust_decimal;
pub use segments::Segments;
#[cfg(feature = "smallvec")]
pub use smallvec;
pub use stream::DatumReader;
#[cfg(feature = "time")]
pub use time;
pub use traits::{Decode, DecodeOwned, Encode};

/// Includes the code that `avro_codegen` wrote in `build.rs`.
///
/// Put it in a module of its own, as in `mod schemas { avro_runtime::include_schemas!(); }`. With
/// `Config::file_name`, give the same name: `include_schemas!("events.rs")`.
#[macro_export]
macro_rules! include_schemas {
    () => {
        $crate::include_schemas!("schemas.rs");
    };
    ($file_name:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "call `avro_codegen::compile` in this crate's `build.rs`"),
            "/",
            $file_name
        ));
    };
}

/// The traits that give types their methods, and the derive macro.
pub mod prelude {
    pub use crate::{Avro, Decode, DecodeOwned, Encode};
}

/// What generated code calls. It changes with the generator, and is no part of the public API.
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

/// What `avro-arrow` calls: the compiled reader, and the primitives of the encoding. It changes with
/// that crate, and is no part of the public API.
#[doc(hidden)]
pub mod __compiled {
    #[cfg(feature = "rayon")]
    pub use crate::file::parallel::Pipeline;
    pub use crate::logical::wire::{
        byte_len, check_uuid, read_unscaled, read_uuid, split_big_decimal,
    };
    pub use crate::program::{
        Checks, FieldDefault, FieldOp, Items, Op, Program, ProgramReader, RecordOps, Selected,
        Token,
    };
    pub use crate::record::Cursor;
    pub use crate::wire::{Decoder, Encoder, Position, Quick, QuickStep, put_long};
}
