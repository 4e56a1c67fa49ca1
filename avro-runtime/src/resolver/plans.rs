use std::sync::OnceLock;

use avro_idl::ir::{Field, Kind};
use avro_idl::resolve::plan::{Action, FieldStep, Plan, RecordPlan, Step};

use super::ResolveOptions;
use crate::datum::Input;
use crate::{Error, ErrorKind, Result, Schema};

/// The plan for a pair of schemas, and those for datums that end early.
pub(crate) struct Plans {
    plan: Plan,
    options: ResolveOptions,
    /// With `default_missing_tail`: for each number of fields that a datum may have, its plan.
    shorter: Vec<OnceLock<Plan>>,
}

impl Plans {
    pub(crate) fn new(writer: &Schema, reader: &Schema, options: ResolveOptions) -> Result<Self> {
        let plan = Plan::with_names(writer, reader, options.any_name)
            .map_err(|why| Error::new(ErrorKind::Incompatible, why))?;
        let mut shorter = Vec::new();
        if options.default_missing_tail {
            let Some(record) = root_record(&plan) else {
                let why = "`default_missing_tail` needs a record at the top of both schemas";
                return Err(Error::new(ErrorKind::Incompatible, why));
            };
            shorter.resize_with(writer.table()[record.writer].fields().len(), OnceLock::new);
        }
        Ok(Self { plan, options, shorter })
    }

    /// The plan for a datum that has all of the writer's fields.
    #[inline(always)]
    pub(crate) fn full(&self) -> &Plan {
        &self.plan
    }

    #[inline(always)]
    pub(crate) fn options(&self) -> &ResolveOptions {
        &self.options
    }

    /// The plan for the datum in `input`, whose type is called `name`.
    #[inline(always)]
    pub(crate) fn for_datum(&self, input: Input<'_, '_>, name: &str) -> Result<&Plan> {
        if self.shorter.is_empty() { Ok(&self.plan) } else { self.plan_by_length(input, name) }
    }

    /// Skips through the datum to see how many fields it has.
    fn plan_by_length(&self, input: Input<'_, '_>, name: &str) -> Result<&Plan> {
        let (table, fields) = (self.plan.writer.table(), root_fields(&self.plan.writer));
        let present = input.decode(name, &self.options.limits, false, |input| {
            // No input at all is not between two fields.
            let has_any = !input.is_at_end();
            for (index, field) in fields.iter().enumerate() {
                if has_any && input.is_at_end() && !table.is_empty(&field.ty) {
                    return Ok(Some(index));
                }
                input.skip(table, &field.ty)?;
            }
            Ok(None)
        });
        // The full plan finds any fault again, and words it as the reader would.
        let Ok(Some(present)) = present else { return Ok(&self.plan) };
        if let Some(plan) = self.shorter[present].get() {
            return Ok(plan);
        }
        let plan = self.ending_after(present).map_err(|error| error.in_root(name))?;
        Ok(self.shorter[present].get_or_init(|| plan))
    }

    /// The plan for a datum that has only the first `present` of the writer's fields.
    fn ending_after(&self, present: usize) -> Result<Plan> {
        let Some(mut record) = root_record(&self.plan) else { return Ok(self.plan.clone()) };
        let fields = self.plan.reader.table()[record.reader].fields();
        for step in record.fields.split_off(present) {
            match fields.get(step.target) {
                None => {}
                Some(Field { default: Some(_), .. }) => {
                    record.fields.push(FieldStep { action: Action::Default, ..step });
                }
                Some(field) => {
                    let why = "the input ends before this field, which has no default";
                    return Err(Error::new(ErrorKind::Truncated, why).in_field(&field.name));
                }
            }
        }
        let mut plan = self.plan.clone();
        plan.root = Step::Record(plan.records.len());
        plan.records.push(record);
        Ok(plan)
    }
}

fn root_fields(schema: &Schema) -> &[Field] {
    match schema.root_type().kind {
        Kind::Named(id) => schema.table()[id].fields(),
        _ => &[],
    }
}

/// The steps of the top-level record, spelt out even if it is the same on both sides.
fn root_record(plan: &Plan) -> Option<RecordPlan> {
    match (&plan.root, &plan.writer.root_type().kind, &plan.reader.root_type().kind) {
        (Step::Record(record), ..) => Some(plan.records[*record].clone()),
        (Step::Same, &Kind::Named(writer), &Kind::Named(reader)) => {
            let same = |target| FieldStep { target, action: Action::Read(Step::Same) };
            let fields = (0..root_fields(&plan.writer).len()).map(same).collect();
            Some(RecordPlan { writer, reader, fields })
        }
        _ => None,
    }
}
