use std::{fmt, mem};

use super::names::root_name;
use crate::datum::complete;
use crate::file::{Cursor, RawBlock};
use crate::wire::Decoder;
use crate::{Limits, Result, Schema};

/// Datums that lie end to end, and how far they have been read.
///
/// They share one budget of [`Limits::empty_items`]. After an error there are no more.
#[derive(Clone)]
pub struct Datums<'a> {
    source: Source<'a>,
    offset: usize,
}

#[derive(Clone)]
enum Source<'a> {
    Slice(Slice<'a>),
    Block(&'a RawBlock, Cursor),
}

#[derive(Clone)]
struct Slice<'a> {
    rest: &'a [u8],
    /// How many datums have been read, and how many empty items they held.
    count: u64,
    empty_items: usize,
}

impl<'a> Datums<'a> {
    /// As many datums as it takes to use up `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { source: Source::Slice(Slice { rest: bytes, count: 0, empty_items: 0 }), offset: 0 }
    }

    /// The records of a file's block, under the limits that the file is read with. Bytes left over
    /// after the last are an error.
    pub fn of(block: &'a RawBlock) -> Self {
        Self { source: Source::Block(block, Cursor::new(block)), offset: 0 }
    }

    /// How many bytes the datums that have been read so far took.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Calls `read` for the next datum, if there is one. It is read as `schema`.
    #[inline]
    pub(crate) fn next(
        &mut self,
        schema: &Schema,
        limits: &Limits,
        read: impl FnOnce(&mut Decoder<'a, '_>) -> Result<()>,
    ) -> Result<bool> {
        let read = |input: &mut Decoder<'a, '_>| {
            let before = input.rest().len();
            read(input).map(|()| before - input.rest().len())
        };
        let len = match &mut self.source {
            Source::Slice(slice) => slice.next(root_name(schema), self.offset, limits, read),
            Source::Block(block, cursor) => cursor.next(block, root_name(schema), read),
        };
        let len = len.transpose()?;
        self.offset += len.unwrap_or(0);
        Ok(len.is_some())
    }
}

impl<'a> Slice<'a> {
    /// `read` gives the length of the datum, which is at `offset`.
    #[inline]
    fn next(
        &mut self,
        name: &str,
        offset: usize,
        limits: &Limits,
        read: impl FnOnce(&mut Decoder<'a, '_>) -> Result<usize>,
    ) -> Option<Result<usize>> {
        let rest = Some(mem::take(&mut self.rest)).filter(|rest| !rest.is_empty())?;
        let mut input = Decoder::new(rest, limits);
        *input.empty_items() = limits.empty_items.saturating_sub(self.empty_items);
        self.count += 1;
        let len = read(&mut input).and_then(|len| match len {
            // Datums that take no bytes would never use up the rest.
            0 => input.finish().map(|()| 0),
            len => Ok(len),
        });
        Some(match len {
            Ok(len) => {
                self.rest = &rest[len..];
                self.empty_items = limits.empty_items - *input.empty_items();
                Ok(len)
            }
            Err(error) => Err(complete(error, name, rest.len(), limits)
                .context(format_args!("datum {} at offset {offset}", self.count))),
        })
    }
}

impl fmt::Debug for Datums<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Datums").field("offset", &self.offset).finish_non_exhaustive()
    }
}
