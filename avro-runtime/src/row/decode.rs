//! Reads a datum into the cells of a row.

use std::ops::Range;

use super::cells::{Cell, Owned, Row};
use crate::program::{Checks, Items, Op, Program, RecordOps, Selected, Token};
use crate::value::Value;
use crate::wire::{Decoder, Quick, QuickStep};
use crate::{Error, Result, Schema};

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
            Token::Array(items) => self.array(None, items, at, input)?,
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
        if record.is_only_its_fields() {
            return self.records(record, start..start + len, input).map_err(|(error, _)| error);
        }
        program.projected_fields(
            record,
            input,
            #[inline(always)]
            |field, input| {
                let at = start + field.target;
                let quickly = input
                    .quickly(|rest| field.step.read(rest, |value| self.cells[at] = value.into()));
                quickly.map_or_else(|| self.value(&field.op, at, input), Ok)
            },
        )
    }

    /// Fills the cells at `range` with the fields of records that lie end to end. An error comes
    /// with the position of the cell at fault.
    #[inline(always)]
    fn records(
        &mut self,
        record: &RecordOps,
        mut range: Range<usize>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<(), (Error, usize)> {
        let (program, mut next) = (self.program, 0);
        program.enter_record(record, input).map_err(|error| (error, range.start))?;
        loop {
            let done;
            (done, next) = fill_quickly(&mut self.cells[range.clone()], &record.steps, next, input);
            let Some(at) = range.nth(done) else { break };
            let field = &record.fields[next];
            program.skip_to(field, input).map_err(|error| (error, at))?;
            let read = match program.array_of(&field.op) {
                Some(items) => self.array(Some(&field.op), items, at, input),
                None => self.value(&field.op, at, input),
            };
            read.map_err(|error| (error.in_field(program.name(record, field)), at))?;
            next = if next + 1 == record.steps.len() { 0 } else { next + 1 };
        }
        input.leave();
        Ok(())
    }

    /// Fills the cells at `range` with items of an array. An error comes as for [`Self::records`].
    #[inline(always)]
    fn items(
        &mut self,
        items: &Items,
        mut range: Range<usize>,
        input: &mut Decoder<'de, '_>,
    ) -> Result<(), (Error, usize)> {
        loop {
            let (done, _) = fill_quickly(&mut self.cells[range.clone()], &[items.step], 0, input);
            let Some(at) = range.nth(done) else { return Ok(()) };
            self.value(&items.op, at, input).map_err(|error| (error, at))?;
        }
    }

    /// Reads an array. With its `op`, the branch before it is read too.
    #[inline(never)]
    fn array(
        &mut self,
        op: Option<&Op>,
        items: &Items,
        at: usize,
        input: &mut Decoder<'de, '_>,
    ) -> Result<()> {
        if let Some(op) = op
            && let Selected::Null(_) = op.select(input)?
        {
            return Ok(());
        }
        let record = self.program.as_record(&items.op).filter(|record| record.is_only_its_fields());
        let (mut span, width, mut len) =
            (Span::default(), record.map_or(1, |record| record.fields.len()), 0);
        input.blocks(
            items.are_empty,
            #[inline(always)]
            |input, count| {
                input.allocate::<Cell<'_>>(count.saturating_mul(width))?;
                let mut cells = count * width;
                while cells > 0 {
                    let step = if cells <= TRUSTED {
                        cells
                    } else {
                        TRUSTED.next_multiple_of(width).min(cells)
                    };
                    let first = self.extend(&mut span, step);
                    match record {
                        Some(record) => self.records(record, first..first + step, input),
                        None => self.items(items, first..first + step, input),
                    }
                    .map_err(|(error, at)| error.in_item((at - span.start) / width))?;
                    cells -= step;
                }
                len += count;
                Ok(())
            },
        )?;
        let start = span.start;
        self.cells[at] = if record.is_some() {
            Cell::Records { start, len }
        } else {
            Cell::Children { start, len }
        };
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

/// Fills as many of `cells` as it easily can, by `steps` from the one at `next` on and then over
/// again. Returns how many, and the position of the step for the cell after them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill_quickly<'de>(
    cells: &mut [Cell<'de>],
    steps: &[QuickStep],
    mut next: usize,
    input: &mut Decoder<'de, '_>,
) -> (usize, usize) {
    input.quickly(|rest| {
        for (done, cell) in cells.iter_mut().enumerate() {
            if steps[next]
                .read(
                    rest,
                    #[inline(always)]
                    |value| *cell = value.into(),
                )
                .is_none()
            {
                return (done, next);
            }
            next = if next + 1 == steps.len() { 0 } else { next + 1 };
        }
        (cells.len(), next)
    })
}

impl<'de> From<Quick<'de>> for Cell<'de> {
    #[inline(always)]
    fn from(value: Quick<'de>) -> Self {
        match value {
            Quick::Null => Self::Null,
            Quick::Boolean(value) => Self::Boolean(value),
            Quick::Int(value) => Self::Int(value),
            Quick::Long(value) => Self::Long(value),
            Quick::Float(value) => Self::Float(value),
            Quick::Double(value) => Self::Double(value),
            Quick::Bytes(bytes) => Self::Bytes(bytes),
            Quick::String(text) => Self::String(text),
        }
    }
}

/// The cells of an array's items: `len` are in use, of the `room` that lie side by side.
#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    len: usize,
    room: usize,
}
