//! Compiles a schema, or a plan that resolves two, to a [`Program`].

use std::collections::HashMap;
use std::sync::Arc;

use avro_idl::ir::{Logical, Table};
use avro_idl::resolve::plan::{Action, Number, Plan, RecordPlan, Step};

use super::layout::key;
use super::ops::{Code, FieldDefault, FieldOp, Items, Null, Op, Program, RecordOps};
use super::{Layout, Node, Shape};
use crate::Schema;
use crate::wire::{QuickStep, SkipperBuilder};

impl Program {
    pub(super) fn unresolved(schema: &Schema) -> Self {
        Self::compile(schema.table(), schema, &Step::Same, &[])
    }

    pub(super) fn resolved(plan: &Plan) -> Self {
        Self::compile(plan.writer.table(), &plan.reader, &plan.root, &plan.records)
    }

    fn compile(writer: &Table, reader: &Schema, root: &Step, planned: &[RecordPlan]) -> Self {
        let layout = Layout::of(reader);
        let mut compiler = Compiler {
            writer,
            layout,
            skipper: SkipperBuilder::new(writer),
            planned_count: planned.len(),
            same_records: Vec::new(),
            same_positions: HashMap::new(),
            defaults: HashMap::new(),
        };
        let root = compiler.op(layout.root, root);
        let mut records: Vec<_> =
            planned.iter().map(|plan| compiler.planned_record(plan)).collect();
        // A queue, so that no chain of references, however long, makes the compiler recurse.
        while let Some(&key) = compiler.same_records.get(records.len() - planned.len()) {
            records.push(compiler.same_record(key));
        }
        Self { layout: Arc::clone(layout), root, records, skipper: compiler.skipper.finish() }
    }
}

struct Compiler<'a> {
    writer: &'a Table,
    layout: &'a Layout,
    skipper: SkipperBuilder<'a>,
    /// The program's records start with those of the plan. After them come the records that are
    /// the same on both sides, whose keys are in `same_records`.
    planned_count: usize,
    same_records: Vec<u32>,
    same_positions: HashMap<u32, usize>,
    /// By the record's key and the field's position. Many of the writer's records may share one.
    defaults: HashMap<(u32, usize), Arc<FieldDefault>>,
}

