//! The rules, by topic. Each is a function from a file to its findings.

pub(crate) mod collision;
pub(crate) mod defaults;
pub(crate) mod imports;
pub(crate) mod logical;
pub(crate) mod spelling;
pub(crate) mod style;
