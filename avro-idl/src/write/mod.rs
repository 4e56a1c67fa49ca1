//! From the IR back to text.

mod avpr;
mod avsc;
mod idl;
mod idl_parts;
mod pretty;

pub(crate) use avpr::protocol_json;
pub(crate) use avsc::{canonical, json};
pub use idl::idl_identifier;
pub(crate) use idl::{protocol_idl, schema_idl};
pub(crate) use pretty::pretty;
