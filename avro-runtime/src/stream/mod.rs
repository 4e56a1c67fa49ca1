//! Datums of one schema that lie end to end, with nothing between them, as on a socket or a pipe.
//!
//! A [`DatumReader`] takes them from anything that implements [`Read`](std::io::Read). A
//! [`DatumDecoder`] does no I/O: you push chunks into it, which may end anywhere, so it also serves
//! async code. Both hand out a datum as soon as its last byte has come.
//!
//! ```
//! use avro_runtime::DatumReader;
//!
//! let socket = &b"\x06one\x06two"[..];
//! let words: Vec<_> = DatumReader::<String, _>::new(socket).collect::<Result<_, _>>()?;
//! assert_eq!(words, ["one", "two"]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod decoder;
mod reader;
mod scanner;

pub use decoder::{DatumDecoder, StreamDatum};
pub use reader::DatumReader;
