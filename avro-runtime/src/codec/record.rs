//! What the code of a record calls for each of its fields.

use std::fmt::Display;
use std::slice;

use avro_idl::resolve::plan::{Action, FieldStep, RecordPlan, Step};

use super::{DecodeAs, EncodeAs, Marker, Plain, Planned, Route};
use crate::error::Result;
use crate::wire::{Decoder, Encoder, Position};

impl<'v> Encoder<'v, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<M: Marker, T: EncodeAs<M>>(&mut self, name: &str, value: &'v T) -> Result<()> {
        self.write(value).map_err(|error| error.in_field(name))
    }

    /// Writes a field whose value was converted for the occasion.
    #[inline]
    pub fn converted_field<M: Marker, T: EncodeAs<M>>(
        &mut self,
        name: &str,
        value: Result<T, impl Display>,
    ) -> Result<()> {
        let value = value.map_err(|why| Self::invalid(why).in_field(name))?;
        self.temporary(|out| out.field(name, &value))
    }
}

impl Position {
    /// The value of the field that starts here, after the user's conversion.
    #[inline]
    pub fn converted<T>(self, name: &str, value: Result<T, impl Display>) -> Result<T> {
        value.map_err(|why| self.invalid(why).in_field(name))
    }
}

impl<'de> Decoder<'de, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<M: Marker, T: DecodeAs<'de, M>>(&mut self, name: &str) -> Result<T> {
        Plain::START.read(self).map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field_into<M: Marker, T: DecodeAs<'de, M>>(
        &mut self,
        name: &str,
        value: &mut T,
    ) -> Result<()> {
        Plain::START.read_into(value, self).map_err(|error| error.in_field(name))
    }
}

/// The steps that fill a record's fields from the writer's.
pub struct Steps<'p> {
    context: Context<'p>,
    steps: slice::Iter<'p, FieldStep>,
}

/// What the rarer steps need. They get a copy, so that the steps' address is never taken.
#[derive(Clone, Copy)]
struct Context<'p> {
    route: Planned<'p>,
    record: &'p RecordPlan,
}

impl<'p> Steps<'p> {
    #[inline(always)]
    pub(super) fn enter(
        route: Planned<'p>,
        record: &'p RecordPlan,
        input: &mut Decoder<'_, '_>,
    ) -> Result<Self> {
        let writer = &route.plan.writer.table()[record.writer];
        input.enter_record(writer.is_empty, writer.fields().len())?;
        Ok(Self { context: Context { route, record }, steps: record.fields.iter() })
    }

    /// Skips the writer's fields that the reader lacks, up to the step for one of its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, input: &mut Decoder<'_, '_>) -> Result<Option<&'p FieldStep>> {
        for step in &mut self.steps {
            let Action::Skip { name, ty } = &step.action else { return Ok(Some(step)) };
            let table = self.context.route.plan.writer.table();
            input.skip(table, ty).map_err(|error| error.in_field(name))?;
        }
        Ok(None)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        name: &str,
        step: &'p FieldStep,
        input: &mut Decoder<'de, '_>,
    ) -> Result<T> {
        let context = self.context;
        match step.action {
            Action::Read(Step::Same) => Plain::START.read(input),
            _ => input.apart(|input| context.run(step, input, |route, input| route.read(input))),
        }
        .map_err(|error| error.in_field(name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_into<'de, M: Marker, T: DecodeAs<'de, M>>(
        &self,
        name: &str,
        step: &'p FieldStep,
        value: &mut T,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let context = self.context;
        match step.action {
            Action::Read(Step::Same) => Plain::START.read_into(value, input),
            _ => input.apart(|input| {
                context.run(step, input, |route, input| route.read_into(value, input))
            }),
        }
        .map_err(|error| error.in_field(name))
    }
}

impl<'p> Context<'p> {
    /// Calls `read` on the writer's field, or on the encoded default.
    #[inline(never)]
    fn run<'de, 'i, T>(
        self,
        step: &'p FieldStep,
        input: &mut Decoder<'de, 'i>,
        read: impl FnOnce(Planned<'p>, &mut Decoder<'de, 'i>) -> Result<T>,
    ) -> Result<T> {
        match &step.action {
            Action::Read(step) => read(self.route.at(step), input),
            _ => {
                let default = self.route.defaults.get(self.record.reader, step.target);
                input.detour(default, |input| read(self.route.at(&Step::Same), input))
            }
        }
    }
}

/// The value of a field once all steps have run.
#[inline(always)]
pub fn filled<T>(slot: Option<T>) -> T {
    slot.expect("a plan has a step for each of the reader's fields")
}
