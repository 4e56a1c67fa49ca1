//! What both kinds of derive hand to the emitter.

use avro_codegen::__private::{Marker, Shape};
use proc_macro2::TokenStream;

/// What a type is in Avro.
pub(crate) struct Derived {
    pub(crate) shape: Shape,
    pub(crate) schema: Origin,
}

/// Where its schema comes from.
#[expect(clippy::large_enum_variant, reason = "there is one for each use of the macro")]
pub(crate) enum Origin {
    /// The type is its own marker.
    Own(Marker),
    /// It has the schema of another, which has this marker.
    Borrowed(TokenStream),
}
