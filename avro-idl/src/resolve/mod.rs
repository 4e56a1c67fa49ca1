//! Schema resolution: plans for reading data of another schema, and compatibility.

// `rules` says what matches what, `graph` applies that to a pair of schemas, and a plan and a
// report are two views of the graph.
mod finding;
mod graph;
mod incompatible;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod plan;
mod planner;
mod rules;
mod wording;

pub use incompatible::Incompatible;
