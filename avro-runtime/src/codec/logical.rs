//! The logical types: their markers, and the Rust types that are written and read as each.

pub(super) mod markers {}
