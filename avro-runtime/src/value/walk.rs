//! The one pass over a binary datum that is driven by a schema. It tells a [`Sink`] what it finds.
//!
//! It calls the decoder as the code of a Rust type does, in the same order, so the two accept the
//! same input and word its faults alike.

use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};
use avro_idl::resolve::plan::{Action, Number, Plan, RecordPlan, Step};

use super::logical;
use super::sink::{Container, Scalar, Sink, Slot};
use crate::defaults::Defaults;
use crate::wire::Decoder;
use crate::{ErrorKind, Result};

pub(crate) struct Walk<'a, 'de, S> {
    /// The reader's types.
    table: &'a Table,
    /// `None` if the writer's schema is the reader's.
    resolution: Option<(&'a Plan, &'de Defaults)>,
    sink: &'a mut S,
}

impl<'a, 'de, S: Sink> Walk<'a, 'de, S> {
    /// Reads a datum as `ty`. A `resolution` is a plan whose reader that is, and its defaults.
    pub(crate) fn run(
        table: &'a Table,
        ty: &Type,
        resolution: Option<(&'a Plan, &'de Defaults)>,
        sink: &'a mut S,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let step = resolution.map_or(&Step::Same, |(plan, _)| &plan.root);
        Self { table, resolution, sink }.value(ty, step, input)
    }

