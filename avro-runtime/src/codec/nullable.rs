//! `Option`: a union with null.

use super::marker::Nullable;
use super::{DecodeAs, EncodeAs, Marker, ReadMode, default_markers};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

default_markers! {
    [T: Avro] for Option<T> => Nullable<T::Marker, 0>;
}

/// The marker of an `Option`.
pub trait Optional {
    /// The same union with null as its last branch.
    type NullLast: Marker;
}

impl<M: Marker> Optional for Nullable<M, 0> {
    type NullLast = Nullable<M, { usize::MAX }>;
}

impl<M: Marker, T: EncodeAs<M>, const NULL: usize> EncodeAs<Nullable<M, NULL>> for Option<T> {
    #[inline(always)]
    fn branch(&self) -> usize {
        let null = Nullable::<M, NULL>::NULL_AT;
        match self.as_ref().map(T::branch) {
            Some(branch) => branch + usize::from(branch >= null),
            None => null,
        }
    }

    #[inline(always)]
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()> {
        match self {
            Some(value) => out.body(value),
            None => Ok(()),
        }
    }
}

/// Returns the mode for the value, unless the branch is the null.
#[inline(always)]
fn not_null<R: ReadMode>(mode: R, null: usize) -> Option<R> {
    let branch = mode.branch();
    (branch != null).then(|| mode.with_branch(branch - usize::from(branch > null)))
}

impl<'de, M, T, const NULL: usize> DecodeAs<'de, Nullable<M, NULL>> for Option<T>
where
    M: Marker,
    T: DecodeAs<'de, M>,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self> {
        match not_null(mode, Nullable::<M, NULL>::NULL_AT) {
            Some(mode) => mode.body(input).map(Some),
            None => Ok(None),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        let Some(mode) = not_null(mode, Nullable::<M, NULL>::NULL_AT) else {
            if let Some(old) = self.take() {
                old.recycle();
            }
            return Ok(());
        };
        if !std::mem::needs_drop::<T>() {
            return mode.body(input).map(|value| *self = Some(value));
        }
        if self.is_none() {
            *self = T::spare();
        }
        match self {
            Some(value) => mode.body_into(value, input),
            None => mode.body(input).map(|value| *self = Some(value)),
        }
    }

    #[inline(always)]
    fn spare() -> Option<Self> {
        Some(None)
    }

    #[inline(always)]
    fn recycle(self) {
        if let Some(value) = self {
            value.recycle();
        }
    }
}
