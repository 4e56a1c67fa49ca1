//! Types from awkward schemas. They are in a library so that clippy, rustdoc and the doc tests see
//! them as they would in a user's crate.

/// From `schemas/hostile`, in a module where the names of the prelude mean something else.
pub mod hostile {
    include!("shadows.rs");
    ::avro_runtime::include_schemas!("hostile.rs");
}

/// From `schemas/lenient`, whose names only data can bring.
pub mod lenient {
    avro_runtime::include_schemas!("lenient.rs");
}
