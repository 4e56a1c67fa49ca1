//! Generates Rust types from Apache Avro schemas.
