//! Schema resolution: plans for reading data of another schema, and compatibility.

#[doc(hidden)]
#[allow(missing_docs)]
pub mod plan;
