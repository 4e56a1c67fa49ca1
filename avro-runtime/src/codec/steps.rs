//! What the code of a record calls for each of its fields, if the writer has another schema.
//!
//! That code is a loop over the plan's runs, with `if steps.is_at(n)` for each field. The optimizer
//! makes of it one jump to the start of a run, from where each field falls through to the next.

use std::{mem, slice};

use super::plan::{Hint, NO_FIELD, RecordSteps, Run};
use super::{DecodeAs, Field, Marker, ReadMode, Resolved, SameSchema, record};
use crate::error::Result;
use crate::wire::{Decoder, unlikely};

/// The steps that fill a record's fields from the writer's.
pub struct Steps<'p> {
    mode: &'p Resolved<'p>,
    record: &'p RecordSteps,
    hints: &'p [Hint],
    runs: slice::Iter<'p, Run>,
    /// The reader's field whose turn it is, or [`NO_FIELD`] between two runs.
    at: usize,
}

impl<'p> Steps<'p> {
    #[inline(always)]
    pub(super) fn enter(
        mode: &'p Resolved<'p>,
        record: &'p RecordSteps,
        input: &mut Decoder<'_, '_>,
    ) -> Result<Self> {
        input.enter_record(record.is_empty, record.writer_field_count)?;
        Ok(Self { mode, record, hints: &record.hints, runs: record.runs.iter(), at: NO_FIELD })
    }

    /// Tells the optimizer how many fields the reader has, which spares each a check of its index.
    #[inline(always)]
    pub fn with_field_count(self, count: usize) -> Self {
        Self { hints: &self.hints[..count], ..self }
    }

    /// Skips the writer's fields that the reader lacks, and says whether a run comes after them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_run(&mut self, input: &mut Decoder<'_, '_>) -> Result<bool> {
        let Some(&Run { skip, first_field }) = self.runs.next() else { return Ok(false) };
        self.at = first_field;
        if let Some(run) = skip {
            input.call_out_of_line(|input| self.mode.plan.skipper.skip(run, input))?;
            return Ok(first_field != NO_FIELD);
        }
        Ok(true)
    }

    /// Returns the field whose turn it is, for code that takes one field at a time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_field(&mut self, input: &mut Decoder<'_, '_>) -> Result<Option<usize>> {
        Ok((self.at != NO_FIELD || self.next_run(input)?).then_some(self.at))
    }

    #[inline(always)]
    pub fn is_at(&self, field: usize) -> bool {
        self.at == field
    }

    /// Whether the run has come to a field before number `end`.
    #[inline(always)]
    pub fn is_before(&self, end: usize) -> bool {
        self.at < end
    }

    /// Passes over `count` fields if they start at `first`, it is their turn, and the writer has
    /// them just as the reader does. The caller then reads them as if the schemas were the same.
    #[inline(always)]
    pub(super) fn take_unchanged(&mut self, first: usize, count: usize) -> bool {
        let is_unchanged = self.at == first && usize::from(self.hints[first].unchanged) >= count;
        if is_unchanged {
            self.go_past(first + count - 1);
        }
        is_unchanged
    }

    #[inline(always)]
    fn go_past(&mut self, field: usize) {
        self.at = if self.hints[field].continues { field + 1 } else { NO_FIELD };
    }

    /// Reads a field into its slot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<'de, M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        slot: &mut Option<T>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        self.run(field, EmptySlot(slot), input)
    }

    /// Reads a field that is converted afterwards.
    #[inline]
    pub fn read<'de, M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<T> {
        let mut slot = None;
        self.fill(field, &mut slot, input).map(|()| slot.unwrap_or_else(|| unfilled()))
    }

    /// Reads a field over its old value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_into<'de, M: Marker, T: DecodeAs<'de, M>, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        self.run(field, OldValue(value), input)
    }

    /// Reads the field whose turn it is.
    ///
    /// The rarer steps get the destination's address, which keeps all slots in memory. As variables
    /// of the loop over the runs they would be copied about on every turn.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<'de, M: Marker, const COMPACT: bool>(
        &mut self,
        field: Field<M, COMPACT>,
        to: impl Destination<'de, M>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let Self { mode, record, at, .. } = *self;
        if self.hints[at].unchanged > 0 {
            to.read_unchanged::<COMPACT>(input)
        } else {
            unlikely();
            input.call_out_of_line(|input| read_changed_field(mode, record, at, to, input))
        }
        .map_err(|error| error.in_field(field.name))?;
        self.go_past(at);
        Ok(())
    }
}

/// Reads a field that the writer has with another type, or lacks.
#[inline(never)]
fn read_changed_field<'de, M: Marker>(
    mode: &Resolved<'_>,
    record: &RecordSteps,
    field: usize,
    to: impl Destination<'de, M>,
    input: &mut Decoder<'de, '_>,
) -> Result<()> {
    match &record.reads[field] {
        Some(step) => to.read(mode.at(step), input),
        None => {
            let default = mode.defaults.get(record.reader, field);
            input.with_input(default, |input| to.read(SameSchema::START, input))
        }
    }
}

/// Where the value of a field goes.
trait Destination<'de, M> {
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()>;
    fn read_unchanged<const COMPACT: bool>(self, input: &mut Decoder<'de, '_>) -> Result<()>;
}

/// A slot is filled once, so there is never an old value to drop.
struct EmptySlot<'a, T>(&'a mut Option<T>);

impl<'de, M: Marker, T: DecodeAs<'de, M>> Destination<'de, M> for EmptySlot<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()> {
        mode.read(input).map(|value| mem::forget(self.0.replace(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_unchanged<const COMPACT: bool>(self, input: &mut Decoder<'de, '_>) -> Result<()> {
        record::read::<M, T, COMPACT>(input).map(|value| mem::forget(self.0.replace(value)))
    }
}

struct OldValue<'a, T>(&'a mut T);

impl<'de, M: Marker, T: DecodeAs<'de, M>> Destination<'de, M> for OldValue<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(self, mode: impl ReadMode, input: &mut Decoder<'de, '_>) -> Result<()> {
        mode.read_into(self.0, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_unchanged<const COMPACT: bool>(self, input: &mut Decoder<'de, '_>) -> Result<()> {
        record::read_into::<M, T, COMPACT>(self.0, input)
    }
}

/// What a record's code calls if a slot is empty once all steps have run.
#[cold]
pub fn unfilled() -> ! {
    unreachable!("a plan has a step for each of the reader's fields")
}
