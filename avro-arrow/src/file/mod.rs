//! Container files as batches. `batcher` does no I/O, and the rest are shells around it.

#[cfg(feature = "tokio")]
mod asynchronous;
mod batcher;
#[cfg(feature = "rayon")]
mod parallel;
mod reader;
mod writer;

use arrow_schema::ArrowError;
#[cfg(feature = "tokio")]
pub use asynchronous::{AsyncReader, AsyncWriter};
pub use reader::Reader;
pub use writer::Writer;

/// Wraps an error for Arrow's traits. A caller gets it back by `downcast`.
fn external(error: avro_runtime::Error) -> ArrowError {
    ArrowError::ExternalError(Box::new(error))
}
