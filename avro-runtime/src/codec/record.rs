//! What the code of a record calls for each of its fields, if the writer has the same schema.

use std::fmt::Display;
use std::marker::PhantomData;

use super::{DecodeAs, EncodeAs, Marker, ReadMode, SameSchema};
use crate::error::Result;
use crate::wire::{Decoder, Encoder, Position};

/// A field of the Avro type `M`.
///
/// Its code is inlined into the record's. If it is `COMPACT`, only short code is, and the rest is a
/// call of a function that all such fields of its type share. That keeps wide records quick to build.
pub struct Field<M, const COMPACT: bool = false> {
    pub(super) name: &'static str,
    marker: PhantomData<M>,
}

impl<M> Field<M> {
    #[inline(always)]
    pub const fn new(name: &'static str) -> Self {
        Self { name, marker: PhantomData }
    }
}

impl<M> Field<M, true> {
    #[inline(always)]
    pub const fn compact(name: &'static str) -> Self {
        Self { name, marker: PhantomData }
    }
}

impl<'v> Encoder<'v, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<M: Marker, T: EncodeAs<M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        value: &'v T,
    ) -> Result<()> {
        if const { COMPACT && !M::HAS_SHORT_CODE } {
            match M::NULL_BRANCH {
                Some(null) if null == value.branch() => {
                    self.index(null);
                    Ok(())
                }
                _ => self.call_out_of_line(|out| shared_write(value, out)),
            }
        } else {
            self.write(value)
        }
        .map_err(|error| error.in_field(field.name))
    }

    /// Writes a field whose value was converted for the occasion.
    #[inline]
    pub fn converted_field<M: Marker, T: EncodeAs<M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        value: Result<T, impl Display>,
    ) -> Result<()> {
        let value = value.map_err(|why| Self::invalid(why).in_field(field.name))?;
        self.temporary(|out| out.field(field, &value))
    }
}

impl Position {
    /// The value of the field that starts here, after the user's conversion.
    #[inline]
    pub fn converted<M, T, const COMPACT: bool>(
        self,
        field: Field<M, COMPACT>,
        value: Result<T, impl Display>,
    ) -> Result<T> {
        value.map_err(|why| self.invalid(why).in_field(field.name))
    }
}

impl<'de> Decoder<'de, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
    ) -> Result<T> {
        read::<M, T, COMPACT>(self).map_err(|error| error.in_field(field.name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field_into<M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        value: &mut T,
    ) -> Result<()> {
        read_into::<M, T, COMPACT>(value, self).map_err(|error| error.in_field(field.name))
    }
}

/// Reads the value of a field. A null never takes a call.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read<'de, M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
    input: &mut Decoder<'de, '_>,
) -> Result<T> {
    if const { !COMPACT || M::HAS_SHORT_CODE } {
        return SameSchema::START.read(input);
    }
    let mode = SameSchema::START.select::<M>(input)?;
    match M::NULL_BRANCH {
        Some(null) if null == mode.branch() => T::decode_as(mode.with_branch(null), input),
        _ => input.call_out_of_line(|input| shared_read(mode, input)),
    }
}

/// As [`read`], over an existing value.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read_into<'de, M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
    value: &mut T,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    if const { !COMPACT || M::HAS_SHORT_CODE } {
        return SameSchema::START.read_into(value, input);
    }
    let mode = SameSchema::START.select::<M>(input)?;
    match M::NULL_BRANCH {
        Some(null) if null == mode.branch() => value.decode_into(mode.with_branch(null), input),
        _ => input.call_out_of_line(|input| shared_read_into(value, mode, input)),
    }
}

#[inline(never)]
fn shared_write<'v, M: Marker, T: EncodeAs<M>>(
    value: &'v T,
    out: &mut Encoder<'v, '_>,
) -> Result<()> {
    out.write(value)
}

#[inline(never)]
fn shared_read<'de, M: Marker, T: DecodeAs<'de, M>>(
    mode: SameSchema,
    input: &mut Decoder<'de, '_>,
) -> Result<T> {
    T::decode_as(mode, input)
}

#[inline(never)]
fn shared_read_into<'de, M: Marker, T: DecodeAs<'de, M>>(
    value: &mut T,
    mode: SameSchema,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    value.decode_into(mode, input)
}
