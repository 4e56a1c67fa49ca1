//! Generated types, from the schema to the bytes and back.

#[macro_use]
mod support;

mod agreement;
mod build_script;
mod cases;
mod corpus;
mod errors;
mod fixtures;
mod golden;
mod layers;
mod limits;
mod options;
mod output;
mod resolver;
mod reuse;
mod segments;
mod types;
mod vectors;

/// From `schemas/samples`.
mod schemas {
    avro_runtime::include_schemas!();
}
