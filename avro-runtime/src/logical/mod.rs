//! Rust types for the logical types of the specification.
