//! Apache Avro schemas: reads IDL (`.avdl`) and JSON (`.avsc`, `.avpr`), checks them, and writes
//! them back in any of the three formats, with canonical forms and fingerprints.
//!
//! [`Schema`] parses one text. [`Compiler`] links files that refer to each other. Either reports
//! all faults together, in an [`Error`] that prints as rustc's do.
//!
//! ```
//! let schema: avro_idl::Schema = "record User { string name; int? age = null; }".parse()?;
//! assert_eq!(
//!     schema.canonical_form(),
//!     r#"{"name":"User","type":"record","fields":[{"name":"name","type":"string"},{"name":"age","type":["null","int"]}]}"#,
//! );
//!
//! let error = "record User { strnig name; }".parse::<avro_idl::Schema>().unwrap_err();
//! assert!(error.to_string().contains("did you mean `string`?"));
//! # Ok::<(), avro_idl::Error>(())
//! ```

#![forbid(unsafe_code)]

// Each module uses only those above it. These are the words that all stages share:
mod limits;
mod text;

mod json;
#[allow(missing_docs)]
mod source;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod logical;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod ir;

mod diagnostic;

mod field_ids;
mod names;
mod same;

// Text is parsed, and linked into the IR,
mod syntax;

mod link;

mod load;

// which goes out again as text,
mod fingerprint;
#[cfg(feature = "tooling")]
mod format;
mod write;

// is handed to the user,
pub mod schema;

mod compilation;

mod compiler;

// or is compared with another version.
pub mod resolve;

pub use compilation::Compilation;
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Error, Result};
#[cfg(feature = "tooling")]
pub use format::format;
#[doc(hidden)]
pub use limits::Limit;
pub use limits::Limits;
#[doc(hidden)]
pub use load::{Disk, Files, Mentions, has_schema_extension, import_path};
#[doc(hidden)]
pub use names::PRIMITIVES;
pub use schema::Schema;
pub use source::Location;
#[cfg(feature = "tooling")]
#[doc(hidden)]
pub use syntax::outline;
#[doc(hidden)]
pub use syntax::scan::{Lexeme, lexemes};
#[doc(hidden)]
pub use text::{clip, is_unprintable, printable, quote, suggest};
#[doc(hidden)]
pub use write::idl_identifier;
