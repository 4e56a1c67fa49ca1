//! What the code of a record calls for each of its fields.

use std::fmt::Display;
use std::marker::PhantomData;
use std::{mem, slice};

use avro_idl::resolve::plan::{Action, FieldStep, Step};

use super::plan::{NO_STEP, RecordSteps};
use super::{DecodeAs, EncodeAs, Marker, ReadMode, Resolved, SameSchema};
use crate::error::Result;
use crate::wire::{Decoder, Encoder, Position, RunId};

/// A field of the Avro type `M`.
pub struct Field<M> {
    name: &'static str,
    marker: PhantomData<M>,
}

impl<M> Field<M> {
    #[inline(always)]
    pub const fn new(name: &'static str) -> Self {
        Self { name, marker: PhantomData }
    }
}

impl<'v> Encoder<'v, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<M: Marker, T: EncodeAs<M>>(
        &mut self,
        field: Field<M>,
        value: &'v T,
    ) -> Result<()> {
        self.write(value).map_err(|error| error.in_field(field.name))
    }

    /// Writes a field whose value was converted for the occasion.
    #[inline]
    pub fn converted_field<M: Marker, T: EncodeAs<M>>(
        &mut self,
        field: Field<M>,
        value: Result<T, impl Display>,
    ) -> Result<()> {
        let value = value.map_err(|why| Self::invalid(why).in_field(field.name))?;
        self.temporary(|out| out.field(field, &value))
    }
}

impl Position {
    /// The value of the field that starts here, after the user's conversion.
    #[inline]
    pub fn converted<M, T>(self, field: Field<M>, value: Result<T, impl Display>) -> Result<T> {
        value.map_err(|why| self.invalid(why).in_field(field.name))
    }
}

impl<'de> Decoder<'de, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<M: Marker, T: DecodeAs<'de, M>>(&mut self, field: Field<M>) -> Result<T> {
        SameSchema::START.read(self).map_err(|error| error.in_field(field.name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field_into<M: Marker, T: DecodeAs<'de, M>>(
        &mut self,
        field: Field<M>,
        value: &mut T,
    ) -> Result<()> {
        SameSchema::START.read_into(value, self).map_err(|error| error.in_field(field.name))
    }
}

/// The steps that fill a record's fields from the writer's.
pub struct Steps<'p> {
    mode: &'p Resolved<'p>,
    record: &'p RecordSteps,
    /// What [`Self::next`] has stopped at.
    step: &'p FieldStep,
    steps: slice::Iter<'p, (Option<RunId>, FieldStep)>,
}

impl<'p> Steps<'p> {
    #[inline(always)]
    pub(super) fn enter(
        mode: &'p Resolved<'p>,
        record: &'p RecordSteps,
        input: &mut Decoder<'_, '_>,
    ) -> Result<Self> {
        input.enter_record(record.is_empty, record.writer_field_count)?;
        Ok(Self { mode, record, step: NO_STEP, steps: record.steps.iter() })
    }

    /// Skips the writer's fields that the reader lacks, up to one of its own, and says which.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, input: &mut Decoder<'_, '_>) -> Result<Option<usize>> {
        let Some((skip, step)) = self.steps.next() else { return Ok(None) };
        if let Some(run) = *skip {
            input.call_out_of_line(|input| self.mode.plan.skipper.skip(run, input))?;
            if step.target == FieldStep::NO_TARGET {
                return Ok(None);
            }
        }
        self.step = step;
        Ok(Some(step.target))
    }

    /// Reads a field into its slot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        field: Field<M>,
        slot: &mut Option<T>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        self.run(field, EmptySlot(slot), input)
    }

    /// Reads a field that is converted afterwards.
    #[inline]
    pub fn read<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        field: Field<M>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<T> {
        let mut slot = None;
        self.fill(field, &mut slot, input).map(|()| slot.unwrap_or_else(|| unfilled()))
    }

    /// Reads a field over its old value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        field: Field<M>,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        self.run(field, OldValue(value), input)
    }

    /// Runs the step that [`Self::next`] has stopped at.
    ///
    /// The rarer steps get the destination's address, which keeps all slots in memory. As variables
    /// of the loop over the steps they would be copied about on every turn.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<'de, M: Marker>(
        &self,
        field: Field<M>,
        to: impl Destination<'de, M>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let step = self.step;
        match step.action {
            Action::Read(Step::Same) => to.read(SameSchema::START, input),
            _ => input.call_out_of_line(|input| {
                read_changed_field(self.mode, self.record, step, to, input)
            }),
        }
        .map_err(|error| error.in_field(field.name))
    }
}

/// Reads a field that the writer has with another type, or lacks.
#[inline(never)]
fn read_changed_field<'de, M: Marker>(
    mode: &Resolved<'_>,
    record: &RecordSteps,
    step: &FieldStep,
    to: impl Destination<'de, M>,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    match &step.action {
        Action::Read(step) => to.read(mode.at(step), input),
        _ => {
            let default = mode.defaults.get(record.reader, step.target);
            input.with_input(default, |input| to.read(SameSchema::START, input))
        }
    }
}

/// Where the value of a field goes.
trait Destination<'de, M> {
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()>;
}

struct EmptySlot<'a, T>(&'a mut Option<T>);

impl<'de, M: Marker, T: DecodeAs<'de, M>> Destination<'de, M> for EmptySlot<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()> {
        // A slot is filled once, so there is nothing to drop.
        mode.read(input).map(|value| mem::forget(self.0.replace(value)))
    }
}

struct OldValue<'a, T>(&'a mut T);

impl<'de, M: Marker, T: DecodeAs<'de, M>> Destination<'de, M> for OldValue<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()> {
        mode.read_into(self.0, input)
    }
}

/// What a record's code calls if a slot is empty once all steps have run.
#[cold]
pub fn unfilled() -> ! {
    unreachable!("a plan has a step for each of the reader's fields")
}
