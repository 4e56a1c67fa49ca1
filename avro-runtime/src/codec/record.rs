//! What the code of a record calls for each of its fields.

use std::fmt::Display;
use std::marker::PhantomData;
use std::{mem, slice};

use avro_idl::resolve::plan::{Action, FieldStep, Step};

use super::plan::{NO_STEP, RecordSteps};
use super::{DecodeAs, EncodeAs, Marker, Plain, Planned, Route};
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
        Plain::START.read(self).map_err(|error| error.in_field(field.name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field_into<M: Marker, T: DecodeAs<'de, M>>(
        &mut self,
        field: Field<M>,
        value: &mut T,
    ) -> Result<()> {
        Plain::START.read_into(value, self).map_err(|error| error.in_field(field.name))
    }
}

/// The steps that fill a record's fields from the writer's.
pub struct Steps<'p> {
    route: &'p Planned<'p>,
    record: &'p RecordSteps,
    /// What [`Self::next`] has stopped at.
    step: &'p FieldStep,
    steps: slice::Iter<'p, (Option<RunId>, FieldStep)>,
}

impl<'p> Steps<'p> {
    #[inline(always)]
    pub(super) fn enter(
        route: &'p Planned<'p>,
        record: &'p RecordSteps,
        input: &mut Decoder<'_, '_>,
    ) -> Result<Self> {
        input.enter_record(record.is_empty, record.writer_field_count)?;
        Ok(Self { route, record, step: NO_STEP, steps: record.steps.iter() })
    }

    /// Skips the writer's fields that the reader lacks, up to one of its own, and says which.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, input: &mut Decoder<'_, '_>) -> Result<Option<usize>> {
        let Some((skip, step)) = self.steps.next() else { return Ok(None) };
        if let Some(run) = *skip {
            input.apart(|input| self.route.plan.skipper.skip(run, input))?;
            if step.target == FieldStep::NO_TARGET {
                return Ok(None);
            }
        }
        self.step = step;
        Ok(Some(step.target))
    }

    /// Reads a field into its slot.
    ///
    /// The rarer steps get the slot's address, which keeps all slots in memory. As variables of the
    /// loop over the steps they would be copied about on every turn.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        field: Field<M>,
        slot: &mut Option<T>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let step = self.step;
        match step.action {
            Action::Read(Step::Same) => Plain::START.read(input).map(|value| put(slot, value)),
            _ => input.apart(|input| fill_otherwise(self.route, self.record, step, slot, input)),
        }
        .map_err(|error| error.in_field(field.name))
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        field: Field<M>,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let step = self.step;
        match step.action {
            Action::Read(Step::Same) => Plain::START.read_into(value, input),
            _ => input.apart(|input| read_otherwise(self.route, self.record, step, value, input)),
        }
        .map_err(|error| error.in_field(field.name))
    }
}

/// A slot is filled once, so there is nothing to drop.
#[inline(always)]
fn put<T>(slot: &mut Option<T>, value: T) {
    mem::forget(slot.replace(value));
}

#[inline(never)]
fn fill_otherwise<'de, M: Marker, T: DecodeAs<'de, M>>(
    route: &Planned<'_>,
    record: &RecordSteps,
    step: &FieldStep,
    slot: &mut Option<T>,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    match &step.action {
        Action::Read(step) => route.at(step).read(input),
        _ => input.detour(route.defaults.get(record.reader, step.target), |input| {
            Plain::START.read(input)
        }),
    }
    .map(|value| put(slot, value))
}

#[inline(never)]
fn read_otherwise<'de, M: Marker, T: DecodeAs<'de, M>>(
    route: &Planned<'_>,
    record: &RecordSteps,
    step: &FieldStep,
    value: &mut T,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    match &step.action {
        Action::Read(step) => route.at(step).read_into(value, input),
        _ => input.detour(route.defaults.get(record.reader, step.target), |input| {
            Plain::START.read_into(value, input)
        }),
    }
}

/// What a record's code calls if a slot is empty once all steps have run.
#[cold]
pub fn unfilled() -> ! {
    unreachable!("a plan has a step for each of the reader's fields")
}
