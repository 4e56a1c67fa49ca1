//! How the type of a generated builder remembers which required fields are set.
//!
//! The state is a binary tree with a leaf for each of those fields, and a setter names only the way
//! to its own leaf. A type parameter for each field would instead be repeated by every setter, so
//! that the code would grow with the square of the fields.

use std::marker::PhantomData;

/// A tree of [`Set`] and [`Unset`].
pub trait State {
    type Left: State;
    type Right: State;
}

/// A field that is not set, or a whole tree of them.
pub struct Unset;

/// A field that is set.
pub struct Set;

impl State for Unset {
    type Left = Self;
    type Right = Self;
}

impl State for Set {
    type Left = Self;
    type Right = Self;
}

impl<L: State, R: State> State for (L, R) {
    type Left = L;
    type Right = R;
}

/// The way from the root of a tree to one leaf.
pub trait Place {
    /// The leaf of `S`.
    type In<S: State>;
    /// `S` with the leaf set.
    type SetIn<S: State>: State;
}

pub struct Here;
pub struct Left<P>(PhantomData<P>);
pub struct Right<P>(PhantomData<P>);

impl Place for Here {
    type In<S: State> = S;
    type SetIn<S: State> = Set;
}

impl<P: Place> Place for Left<P> {
    type In<S: State> = P::In<S::Left>;
    type SetIn<S: State> = (P::SetIn<S::Left>, S::Right);
}

impl<P: Place> Place for Right<P> {
    type In<S: State> = P::In<S::Right>;
    type SetIn<S: State> = (S::Left, P::SetIn<S::Right>);
}

/// The leaf of the state `S` for the field at `P`.
pub type Leaf<S, P> = <P as Place>::In<S>;

/// The state `S` once the field at `P` is set.
pub type With<S, P> = <P as Place>::SetIn<S>;

/// Returns the value of a required field.
#[inline]
pub fn required<T>(value: Option<T>) -> T {
    value.expect("the builder's type says that the field is set")
}
