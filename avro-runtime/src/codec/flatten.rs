//! A struct whose fields are a part of another's record.
//!
//! Its bytes are those of a record of its own. But another schema may have its fields anywhere
//! among the others, so for resolution it lends out a function that fills one field at a time.

use super::proof::Satisfies;
use super::{DecodeAs, EncodeAs, Marker, ReadMode, SameSchema, Steps, unfilled};
use crate::wire::{Decoder, Encoder};
use crate::{Avro, Result};

/// A derived struct with named fields, which has [`Marker::describe_fields`] and
/// [`DecodeAs::gather`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be flattened",
    note = "only a struct with named fields that derives its own schema can be"
)]
pub trait Flatten {}

/// Asks for a type that can be flattened.
pub struct Flattened;

impl<T: Avro + Flatten> Satisfies<Flattened> for T {
    type Marker = T::Marker;
}

/// Reads the field that has this position in its struct's own record.
pub type Fill<'f, 'de> =
    &'f mut dyn FnMut(usize, &mut Steps<'_>, &mut Decoder<'de, '_>) -> Result<()>;

/// Calls a [`Fill`] once for each of a struct's fields.
pub type Drive<'d, 'de> = &'d mut dyn FnMut(Fill<'_, 'de>) -> Result<()>;

/// Goes into a record that differs between the two schemas, and fills each of the reader's fields.
#[inline]
pub fn run_steps<'de>(
    mode: impl ReadMode,
    input: &mut Decoder<'de, '_>,
    fill: Fill<'_, 'de>,
) -> Result<()> {
    let mut steps = mode.steps(input)?;
    while let Some(field) = steps.next_field(input)? {
        fill(field, &mut steps, input)?;
    }
    Ok(())
}

/// Returns which Rust field holds the record's field number `field`, and which of its own fields
/// that is. `widths` says how many each Rust field holds.
#[inline]
pub fn locate(mut field: usize, widths: &[usize]) -> (usize, usize) {
    for (member, &width) in widths.iter().enumerate() {
        if field < width {
            return (member, field);
        }
        field -= width;
    }
    unfilled()
}

// The flattened struct counts a level of nesting that the schema lacks, so these give one back.
impl<'v> Encoder<'v, '_> {
    #[inline]
    pub fn flattened<M: Marker, T: EncodeAs<M>>(&mut self, value: &'v T) -> Result<()> {
        self.leave();
        self.body::<M, T>(value)?;
        self.enter_record(false, 0)
    }
}

impl<'de> Decoder<'de, '_> {
    #[inline]
    pub fn flattened<M: Marker, T: DecodeAs<'de, M>>(&mut self) -> Result<T> {
        self.leave();
        let value = SameSchema::START.body::<M, T>(self)?;
        self.enter().map(|()| value)
    }

    #[inline]
    pub fn flattened_into<M: Marker, T: DecodeAs<'de, M>>(&mut self, value: &mut T) -> Result<()> {
        self.leave();
        SameSchema::START.body_into::<M, T>(value, self)?;
        self.enter()
    }
}
