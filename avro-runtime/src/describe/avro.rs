//! The trait that gives a Rust type its schema.

use super::{Marker, cached};
use crate::{Result, Schema};

/// A Rust type that has an Avro schema.
///
/// Generated types have it, and so do numbers, strings, collections and options. For a type of
/// your own, derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Avro type",
    label = "no Avro type",
    note = "derive `Avro` for it, convert the field with `#[avro(with = \"module\")]`, or leave it out with `#[avro(skip)]`"
)]
pub trait Avro {
    #[doc(hidden)]
    type Marker: Marker;

    /// The type's schema, which is built on first use.
    ///
    /// # Panics
    /// If [`try_schema`](Self::try_schema) fails.
    #[track_caller]
    fn schema() -> &'static Schema {
        match Self::try_schema() {
            Ok(schema) => schema,
            Err(error) => panic!("{error}"),
        }
    }

    /// The type's schema.
    ///
    /// # Errors
    /// If the schema of a derived type has a fault that no macro can see, such as two Rust types
    /// under one Avro name.
    fn try_schema() -> Result<&'static Schema> {
        Ok(&cached::<Self::Marker>()?.schema)
    }
}
