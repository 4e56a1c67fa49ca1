//! Reads a datum into the cells of a row.

use super::cells::{Cell, Owned, Row};
use crate::program::{Checks, FieldOp, Items, Op, Program, RecordOps, Selected, Shape, Token};
use crate::value::Value;
use crate::wire::{Decoder, Quick, QuickStep};
use crate::{Result, Schema};

/// The most items that get room on the word of a block's count, before any has been read.
const TRUSTED: usize = 1 << 15;

impl<'de> Row<'de> {
    /// Reads a datum of the reader's `schema` over this row. After an error the row is a null.
    #[inline]
    pub(super) fn read(
        &mut self,
        schema: &Schema,
        program: &Program,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let (cells, owned) = self.reset(schema, &program.layout);
        cells.push(Cell::Null);
        let mut filler = Filler { program, cells, owned };
        match program.as_record(&program.root) {
            Some(record) => filler.record(record, 0, input),
            None => filler.value(&program.root, 0, input),
        }
        .inspect_err(|_| filler.cells[0] = Cell::Null)
    }
}

struct Filler<'r, 'de> {
    program: &'r Program,
    cells: &'r mut Vec<Cell<'de>>,
    owned: &'r mut Owned,
}

impl<'de> Filler<'_, 'de> {
    /// Adds `count` cells that are null, and returns the position of the first.
    #[inline(always)]
    fn add_cells(&mut self, count: usize) -> usize {
        let start = self.cells.len();
        self.cells.extend(std::iter::repeat_n(Cell::Null, count));
        start
    }

    /// Reads a value into the cell at `at`, which is null until then.
    #[inline(never)]
    fn value(&mut self, op: &Op, mut at: usize, input: &mut Decoder<'de, '_>) -> Result<()> {
        let op = match op.select(input)? {
            Selected::Null(_) => return Ok(()),
            Selected::Value(op) => op,
        };
        if op.is_in_wide_union {
            at = self.branch(op, at, input)?;
        }
        match self.program.token(op, Checks::Logical, input)? {
            Token::Null => {}
            Token::Boolean(value) => self.cells[at] = Cell::Boolean(value),
            Token::Int(value) => self.cells[at] = Cell::Int(value),
            Token::Long(value) => self.cells[at] = Cell::Long(value),
            Token::Float(value) => self.cells[at] = Cell::Float(value),
            Token::Double(value) => self.cells[at] = Cell::Double(value),
            Token::Bytes(bytes) | Token::Fixed(bytes) => self.cells[at] = Cell::Bytes(bytes),
            Token::String(text) => self.cells[at] = Cell::String(text),
            Token::Symbol(index, _) => self.cells[at] = Cell::Symbol(index),
            Token::Array(items) => self.array(items, at, input)?,
            Token::Map(values) => self.map(values, at, input)?,
            Token::Record(record) => self.record(record, at, input)?,
            Token::LossyString(bytes) => self.lossy(bytes, at),
            Token::Default(default) => {
                let (program, value) = (self.program, self.add_value(at));
                input
                    .with_input(&default.bytes, |input| value.read(program, &default.op, input))?;
            }
        }
        Ok(())
    }

    /// Notes the branch in the cell at `at`, and returns the position of a cell for its value.
    #[inline(never)]
    fn branch(&mut self, op: &Op, at: usize, input: &mut Decoder<'_, '_>) -> Result<usize> {
        input.allocate::<Cell<'_>>(1)?;
        let (index, inner) = (op.branch.unwrap_or(0) as usize, self.add_cells(1));
        self.cells[at] = Cell::Branch { index, at: inner };
        Ok(inner)
    }

    /// Points the cell at `at` to a value that the row owns, and returns that to be read over.
    fn add_value(&mut self, at: usize) -> &mut Value {
        let Owned { values, value_count, .. } = &mut *self.owned;
        self.cells[at] = Cell::Owned(*value_count);
        *value_count += 1;
        if values.len() < *value_count {
            values.push(Value::Null);
        }
        &mut values[*value_count - 1]
    }

    #[cold]
    fn lossy(&mut self, bytes: &[u8], at: usize) {
        *self.add_value(at) = Value::String(String::from_utf8_lossy(bytes).into());
    }

    /// Reads a record into the cell at `at`.
    #[inline(never)]
    fn record(
        &mut self,
        record: &RecordOps,
        at: usize,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        let (program, len) = (self.program, record.fields.len());
        input.allocate::<Cell<'_>>(len)?;
        let start = self.add_cells(len);
        self.cells[at] = Cell::Children { start, len };
        if !record.is_only_its_fields() {
            return self.resolved_fields(record, start, input);
        }
        program.enter_record(record, input)?;
        let (mut next, mut rest) = (0, input.rest());
        loop {
            let cells = self.cells[start + next..start + len].iter_mut();
            let mut pairs = record.steps[next..].iter().zip(cells);
            let is_done = pairs.all(
                #[inline(always)]
                |(step, cell)| fill(cell, *step, &mut rest).is_some(),
            );
            input.quickly(|before| *before = rest);
            if is_done {
                input.leave();
                return Ok(());
            }
            next = len - pairs.len();
            let field = &record.fields[next - 1];
            program.skip_to(field, input)?;
            self.field(field, start + next - 1, input)
                .map_err(|error| error.in_field(program.name(record, field)))?;
            rest = input.rest();
        }
    }

    /// Reads the fields of a record that the writer has in another order, or with others among them.
    #[inline(never)]
    fn resolved_fields(
        &mut self,
        record: &RecordOps,
        start: usize,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        self.program.projected_fields(
            record,
            input,
            #[inline(always)]
            |field, input| {
                let at = start + field.target;
                match input.quickly(
                    #[inline(always)]
                    |rest| fill(&mut self.cells[at], field.step, rest),
                ) {
                    Some(()) => Ok(()),
                    None => self.field(field, at, input),
                }
            },
        )
    }

    /// Reads a field that has not gone the short way of a single value.
    #[inline(always)]
    fn field(&mut self, field: &FieldOp, at: usize, input: &mut Decoder<'de, '_>) -> Result<()> {
        match self.program.array_of(&field.op) {
            Some(items) if self.flat_array(field.step, items, at, input).is_some() => Ok(()),
            _ => self.value(&field.op, at, input),
        }
    }

    /// Reads an array whose items all go the short way, or else reads nothing.
    #[inline(never)]
    fn flat_array(
        &mut self,
        step: QuickStep,
        items: &Items,
        at: usize,
        input: &mut Decoder<'de, '_>,
    ) -> Option<()> {
        let (steps, start) = (items.flat.as_deref()?, self.cells.len());
        let read = step.read_array(
            input.rest(),
            #[inline(always)]
            |count, rest| {
                // Each of these values takes a byte at least.
                let len = count.checked_mul(steps.len()).filter(|&len| len <= rest.len())?;
                input.allows(2, len.checked_mul(size_of::<Cell<'_>>())?).then_some(())?;
                self.add_cells(len);
                let mut steps_left = steps.iter();
                for cell in &mut self.cells[start..] {
                    let step = steps_left.next().or_else(|| {
                        steps_left = steps.iter();
                        steps_left.next()
                    })?;
                    fill(cell, *step, rest)?;
                }
                Some(())
            },
        );
        let Some((len, rest)) = read.filter(|_| input.allows(1, 0)) else {
            self.cells.truncate(start);
            return None;
        };
        input.allocate::<Cell<'_>>(self.cells.len() - start).ok()?;
        input.quickly(|before| *before = rest);
        let are_records = matches!(items.op.node.shape, Shape::Record(_));
        self.cells[at] =
            if are_records { Cell::Records { start, len } } else { Cell::Children { start, len } };
        Some(())
    }

    #[inline(never)]
    fn array(&mut self, items: &Items, at: usize, input: &mut Decoder<'de, '_>) -> Result<()> {
        if self.flat_array(QuickStep::NEVER, items, at, input).is_some() {
            return Ok(());
        }
        let mut span = Span::default();
        input.blocks(items.are_empty, |input, mut count| {
            input.allocate::<Cell<'_>>(count)?;
            while count > 0 {
                let step = count.min(TRUSTED);
                let first = self.extend(&mut span, step);
                for at in first..first + step {
                    self.value(&items.op, at, input)
                        .map_err(|error| error.in_item(at - span.start))?;
                }
                count -= step;
            }
            Ok(())
        })?;
        self.cells[at] = Cell::Children { start: span.start, len: span.len };
        Ok(())
    }

    #[inline(never)]
    fn map(&mut self, values: &Items, at: usize, input: &mut Decoder<'de, '_>) -> Result<()> {
        let mut span = Span::default();
        input.blocks(false, |input, mut count| {
            input.allocate::<[Cell<'_>; 2]>(count)?;
            while count > 0 {
                let step = count.min(TRUSTED);
                let first = self.extend(&mut span, 2 * step);
                for at in (first..first + 2 * step).step_by(2) {
                    let key = input.str_or_invalid()?;
                    match key {
                        Ok(key) => self.cells[at] = Cell::String(key),
                        Err(bytes) => self.lossy(bytes, at),
                    }
                    self.value(&values.op, at + 1, input).map_err(|error| {
                        error.in_entry(&String::from_utf8_lossy(
                            key.map_or_else(|key| key, str::as_bytes),
                        ))
                    })?;
                }
                count -= step;
            }
            Ok(())
        })?;
        self.cells[at] = Cell::Children { start: span.start, len: span.len };
        Ok(())
    }

    /// Adds `count` cells to `span`, and returns the position of the first.
    #[inline(always)]
    fn extend(&mut self, span: &mut Span, count: usize) -> usize {
        if span.room == 0 {
            (span.start, span.room) = (self.add_cells(count), count);
        } else if span.len + count > span.room {
            self.relocate(span, count);
        }
        span.len += count;
        span.start + span.len - count
    }

    /// Makes room for a later block of an array. The cells of the earlier items' fields may be in
    /// the way, and then the items move to the end, with twice the room so that this stays linear.
    #[cold]
    fn relocate(&mut self, span: &mut Span, count: usize) {
        let Span { start, len, room } = *span;
        if start + room == self.cells.len() {
            span.room = len + count;
        } else {
            (span.start, span.room) = (self.cells.len(), (len + count).max(2 * len));
            self.cells.extend_from_within(start..start + len);
        }
        self.cells.resize(span.start + span.room, Cell::Null);
    }
}

/// Reads a value into `cell` by its short way, if that serves.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill<'de>(cell: &mut Cell<'de>, step: QuickStep, rest: &mut &'de [u8]) -> Option<()> {
    step.read(
        rest,
        #[inline(always)]
        |value| match value {
            // The cell is null until now.
            Quick::Null => {}
            Quick::Boolean(value) => *cell = Cell::Boolean(value),
            Quick::Int(value) => *cell = Cell::Int(value),
            Quick::Long(value) => *cell = Cell::Long(value),
            Quick::Float(value) => *cell = Cell::Float(value),
            Quick::Double(value) => *cell = Cell::Double(value),
            Quick::Bytes(bytes) => *cell = Cell::Bytes(bytes),
            Quick::String(text) => *cell = Cell::String(text),
        },
    )
}

/// The cells of an array's items: `len` are in use, of the `room` that lie side by side.
#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    len: usize,
    room: usize,
}
