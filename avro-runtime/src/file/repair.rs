//! Saving what can be read of a damaged file.

use std::io::{Read, Write};

use super::{RawBlock, RawReader, RawWriter};
use crate::{Error, ErrorKind, Result, value};

/// Which of the readable records [`RawReader::repair`] saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Every one.
    All,
    /// Those before the first damage.
    Before,
    /// Those after the first damage.
    After,
    /// None: only the report is wanted.
    Nothing,
}

/// What [`RawReader::repair`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RepairReport {
    /// How many blocks were whole enough to tell their count of records.
    pub blocks: u64,
    /// How many blocks were damaged, whether or not they are among `blocks`.
    pub damaged_blocks: u64,
    /// How many records `blocks` claim.
    pub records: u64,
    /// How many of `records` could not be read.
    pub damaged_records: u64,
    /// How many records were saved.
    pub written: u64,
}

impl<R: Read> RawReader<R> {
    /// Copies the records that can be read to `writer`. At each fault it calls `on_damage`, and goes
    /// on after the next sync marker: within a block, nothing shows where the next record starts.
    ///
    /// # Errors
    /// If the source or the sink fails, or the codec is not in this build.
    pub fn repair(
        mut self,
        writer: &mut RawWriter<impl Write>,
        keep: Keep,
        mut on_damage: impl FnMut(&Error),
    ) -> Result<RepairReport> {
        writer.accept(self.header())?;
        let values = value::Reader::with_limits(self.header().schema(), self.parser.limits);
        let mut report = RepairReport::default();
        while let Some(block) = self.next_compressed() {
            let block = match block {
                Ok(block) => self.decompressor()?.decompress(block),
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                Err(error) => {
                    self.parser.recover();
                    Err(error)
                }
            };
            let is_kept = match keep {
                Keep::All => true,
                Keep::Before => report.damaged_blocks == 0,
                Keep::After => report.damaged_blocks > 0,
                Keep::Nothing => false,
            };
            let damage = match block {
                Ok(block) => {
                    salvage(&block, &values, is_kept.then_some(&mut *writer), &mut report)?
                }
                Err(error) => Some(error),
            };
            if let Some(error) = damage {
                report.damaged_blocks += 1;
                on_damage(&error);
            }
        }
        Ok(report)
    }
}

/// Copies the records of `block` up to its first fault, and returns that.
fn salvage(
    block: &RawBlock,
    values: &value::Reader,
    mut writer: Option<&mut RawWriter<impl Write>>,
    report: &mut RepairReport,
) -> Result<Option<Error>> {
    report.blocks += 1;
    report.records += block.count();
    let mut unread = block.count();
    for datum in block.checked_datums(values) {
        match (datum, &mut writer) {
            (Ok(datum), Some(writer)) => {
                writer.write_datum(datum)?;
                report.written += 1;
            }
            (Ok(_), None) => {}
            (Err(error), _) => {
                report.damaged_records += unread;
                return Ok(Some(error));
            }
        }
        unread -= 1;
    }
    Ok(None)
}
