//! Apache Avro schemas.

#![forbid(unsafe_code)]

#[doc(hidden)]
#[allow(missing_docs)]
pub mod ir;
mod json;
mod limits;
pub mod resolve;
mod schema;
mod source;

pub use limits::Limits;
pub use schema::Schema;
