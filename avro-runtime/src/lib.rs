//! Fast, typed Apache Avro.

mod codec;
mod datum;
mod defaults;
mod describe;
mod error;
pub mod file;
pub mod json;
pub mod logical;
pub mod message;
mod resolver;
mod segments;
mod traits;
pub mod value;
mod wire;

pub use avro_idl::{Limits, Schema};
pub use bytes::{self, Bytes};
pub use error::{Error, ErrorKind, Result};
pub use resolver::{ResolveOptions, Resolver};
pub use segments::Segments;
pub use traits::{Avro, Decode, DecodeOwned, Encode};

/// The traits that give types their methods, and the derive macro.
pub mod prelude {
    pub use crate::{Avro, Decode, DecodeOwned, Encode};
}

/// What generated code calls. It changes with the generator, and is no part of the public API.
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
