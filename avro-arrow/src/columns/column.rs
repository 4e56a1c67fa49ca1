//! The buffers of one column, and how they grow and shrink.

use std::ops::Range;

use arrow_array::ArrayRef;
use arrow_buffer::{IntervalMonthDayNano, i256};

use super::number::Narrowed;
use super::payloads::Payloads;

#[derive(Clone)]
#[repr(C)] // What is needed for each value comes first.
pub(super) struct Column {
    /// A bit for each slot, which is set if it holds a value. Empty unless the column is nullable.
    pub(super) validity: Vec<u8>,
    pub(super) values: Values,
    pub(super) is_nullable: bool,
}

#[derive(Clone)]
#[repr(u8)] // A tag of its own is quicker to test than a niche.
pub(super) enum Values {
    Null,
    /// A bit for each slot.
    Boolean(Vec<u8>),
    Int(Vec<i32>),
    Long(Vec<i64>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Payloads(Payloads),
    /// Decimals of up to 38 digits, and the integers that have another range or unit in Arrow.
    Narrowed(Box<Narrowed>),
    /// Decimals of more digits, and the power of ten that they are below.
    WideDecimal(Vec<i256>, Box<i256>),
    Duration(Vec<IntervalMonthDayNano>),
    Fixed {
        bytes: Vec<u8>,
        size: usize,
    },
    Symbol {
        keys: Vec<i32>,
        symbols: ArrayRef,
    },
    Record(Vec<Column>),
    /// An array or a map. The number of items in a slot is at the position after the slot's own, so
    /// that the numbers become offsets where they are.
    List {
        lengths: Vec<i32>,
        items: Box<Level>,
    },
    /// A slot has the position of its branch plus one.
    Union {
        tags: Vec<u8>,
        branches: Vec<Level>,
    },
    /// A union as a struct, with a column for each branch but the null.
    Members {
        columns: Vec<Column>,
        null_branch: Option<usize>,
    },
}

/// A column with rows of its own: the whole datum, the items of a list, or a branch of a union.
#[derive(Clone)]
pub(super) struct Level {
    pub(super) len: usize,
    /// How many slots there are.
    pub(super) capacity: usize,
    /// How many bytes a slot takes, with those of the fields in it. It is at least 1.
    pub(super) width: usize,
    /// How many rows the next batch is likely to have.
    pub(super) expected: usize,
    pub(super) column: Column,
}

impl Level {
    pub(super) fn new(column: Column) -> Self {
        Self { len: 0, capacity: 0, width: column.width().max(1), expected: 0, column }
    }

    /// Adds `count` rows that are null, and returns their positions.
    #[inline(always)]
    pub(super) fn add(&mut self, count: usize) -> Range<usize> {
        self.reserve(count);
        self.len += count;
        self.len - count..self.len
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, count: usize) {
        if self.len + count > self.capacity {
            self.grow(self.len + count);
        }
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        self.capacity = needed.max(2 * self.capacity).max(self.expected);
        self.column.grow(self.capacity);
    }

    /// Drops the last `count` rows.
    pub(super) fn remove(&mut self, count: usize) {
        if count > 0 {
            self.column.clear(self.len - count..self.len);
            self.len -= count;
        }
    }

    pub(super) fn check_text(&mut self) -> bool {
        self.len == 0 || self.column.check_text(self.len)
    }
}

impl Column {
    /// Notes that the slot at `row` holds a value.
    #[inline(always)]
    pub(super) fn set_valid(&mut self, row: usize) {
        if let Some(byte) = self.validity.get_mut(row / 8) {
            *byte |= 1 << (row % 8);
        }
    }

