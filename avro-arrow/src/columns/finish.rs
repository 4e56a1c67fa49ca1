//! Hands the buffers of columns over to Arrow arrays.

use std::mem;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BinaryViewArray, BooleanArray, DictionaryArray,
    FixedSizeBinaryArray, Int32Array, LargeBinaryArray, LargeListArray, LargeStringArray,
    ListArray, MapArray, NullArray, PrimitiveArray, StringViewArray, StructArray, UnionArray,
    downcast_primitive,
};
use arrow_buffer::{
    ArrowNativeType, BooleanBuffer, Buffer, NullBuffer, OffsetBuffer, ScalarBuffer,
};
use arrow_schema::{ArrowError, DataType, UnionFields};

use super::column::{Column, Level, Values};
use super::payloads::{Payloads, offsets};

type Result<T> = std::result::Result<T, ArrowError>;

impl Level {
    /// Takes the rows as an array, and leaves the level empty.
    pub(super) fn finish(&mut self, data_type: &DataType) -> Result<ArrayRef> {
        let rows = mem::take(&mut self.len);
        (self.capacity, self.expected) = (0, rows + rows / 8);
        self.column.finish(data_type, rows)
    }
}

impl Column {
    fn finish(&mut self, data_type: &DataType, rows: usize) -> Result<ArrayRef> {
        let nulls = self.is_nullable.then(|| NullBuffer::new(bits(&mut self.validity, rows)));
        let nulls = nulls.filter(|nulls| nulls.null_count() > 0);
        let numbers = match (&mut self.values, data_type) {
            (Values::Int(values), _) => take(values, rows),
            (Values::Long(values), _) => take(values, rows),
            (Values::Float(values), _) => take(values, rows),
            (Values::Double(values), _) => take(values, rows),
            (Values::WideDecimal(values, _), _) => take(values, rows),
            (Values::Duration(values), _) => take(values, rows),
            (Values::Narrowed(numbers), _) => narrow(&mut numbers.values, rows, data_type),
            // The copy is aligned for any type.
            (Values::Fixed { bytes, size }, _) if data_type.is_primitive() => {
                Buffer::from_slice_ref(&mem::take(bytes)[..rows * *size])
            }
            (values, _) => return other(values, data_type, rows, nulls),
        };
        macro_rules! primitive_array {
            ($type:ty) => {
                primitive::<$type>(numbers, data_type, nulls)
            };
        }
        downcast_primitive! {
            data_type => (primitive_array),
            _ => Err(mismatch(data_type)),
        }
    }
}

/// Finishes a column that is not one of numbers.
fn other(
    values: &mut Values,
    data_type: &DataType,
    rows: usize,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    Ok(match (values, data_type) {
        (Values::Null, _) => Arc::new(NullArray::new(rows)),
        (Values::Boolean(values), _) => Arc::new(BooleanArray::new(bits(values, rows), nulls)),
        (Values::Payloads(payloads), _) => strings_or_bytes(payloads, data_type, rows, nulls)?,
        (Values::Fixed { bytes, size }, &DataType::FixedSizeBinary(width)) => Arc::new(
            FixedSizeBinaryArray::try_new_with_len(width, take(bytes, rows * *size), nulls, rows)?,
        ),
        (Values::Symbol { keys, symbols }, _) => {
            let keys = Int32Array::new(take(keys, rows).into(), nulls);
            Arc::new(DictionaryArray::try_new(keys, Arc::clone(symbols))?)
        }
        (Values::Record(columns) | Values::Members { columns, .. }, DataType::Struct(fields)) => {
            let arrays = columns
                .iter_mut()
                .zip(fields)
                .map(|(column, field)| column.finish(field.data_type(), rows));
            Arc::new(StructArray::try_new_with_length(
                fields.clone(),
                arrays.collect::<Result<_>>()?,
                nulls,
                rows,
            )?)
        }
        (
            Values::List { lengths, items },
            DataType::List(field) | DataType::LargeList(field) | DataType::Map(field, _),
        ) => {
            let (offsets, items) =
                (offsets(mem::take(lengths), rows), items.finish(field.data_type())?);
            let field = Arc::clone(field);
            match *data_type {
                DataType::Map(_, is_sorted) => Arc::new(MapArray::try_new(
                    field,
                    offsets,
                    items.as_struct().clone(),
                    nulls,
                    is_sorted,
                )?),
                DataType::LargeList(_) => {
                    Arc::new(LargeListArray::try_new(field, widen(&offsets), items, nulls)?)
                }
                _ => Arc::new(ListArray::try_new(field, offsets, items, nulls)?),
            }
        }
        (Values::Union { tags, branches }, DataType::Union(fields, _)) => {
            Arc::new(union(&mem::take(tags)[..rows], branches, fields)?)
        }
        _ => return Err(mismatch(data_type)),
    })
}

