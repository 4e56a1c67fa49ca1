//! Generates Rust types, with their encode and decode functions, from Apache Avro schemas.
//!
//! In `build.rs`, name files or folders of `.avdl`, `.avsc` and `.avpr`, in any order:
//!
//! ```no_run
//! fn main() -> avro_codegen::Result<()> {
//!     avro_codegen::compile(["schemas"])
//! }
//! ```
//!
//! In the crate, `avro_runtime::include_schemas!()` brings in the types. [`Config`] has the options,
//! and can also give the code as text:
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! let schema = folder.path().join("person.avdl");
//! std::fs::write(&schema, "namespace shop; record Person { string userName; }")?;
//!
//! let generated = avro_codegen::Config::new().borrowed(true).generate([schema])?;
//! assert!(generated.code.contains("pub user_name: String,"));
//! assert!(generated.code.contains("pub user_name: &'a str,"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// What is asked for.
mod config;
mod error;
mod options;

// The single decisions that later stages share.
#[allow(missing_docs)]
mod builtin;
#[allow(missing_docs)]
mod digest;
mod graph;
mod ident;

// From the IR to Rust items, to tokens, and to text.
#[allow(missing_docs)]
mod emit;
mod model;
mod text;

// The steps as a whole, in a build script, and for the linter.
mod cargo;
mod collisions;
mod generate;

pub use avro_idl::Limits;
pub use avro_idl::resolve::Mode;
pub use cargo::compile;
pub use config::Config;
pub use error::{Error, Result};
pub use generate::Generated;

/// The emitter, for `avro-derive`, and the naming rules, for `avro-lint`. It is no part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::builtin::{leaf_marker, nullable};
    pub use crate::collisions::{Collision, Declaration, collisions};
    pub use crate::digest::Digests;
    pub use crate::emit::codec::{Branch, Codec, Shape};
    pub use crate::emit::conversion::{Container, Conversion};
    pub use crate::emit::hidden_block;
    pub use crate::emit::marker::{Inlining, Marker, avro_impl, json_literal, unnamed_description};
    pub use crate::emit::record::{Record, hidden_from_locals};
    pub use crate::emit::slot::Slot;
    pub use crate::generate::expand;
}
