//! Chooses the unit for Parquet's INT96 timestamps, which Spark and Hive write.
//!
//! They have nanoseconds and any year. Arrow reads them as nanoseconds since 1970, and a year outside
//! 1678 to 2261 silently wraps around. So they are read as microseconds, unless that would lose digits.

use std::cell::Cell;
use std::fs::File;
use std::ops::RangeInclusive;
use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, SchemaRef, TimeUnit};
use parquet::basic::Type;
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::Int96Type;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::SchemaDescriptor;

use super::select::{map_children, retyped};

/// The Julian days whose nanoseconds since 1970 fit in 64 bits.
const DAYS_IN_NANOSECONDS: RangeInclusive<u32> = 2_440_588 - 106_751..=2_440_588 + 106_750;
const ROWS_AT_ONCE: usize = 8192;

/// Returns the `schema` of a Parquet `file` with a unit that holds each of its INT96 columns.
pub(super) fn with_units(
    schema: &SchemaRef,
    columns: &SchemaDescriptor,
    file: &File,
) -> Result<SchemaRef> {
    let is_int96 = |column: usize| columns.column(column).physical_type() == Type::INT96;
    if !(0..columns.num_columns()).any(is_int96) {
        return Ok(Arc::clone(schema));
    }
    let reader = SerializedFileReader::new(file.try_clone()?)?;
    let is_coarse = |column| Ok(is_int96(column) && !needs_nanoseconds(&reader, column)?);
    let are_coarse = (0..columns.num_columns()).map(is_coarse).collect::<Result<Vec<_>>>()?;
    let next_column = Cell::new(0);
    let fields =
        schema.fields().iter().map(|field| in_microseconds(field, &are_coarse, &next_column));
    Ok(Arc::new(Schema::new_with_metadata(fields.collect::<Fields>(), schema.metadata.clone())))
}

/// Parquet's columns are the leaves of Arrow's fields, in the same order.
fn in_microseconds(field: &Field, are_coarse: &[bool], next_column: &Cell<usize>) -> FieldRef {
    let data_type = field.data_type();
    if data_type.is_nested() {
        let children =
            map_children(data_type, |child| in_microseconds(child, are_coarse, next_column));
        return retyped(field, &children);
    }
    let column = next_column.replace(next_column.get() + 1);
    match data_type {
        DataType::Timestamp(TimeUnit::Nanosecond, zone)
            if are_coarse.get(column) == Some(&true) =>
        {
            retyped(field, &DataType::Timestamp(TimeUnit::Microsecond, zone.clone()))
        }
        _ => retyped(field, data_type),
    }
}

fn needs_nanoseconds(file: &impl FileReader, column: usize) -> Result<bool> {
    let (mut has_fine_digits, mut has_far_years) = (false, false);
    for group in 0..file.num_row_groups() {
        let reader = file.get_row_group(group)?.get_column_reader(column)?;
        let mut reader = get_typed_column_reader::<Int96Type>(reader);
        loop {
            let (mut definitions, mut repetitions, mut values) = (vec![], vec![], vec![]);
            let (_, _, levels) = reader.read_records(
                ROWS_AT_ONCE,
                Some(&mut definitions),
                Some(&mut repetitions),
                &mut values,
            )?;
            if levels == 0 {
                break;
            }
            // A value is the nanoseconds of its day in two words, and then the day.
            for words in values.iter().map(|value| value.data()) {
                has_fine_digits |= (u64::from(words[1]) << 32 | u64::from(words[0])) % 1000 != 0;
                has_far_years |= !DAYS_IN_NANOSECONDS.contains(&words[2]);
            }
        }
    }
    if has_fine_digits && has_far_years {
        let path = file.metadata().file_metadata().schema_descr().column(column).path().clone();
        return Err(ParquetError::General(format!(
            "the INT96 column {path} has both nanoseconds and a year outside 1678 to 2261, which no timestamp of 64 bits holds"
        )));
    }
    Ok(has_fine_digits)
}
