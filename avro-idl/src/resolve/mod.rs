//! Schema resolution: whether data of one schema can be read with another, and how.
//!
//! ```
//! use avro_idl::resolve::{Mode, Report};
//!
//! let old = ["record Order { int id; }".parse()?];
//! let new = "record Order { long id; string note = \"\"; }".parse()?;
//! assert!(Report::for_schemas(Mode::Backward, &old, &new).is_compatible());
//!
//! let report = Report::for_schemas(Mode::Full, &old, &new);
//! let paths: Vec<_> = report.breaks().map(|found| found.path()).collect();
//! assert_eq!(paths, ["Order.id"]);
//! # Ok::<(), avro_idl::Error>(())
//! ```

// The rules say what matches what.
mod branches;
mod budget;
mod likeness;
mod map_forms;
mod members;
mod pairing;
mod problem;
mod rules;

// They are applied to two schemas once,
mod graph;
mod node;
mod walk;
mod wording;

// and the result is either a plan for reading
mod incompatible;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod plan;
mod planner;

// or a report on compatibility.
mod counterparts;
mod finding;
mod mode;
mod renames;
mod report;

// A diff takes the effect of each change from the same comparison.
#[cfg(feature = "tooling")]
mod diff;

#[cfg(feature = "tooling")]
pub use diff::{Change, ChangeKind, Diff, Effect};
pub use finding::Finding;
#[doc(hidden)]
pub use incompatible::Incompatible;
pub use mode::{Direction, Mode};
pub use pairing::Pairing;
#[doc(hidden)]
pub use pairing::{AnyName, Matching};
#[doc(hidden)]
pub use planner::pairings;
pub use report::Report;
