//! The loops that fill columns from records, arrays and maps.

use std::ops::Range;

use avro_runtime::__compiled::{Decoder, FieldOp, Items, RecordOps, Token};
use avro_runtime::{Error, Result};

use super::column::{Column, Level, Values};
use super::fill::{Filler, LAID_OUT};

impl<const CHECKS_UTF8: bool> Filler<'_, CHECKS_UTF8> {
    #[inline(never)]
    pub(super) fn nested(
        &mut self,
        record: &RecordOps,
        columns: &mut [Column],
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        self.record(record, columns, row, input)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn record(
        &mut self,
        record: &RecordOps,
        columns: &mut [Column],
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        if record.is_only_its_fields() {
            return self.records(record, columns, row..row + 1, input).map_err(|(error, _)| error);
        }
        self.program.fields(
            record,
            input,
            #[inline(always)]
            |field, input| {
                self.any((field.step, &field.op), &mut columns[field.target], row, input)
            },
        )
    }

    /// Reads records that are only their fields, and lie end to end. An error comes with its row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn records(
        &mut self,
        record: &RecordOps,
        columns: &mut [Column],
        rows: Range<usize>,
        input: &mut Decoder<'_, '_>,
    ) -> Result<(), (Error, usize)> {
        self.program.enter_record(record, input).map_err(|error| (error, rows.start))?;
        let mut rest = input.rest();
        for row in rows {
            for (at, (&step, column)) in record.steps.iter().zip(&mut *columns).enumerate() {
                if !self.quickly(step, column, row, &mut rest) {
                    input.set_rest(rest);
                    let read = self.field(record, &record.fields[at], column, row, input);
                    read.map_err(|error| (error, row))?;
                    rest = input.rest();
                }
            }
        }
        input.set_rest(rest);
        input.leave();
        Ok(())
    }

    #[inline(never)]
    fn field(
        &mut self,
        record: &RecordOps,
        field: &FieldOp,
        column: &mut Column,
        row: usize,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        self.program.skip_to(field, input)?;
        let read = self.any((field.step, &field.op), column, row, input);
        read.map_err(|error| error.in_field(self.program.name(record, field)))
    }

    /// Adds rows for `count` more items of a list that has `len` so far.
    #[inline(always)]
    fn add_items(
        &mut self,
        count: usize,
        len: &mut i32,
        items: &mut Level,
        input: &mut Decoder<'_, '_>,
    ) -> Result<Range<usize>> {
        // This also keeps the length below 2^31, since each item takes at least a byte.
        self.charge(count.saturating_mul(items.width), input)?;
        *len += count as i32;
        Ok(items.add(count))
    }

    #[inline(never)]
    pub(super) fn array(
        &mut self,
        op: &Items,
        len: &mut i32,
        items: &mut Level,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let record = self.program.as_record(&op.op).filter(|record| record.is_only_its_fields());
        let first = items.len;
        input.blocks(
            op.are_empty,
            #[inline(always)]
            |input, count| {
                let rows = self.add_items(count, len, items, input)?;
                let column = &mut items.column;
                match (record, &mut column.values) {
                    (Some(record), Values::Record(columns)) => {
                        self.records(record, columns, rows, input)
                    }
                    _ => self.items(op, column, rows, input),
                }
                .map_err(|(error, row)| error.in_item(row - first))
            },
        )
    }

    /// Reads items of any type. An error comes with its row.
    #[inline(never)]
    fn items(
        &mut self,
        op: &Items,
        column: &mut Column,
        rows: Range<usize>,
        input: &mut Decoder<'_, '_>,
    ) -> Result<(), (Error, usize)> {
        let (step, mut rest) = (op.op.quick_step(), input.rest());
        for row in rows {
            if !self.quickly(step, column, row, &mut rest) {
                input.set_rest(rest);
                self.value(&op.op, column, row, input).map_err(|error| (error, row))?;
                rest = input.rest();
            }
        }
        input.set_rest(rest);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn map(
        &mut self,
        op: &Items,
        len: &mut i32,
        entries: &mut Level,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let step = op.op.quick_step();
        input.blocks(false, |input, count| {
            let rows = self.add_items(count, len, entries, input)?;
            let Values::Record(pair) = &mut entries.column.values else {
                unreachable!("{LAID_OUT}")
            };
            let [Column { values: Values::Payloads(keys), .. }, values] = &mut pair[..] else {
                unreachable!("{LAID_OUT}")
            };
            for row in rows {
                let (token, key) = match input.str_or_invalid()? {
                    Ok(text) => (Token::String(text), text.as_bytes()),
                    Err(bytes) => (Token::LossyString(bytes), bytes),
                };
                self.payload(token, keys, row, input)?;
                let read = self.any((step, &op.op), values, row, input);
                read.map_err(|error| error.in_entry(&String::from_utf8_lossy(key)))?;
            }
            Ok(())
        })
    }
}