    fn width(&self) -> usize {
        match &self.values {
            Values::Null => 0,
            Values::Boolean(_) => 1,
            Values::Int(_) | Values::Float(_) | Values::Symbol { .. } => 4,
            Values::Payloads(_) | Values::List { .. } => 4,
            Values::Union { .. } => 5,
            Values::Long(_) | Values::Double(_) => 8,
            Values::Narrowed(_) | Values::Duration(_) => 16,
            Values::WideDecimal(..) => 32,
            Values::Fixed { size, .. } => (*size).max(1),
            Values::Record(columns) | Values::Members { columns, .. } => {
                columns.iter().map(Self::width).fold(self.is_nullable.into(), usize::saturating_add)
            }
        }
    }

    fn grow(&mut self, slots: usize) {
        if self.is_nullable {
            grow(&mut self.validity, slots.div_ceil(8));
        }
        match &mut self.values {
            Values::Null => {}
            Values::Boolean(bits) => grow(bits, slots.div_ceil(8)),
            Values::Int(values) | Values::Symbol { keys: values, .. } => grow(values, slots),
            Values::Long(values) => grow(values, slots),
            Values::Float(values) => grow(values, slots),
            Values::Double(values) => grow(values, slots),
            Values::Payloads(payloads) => payloads.grow(slots),
            Values::Narrowed(numbers) => grow(&mut numbers.values, slots),
            Values::WideDecimal(values, _) => grow(values, slots),
            Values::Duration(values) => grow(values, slots),
            Values::Fixed { bytes, size } => grow(bytes, slots * *size),
            Values::List { lengths, .. } => grow(lengths, slots + 1),
            Values::Union { tags, .. } => grow(tags, slots),
            Values::Record(columns) | Values::Members { columns, .. } => {
                columns.iter_mut().for_each(|column| column.grow(slots));
            }
        }
    }

    /// Makes nulls of `rows`, which are the last that are in use.
    fn clear(&mut self, rows: Range<usize>) {
        let Range { start, end } = rows;
        clear_bits(&mut self.validity, start..end);
        match &mut self.values {
            Values::Null => {}
            Values::Boolean(bits) => clear_bits(bits, rows),
            Values::Int(values) | Values::Symbol { keys: values, .. } => values[rows].fill(0),
            Values::Long(values) => values[rows].fill(0),
            Values::Float(values) => values[rows].fill(0.0),
            Values::Double(values) => values[rows].fill(0.0),
            Values::Payloads(payloads) => payloads.clear(rows),
            Values::Narrowed(numbers) => numbers.values[rows].fill(0),
            Values::WideDecimal(values, _) => values[rows].fill(i256::ZERO),
            Values::Duration(values) => values[rows].fill(IntervalMonthDayNano::ZERO),
            Values::Fixed { bytes, size } => bytes[start * *size..end * *size].fill(0),
            Values::List { lengths, items } => {
                let lengths = lengths[start + 1..=end].iter_mut();
                items.remove(lengths.map(|len| std::mem::take(len) as usize).sum());
            }
            Values::Union { tags, branches } => {
                let used =
                    tags[rows].iter_mut().filter_map(|tag| std::mem::take(tag).checked_sub(1));
                used.for_each(|branch| branches[usize::from(branch)].remove(1));
            }
            Values::Record(columns) | Values::Members { columns, .. } => {
                columns.iter_mut().for_each(|column| column.clear(start..end));
            }
        }
    }

    fn check_text(&mut self, rows: usize) -> bool {
        match &mut self.values {
            Values::Payloads(payloads) => payloads.check_text(rows),
            Values::List { items, .. } => items.check_text(),
            Values::Union { branches, .. } => branches.iter_mut().all(Level::check_text),
            Values::Record(columns) | Values::Members { columns, .. } => {
                columns.iter_mut().all(|column| column.check_text(rows))
            }
            _ => true,
        }
    }
}

fn grow<T: Clone + Default>(slots: &mut Vec<T>, len: usize) {
    slots.reserve_exact(len - slots.len());
    slots.resize(len, T::default());
}

fn clear_bits(bits: &mut [u8], rows: Range<usize>) {
    if !bits.is_empty() {
        rows.for_each(|row| bits[row / 8] &= !(1 << (row % 8)));
    }
}
