//! Fast, typed Apache Avro.

#[allow(missing_docs)]
mod codec;
mod datum;
mod defaults;
#[allow(missing_docs)]
mod describe;
mod error;
pub mod file;
pub mod json;
pub mod logical;
pub mod message;
mod resolver;
mod segments;
mod traits;
pub mod value;
#[allow(missing_docs)]
mod wire;

/// Gives a struct or an enum an Avro schema, and the traits to write and read it.
///
/// ```
/// use avro_runtime::prelude::*;
///
/// #[derive(Avro, Debug, PartialEq)]
/// #[avro(namespace = "shop", rename_all = "camelCase")]
/// struct Order<'a> {
///     order_id: i64,
///     note: Option<&'a str>,
/// }
///
/// let order = Order { order_id: 7, note: Some("fragile") };
/// assert_eq!(Order::decode(&order.encode_to_vec()?)?, order);
/// assert_eq!(Order::schema().full_name(), Some("shop.Order"));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
///
/// With `#[avro(schema = "schemas/order.avdl")]` the file gives the schema, and the compiler checks
/// the type against it. `docs/derive.md` lists every attribute.
#[cfg(feature = "macros")]
pub use avro_derive::Avro;
/// Generates Rust types from schema files, as `build.rs` would.
///
/// It takes files and folders, relative to the crate's `Cargo.toml`, and then options that are
/// named and used as the methods of `avro_codegen::Config`:
/// `generate!("schemas/person.avdl", borrowed, btree_map("."))`.
#[cfg(feature = "macros")]
pub use avro_derive::generate;
pub use avro_idl::{Limits, Schema};
pub use bytes::{self, Bytes};
#[cfg(feature = "chrono")]
pub use chrono;
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "jiff")]
pub use jiff;
pub use resolver::{ResolveOptions, Resolver};
#[cfg(feature = "rust_decimal")]
pub use rust_decimal;
pub use segments::Segments;
pub use traits::{Avro, Decode, DecodeOwned, Encode};

/// Includes the code that `avro_codegen` wrote in `build.rs`.
///
/// With `Config::file_name`, give the same name: `include_schemas!("events.rs")`.
#[macro_export]
macro_rules! include_schemas {
    () => {
        $crate::include_schemas!("schemas.rs");
    };
    ($file_name:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "call `avro_codegen::compile` in this crate's `build.rs`"),
            "/",
            $file_name
        ));
    };
}

/// The traits that give types their methods, and the derive macro.
pub mod prelude {
    pub use crate::{Avro, Decode, DecodeOwned, Encode};
}

/// What generated code calls. It changes with the generator, and is no part of the public API.
#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
