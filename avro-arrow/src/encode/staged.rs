//! Encodes neighbouring columns of short values ahead of their rows.
//!
//! Going row by row takes a jump for each value, a branch for each null, and in a wide batch a miss
//! of the cache. Here one tight loop for each column writes into the rows of a small stage. What
//! comes of it stands in for those columns, and a row of it is one copy.
//!
//! A column is taken only if none of its values can fail, so all errors are found row by row.

use std::hint::select_unpredictable;
use std::mem;
use std::ops::Range;

use avro_runtime::__compiled::{byte_len, put_long};

use super::source::{Extents, Record, Source, Values, between};

/// How many rows the stage has: as many as a word has validity bits.
const STAGE_ROWS: usize = 64;
/// Staging fewer rows than this costs more than it saves.
const FEWEST_ROWS: usize = 16;
/// The most bytes that a value may take after its branch.
const ROOM: usize = 32;

/// The bytes of some columns for each of some rows.
pub(super) struct Staged {
    first_row: usize,
    offsets: Vec<usize>,
    data: Vec<u8>,
}

impl Staged {
    #[inline(always)]
    pub(super) fn bytes(&self, rows: Range<usize>) -> &[u8] {
        &self.data
            [self.offsets[rows.start - self.first_row]..self.offsets[rows.end - self.first_row]]
    }

    /// A row of the `columns` takes at most `width` bytes.
    fn new(columns: &[Source<'_>], width: usize, rows: Range<usize>) -> Self {
        let (stride, first_row) = (width + 2 + ROOM, rows.start);
        let starts = std::array::from_fn(|row| row * stride);
        let mut stage = Stage { bytes: vec![0; STAGE_ROWS * stride], ends: starts };
        let (mut offsets, mut data) = (Vec::with_capacity(rows.len() + 1), Vec::new());
        offsets.push(0);
        for start in rows.clone().step_by(STAGE_ROWS) {
            let chunk = start..rows.end.min(start + STAGE_ROWS);
            columns.iter().for_each(|column| stage.add(column, chunk.clone()));
            for (start, end) in starts.into_iter().zip(stage.ends).take(chunk.len()) {
                // A copy of a constant length takes no call and no branch.
                let len = data.len() + end - start;
                match end - start {
                    ..=ROOM => data.extend_from_slice(&stage.bytes[start..start + ROOM]),
                    _ => data.extend_from_slice(&stage.bytes[start..end]),
                }
                data.truncate(len);
                offsets.push(len);
            }
            if start == first_row {
                data.reserve((data.len() + data.len() / 8) * (rows.len() / STAGE_ROWS));
            }
            stage.ends = starts;
        }
        Self { first_row, offsets, data }
    }
}

impl Source<'_> {
    /// Stages what can be of this source. From now on only these `rows` may be written.
    pub(super) fn stage(&mut self, rows: Range<usize>) {
        match &mut self.values {
            Values::Record(record) => record.stage(rows),
            Values::List(list) => {
                if let (Extents::Offsets(offsets), false) = (&list.extents, rows.is_empty()) {
                    list.items.stage(offsets[rows.start] as usize..offsets[rows.end] as usize);
                }
            }
            _ => {}
        }
    }

    /// Returns the most bytes that one of `rows` takes, if the column can be staged.
    fn staged_width(&self, rows: Range<usize>) -> Option<usize> {
        if !self.validity.is_empty() && (self.branch.is_none() || self.null_branch? >= 64) {
            return None;
        }
        let width = match &self.values {
            Values::Boolean(_) => 1,
            Values::Int(_) | Values::Float(_) => 5,
            Values::Long(_) | Values::Double(_) => 10,
            Values::Bytes { offsets, .. } => {
                let lens = offsets[rows.start..=rows.end].windows(2).map(|pair| pair[1] - pair[0]);
                1 + lens.max()? as usize
            }
            Values::Decimal(values, bound) => {
                values[rows].iter().all(|value| value.unsigned_abs() < **bound).then_some(17)?
            }
            _ => return None,
        };
        (width <= ROOM).then_some(1 + width)
    }
}

