//! How the compiler checks the named types in a struct against a schema file.
//!
//! The macro writes a field's type in the file as a pattern: a marker that has [`Declared`] where
//! the file has a named type or a union. The default marker of the field's Rust type must fit it.

use std::marker::PhantomData;

use super::Marker;
use super::marker::{self, Array, Fixed, Map, Nullable};
use crate::describe::{Describer, Description};

/// The named type or the union that has this digest. For a fixed, `Hint` is its marker, and for a
/// union with null it is [`NullAt`].
pub struct Declared<const DIGEST: u64, Hint = ()>(PhantomData<Hint>);

/// Which branch of a union is the null.
pub struct NullAt<const BRANCH: usize>;

/// The union that has this digest, but for its null.
pub struct WithoutNull<const DIGEST: u64>;

/// Whatever is innermost, with the marker `M` in its place: how a logical type is asked for.
pub struct Retyped<M>(PhantomData<M>);

/// A marker that matches the pattern `P`.
pub trait Fits<P> {
    /// The marker to write and read with: the file's order of branches, and Rust's named types.
    type Marker: Marker;
}

impl<M: Fits<P>, P> Fits<Array<P>> for Array<M> {
    type Marker = Array<M::Marker>;
}

impl<M: Fits<P>, P> Fits<Map<P>> for Map<M> {
    type Marker = Map<M::Marker>;
}

impl<M: Fits<P>, P, const NULL: usize> Fits<Nullable<P, NULL>> for Nullable<M, 0> {
    type Marker = Nullable<M::Marker, NULL>;
}

impl<M, const DIGEST: u64, const NULL: usize> Fits<Declared<DIGEST, NullAt<NULL>>>
    for Nullable<M, 0>
where
    M: Fits<WithoutNull<DIGEST>>,
{
    type Marker = Nullable<M::Marker, NULL>;
}

impl<M: Fits<Retyped<N>>, N> Fits<Retyped<N>> for Array<M> {
    type Marker = Array<M::Marker>;
}

impl<M: Fits<Retyped<N>>, N> Fits<Retyped<N>> for Map<M> {
    type Marker = Map<M::Marker>;
}

impl<M: Fits<Retyped<N>>, N> Fits<Retyped<N>> for Nullable<M, 0> {
    type Marker = Nullable<M::Marker, 0>;
}

/// Lets each of these markers be replaced by any other, as a logical type or a fixed from a file
/// asks. Whether the Rust type can be written as the new marker is a separate check.
macro_rules! leaves {
    ($($([$($generics:tt)*])? for $leaf:ty),* $(,)?) => {$(
        impl<M: Marker, $($($generics)*)?> Fits<Retyped<M>> for $leaf {
            type Marker = M;
        }

        impl<M: Marker, const DIGEST: u64, $($($generics)*)?> Fits<Declared<DIGEST, M>> for $leaf {
            type Marker = M;
        }
    )*};
}

leaves! {
    [const N: usize] for Fixed<N>,
    [const P: u32, const S: u32] for marker::Decimal<P, S>,
    for marker::Int, for marker::Long, for marker::Bytes, for marker::String,
    for marker::BigDecimal, for marker::Uuid, for marker::Duration,
    for marker::Date, for marker::TimeMillis, for marker::TimeMicros,
    for marker::TimestampMillis, for marker::TimestampMicros, for marker::TimestampNanos,
    for marker::LocalTimestampMillis, for marker::LocalTimestampMicros, for marker::LocalTimestampNanos,
}

/// The marker of a type whose derive has failed. It fits anything, so that no more errors follow.
pub struct ErrorPlaceholder;

impl Marker for ErrorPlaceholder {
    const KIND: u64 = 0;

    fn describe(_: &mut Describer, _: &str) -> Description {
        Description::union([])
    }

    fn label() -> String {
        String::new()
    }
}

impl<P> Fits<P> for ErrorPlaceholder {
    type Marker = Self;
}
