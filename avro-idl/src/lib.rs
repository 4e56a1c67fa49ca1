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

// Text comes in,
mod compiler;
mod load;
#[allow(missing_docs)]
mod source;
mod syntax;

// is linked into the IR,
mod compilation;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod ir;
#[allow(missing_docs)]
mod json;
mod link;
mod schema;

// and goes out again, or is compared.
mod fingerprint;
pub mod resolve;
mod write;

// Every stage uses these.
mod diagnostic;
mod limits;

pub use compilation::Compilation;
pub use compiler::Compiler;
pub use diagnostic::{Diagnostic, Error, Result};
#[doc(hidden)]
pub use diagnostic::{clip, is_unprintable, printable, suggest};
#[doc(hidden)]
pub use limits::Limit;
pub use limits::Limits;
pub use schema::Schema;
pub use source::Location;
