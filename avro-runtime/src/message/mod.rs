//! Messages that carry a reference to their schema, as on a Kafka topic.
//!
//! An [`Encoder`] puts a [`SchemaId`] in front of each datum, or gives it for a header. A
//! [`Decoder`] asks a [`SchemaSource`] for the schema of each id once, and reads every version
//! straight into one Rust type. A source is a fixed [`SchemaStore`] or, with the feature
//! `registry`, a `registry::Registry`.
//!
//! ```
//! use avro_runtime::message::{Decoder, Encoder, SchemaStore};
//! use avro_runtime::prelude::*;
//!
//! let message = Encoder::<Vec<i32>>::single_object()?.encode_to_vec(&vec![1, 2])?;
//!
//! let mut store = SchemaStore::new();
//! store.add(Vec::<i32>::schema())?;
//! let decoder = Decoder::<Vec<f64>>::new(store)?;
//! assert_eq!(decoder.decode(&message)?, [1.0, 2.0]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

#[cfg(feature = "tokio")]
mod async_source;
#[cfg(feature = "tokio")]
mod blocking;
mod cache;
mod decoder;
mod encoder;
mod failure;
mod frame;
mod glue;
mod id;
mod layout;
mod readers;
#[cfg(feature = "registry")]
pub mod registry;
mod rows;
mod source;
mod values;

#[cfg(feature = "tokio")]
pub use async_source::AsyncSource;
pub use decoder::{Decoder, DecoderOptions};
pub use encoder::Encoder;
pub use failure::Scope;
pub use frame::{Frame, KEY_SCHEMA_ID, VALUE_SCHEMA_ID};
pub use id::SchemaId;
pub use rows::RowDecoder;
pub use source::{SchemaSource, SchemaStore};
pub use values::ValueDecoder;
