//! How the derive asks whether a field's type will do, as a constant that it can word an error for.

use std::marker::PhantomData;

use super::{DecodeAs, EncodeAs, Fits, Marker};
use crate::Avro;

/// A Rust type that is what `Wanted` asks for.
#[diagnostic::on_unimplemented(message = "`{Self}` has no Avro type that this field could have")]
pub trait Satisfies<Wanted> {
    /// What it is then written and read as.
    type Marker: Marker;
}

/// Any type that has a schema.
pub struct Any;

/// A type that can be written as the marker `M`.
pub struct Exactly<M>(PhantomData<M>);

/// A type whose own marker [`Fits`] the pattern `P`.
pub struct Fitting<P>(PhantomData<P>);

/// A type that takes the schema of `StandIn`, as a `u8` takes that of a `u16`.
pub struct Like<StandIn>(PhantomData<StandIn>);

/// A type that is `Wanted`, and can be both written and read.
pub struct BothWays<Wanted>(PhantomData<Wanted>);

impl<T: Avro> Satisfies<Any> for T {
    type Marker = T::Marker;
}

impl<T, StandIn: Avro> Satisfies<Like<StandIn>> for T {
    type Marker = StandIn::Marker;
}

impl<T: EncodeAs<M>, M: Marker> Satisfies<Exactly<M>> for T {
    type Marker = M;
}

impl<T, P> Satisfies<Fitting<P>> for T
where
    T: Avro<Marker: Fits<P>> + EncodeAs<<T::Marker as Fits<P>>::Marker>,
{
    type Marker = <T::Marker as Fits<P>>::Marker;
}

impl<T, Wanted> Satisfies<BothWays<Wanted>> for T
where
    T: Satisfies<Wanted>,
    T: EncodeAs<<T as Satisfies<Wanted>>::Marker>,
    T: DecodeAs<'static, <T as Satisfies<Wanted>>::Marker>,
{
    type Marker = <T as Satisfies<Wanted>>::Marker;
}

/// `Probe::<T, Wanted>::HOLDS` is the inherent constant if that exists, and else [`Otherwise`]'s.
pub struct Probe<T, Wanted>(PhantomData<(T, Wanted)>);

impl<T: Satisfies<Wanted>, Wanted> Probe<T, Wanted> {
    pub const HOLDS: bool = true;
}

pub trait Otherwise {
    const HOLDS: bool = false;
}

impl<T, Wanted> Otherwise for Probe<T, Wanted> {}

/// Its argument is a block that probes a field's type, and panics if that won't do.
pub struct Proof<const HOLDS: bool>;

/// [`Satisfies`], by way of a [`Proof`].
pub trait Proves<T, Wanted> {
    type Marker: Marker;
}

impl<T: Satisfies<Wanted>, Wanted> Proves<T, Wanted> for Proof<true> {
    type Marker = T::Marker;
}
