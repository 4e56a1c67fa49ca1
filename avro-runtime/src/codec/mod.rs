//! Which Rust types are written and read as which Avro types.
//!
//! An Avro type is a zero-sized [`Marker`]. The emitter writes impls for named types and unions,
//! and the modules here compose the rest, so a field of type `array<long>?` is one monomorphized
//! call with the marker `Nullable<Array<Long>, 0>`.

mod array;
pub mod builder;
pub(crate) mod convert;
mod entries;
mod field_default;
mod fits;
pub(crate) mod flatten;
#[cfg(feature = "indexmap")]
mod index_map;
mod logical;
mod map;
pub(crate) mod marker;
mod nullable;
mod number;
mod part;
mod payload;
mod plan;
mod pointer;
pub(crate) mod proof;
mod read_mode;
mod record;
mod sized_array;
#[cfg(feature = "smallvec")]
mod small_vec;
mod spare;
mod steps;
mod tuple;

pub use entries::AsEntries;
pub use fits::{Declared, ErrorPlaceholder, Fits, NullAt, Retyped, WithoutNull};
pub use nullable::Optional;
pub(crate) use plan::TypedPlan;
pub use read_mode::ReadMode;
pub(crate) use read_mode::Resolved;
pub(crate) use read_mode::SameSchema;
pub use record::Field;
pub(crate) use sized_array::ExpectedLength;
use steps::Steps;
pub use steps::unfilled;
pub use tuple::Pair;

use crate::Result;
pub use crate::describe::Marker;
use crate::wire::{Decoder, Encoder};

/// A Rust type that can be written as the Avro type `M`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be written as the Avro type `{M}`",
    label = "not a Rust type for `{M}`"
)]
pub trait EncodeAs<M: Marker> {
    /// Returns which branch holds the value, if `M` is a union.
    ///
    /// A union value is a branch index and then the value itself, its body. The two are written by
    /// separate calls, so that `Option<SomeUnion>` can be one flat union.
    #[inline(always)]
    fn branch(&self) -> usize {
        0
    }

    /// Writes the value, without its branch.
    fn encode_as<'v>(&'v self, out: &mut Encoder<'v, '_>) -> Result<()>;

    /// Writes the items of an array.
    #[inline(always)]
    fn encode_items<'v>(items: &'v [Self], out: &mut Encoder<'v, '_>) -> Result<()>
    where
        Self: Sized,
    {
        array::encode_each::<M, Self>(items, out)
    }
}

/// A Rust type that can be read as the Avro type `M`, from input that lives for `'de`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be read as the Avro type `{M}`",
    label = "not a Rust type for `{M}`"
)]
pub trait DecodeAs<'de, M: Marker>: Sized {
    /// Reads a value. If `M` is a union, `mode` has the branch already.
    fn decode_as<R: ReadMode>(mode: R, input: &mut Decoder<'de, '_>) -> Result<Self>;

    /// Reads a value over this one, and reuses what it has allocated.
    #[inline(always)]
    fn decode_into<R: ReadMode>(&mut self, mode: R, input: &mut Decoder<'de, '_>) -> Result<()> {
        *self = Self::decode_as(mode, input)?;
        Ok(())
    }

    /// Appends `count` items of an array.
    #[inline(always)]
    fn decode_items<R: ReadMode>(
        items: &mut Vec<Self>,
        count: usize,
        mode: R,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        array::decode_each::<M, Self, R>(items, count, mode, input)
    }

    /// Reads a flattened struct from another schema. `drive` gets a function that fills one field.
    fn gather(_drive: flatten::Drive<'_, 'de>) -> Result<Self> {
        unreachable!("only a type that is `Flatten` is flattened")
    }

    /// Returns a value that [`Self::recycle`] has kept, to decode into.
    #[inline(always)]
    fn spare() -> Option<Self> {
        None
    }

    /// Disposes of a value that decoding in place has no use for now.
    #[inline(always)]
    fn recycle(self) {}
}

impl<'v> Encoder<'v, '_> {
    /// Writes a whole value: its branch, if it has one, and its body.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write<M: Marker, T: EncodeAs<M> + ?Sized>(&mut self, value: &'v T) -> Result<()> {
        if M::BRANCHES.is_some() {
            self.index(value.branch());
        }
        self.body(value)
    }

    /// As [`Self::write`], but the code of a named type is inlined too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_inlined<M: Marker, T: EncodeAs<M> + ?Sized>(
        &mut self,
        value: &'v T,
    ) -> Result<()> {
        if M::BRANCHES.is_some() {
            self.index(value.branch());
        }
        value.encode_as(self)
    }

    /// Writes the body of a value that another holds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn body<M: Marker, T: EncodeAs<M> + ?Sized>(&mut self, value: &'v T) -> Result<()> {
        if M::OUT_OF_LINE {
            self.call_out_of_line(|out| encode_out_of_line(value, out))
        } else {
            value.encode_as(self)
        }
    }

    /// Writes the body of a value that was converted for the occasion.
    #[inline]
    pub fn converted<M: Marker, T: EncodeAs<M>>(&mut self, value: &T) -> Result<()> {
        self.temporary(|out| value.encode_as(out))
    }
}

#[inline]
fn encode_out_of_line<'v, M: Marker, T: EncodeAs<M> + ?Sized>(
    value: &'v T,
    out: &mut Encoder<'v, '_>,
) -> Result<()> {
    out.check_stack()?;
    value.encode_as(out)
}

/// Reads a value where decoding in place has none to read over.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_anew<'de, M: Marker, T: DecodeAs<'de, M>>(
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
) -> Result<T> {
    match T::spare() {
        Some(mut value) => mode.read_into(&mut value, input).map(|()| value),
        None => mode.read(input),
    }
}

/// Gives Rust types the Avro type that they have when nothing else is asked for.
macro_rules! default_markers {
    ($($(#[$meta:meta])* $([$($generics:tt)*])? for $rust:ty => $marker:ty;)*) => {$(
        $(#[$meta])*
        impl<$($($generics)*)?> $crate::Avro for $rust {
            type Marker = $marker;
        }
    )*};
}
use default_markers;
