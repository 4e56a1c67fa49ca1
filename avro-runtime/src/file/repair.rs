//! Saving what can be read of a damaged file.

use std::cell::LazyCell;
use std::io::{Read, Write};
use std::mem;

use super::{RawBlock, RawReader, RawWriter};
use crate::record::Cursor;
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
    /// Copies the records that can be read to `writer`, and calls `on_damage` for each fault.
    ///
    /// A record with a bad value, such as text that is not UTF-8, is left out. If the fault hides
    /// where the next record starts, the rest of its block is lost too.
    ///
    /// # Errors
    /// If the source or the sink fails, or the codec is not in this build.
    pub fn repair(
        mut self,
        writer: &mut RawWriter<impl Write>,
        keep: Keep,
        on_damage: impl FnMut(&Error),
    ) -> Result<RepairReport> {
        writer.accept(self.header())?;
        self.decompressor()?;
        let values = value::Reader::with_limits(self.header().schema(), self.parser.limits);
        let report = RepairReport::default();
        let mut repair = Repair { writer, keep, on_damage, values, report, is_damaged: false };
        while let Some(block) = self.next_compressed() {
            let (block, fault) = match block {
                Ok(block) => (Some(block), None),
                Err(error) if error.kind() == ErrorKind::Io => return Err(error),
                Err(error) => (self.recover()?, Some(error)),
            };
            if let Some(block) = block {
                // In files that were joined, a later one may have another schema or codec.
                let accepted = repair.writer.accept(&block.header);
                let accepted = accepted.map_err(|error| error.context(block.contents.origin));
                match accepted.and_then(|()| self.decompressor()?.decompress(block)) {
                    Ok(block) => repair.save_records(&block)?,
                    Err(error) => repair.note(&error),
                }
            }
            if let Some(error) = fault {
                repair.note(&error);
            }
            repair.report.damaged_blocks += u64::from(mem::take(&mut repair.is_damaged));
        }
        Ok(repair.report)
    }
}

/// A repair that is under way.
struct Repair<'w, W: Write, F> {
    writer: &'w mut RawWriter<W>,
    keep: Keep,
    on_damage: F,
    values: value::Reader,
    report: RepairReport,
    /// Whether the current block has had a fault.
    is_damaged: bool,
}

impl<W: Write, F: FnMut(&Error)> Repair<'_, W, F> {
    fn note(&mut self, damage: &Error) {
        self.is_damaged = true;
        (self.on_damage)(damage);
    }

    fn save_records(&mut self, block: &RawBlock) -> Result<()> {
        self.report.blocks += 1;
        self.report.records += block.count();
        let mut cursor = Cursor::new(&block.contents);
        // Lengths can be trusted after a bad value only if they lead exactly to the block's end.
        let has_sound_lengths = LazyCell::new(|| block.datums().all(|datum| datum.is_ok()));
        loop {
            let before = cursor;
            match block.next_datum(&mut cursor, Some(&self.values)) {
                None => return Ok(()),
                Some(Ok(datum)) => self.save(datum)?,
                Some(Err(error)) => {
                    self.note(&error);
                    if !*has_sound_lengths {
                        self.report.damaged_records += before.records_left();
                        return Ok(());
                    }
                    self.report.damaged_records += 1;
                    cursor = before;
                    block.next_datum(&mut cursor, None).transpose()?;
                }
            }
        }
    }

    fn save(&mut self, datum: &[u8]) -> Result<()> {
        let is_after_damage = self.is_damaged || self.report.damaged_blocks > 0;
        let is_kept = match self.keep {
            Keep::All => true,
            Keep::Before => !is_after_damage,
            Keep::After => is_after_damage,
            Keep::Nothing => false,
        };
        if is_kept {
            self.writer.write_datum(datum)?;
            self.report.written += 1;
        }
        Ok(())
    }
}
