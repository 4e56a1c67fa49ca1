//! Finds Apache Avro schemas that are valid but will hurt. This is the logic of `avroc lint`.
//!
//! A [`Linter`] takes compiled schemas, from files or from memory, and gives the [`Finding`]s of
//! one file at a time. A [`Config`] says which [`Rule`]s apply.
//!
//! ```
//! use avro_lint::{Config, Linter, Rule};
//!
//! let text = "record User { string? email; }";
//! let compilation = avro_idl::Compiler::new().compile_text("user.avdl", text)?;
//! let findings = Linter::new(&compilation).lint("user.avdl", &Config::default());
//! assert_eq!(findings[0].rule(), Rule::NullableWithoutDefault);
//!
//! let fixes = findings.iter().filter_map(|found| found.safe_fix());
//! assert_eq!(avro_lint::apply(text, fixes), "record User { string? email = null; }");
//! # Ok::<(), avro_idl::Error>(())
//! ```

#![forbid(unsafe_code)]

// Which rules there are, and which apply.
mod config;
mod rule;

// What the rules look at, and what they give.
mod file;
mod finding;
mod fix;
mod tokens;

// The rules themselves, and the run of them over a file.
mod allow;
mod linter;
mod rules;

pub use config::{Config, ConfigError};
pub use finding::Finding;
pub use fix::{Edit, Fix, apply};
pub use linter::{Linter, supersedes};
pub use rule::{Rule, UnknownRule};
