//! Apache Avro to Apache Arrow and back: container files and Kafka messages as record batches.
//!
//! ```
//! use std::sync::Arc;
//!
//! use arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
//! use avro_arrow::{ReadOptions, Reader, Writer};
//!
//! let ids: ArrayRef = Arc::new(Int64Array::from(vec![1, 2]));
//! let notes: ArrayRef = Arc::new(StringArray::from(vec![Some("fragile"), None]));
//! let batch = RecordBatch::try_from_iter([("id", ids), ("note", notes)])?;
//!
//! let mut writer = Writer::new(Vec::new(), batch.schema())?;
//! writer.write(&batch)?;
//! let file = writer.finish()?;
//!
//! for read in Reader::with_options(&file[..], ReadOptions::new().fields(["note"]))? {
//!     assert_eq!(read?.columns(), &batch.columns()[1..]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | for | use |
//! | --- | --- |
//! | container files | [`Reader`], [`Writer`] |
//! | the same with tokio | `AsyncReader`, `AsyncWriter` |
//! | Kafka, and the schema registry | [`message`] |
//! | the Arrow schema for an Avro schema | [`ReadOptions::batch_schema`] |
//! | the Avro schema for an Arrow schema | [`to_avro_schema`] |
//!
//! The rules of resolution, the limits and the errors are those of [`avro_runtime`]. Where one of
//! Arrow's traits asks for an `ArrowError`, it is an `ExternalError` that holds an [`Error`]. The
//! manual's page `docs/arrow.md` has the table of types.
//!
//! # Features
//!
//! | feature | gives | default |
//! | --- | --- | --- |
//! | `deflate`, `snappy`, `zstandard`, `lz4` | those codecs of container files | on |
//! | `bzip2`, `xz` | those codecs | |
//! | `rayon` | decoding and compressing a file on several threads | |
//! | `tokio` | async files and messages | |

// Each module uses only those above it.
mod schema;

mod options;

// Datums to columns, and columns to datums:
mod columns;
mod encode;

// What datums travel in:
mod file;
pub mod message;

#[doc(no_inline)]
pub use avro_runtime::{self, Error, Result};
#[cfg(feature = "tokio")]
pub use file::{AsyncReader, AsyncWriter};
pub use file::{Reader, Writer};
pub use options::{ReadOptions, WriteOptions};
pub use schema::to_avro_schema;
