//! Fast, typed Apache Avro.

pub mod logical;
