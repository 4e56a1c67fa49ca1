//! A resolution plan in the form that the code of a Rust type runs.
//!
//! That code has the reader's fields in their order. So the plan is a list of runs, each of which
//! enters the code at one field and goes on through its neighbours.

use avro_idl::ir::NamedId;
use avro_idl::resolve::plan::{Action, Plan, RecordPlan, Step};

use crate::Result;
use crate::wire::{Decoder, RunId, Skipper, SkipperBuilder};

/// A [`Plan`] whose fields are gathered in runs, and whose skipped fields are compiled.
pub(crate) struct TypedPlan {
    pub(crate) root: Step,
    /// In the order of [`Plan::records`].
    pub(super) records: Vec<RecordSteps>,
    pub(super) skipper: Skipper,
    /// The fields that the writer has added at the end of the top-level record, if it has changed
    /// nothing else.
    tail: Option<RunId>,
}

pub(super) struct RecordSteps {
    pub(super) reader: NamedId,
    /// What the limits need to know of the writer's record.
    pub(super) is_empty: bool,
    pub(super) writer_field_count: usize,
    /// In the order of the input.
    pub(super) runs: Vec<Run>,
    /// For each of the reader's fields, what its code tests for every datum.
    pub(super) hints: Vec<Hint>,
    /// For each of the reader's fields, how it is read. With `None` it takes its default.
    pub(super) reads: Vec<Option<Step>>,
}

/// Fields of the writer's to skip, and then fields of the reader's that follow one another.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) skip: Option<RunId>,
    /// It is [`NO_FIELD`] if the record ends with the skipped fields.
    pub(super) first_field: usize,
}

pub(super) const NO_FIELD: usize = usize::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Hint {
    /// How many fields of the run, from this one on, have the same type in both schemas. The count
    /// stops at 255.
    pub(super) unchanged: u8,
    /// Whether the run goes on with the reader's next field.
    pub(super) continues: bool,
}

impl TypedPlan {
    pub(crate) fn new(plan: &Plan) -> Self {
        let mut skipper = SkipperBuilder::new(plan.writer.table());
        let records =
            plan.records.iter().map(|record| RecordSteps::new(plan, record, &mut skipper));
        let records: Vec<_> = records.collect();
        let tail = match plan.root {
            Step::Record(root) if !plan.reader.table()[records[root].reader].is_empty => {
                records[root].tail()
            }
            _ => None,
        };
        Self { root: plan.root.clone(), records, skipper: skipper.finish(), tail }
    }

    /// Whether a datum starts with a value of the reader's own type, which needs no steps.
    #[inline(always)]
    pub(crate) fn starts_as_reader(&self) -> bool {
        matches!(self.root, Step::Same) || self.tail.is_some()
    }

    /// Skips the `tail`, whose fields are a level down from the top of the datum.
    #[inline(always)]
    pub(crate) fn skip_tail(&self, input: &mut Decoder<'_, '_>) -> Result<()> {
        let Some(tail) = self.tail else { return Ok(()) };
        match self.skipper.after_flat_fields(tail, input.rest()) {
            Some(rest) => input.set_rest(rest),
            None => {
                input.enter()?;
                input.call_out_of_line(|input| self.skipper.skip(tail, input))?;
                input.leave();
            }
        }
        Ok(())
    }
}

impl RecordSteps {
    /// Returns the writer's last fields, if they are all that it has more than the reader.
    fn tail(&self) -> Option<RunId> {
        let is_unchanged = self.hints.iter().all(|hint| hint.unchanged > 0);
        match self.runs[..] {
            [Run { skip: None, first_field: 0 }, Run { skip, first_field: NO_FIELD }]
                if is_unchanged =>
            {
                skip
            }
            _ => None,
        }
    }

    fn new(plan: &Plan, record: &RecordPlan, skipper: &mut SkipperBuilder<'_>) -> Self {
        let count = plan.reader.table()[record.reader].fields().len();
        let mut reads = vec![None; count];
        for field in &record.fields {
            if let Action::Read(step) = &field.action {
                reads[field.target] = Some(step.clone());
            }
        }

        let (mut runs, mut hints) = (Vec::new(), vec![Hint::default(); count]);
        let mut previous = None;
        let mut add = |skip: Option<RunId>, field: usize| {
            match previous.replace(field) {
                Some(last) if skip.is_none() && last + 1 == field => hints[last].continues = true,
                _ => runs.push(Run { skip, first_field: field }),
            };
        };
        // A default takes no input, so it can follow its neighbour and need not start a run.
        let defaults_from = |start: usize| (start..count).take_while(|&at| reads[at].is_none());
        defaults_from(0).for_each(|field| add(None, field));
        for (skip, step) in skipper.group_skips(record) {
            match step.filter(|step| matches!(step.action, Action::Read(_))) {
                Some(step) => {
                    add(skip, step.target);
                    defaults_from(step.target + 1).for_each(|field| add(None, field));
                }
                None if skip.is_some() => add(skip, NO_FIELD),
                None => {}
            }
        }

        for at in (0..count).rev().filter(|&at| matches!(reads[at], Some(Step::Same))) {
            let after = if hints[at].continues { hints[at + 1].unchanged } else { 0 };
            hints[at].unchanged = after.saturating_add(1);
        }
        let writer = &plan.writer.table()[record.writer];
        let (is_empty, writer_field_count) = (writer.is_empty, writer.fields().len());
        Self { reader: record.reader, is_empty, writer_field_count, runs, hints, reads }
    }
}
