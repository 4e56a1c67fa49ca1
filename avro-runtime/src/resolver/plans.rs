use std::sync::OnceLock;

use avro_idl::ir::{Field, Kind};
use avro_idl::resolve::plan::{Action, FieldStep, Plan, RecordPlan, Step};

use super::{ResolveOptions, blame_for_mismatch};
use crate::datum::Input;
use crate::wire::{RunId, Skipper, SkipperBuilder};
use crate::{Error, ErrorKind, Result, Schema};

/// The plan for a pair of schemas, and those for datums that end early, each compiled to a `C`.
pub(crate) struct Plans<C> {
    plan: Plan,
    options: ResolveOptions,
    compile: fn(&Plan) -> C,
    full: C,
    /// With `default_missing_tail`: for each of the writer's fields, how to skip it, and the plan
    /// for a datum that ends before it.
    shorter: Vec<(RunId, OnceLock<C>)>,
    skipper: Skipper,
}

impl<C> Plans<C> {
    pub(crate) fn new(
        writer: &Schema,
        reader: &Schema,
        options: ResolveOptions,
        compile: fn(&Plan) -> C,
    ) -> Result<Self> {
        let plan = Plan::with_matching(writer, reader, options.matching()).map_err(|why| {
            Error::new(ErrorKind::Incompatible, why).blaming(blame_for_mismatch(writer, reader))
        })?;
        let (mut shorter, mut skipper) = (Vec::new(), SkipperBuilder::new(plan.writer.table()));
        if options.default_missing_tail {
            let Some(record) = root_record(&plan) else {
                let why = "`default_missing_tail` needs a record at the top of both schemas";
                return Err(Error::new(ErrorKind::Incompatible, why));
            };
            let fields = plan.writer.table()[record.writer].fields().iter();
            shorter.extend(fields.map(|field| (skipper.value(&field.ty), OnceLock::new())));
        }
        let (full, skipper) = (compile(&plan), skipper.finish());
        Ok(Self { plan, options, compile, full, shorter, skipper })
    }

    /// The plan for a datum that has all of the writer's fields.
    #[inline(always)]
    pub(crate) fn full(&self) -> &C {
        &self.full
    }

    #[inline(always)]
    pub(crate) fn options(&self) -> &ResolveOptions {
        &self.options
    }

    /// The plan for the datum in `input`, whose type is called `name`.
    #[inline(always)]
    pub(crate) fn for_datum(&self, input: Input<'_, '_>, name: &str) -> Result<&C> {
        if self.shorter.is_empty() { Ok(&self.full) } else { self.plan_by_length(input, name) }
    }

    /// Skips through the datum to see how many fields it has.
    fn plan_by_length(&self, input: Input<'_, '_>, name: &str) -> Result<&C> {
        let (table, fields) = (self.plan.writer.table(), root_fields(&self.plan.writer));
        let present = input.decode(name, &self.options.limits, false, |input| {
            // No input at all is not between two fields.
            let has_any = !input.is_at_end();
            for (index, field) in fields.iter().enumerate() {
                if has_any && input.is_at_end() && !table.is_empty(&field.ty) {
                    return Ok(Some(index));
                }
                self.skipper.skip(self.shorter[index].0, input)?;
            }
            Ok(None)
        });
        // The full plan finds any fault again, and words it as the reader would.
        let Ok(Some(present)) = present else { return Ok(&self.full) };
        if let Some(plan) = self.shorter[present].1.get() {
            return Ok(plan);
        }
        let plan = self.ending_after(present).map_err(|error| error.in_root(name))?;
        Ok(self.shorter[present].1.get_or_init(|| (self.compile)(&plan)))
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
