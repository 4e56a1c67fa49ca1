//! The logical types: their markers, and the Rust types that are written and read as each.

mod decimal;
pub(super) mod markers;
#[cfg(test)]
mod tests;
mod time;
mod underlying;
mod uuid;
