//! Compiles types of the IR to the steps that skip them.

use std::collections::HashMap;

use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};
use avro_idl::resolve::plan::{Action, FieldStep, RecordPlan};

use super::{Code, Op, Record, Run, RunId, SkipStep, Skipper};

/// Makes a [`Skipper`] for types of one table.
pub(crate) struct SkipperBuilder<'t> {
    table: &'t Table,
    runs: Vec<Run>,
    records: HashMap<NamedId, RunId>,
    /// The records whose runs are still blank. They wait here so that no chain of references,
    /// however long, makes the builder recurse.
    pending: Vec<(NamedId, RunId)>,
}

impl<'t> SkipperBuilder<'t> {
    pub(crate) fn new(table: &'t Table) -> Self {
        Self { table, runs: Vec::new(), records: HashMap::new(), pending: Vec::new() }
    }

    /// The run that skips one value of `ty`.
    pub(crate) fn value(&mut self, ty: &Type) -> RunId {
        match self.op(ty) {
            Op { null_branch: None, code: Code::Record(run) } => run,
            op => self.add(run_of(vec![op], Vec::new(), None)),
        }
    }

    /// The steps of `record` that fill a field, each with the run of skipped fields before it. If
    /// the record ends with skipped fields, their run comes last, with no step.
    pub(crate) fn group_skips<'p>(
        &mut self,
        record: &'p RecordPlan,
    ) -> Vec<(Option<RunId>, Option<&'p FieldStep>)> {
        let (mut groups, mut skipped) = (Vec::new(), Vec::new());
        for step in record.fields.iter().map(Some).chain([None]) {
            if let Some(FieldStep { action: Action::Skip { name, ty }, .. }) = step {
                skipped.push((name.as_str(), ty));
            } else if !skipped.is_empty() {
                let run = self.fields(skipped.drain(..), None);
                groups.push((Some(self.add(run)), step));
            } else if step.is_some() {
                groups.push((None, step));
            }
        }
        groups
    }

    pub(crate) fn finish(mut self) -> Skipper {
        while let Some((id, run)) = self.pending.pop() {
            let named = &self.table[id];
            let record = Record { is_empty: named.is_empty, field_count: named.fields().len() };
            let fields = named.fields().iter().map(|field| (field.name.as_str(), &field.ty));
            self.runs[run.0 as usize] = self.fields(fields, Some(record));
        }
        Skipper { runs: self.runs }
    }

    fn add(&mut self, run: Run) -> RunId {
        self.runs.push(run);
        RunId(u32::try_from(self.runs.len() - 1).expect("a schema has fewer than 2^32 types"))
    }

    fn fields<'f>(
        &mut self,
        fields: impl Iterator<Item = (&'f str, &'f Type)>,
        record: Option<Record>,
    ) -> Run {
        let (names, ops) = fields.map(|(name, ty)| (name.into(), self.op(ty))).unzip();
        run_of(ops, names, record)
    }

    fn op(&mut self, ty: &Type) -> Op {
        match ty.as_nullable() {
            Some((null, other)) => Op { null_branch: Some(null), code: self.code(other) },
            None => Op { null_branch: None, code: self.code(ty) },
        }
    }

    fn code(&mut self, ty: &Type) -> Code {
        match &ty.kind {
            Kind::Null => Code::Fixed(0),
            Kind::Boolean => Code::Boolean,
            Kind::Int => Code::Int,
            Kind::Long => Code::Long,
            Kind::Float => Code::Fixed(4),
            Kind::Double => Code::Fixed(8),
            Kind::Bytes | Kind::String => Code::Sized,
            Kind::Array(items) => Code::Array(self.value(items)),
            Kind::Map(values) => Code::Map(self.value(values)),
            Kind::Union(branches) => Code::Union(branches.iter().map(|ty| self.code(ty)).collect()),
            &Kind::Named(id) => match &self.table[id].definition {
                Definition::Fixed { size } => Code::Fixed(*size),
                Definition::Enum { symbols, .. } => Code::Symbol(symbols.len()),
                Definition::Record { .. } => Code::Record(self.record(id)),
            },
        }
    }

    fn record(&mut self, id: NamedId) -> RunId {
        if let Some(&run) = self.records.get(&id) {
            return run;
        }
        let run = self.add(Run::default());
        self.records.insert(id, run);
        self.pending.push((id, run));
        run
    }
}

fn run_of(ops: Vec<Op>, names: Vec<Box<str>>, record: Option<Record>) -> Run {
    let is_varint = |op: &Op| matches!(op, Op { null_branch: None, code: Code::Int | Code::Long });
    let has_ints = || ops.iter().any(|op| matches!(op.code, Code::Int));
    let only_varints = (!ops.is_empty() && ops.iter().all(is_varint)).then(has_ints);
    let width = match (&ops[..], record) {
        (&[Op { null_branch: None, code: Code::Fixed(len) }], None) => Some(len),
        _ => None,
    };
    let is_empty = width == Some(0) || record.is_some_and(|record| record.is_empty);
    let steps: Box<[_]> = ops.iter().map(SkipStep::new).collect();
    // Items that take no bytes count against a limit, which only the decoder does.
    let takes_bytes =
        ops.iter().any(|op| !matches!(op, Op { null_branch: None, code: Code::Fixed(0) }));
    let is_flat = takes_bytes && steps.iter().all(SkipStep::is_complete);
    Run {
        ops: ops.into(),
        steps,
        names: names.into(),
        record,
        is_empty,
        width,
        is_flat,
        only_varints,
    }
}
