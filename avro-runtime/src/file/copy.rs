//! Copying records between files of one schema: all of them, or a sample.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use super::{RawReader, RawWriter};
use crate::error::excerpt;
use crate::{Error, ErrorKind, Result};

impl<W: Write> RawWriter<W> {
    /// Adds the blocks of another file as they are, without decompressing them.
    ///
    /// # Errors
    /// If the schemas or the codecs differ, or the other file has metadata that would be lost.
    #[doc(hidden)]
    pub fn concat(&mut self, mut other: RawReader<impl Read>) -> Result<()> {
        self.accept(other.header())?;
        let (ours, theirs) = (self.header().codec()?, other.header().codec()?);
        if ours != theirs {
            let why = format!("the codecs differ: the file has {ours} and the new data {theirs}");
            return Err(Error::new(ErrorKind::Incompatible, why));
        }
        let ours: BTreeMap<_, _> = self.header().user_metadata().collect();
        let theirs: BTreeMap<_, _> = other.header().user_metadata().collect();
        if let Some((key, _)) = theirs.iter().find(|(key, value)| ours.get(*key) != Some(value)) {
            let why = format!("the metadata differs under the key {}", excerpt(key));
            return Err(Error::new(ErrorKind::Incompatible, why));
        }
        while let Some(block) = other.next_compressed() {
            self.write_compressed(&block?)?;
        }
        Ok(())
    }
}

/// Picks records from one file after another, as avro-tools' `cat` does.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sample {
    to_skip: u64,
    to_take: u64,
    rate: f64,
    /// A record is taken whenever this reaches 1. It starts there, so the first always is.
    credit: f64,
}

impl Sample {
    /// Takes every record.
    pub fn new() -> Self {
        Self { to_skip: 0, to_take: u64::MAX, rate: 1.0, credit: 1.0 }
    }

    /// Skips so many records first.
    pub fn offset(self, records: u64) -> Self {
        Self { to_skip: records, ..self }
    }

    /// Takes at most so many records.
    pub fn limit(self, records: u64) -> Self {
        Self { to_take: records, ..self }
    }

    /// Takes this share of the records, from 0 to 1, evenly spaced.
    pub fn rate(self, rate: f64) -> Self {
        Self { rate, ..self }
    }

    /// Whether the limit is reached.
    pub fn is_complete(&self) -> bool {
        self.to_take == 0
    }

    /// Copies the records that the sample has in `from`, and says how many they are. It reads no
    /// further than it must.
    ///
    /// # Errors
    /// If the schemas differ, or `from` is damaged.
    pub fn copy(
        &mut self,
        mut from: RawReader<impl Read>,
        to: &mut RawWriter<impl Write>,
    ) -> Result<u64> {
        to.accept(from.header())?;
        let before = self.to_take;
        while !self.is_complete()
            && let Some(block) = from.next().transpose()?
        {
            for datum in block.datums() {
                let datum = datum?;
                if self.takes_next() {
                    to.write_datum(datum)?;
                }
                if self.is_complete() {
                    break;
                }
            }
        }
        Ok(before - self.to_take)
    }

    fn takes_next(&mut self) -> bool {
        if self.to_skip > 0 {
            self.to_skip -= 1;
            return false;
        }
        self.credit += self.rate;
        let takes = self.credit >= 1.0;
        if takes {
            self.credit -= 1.0;
            self.to_take -= 1;
        }
        takes
    }
}

impl Default for Sample {
    fn default() -> Self {
        Self::new()
    }
}
