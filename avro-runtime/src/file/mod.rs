//! Object container files: a header with the schema, and then blocks of records.
//!
//! ```
//! use avro_runtime::file::{Reader, Writer};
//!
//! let mut writer = Writer::<String, _>::new(Vec::new())?;
//! writer.write("one")?;
//! writer.write("two")?;
//! let file = writer.finish()?;
//!
//! let words: Vec<_> = Reader::<String, _>::new(&file[..])?.collect::<Result<_, _>>()?;
//! assert_eq!(words, ["one", "two"]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```
//!
//! [`Writer`] and [`Reader`] serve Rust types. [`ValueReader`], [`RawReader`] and [`RawWriter`]
//! serve a schema that is known only at run time. A [`ReaderCache`] opens many small files.

// The format, and the state of reading and writing it. None of this does I/O.
mod block;
mod block_parser;
mod buffer;
mod builder;
mod codec;
mod current;
mod frame;
mod header;
mod header_parser;
mod in_place;
mod options;
mod records;
mod window;

// The readers and writers, which add I/O and threads to the above.
#[cfg(feature = "tokio")]
mod asynchronous;
mod cache;
#[cfg(feature = "rayon")]
#[allow(missing_docs)]
pub(crate) mod parallel;
mod raw_reader;
mod raw_writer;
mod reader;
mod rows;
mod values;
mod writer;

// These work on whole files.
mod copy;
pub(crate) mod explain;
mod recovery;
mod repair;

#[cfg(feature = "tokio")]
pub use asynchronous::{AsyncRawReader, AsyncReader, AsyncWriter};
pub use block::{CompressedBlock, RawBlock};
pub use cache::ReaderCache;
pub use codec::Codec;
#[doc(hidden)]
pub use copy::Sample;
pub use header::Header;
pub use in_place::InPlaceReader;
pub use options::{ReadOptions, WriteOptions};
pub use raw_reader::RawReader;
pub use raw_writer::RawWriter;
pub use reader::Reader;
pub use records::{Block, Records};
pub use repair::{Keep, RepairReport};
pub use rows::RowReader;
pub use values::ValueReader;
pub use writer::Writer;
