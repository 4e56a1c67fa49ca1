//! The trait of the Rust types that stand for Avro types.

use super::{Describer, Description, FieldDescription};

/// An Avro type, as a Rust type that is never built. `codec::marker` has those for the built-in
/// types, and a generated or derived type is its own.
pub trait Marker {
    /// What tells it from the other branches of a union: a hash of its name or Avro type.
    const KIND: u64;
    /// How many branches it has, if it is a union.
    const BRANCHES: Option<usize> = None;
    /// Whether it is null, or a union with null.
    const HAS_NULL: bool = false;
    /// Whether a datum takes no bytes.
    const EMPTY: bool = false;
    /// The simple name of a named type, with which the path in an error starts.
    const NAME: &'static str = "";
    /// Whether its code is a function of its own where another type holds it. All else is inlined,
    /// so this is what ends the inlining of a type that is recursive or used in many places.
    const OUT_OF_LINE: bool = false;
    /// Whether its code is short enough to be inlined even in a wide record: that of a number, or
    /// a call.
    const HAS_SHORT_CODE: bool = Self::OUT_OF_LINE;
    /// Which branch is the null, if it is the marker of an `Option`.
    const NULL_BRANCH: Option<usize> = None;
    /// How many fields it has, if it is a struct that can be flattened.
    const FIELD_COUNT: usize = 0;

    /// The type's schema. A named type with no namespace of its own takes `namespace`.
    fn describe(describer: &mut Describer, namespace: &str) -> Description;

    /// The fields of a struct that can be flattened, for a record that has this `namespace`.
    fn describe_fields(_: &mut Describer, _namespace: &str) -> Vec<FieldDescription<'static>> {
        Vec::new()
    }

    /// What the type adds to the name of a generic record that has it as an argument.
    fn label() -> String;
}
