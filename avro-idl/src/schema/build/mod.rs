//! Makes a schema with no text.
//!
//! The builders are plain trees that can't fail. `lower` turns one into the unlinked definitions
//! that parsing gives, and the same `link` then checks them.

mod copy;
mod lower;
mod named;
mod outline;
mod rules;
mod types;
mod whole;

pub use named::{EnumBuilder, FieldBuilder, FixedBuilder, RecordBuilder};
pub use types::TypeBuilder;
pub use whole::SchemaBuilder;
