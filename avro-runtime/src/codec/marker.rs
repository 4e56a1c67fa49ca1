//! Avro's types, as Rust types that are never built. A named type is its own marker.

use std::marker::PhantomData;

use crate::describe::{Describer, Description};

/// An Avro type.
pub trait Marker {
    /// How many branches it has, if it is a union.
    const BRANCHES: Option<usize> = None;
    /// Whether it is null, or a union with null.
    const HAS_NULL: bool = false;
    /// Whether a datum takes no bytes.
    const EMPTY: bool = false;
    /// The simple name of a named type, with which the path in an error starts.
    const NAME: &'static str = "";

    /// The type's schema. A named type with no namespace of its own takes `namespace`.
    fn describe(describer: &mut Describer, namespace: &str) -> Description;

    /// What the type adds to the name of a generic record that has it as an argument.
    fn label() -> std::string::String;
}

/// Declares markers whose schema is a constant.
macro_rules! simple_markers {
    ($($name:ident: $label:literal, $json:literal $(, $flag:ident)*;)*) => {$(
        pub struct $name;

        impl $crate::codec::Marker for $name {
            $(const $flag: bool = true;)*

            fn describe(
                _: &mut $crate::describe::Describer,
                _: &str,
            ) -> $crate::describe::Description {
                $crate::describe::Description::of($json)
            }

            fn label() -> std::string::String {
                $label.into()
            }
        }
    )*};
}
pub(super) use simple_markers;

simple_markers! {
    Null: "null", r#""null""#, EMPTY, HAS_NULL;
    Boolean: "boolean", r#""boolean""#;
    Int: "int", r#""int""#;
    Long: "long", r#""long""#;
    Float: "float", r#""float""#;
    Double: "double", r#""double""#;
    Bytes: "bytes", r#""bytes""#;
    String: "string", r#""string""#;
}

pub use super::logical::markers::*;

/// A fixed of `N` bytes. Where a Rust type has to give its schema, it is named `Fixed16`, say.
pub struct Fixed<const N: usize>;

impl<const N: usize> Marker for Fixed<N> {
    const EMPTY: bool = N == 0;

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        describer.fixed::<Self>(namespace, N, "")
    }

    fn label() -> std::string::String {
        format!("Fixed{N}")
    }
}

pub struct Array<M>(PhantomData<M>);

impl<M: Marker> Marker for Array<M> {
    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        let items = M::describe(describer, namespace);
        Description::of(format!(r#"{{"type":"array","items":{items}}}"#))
    }

    fn label() -> std::string::String {
        format!("array_{}", M::label())
    }
}

pub struct Map<M>(PhantomData<M>);

impl<M: Marker> Marker for Map<M> {
    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        let values = M::describe(describer, namespace);
        Description::of(format!(r#"{{"type":"map","values":{values}}}"#))
    }

    fn label() -> std::string::String {
        format!("map_{}", M::label())
    }
}

/// A union of `M`, or of `M`'s branches, and of null as branch number `NULL`.
pub struct Nullable<M, const NULL: usize>(PhantomData<M>);

impl<M: Marker, const NULL: usize> Marker for Nullable<M, NULL> {
    const BRANCHES: Option<usize> = {
        assert!(!M::HAS_NULL, "an `Option` of a type that can be null: a union has one null only");
        match M::BRANCHES {
            Some(count) => Some(count + 1),
            None => Some(2),
        }
    };
    const HAS_NULL: bool = true;

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        M::describe(describer, namespace).with_null_at(NULL)
    }

    fn label() -> std::string::String {
        format!("optional_{}", M::label())
    }
}
