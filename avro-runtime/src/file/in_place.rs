//! Reads the records of a file over one value.

use std::fmt;
use std::io::Read;

use super::{Header, Reader};
use crate::Result;
use crate::record::{RecordReader, TypedReader};

/// Lends a file's records one at a time. It comes from [`Reader::in_place`].
///
/// Each record is read over the one before and reuses its strings and vectors, so a long file takes
/// hardly any allocation. Clone a record to keep it.
pub struct InPlaceReader<T, R, P = TypedReader> {
    reader: Reader<T, R, P>,
    record: Option<T>,
}

impl<T, R, P> Reader<T, R, P> {
    /// Returns a reader that lends each record, which is faster than making each anew.
    pub fn in_place(self) -> InPlaceReader<T, R, P> {
        InPlaceReader { reader: self, record: None }
    }
}

impl<T, R, P> InPlaceReader<T, R, P> {
    /// Reads the next record, or returns `None` at the end of the file.
    ///
    /// # Errors
    /// If the file is damaged here. After that it has no more records.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<&T>>
    where
        R: Read,
        P: for<'de> RecordReader<'de, T>,
    {
        let has_record = match &mut self.record {
            Some(record) => self.reader.read_into(record)?,
            None => self.read_first()?,
        };
        Ok(self.record.as_ref().filter(|_| has_record))
    }

    #[cold]
    fn read_first(&mut self) -> Result<bool>
    where
        R: Read,
        P: for<'de> RecordReader<'de, T>,
    {
        self.record = self.reader.next().transpose()?;
        Ok(self.record.is_some())
    }

    /// Returns the file's schema, codec and metadata.
    pub fn header(&self) -> &Header {
        self.reader.header()
    }
}

impl<T, R, P> fmt::Debug for InPlaceReader<T, R, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InPlaceReader").field("header", self.header()).finish_non_exhaustive()
    }
}