    /// Follows the unions of both sides, and reads the value's body.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, ty: &Type, mut step: &Step, input: &mut Decoder<'de, '_>) -> Result<()> {
        let (start, mut branch) = (input.position(), None);
        loop {
            match step {
                Step::WriterUnion(steps) => step = &steps[input.branch_index(steps.len())?],
                Step::Branch(index, inner) => (branch, step) = (Some(*index), inner),
                Step::Fail(why) => return Err(start.error(ErrorKind::Incompatible, why)),
                _ => break,
            }
        }
        let Kind::Union(branches) = &ty.kind else { return self.body(ty, step, input) };
        let index = branch.map_or_else(|| input.branch_index(branches.len()), Ok)?;
        let branch = Container::Branch(index, &branches[index]);
        self.sink.open(branch, input)?;
        self.body(&branches[index], step, input)?;
        self.sink.close(branch, input)
    }

    fn body(&mut self, ty: &Type, step: &Step, input: &mut Decoder<'de, '_>) -> Result<()> {
        match (&ty.kind, step) {
            (Kind::Array(items), _) => self.collection(Container::Array, items, step, input),
            (Kind::Map(values), _) => self.collection(Container::Map, values, step, input),
            (_, Step::Record(record)) => self.planned_record(*record, input),
            (&Kind::Named(id), _) => match &self.table[id].definition {
                Definition::Record { .. } => self.record(id, input),
                _ => self.scalar(ty, step, input),
            },
            _ => self.scalar(ty, step, input),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scalar(&mut self, ty: &Type, step: &Step, input: &mut Decoder<'de, '_>) -> Result<()> {
        let logical = self.table.logical(ty);
        if let Some(logical) = logical
            && self.sink.checks_logical()
        {
            logical::check_next(self.table, ty, logical, *input)?;
        }
        let scalar = match (&ty.kind, step) {
            (Kind::Null, _) => Scalar::Null,
            (Kind::Boolean, _) => Scalar::Boolean(input.boolean()?),
            (Kind::Int, _) => Scalar::Int(input.int()?),
            (kind, Step::Promote(written)) => promoted(*written, kind, input)?,
            (Kind::Long, _) => Scalar::Long(input.long()?),
            (Kind::Float, _) => Scalar::Float(input.float()?),
            (Kind::Double, _) => Scalar::Double(input.double()?),
            (Kind::Bytes, _) => Scalar::Bytes(input.bytes()?),
            (Kind::String, _) => Scalar::String(input.str()?),
            (&Kind::Named(id), _) => match &self.table[id].definition {
                Definition::Fixed { size } => Scalar::Fixed(input.take(*size)?),
                Definition::Enum { symbols, .. } => {
                    let index = symbol(symbols.len(), step, input)?;
                    Scalar::Symbol { of: id, index, name: &symbols[index] }
                }
                Definition::Record { .. } => unreachable!("a record is no scalar"),
            },
            _ => unreachable!("a union is no branch of another"),
        };
        self.sink.scalar(scalar, logical, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slot(
        &mut self,
        slot: Slot<'_>,
        ty: &Type,
        step: &Step,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let entered = self.sink.enter(slot, input);
        entered.and_then(|()| self.value(ty, step, input)).map_err(|error| match slot {
            Slot::Item(index) => error.in_item(index),
            Slot::Entry(_, key) => error.in_entry(key),
            Slot::Field(_, field) => error.in_field(&field.name),
        })?;
        self.sink.leave(slot)
    }

    #[inline(never)]
    fn collection(
        &mut self,
        container: Container<'_>,
        items: &Type,
        step: &Step,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let has_keys = matches!(container, Container::Map);
        let (step, are_empty) = match step {
            Step::Items { step, are_empty } => (&**step, *are_empty),
            _ => (step, !has_keys && self.table.is_empty(items)),
        };
        self.sink.open(container, input)?;
        let mut len = 0;
        input.blocks(are_empty, |input, count| {
            self.sink.block(count, input)?;
            for _ in 0..count {
                let slot = if has_keys { Slot::Entry(len, input.str()?) } else { Slot::Item(len) };
                self.slot(slot, items, step, input)?;
                len += 1;
            }
            Ok(())
        })?;
        self.sink.close(container, input)
    }

    #[inline(never)]
    fn record(&mut self, id: NamedId, input: &mut Decoder<'de, '_>) -> Result<()> {
        let (named, record) = (&self.table[id], Container::Record { id, is_in_order: true });
        input.enter_record(named.is_empty, named.fields().len())?;
        self.sink.open(record, input)?;
        for (index, field) in named.fields().iter().enumerate() {
            self.slot(Slot::Field(index, field), &field.ty, &Step::Same, input)?;
        }
        input.leave();
        self.sink.close(record, input)
    }

    #[inline(never)]
    fn planned_record(&mut self, record: usize, input: &mut Decoder<'de, '_>) -> Result<()> {
        let (plan, defaults) = self.resolution.expect("a record's step is part of a plan");
        let RecordPlan { writer, reader: id, fields: ref steps } = plan.records[record];
        let (writer, fields) = (&plan.writer.table()[writer], self.table[id].fields());
        input.enter_record(writer.is_empty, writer.fields().len())?;

        let targets = steps.iter().map(|step| step.target).filter(|&target| target < fields.len());
        let record = Container::Record { id, is_in_order: targets.is_sorted() };
        self.sink.open(record, input)?;
        for step in steps {
            let mut read = |inner, input: &mut Decoder<'de, '_>| {
                let field = &fields[step.target];
                self.slot(Slot::Field(step.target, field), &field.ty, inner, input)
            };
            match &step.action {
                Action::Read(inner) => read(inner, input)?,
                Action::Default => {
                    input
                        .detour(defaults.get(id, step.target), |input| read(&Step::Same, input))?;
                }
                Action::Skip { name, ty } => {
                    input.skip(plan.writer.table(), ty).map_err(|error| error.in_field(name))?;
                }
            }
        }
        input.leave();
        self.sink.close(record, input)
    }
}

fn promoted(written: Number, to: &Kind, input: &mut Decoder<'_, '_>) -> Result<Scalar<'static>> {
    let integer = match written {
        Number::Int => input.int()?.into(),
        Number::Long => input.long()?,
        Number::Float => return Ok(Scalar::Double(input.float()?.into())),
    };
    Ok(match to {
        Kind::Float => Scalar::Float(integer as f32),
        Kind::Double => Scalar::Double(integer as f64),
        _ => Scalar::Long(integer),
    })
}

/// Which of the reader's `count` symbols is next.
fn symbol(count: usize, step: &Step, input: &mut Decoder<'_, '_>) -> Result<usize> {
    let Step::Symbols(symbols) = step else { return input.symbol_index(count) };
    let start = input.position();
    match &symbols[input.symbol_index(symbols.len())?] {
        Ok(symbol) => Ok(*symbol),
        Err(why) => Err(start.error(ErrorKind::Incompatible, why)),
    }
}
