//! A resolution plan in the form that the code of a Rust type runs.

use avro_idl::ir::NamedId;
use avro_idl::resolve::plan::{Action, FieldStep, Plan, Step};

use crate::wire::{RunId, Skipper, SkipperBuilder};

/// A [`Plan`] whose skipped fields are compiled, with each run of them as one step.
pub(crate) struct TypedPlan {
    pub(crate) root: Step,
    /// In the order of [`Plan::records`].
    pub(super) records: Vec<RecordSteps>,
    pub(super) skipper: Skipper,
}

pub(super) struct RecordSteps {
    pub(super) reader: NamedId,
    /// What the limits need to know of the writer's record.
    pub(super) is_empty: bool,
    pub(super) writer_field_count: usize,
    /// The writer's fields to skip, and then one of the reader's to fill. The last step has no
    /// target if the record ends with skipped fields.
    pub(super) steps: Vec<(Option<RunId>, FieldStep)>,
}

/// The step of no field.
pub(super) const NO_STEP: &FieldStep =
    &FieldStep { target: FieldStep::NO_TARGET, action: Action::Default };

impl TypedPlan {
    pub(crate) fn new(plan: &Plan) -> Self {
        let table = plan.writer.table();
        let mut skipper = SkipperBuilder::new(table);
        let records = plan.records.iter().map(|record| {
            let groups = skipper.group_skips(record).into_iter();
            RecordSteps {
                reader: record.reader,
                is_empty: table[record.writer].is_empty,
                writer_field_count: table[record.writer].fields().len(),
                steps: groups.map(|(run, step)| (run, step.unwrap_or(NO_STEP).clone())).collect(),
            }
        });
        Self { root: plan.root.clone(), records: records.collect(), skipper: skipper.finish() }
    }
}