fn strings_or_bytes(
    payloads: &mut Payloads,
    data_type: &DataType,
    rows: usize,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    Ok(match data_type {
        DataType::Utf8 => Arc::new(payloads.finish_text(rows, nulls)),
        DataType::Utf8View => Arc::new(StringViewArray::from(&payloads.finish_text(rows, nulls))),
        DataType::LargeUtf8 => {
            let (offsets, data, nulls) = payloads.finish_text(rows, nulls).into_parts();
            Arc::new(LargeStringArray::try_new(widen(&offsets), data, nulls)?)
        }
        DataType::BinaryView => {
            Arc::new(BinaryViewArray::from(&payloads.finish_bytes(rows, nulls)))
        }
        DataType::LargeBinary => {
            let (offsets, data, nulls) = payloads.finish_bytes(rows, nulls).into_parts();
            Arc::new(LargeBinaryArray::try_new(widen(&offsets), data, nulls)?)
        }
        _ => Arc::new(payloads.finish_bytes(rows, nulls)),
    })
}

fn union(tags: &[u8], branches: &mut [Level], fields: &UnionFields) -> Result<UnionArray> {
    // A union has no null of its own. A slot under a record that is null shares a value of the
    // first branch with its neighbour, which keeps the offsets in order.
    if branches[0].len == 0 && tags.contains(&0) {
        branches[0].add(1);
    }
    let ids: Vec<i8> = fields.iter().map(|(id, _)| id).collect();
    let mut lengths = vec![0; branches.len()];
    let slot = |&tag: &u8| {
        let branch = usize::from(tag.saturating_sub(1));
        lengths[branch] += i32::from(tag > 0);
        (ids[branch], (lengths[branch] - 1).max(0))
    };
    let (ids, offsets): (Vec<_>, Vec<_>) = tags.iter().map(slot).unzip();
    let arrays = branches
        .iter_mut()
        .zip(fields.iter())
        .map(|(level, (_, field))| level.finish(field.data_type()));
    UnionArray::try_new(
        fields.clone(),
        ids.into(),
        Some(offsets.into()),
        arrays.collect::<Result<_>>()?,
    )
}

fn primitive<T: ArrowPrimitiveType>(
    numbers: Buffer,
    data_type: &DataType,
    nulls: Option<NullBuffer>,
) -> Result<ArrayRef> {
    let array = PrimitiveArray::<T>::try_new(ScalarBuffer::from(numbers), nulls)?;
    Ok(Arc::new(array.with_data_type(data_type.clone())))
}

/// Takes the first `len` slots.
fn take<T: ArrowNativeType>(slots: &mut Vec<T>, len: usize) -> Buffer {
    let mut slots = mem::take(slots);
    slots.truncate(len);
    if slots.capacity() / 2 > len {
        slots.shrink_to_fit();
    }
    Buffer::from_vec(slots)
}

fn bits(bytes: &mut Vec<u8>, rows: usize) -> BooleanBuffer {
    BooleanBuffer::new(take(bytes, rows.div_ceil(8)), 0, rows)
}

/// Takes numbers that are known to fit `data_type` in its width. Signs need no care, since the low
/// bits of a number are the same either way.
fn narrow(numbers: &mut Vec<i128>, rows: usize, data_type: &DataType) -> Buffer {
    let wide = ScalarBuffer::<i128>::from(take(numbers, rows));
    match data_type.primitive_width() {
        Some(1) => wide.iter().map(|&number| number as i8).collect(),
        Some(2) => wide.iter().map(|&number| number as i16).collect(),
        Some(4) => wide.iter().map(|&number| number as i32).collect(),
        Some(8) => wide.iter().map(|&number| number as i64).collect(),
        _ => wide.into_inner(),
    }
}

fn widen(offsets: &OffsetBuffer<i32>) -> OffsetBuffer<i64> {
    OffsetBuffer::new(offsets.iter().map(|&offset| i64::from(offset)).collect())
}

fn mismatch(data_type: &DataType) -> ArrowError {
    ArrowError::SchemaError(format!("the column was not laid out for {data_type}"))
}