impl Compiler<'_> {
    /// The op that reads a value as `node`, by `step`.
    fn op(&mut self, node: Node, step: &Step) -> Op {
        let code = match step {
            Step::Same if node.is_union() => {
                let count = self.layout.branches(node).count();
                let ops = (0..count).map(|index| self.branch(node, index, step));
                return union(ops.collect(), node);
            }
            Step::WriterUnion(steps) => {
                return union(steps.iter().map(|step| self.op(node, step)).collect(), node);
            }
            Step::Branch(index, step) => return self.branch(node, *index, step),
            Step::Fail(why) => Code::Fail(why.as_str().into()),
            Step::Record(position) => Code::Record(*position),
            Step::Promote(written) => promotion(*written, node.shape),
            Step::Same | Step::Items { .. } | Step::Symbols(_) => self.code(node, step),
        };
        Op::new(code, node)
    }

    /// The op that reads a value as branch number `index` of the reader's `union`.
    fn branch(&mut self, union: Node, index: usize, step: &Step) -> Op {
        let branch = self.layout.branch(union, index).expect("the plan is for this schema");
        let is_in_wide_union = union.null_branch.is_none();
        Op {
            branch: Some(key(index)),
            is_in_wide_union,
            #[cfg(feature = "serde")]
            declared: union,
            ..self.op(branch, step)
        }
    }

    fn code(&mut self, node: Node, step: &Step) -> Code {
        match (node.shape, node.logical) {
            (Shape::Null, _) => Code::Null,
            (Shape::Boolean, _) => Code::Boolean,
            (Shape::Int, _) => Code::Int,
            (Shape::Long, _) => Code::Long,
            (Shape::Float, _) => Code::Float,
            (Shape::Double, _) => Code::Double,
            (Shape::Bytes, Some(Logical::Decimal { .. })) => Code::Decimal,
            (Shape::Bytes, Some(Logical::BigDecimal)) => Code::BigDecimal,
            (Shape::Bytes, _) => Code::Bytes,
            (Shape::String, Some(Logical::Uuid)) => Code::Uuid,
            (Shape::String, _) => Code::String,
            (Shape::Fixed(key), _) => Code::Fixed(self.layout.size(key)),
            (Shape::Enum(key), _) => match step {
                Step::Symbols(targets) => Code::MappedSymbol { key, targets: targets[..].into() },
                _ => Code::Symbol { key, count: self.layout.symbols(key).len() },
            },
            (Shape::Array(key), _) => Code::Array(self.items(key, step, false)),
            (Shape::Map(key), _) => Code::Map(self.items(key, step, true)),
            (Shape::Record(key), _) => {
                Code::Record(*self.same_positions.entry(key).or_insert_with(|| {
                    self.same_records.push(key);
                    self.planned_count + self.same_records.len() - 1
                }))
            }
            (Shape::Union { .. }, _) => unreachable!("a union is no branch of another"),
        }
    }

    fn items(&mut self, key: u32, step: &Step, have_keys: bool) -> Box<Items> {
        let items = *self.layout.items(key);
        let (step, are_empty) = match step {
            Step::Items { step, are_empty } => (&**step, *are_empty),
            _ => (step, !have_keys && self.layout.is_empty(items)),
        };
        let op = self.op(items, step);
        Box::new(Items { flat: self.flat_steps(items, step, &op), op, are_empty })
    }

    /// The steps that read a whole item of the type `node`, if it is a value that holds no others,
    /// or a record of only such values that is the same on both sides.
    fn flat_steps(&mut self, node: Node, step: &Step, op: &Op) -> Option<Box<[QuickStep]>> {
        /// Wider records gain nothing, and many arrays may have the same one.
        const MAX_FIELDS: usize = 16;
        let steps: Box<[_]> = match (node.shape, node.null_branch, step) {
            (Shape::Record(key), None, Step::Same) => {
                let fields = &self.layout.record(key).fields;
                let is_simple = |field: &Node| {
                    !matches!(field.shape, Shape::Array(_) | Shape::Map(_) | Shape::Union { .. })
                };
                if fields.len() > MAX_FIELDS || !fields.iter().all(is_simple) {
                    return None;
                }
                fields.iter().map(|&field| self.op(field, step).quick_step()).collect()
            }
            _ => [op.quick_step()].into(),
        };
        (!steps.is_empty() && steps.iter().all(|step| step.is_complete())).then_some(steps)
    }

    fn same_record(&mut self, key: u32) -> RecordOps {
        let record = self.layout.record(key);
        let fields = record
            .fields
            .iter()
            .enumerate()
            .map(|(target, &node)| FieldOp::new(self.op(node, &Step::Same), target, None));
        let fields: Box<[_]> = fields.collect();
        RecordOps {
            key,
            steps: quick_steps(&fields),
            fields,
            is_in_order: true,
            skip_after: None,
            is_empty: record.is_empty,
            writer_field_count: record.fields.len(),
        }
    }

    fn planned_record(&mut self, plan: &RecordPlan) -> RecordOps {
        let (key, writer) = (self.layout.key_of(plan.reader), &self.writer[plan.writer]);
        let (mut fields, mut read_count, mut skip_after) = (Vec::new(), 0, None);
        for (mut skip_before, step) in self.skipper.group_skips(plan) {
            // The defaults come last, so a run before one of them ends the writer's record.
            let is_read = step.is_some_and(|step| matches!(step.action, Action::Read(_)));
            skip_after = skip_after.or(skip_before.take_if(|_| !is_read));
            read_count += usize::from(is_read);
            let Some(step) = step else { break };
            let op = match &step.action {
                Action::Read(inner) => self.op(self.layout.record(key).fields[step.target], inner),
                _ => self.default(key, step.target),
            };
            fields.push(FieldOp::new(op, step.target, skip_before));
        }
        // A default reads no input, so it can come in the reader's order if the other fields do.
        let is_in_order = fields[..read_count].is_sorted_by_key(|field| field.target);
        if is_in_order {
            fields.sort_by_key(|field| field.target);
        }
        RecordOps {
            key,
            is_in_order,
            steps: quick_steps(&fields),
            fields: fields.into(),
            skip_after,
            is_empty: writer.is_empty,
            writer_field_count: writer.fields().len(),
        }
    }

    fn default(&mut self, record: u32, field: usize) -> Op {
        let node = self.layout.record(record).fields[field];
        let bytes = self.layout.default(record, field).expect("the plan has found a default");
        // Most defaults are a null, which needs no bytes to be read from.
        if let Some(null) = node.null_branch.filter(|null| bytes == [2 * null]) {
            return self.branch(node, null.into(), &Step::Same);
        }
        if !self.defaults.contains_key(&(record, field)) {
            let default = FieldDefault {
                bytes: bytes.into(),
                #[cfg(feature = "serde")]
                lasting: Default::default(),
                op: self.op(node, &Step::Same),
            };
            self.defaults.insert((record, field), Arc::new(default));
        }
        let code = Code::Default(Arc::clone(&self.defaults[&(record, field)]));
        Op::new(code, node)
    }
}

fn quick_steps(fields: &[FieldOp]) -> Box<[QuickStep]> {
    let step =
        |field: &FieldOp| if field.skip_before.is_none() { field.step } else { QuickStep::NEVER };
    fields.iter().map(step).collect()
}

/// The op for a union of the writer's, with the null fused if it is a nullable type.
fn union(mut branches: Vec<Op>, node: Node) -> Op {
    let is_null = |op: &Op| matches!(op.code, Code::Null);
    if branches.len() == 2
        && let Some(null) = branches.iter().position(is_null)
        && let Some(reader_branch) = branches[null].branch
        && !matches!(branches[1 - null].code, Code::Null | Code::Fail(_))
    {
        let null_at = Null { writer_branch: null as u8, reader_branch };
        return Op { null: Some(null_at), ..branches.swap_remove(1 - null) };
    }
    Op::new(Code::Union(branches.into()), node)
}

fn promotion(written: Number, read: Shape) -> Code {
    match (written, read) {
        (Number::Int, Shape::Float) => Code::IntAsFloat,
        (Number::Int, Shape::Double) => Code::IntAsDouble,
        (Number::Int, _) => Code::IntAsLong,
        (Number::Long, Shape::Float) => Code::LongAsFloat,
        (Number::Long, _) => Code::LongAsDouble,
        (Number::Float, _) => Code::FloatAsDouble,
    }
}