impl Record<'_> {
    /// Replaces each run of two or more fields that can be staged by one source.
    fn stage(&mut self, rows: Range<usize>) {
        let width_of = |field: &Source<'_>| {
            (rows.len() >= FEWEST_ROWS).then(|| field.staged_width(rows.clone()))?
        };
        let widths: Vec<_> = self.fields.iter().map(width_of).collect();
        let (mut fields, mut names) =
            (mem::take(&mut self.fields).into_iter(), mem::take(&mut self.names).into_iter());
        for run in widths.chunk_by(|left, right| left.is_some() && right.is_some()) {
            self.names.extend(names.by_ref().take(run.len()).last());
            if run.len() == 1 {
                self.fields.extend(fields.next().map(|mut field| {
                    field.stage(rows.clone());
                    field
                }));
            } else {
                let columns: Vec<_> = fields.by_ref().take(run.len()).collect();
                let staged = Staged::new(&columns, run.iter().flatten().sum(), rows.clone());
                self.fields.push(Source::required(Values::Staged(Box::new(staged))));
            }
        }
    }
}

/// Rows that are being written, each with room of its own.
struct Stage {
    bytes: Vec<u8>,
    /// Where each row's next value goes.
    ends: [usize; STAGE_ROWS],
}

impl Stage {
    fn add(&mut self, column: &Source<'_>, rows: Range<usize>) {
        match &column.values {
            Values::Boolean(values) => {
                let values = rows.clone().map(|row| values.value(row));
                self.each(column, rows, values, |value, room| put([value.into()], room));
            }
            Values::Int(values) => {
                self.each(column, rows.clone(), &values[rows], |&value, room| {
                    put_long(value.into(), room)
                })
            }
            Values::Long(values) => {
                self.each(column, rows.clone(), &values[rows], |&value, room| put_long(value, room))
            }
            Values::Float(values) => {
                self.each(column, rows.clone(), &values[rows], |value, room| {
                    put::<4>(value.to_le_bytes(), room)
                })
            }
            Values::Double(values) => {
                self.each(column, rows.clone(), &values[rows], |value, room| {
                    put::<8>(value.to_le_bytes(), room)
                })
            }
            Values::Decimal(values, _) => {
                self.each(column, rows.clone(), &values[rows], |&unscaled, room: &mut [u8; 17]| {
                    let len = byte_len(unscaled);
                    room[0] = 2 * len as u8;
                    room[1..].copy_from_slice(&(unscaled << (128 - 8 * len)).to_be_bytes());
                    1 + len
                });
            }
            Values::Bytes { offsets, data } => {
                let extents = rows.clone().map(|row| between(offsets, row));
                self.each(column, rows, extents, |extent, room: &mut [u8; 1 + ROOM]| {
                    let len = extent.len();
                    room[0] = 2 * len as u8;
                    match data[extent.start..].first_chunk::<ROOM>() {
                        Some(padded) => room[1..].copy_from_slice(padded),
                        None => room[1..=len].copy_from_slice(&data[extent]),
                    }
                    1 + len
                });
            }
            _ => unreachable!("only a column that has a width is staged"),
        }
    }

    /// Adds one of `values` to each row. `put` writes one, and returns its length.
    ///
    /// What lies under a null is written too, and then overwritten, which takes no branch.
    #[inline(always)]
    fn each<T, const N: usize>(
        &mut self,
        column: &Source<'_>,
        rows: Range<usize>,
        values: impl IntoIterator<Item = T>,
        put: impl Fn(T, &mut [u8; N]) -> usize,
    ) {
        let (branch, branch_len) =
            (column.branch.unwrap_or(0), usize::from(column.branch.is_some()));
        let null = column.null_branch.map_or(0, |index| (2 * index) as u8);
        let (bytes, mut valid) = (&mut self.bytes[..], validity_bits(column, rows.start));
        for (value, end) in values.into_iter().zip(&mut self.ends) {
            let (is_valid, room) = (valid & 1 == 1, &mut bytes[*end..*end + 1 + N]);
            room[0] = select_unpredictable(is_valid, branch, null);
            let len = room[branch_len..].first_chunk_mut().map_or(0, |room| put(value, room));
            *end += select_unpredictable(is_valid, branch_len + len, 1);
            valid >>= 1;
        }
    }
}

#[inline(always)]
fn put<const N: usize>(bytes: [u8; N], room: &mut [u8; N]) -> usize {
    *room = bytes;
    N
}

/// A bit for each row of a stage that starts at `row`, which is clear for a null.
#[inline]
fn validity_bits(column: &Source<'_>, row: usize) -> u64 {
    if column.validity.is_empty() {
        return u64::MAX;
    }
    let bit = column.first_bit + row;
    let bytes = column.validity[bit / 8..].iter().take(STAGE_ROWS / 8 + 1);
    (bytes.rfold(0, |bits, &byte| bits << 8 | u128::from(byte)) >> (bit % 8)) as u64
}
