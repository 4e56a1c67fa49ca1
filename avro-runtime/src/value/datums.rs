use std::{fmt, mem};

use super::names::root_name;
use crate::datum::complete;
use crate::wire::Decoder;
use crate::{Limits, Result, Schema};

/// Datums that lie end to end in a slice, and how far they have been read.
///
/// They share one budget of [`Limits::empty_items`]. After an error there are no more.
#[derive(Clone)]
pub struct Datums<'a> {
    rest: &'a [u8],
    offset: usize,
    /// How many are left, if that is known.
    count: Option<u64>,
    empty_items_used: usize,
}

impl<'a> Datums<'a> {
    /// As many datums as it takes to use up `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, offset: 0, count: None, empty_items_used: 0 }
    }

    /// Exactly `count` datums, as in the block of a file. Bytes left over are an error.
    pub fn counted(bytes: &'a [u8], count: u64) -> Self {
        Self { count: Some(count), ..Self::new(bytes) }
    }

    /// Where in the slice the next datum starts, or the one that has failed.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Calls `read` for the next datum, if there is one. It is read as `schema`.
    #[inline]
    pub(crate) fn next<'de>(
        &mut self,
        schema: &Schema,
        limits: &Limits,
        read: impl FnOnce(&mut Decoder<'de, '_>) -> Result<()>,
    ) -> Result<bool>
    where
        'a: 'de,
    {
        let (rest, count) = (mem::take(&mut self.rest), self.count.take());
        let fail = |error, name| complete(error, name, rest.len(), limits);
        let mut input = Decoder::new(rest, limits);
        if count.map_or(rest.is_empty(), |count| count == 0) {
            return input.finish().map(|()| false).map_err(|error| fail(error, ""));
        }

        *input.empty_items() = limits.empty_items.saturating_sub(self.empty_items_used);
        let len = read(&mut input).and_then(|()| match (rest.len() - input.rest().len(), count) {
            // Datums that take no bytes would never use up the rest.
            (0, None) => input.finish().map(|()| 0),
            (0, Some(_)) => input.count_empty(1).map(|()| 0),
            (len, _) => Ok(len),
        });
        let len = len.map_err(|error| fail(error, root_name(schema)))?;
        self.empty_items_used = limits.empty_items - *input.empty_items();
        (self.rest, self.count) = (&rest[len..], count.map(|count| count - 1));
        self.offset += len;
        Ok(true)
    }
}

impl fmt::Debug for Datums<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Datums").field("offset", &self.offset).finish_non_exhaustive()
    }
}
