//! The macros of `avro-runtime`.
