//! The two traits that connect a kind of record to files and messages.
//!
//! A file or a message only carries datums: it knows where each one lies, and which schema wrote it.
//! A [`RecordReader`] turns a datum into a record, and a [`RecordWriter`] does the reverse. Rust
//! types and [`Value`](crate::value::Value) come with both, so you need this module only for a kind
//! of record of your own, such as the columns of a table.
//!
//! | to | give your reader or writer to |
//! | --- | --- |
//! | read a file, also in splits or on threads | [`file::Reader::with_reader`](crate::file::Reader::with_reader) |
//! | write a file | [`file::Writer::with_writer`](crate::file::Writer::with_writer) |
//! | do either with tokio | the same methods of `file::AsyncReader` and `file::AsyncWriter` |
//! | read many small files | [`file::ReaderCache::with_reader`](crate::file::ReaderCache::with_reader) |
//! | read a stream of bare datums | [`stream::DatumDecoder::with_reader`](crate::stream::DatumDecoder::with_reader) |
//! | read messages | [`message::Decoder::with_reader`](crate::message::Decoder::with_reader) |
//! | write messages | [`message::Encoder::with_writer`](crate::message::Encoder::with_writer) |
//!
//! This reader appends each `long` of a file to one column:
//!
//! ```
//! use avro_runtime::file::{ReadOptions, Reader, Writer};
//! use avro_runtime::record::{Datum, RecordReader};
//! use avro_runtime::{Error, ErrorKind, Result};
//!
//! struct Longs;
//!
//! impl<'de> RecordReader<'de, Vec<i64>> for Longs {
//!     fn read(&self, datum: impl Datum<'de>) -> Result<Vec<i64>> {
//!         let mut column = Vec::new();
//!         self.read_into(&mut column, datum).map(|()| column)
//!     }
//!
//!     fn read_into(&self, column: &mut Vec<i64>, datum: impl Datum<'de>) -> Result<()> {
//!         column.push(datum.read("", |input| input.value::<i64>())?);
//!         Ok(())
//!     }
//! }
//!
//! let mut writer = Writer::<i64, _>::new(Vec::new())?;
//! writer.write_all([3_i64, 4])?;
//! let file = writer.finish()?;
//!
//! let mut reader = Reader::with_reader(&file[..], ReadOptions::new(), |writer, _options| {
//!     match writer.canonical_form() == r#""long""# {
//!         true => Ok(Longs),
//!         false => Err(Error::new(ErrorKind::Incompatible, "the file holds no longs")),
//!     }
//! })?;
//! let mut column = Vec::new();
//! while reader.read_into(&mut column)? {}
//! assert_eq!(column, [3, 4]);
//! # Ok::<(), Error>(())
//! ```

mod cursor;
mod read;
mod typed;
mod whole;
mod write;

#[doc(hidden)]
pub use cursor::Cursor;
pub(crate) use cursor::{BlockContents, InBlock, Origin};
pub(crate) use read::DatumSource;
pub use read::{Datum, Input, RecordReader};
pub use typed::{TypedReader, TypedWriter};
pub(crate) use whole::WholeDatum;
pub use write::{Output, RecordWriter};
