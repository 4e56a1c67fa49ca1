use std::{fmt, mem};

use crate::datum::complete;
use crate::program::{Program, ProgramReader};
use crate::record::{BlockContents, Cursor};
use crate::wire::Decoder;
use crate::{Limits, Result};

/// Datums that lie end to end, and how far they have been read.
///
/// They share one budget of [`Limits::empty_items`]. After an error there are no more.
#[derive(Clone)]
pub struct Datums<'a>(Source<'a>);

#[derive(Clone)]
enum Source<'a> {
    Slice(Slice<'a>),
    Block(&'a BlockContents, Cursor),
}

#[derive(Clone)]
struct Slice<'a> {
    rest: &'a [u8],
    /// How many datums have been read, and how many bytes and empty items they held.
    count: u64,
    offset: usize,
    empty_items: usize,
}

impl<'a> Datums<'a> {
    /// As many datums as it takes to use up `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Source::Slice(Slice { rest: bytes, count: 0, offset: 0, empty_items: 0 }))
    }

    /// Takes the datums of a block, under the block's own limits.
    pub(crate) fn in_block(block: &'a BlockContents) -> Self {
        Self(Source::Block(block, Cursor::new(block)))
    }

    /// Calls `read` with the `reader`'s program for the next datum, if there is one.
    #[inline]
    pub(crate) fn next(
        &mut self,
        reader: &ProgramReader,
        read: impl FnOnce(&Program, &mut Decoder<'a, '_>) -> Result<()>,
    ) -> Result<bool> {
        let read = |input: &mut Decoder<'a, '_>| read(reader.start(input), input);
        let outcome = match &mut self.0 {
            Source::Slice(slice) => slice.next(reader.name(), reader.limits(), read),
            Source::Block(block, cursor) => cursor.next(block, reader.name(), read),
        };
        outcome.map_or(Ok(false), |outcome| outcome.map(|()| true))
    }
}

impl<'a> Slice<'a> {
    #[inline]
    fn next(
        &mut self,
        name: &str,
        limits: &Limits,
        read: impl FnOnce(&mut Decoder<'a, '_>) -> Result<()>,
    ) -> Option<Result<()>> {
        let rest = Some(mem::take(&mut self.rest)).filter(|rest| !rest.is_empty())?;
        let mut input = Decoder::new(rest, limits);
        *input.empty_items() = limits.empty_items.saturating_sub(self.empty_items);
        self.count += 1;
        let len = read(&mut input).and_then(|()| match rest.len() - input.rest().len() {
            // Datums that take no bytes would never use up the rest.
            0 => input.finish().map(|()| 0),
            len => Ok(len),
        });
        Some(match len {
            Ok(len) => {
                (self.rest, self.offset) = (&rest[len..], self.offset + len);
                self.empty_items = limits.empty_items - *input.empty_items();
                Ok(())
            }
            Err(error) => Err(complete(error, name, rest.len(), limits)
                .context(format_args!("datum {} at offset {}", self.count, self.offset))),
        })
    }
}

impl fmt::Debug for Datums<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Datums").finish_non_exhaustive()
    }
}
