//! An array that is bound to an Avro type, and the loops that write it.

use std::ops::Range;

use arrow_array::Array;
use arrow_buffer::BooleanBuffer;
use avro_runtime::__compiled::{Encoder, byte_len};
use avro_runtime::{Error, Result};

use super::staged::Staged;

/// Writes the value of a row, for the types that need a conversion or a check.
pub(super) type WriteFn<'a> =
    Box<dyn Fn(usize, &mut Encoder<'_, '_>) -> Result<()> + Send + Sync + 'a>;

pub(super) struct Source<'a> {
    /// A bit for each row from `first_bit` on, which is clear for a null. Empty if there are none.
    pub(super) validity: &'a [u8],
    pub(super) first_bit: usize,
    /// The branch that a null is written as, if the Avro type has one.
    pub(super) null_branch: Option<usize>,
    /// The byte that comes before a value, if the Avro type is a union.
    pub(super) branch: Option<u8>,
    pub(super) values: Values<'a>,
}

#[repr(u8)] // A tag of its own is quicker to test than a niche.
pub(super) enum Values<'a> {
    Boolean(&'a BooleanBuffer),
    Int(&'a [i32]),
    Long(&'a [i64]),
    Float(&'a [f32]),
    Double(&'a [f64]),
    Bytes {
        offsets: &'a [i32],
        data: &'a [u8],
    },
    /// Decimals that are written as `bytes`, and the power of ten that they must be below.
    Decimal(&'a [i128], Box<u128>),
    Record(Box<Record<'a>>),
    List(Box<List<'a>>),
    /// Several fields of a record, which are encoded already.
    Staged(Box<Staged>),
    Other(WriteFn<'a>),
}

pub(super) struct Record<'a> {
    pub(super) fields: Vec<Source<'a>>,
    pub(super) names: Vec<&'a str>,
    /// Whether it takes no bytes.
    pub(super) is_empty: bool,
}

/// An array or a map.
pub(super) struct List<'a> {
    pub(super) extents: Extents<'a>,
    /// The keys of a map.
    pub(super) keys: Option<Source<'a>>,
    pub(super) items: Source<'a>,
    /// Whether the items take no bytes.
    pub(super) are_empty: bool,
}

/// Which items each row of a list has.
pub(super) enum Extents<'a> {
    Offsets(&'a [i32]),
    Other(Box<dyn Fn(usize) -> Range<usize> + Send + Sync + 'a>),
}

impl<'a> Values<'a> {
    pub(super) fn other(
        write: impl Fn(usize, &mut Encoder<'_, '_>) -> Result<()> + Send + Sync + 'a,
    ) -> Self {
        Self::Other(Box::new(write))
    }
}

impl<'a> Source<'a> {
    /// Makes a source that writes each of `values`, with nothing before it.
    pub(super) fn required(values: Values<'a>) -> Self {
        Self { validity: &[], first_bit: 0, null_branch: None, branch: None, values }
    }

    /// Puts the index of a union's branch before each value.
    pub(super) fn in_branch(self, index: usize) -> Self {
        if index < 64 {
            return Self { branch: Some(2 * index as u8), ..self };
        }
        Self::required(Values::other(move |row, out| {
            out.index(index);
            self.write_out_of_line(row, out)
        }))
    }

    /// Writes `null_branch` for the rows that are null in `array`. With none, they are errors.
    pub(super) fn with_nulls(self, array: &'a dyn Array, null_branch: Option<usize>) -> Self {
        match array.nulls().filter(|nulls| nulls.null_count() > 0) {
            Some(nulls) => {
                Self { validity: nulls.validity(), first_bit: nulls.offset(), null_branch, ..self }
            }
            None => self,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&self, row: usize, out: &mut Encoder<'_, '_>) -> Result<()> {
        let bit = self.first_bit + row;
        if self.validity.get(bit / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 0) {
            return write_null(self.null_branch, out);
        }
        if let Some(branch) = self.branch {
            out.leading([branch], 1);
        }
        match &self.values {
            Values::Boolean(values) => out.boolean(values.value(row)),
            Values::Int(values) => out.int(values[row]),
            Values::Long(values) => out.long(values[row]),
            Values::Float(values) => out.float(values[row]),
            Values::Double(values) => out.double(values[row]),
            Values::Bytes { offsets, data } => out.bytes(&data[between(offsets, row)]),
            Values::Decimal(values, bound) => {
                let (unscaled, len) = (values[row], byte_len(values[row]));
                if unscaled.unsigned_abs() >= **bound {
                    return Err(too_many_digits(bound.ilog10()));
                }
                out.leading([2 * len as u8], 1);
                out.leading((unscaled << (128 - 8 * len)).to_be_bytes(), len);
            }
            Values::Staged(staged) => out.raw(staged.bytes(row..row + 1)),
            Values::Record(record) => {
                return out.call_out_of_line(|out| record.write_out_of_line(row, out));
            }
            Values::List(list) => return out.call_out_of_line(|out| list.write(row, out)),
            Values::Other(write) => return out.call_out_of_line(|out| write(row, out)),
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn write_out_of_line(&self, row: usize, out: &mut Encoder<'_, '_>) -> Result<()> {
        self.write(row, out)
    }

    /// Writes the items of an array.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_items(&self, mut rows: Range<usize>, out: &mut Encoder<'_, '_>) -> Result<()> {
        let (first, is_plain) = (rows.start, self.validity.is_empty() && self.branch.is_none());
        match &self.values {
            Values::Int(values) if is_plain => out.each_long(&values[rows]),
            Values::Long(values) if is_plain => out.each_long(&values[rows]),
            Values::Float(values) if is_plain => out.each_fixed(&values[rows], f32::to_le_bytes),
            Values::Double(values) if is_plain => out.each_fixed(&values[rows], f64::to_le_bytes),
            Values::Record(record) if is_plain => {
                if let [Source { values: Values::Staged(staged), .. }] = &record.fields[..] {
                    out.enter_record(false, 0).map_err(|error| error.in_item(0))?;
                    out.raw(staged.bytes(rows));
                    out.leave();
                    return Ok(());
                }
                for row in rows {
                    record.write(row, out).map_err(|error| error.in_item(row - first))?;
                }
            }
            _ => {
                for row in &mut rows {
                    self.write(row, out).map_err(|error| error.in_item(row - first))?;
                }
            }
        }
        Ok(())
    }
}

impl Record<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write(&self, row: usize, out: &mut Encoder<'_, '_>) -> Result<()> {
        out.enter_record(self.is_empty, self.fields.len())?;
        for (at, field) in self.fields.iter().enumerate() {
            field.write(row, out).map_err(|error| error.in_field(self.names[at]))?;
        }
        out.leave();
        Ok(())
    }

    #[inline(never)]
    fn write_out_of_line(&self, row: usize, out: &mut Encoder<'_, '_>) -> Result<()> {
        out.in_registers(
            #[inline(always)]
            |out| self.write(row, out),
        )
    }
}

impl List<'_> {
    #[inline(never)]
    fn write(&self, row: usize, out: &mut Encoder<'_, '_>) -> Result<()> {
        let rows = match &self.extents {
            Extents::Offsets(offsets) => between(offsets, row),
            Extents::Other(extent) => extent(row),
        };
        let Some(keys) = &self.keys else {
            return out.in_registers(
                #[inline(always)]
                |out| {
                    out.block(
                        self.are_empty,
                        rows.len(),
                        #[inline(always)]
                        |out| self.items.write_items(rows, out),
                    )
                },
            );
        };
        out.block(false, rows.len(), |out| {
            rows.enumerate().try_for_each(|(at, row)| {
                let written = keys.write(row, out).and_then(|()| self.items.write(row, out));
                written.map_err(|error| error.in_item(at))
            })
        })
    }
}

#[inline(always)]
pub(super) fn between(offsets: &[i32], row: usize) -> Range<usize> {
    let pair = &offsets[row..row + 2];
    pair[0] as usize..pair[1] as usize
}

#[inline(always)]
pub(super) fn write_null(branch: Option<usize>, out: &mut Encoder<'_, '_>) -> Result<()> {
    match branch {
        Some(index @ ..64) => out.leading([2 * index as u8], 1),
        Some(index) => out.call_out_of_line(|out| out.index(index)),
        None => return Err(Encoder::invalid("the value is null, and its Avro type has no null")),
    }
    Ok(())
}

#[cold]
pub(super) fn too_many_digits(precision: u32) -> Error {
    Encoder::invalid(format_args!("the decimal has more digits than its precision of {precision}"))
}
