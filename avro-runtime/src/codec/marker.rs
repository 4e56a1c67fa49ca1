//! Avro's types, as Rust types that are never built. A named type is its own marker.

use std::marker::PhantomData;

use avro_idl::schema::TypeBuilder;

use crate::describe::{Describer, Description, Marker};

/// A hash of a type's name and of its generic arguments, which constants can compare.
pub const fn kind(name: &str, arguments: &[u64]) -> u64 {
    let (mut hash, mut at) = (0_u64, 0);
    while at < name.len() + arguments.len() {
        let part =
            if at < name.len() { name.as_bytes()[at] as u64 } else { arguments[at - name.len()] };
        hash = (hash.rotate_left(29) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        at += 1;
    }
    hash
}

/// Whether a variant that holds an `M` needs a record around it, in a union whose variants hold
/// these `kinds`: no union is directly in another, and none has two branches of one kind.
pub const fn needs_record<M: Marker>(mut kinds: &[u64]) -> bool {
    let mut alike = 0;
    while let [kind, rest @ ..] = kinds {
        (alike, kinds) = (alike + (*kind == M::KIND) as usize, rest);
    }
    alike > 1 || M::BRANCHES.is_some()
}

/// Declares the markers of primitives.
macro_rules! primitive_markers {
    ($($name:ident: $primitive:ident $(, $flag:ident)*;)*) => {$(
        pub struct $name;

        impl Marker for $name {
            const KIND: u64 = kind(stringify!($primitive), &[]);
            $(const $flag: bool = true;)*

            fn describe(describer: &mut Describer, _: &str) -> Description {
                describer.primitive(TypeBuilder::$primitive())
            }

            fn label() -> std::string::String {
                stringify!($primitive).into()
            }
        }
    )*};
}

primitive_markers! {
    Null: null, HAS_SHORT_CODE, EMPTY, HAS_NULL;
    Boolean: boolean, HAS_SHORT_CODE;
    Int: int, HAS_SHORT_CODE;
    Long: long, HAS_SHORT_CODE;
    Float: float, HAS_SHORT_CODE;
    Double: double, HAS_SHORT_CODE;
    Bytes: bytes;
    String: string;
}

pub use super::logical::markers::*;

/// A fixed of `N` bytes. Where a Rust type has to give its schema, it is named `Fixed16`, say.
pub struct Fixed<const N: usize>;

impl<const N: usize> Marker for Fixed<N> {
    const KIND: u64 = kind("fixed", &[N as u64]);
    const EMPTY: bool = N == 0;

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        describer.fixed::<Self>(namespace, N, None)
    }

    fn label() -> std::string::String {
        format!("Fixed{N}")
    }
}

pub struct Array<M>(PhantomData<M>);

impl<M: Marker> Marker for Array<M> {
    const KIND: u64 = kind("array", &[]);

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        let items = M::describe(describer, namespace);
        describer.collection(TypeBuilder::array(items))
    }

    fn label() -> std::string::String {
        format!("array_{}", M::label())
    }
}

pub struct Map<M>(PhantomData<M>);

impl<M: Marker> Marker for Map<M> {
    const KIND: u64 = kind("map", &[]);

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        let values = M::describe(describer, namespace);
        describer.collection(TypeBuilder::map(values))
    }

    fn label() -> std::string::String {
        format!("map_{}", M::label())
    }
}

/// A union of `M`, or of `M`'s branches, and of null as branch number `NULL`. A number past the
/// last branch puts null at the end.
pub struct Nullable<M, const NULL: usize>(PhantomData<M>);

impl<M: Marker, const NULL: usize> Nullable<M, NULL> {
    /// Which branch is the null.
    pub(super) const NULL_AT: usize = match M::BRANCHES {
        Some(others) if NULL > others => others,
        None if NULL > 1 => 1,
        _ => NULL,
    };
}

impl<M: Marker, const NULL: usize> Marker for Nullable<M, NULL> {
    const KIND: u64 = kind("union", &[]);
    const BRANCHES: Option<usize> = {
        assert!(!M::HAS_NULL, "an `Option` of a type that can be null: a union has one null only");
        match M::BRANCHES {
            Some(count) => Some(count + 1),
            None => Some(2),
        }
    };
    const HAS_NULL: bool = true;
    const HAS_SHORT_CODE: bool = M::HAS_SHORT_CODE;
    const NULL_BRANCH: Option<usize> = Some(Self::NULL_AT);

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        M::describe(describer, namespace).with_null_at(Self::NULL_AT)
    }

    fn label() -> std::string::String {
        format!("optional_{}", M::label())
    }
}

/// A string or bytes that is copied even into a `Cow`, which then needs no lifetime.
pub struct Owned<M>(PhantomData<M>);

impl<M: Marker> Marker for Owned<M> {
    const KIND: u64 = M::KIND;

    fn describe(describer: &mut Describer, namespace: &str) -> Description {
        M::describe(describer, namespace)
    }

    fn label() -> std::string::String {
        M::label()
    }
}
