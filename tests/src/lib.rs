//! The types that the end-to-end tests use.
