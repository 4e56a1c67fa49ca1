//! Turns the blocks of a file into batches.

use std::task::{Poll, ready};

use arrow_array::RecordBatch;
use avro_runtime::__compiled::{Cursor, ProgramReader};
use avro_runtime::file::RawBlock;
use avro_runtime::{Error, ResolveOptions, Result, Schema};

use crate::columns::Columns;
use crate::options::ReadOptions;

pub(super) struct Batcher {
    reader: ProgramReader,
    pub(super) columns: Columns,
    /// The block that has been begun, and the place in it.
    current: Option<(RawBlock, Cursor)>,
    /// The fault that ends the file, once the rows before it are handed out.
    fault: Option<Error>,
    has_failed: bool,
}

impl Batcher {
    pub(super) fn new(
        writer: &Schema,
        resolve: ResolveOptions,
        options: &ReadOptions,
    ) -> Result<Self> {
        let schema = options.reader_schema(Some(writer))?;
        let reader = match &schema {
            Some(schema) => ProgramReader::resolving(writer, schema, resolve)?,
            None => ProgramReader::new(writer, resolve),
        };
        let columns = Columns::new(schema.as_ref().unwrap_or(writer), options, reader.limits())?;
        Ok(Self { reader, columns, current: None, fault: None, has_failed: false })
    }

    /// Returns a batcher for other blocks of the same file.
    pub(super) fn fork(&self) -> Self {
        let (reader, mut columns) = (self.reader.clone(), self.columns.clone());
        columns.take();
        Self { reader, columns, current: None, fault: None, has_failed: false }
    }

    /// Returns the next batch, and asks `next_block` for blocks as it needs them. A fault comes after
    /// the rows before it, and then comes nothing.
    pub(super) fn poll(
        &mut self,
        mut next_block: impl FnMut() -> Poll<Option<Result<RawBlock>>>,
    ) -> Poll<Option<Result<RecordBatch>>> {
        while !self.has_failed && !self.columns.is_full() {
            let filled = match self.current.take() {
                Some((block, cursor)) => self.fill(block, cursor),
                None => match ready!(next_block()) {
                    Some(block) => {
                        block.map(|block| self.current = Some((block.clone(), block.start())))
                    }
                    None => break,
                },
            };
            (self.has_failed, self.fault) = (filled.is_err(), filled.err());
        }
        Poll::Ready(self.columns.take().map(Ok).or_else(|| self.fault.take().map(Err)))
    }

    /// Does what [`Self::poll`] does, for blocks that need no waiting.
    pub(super) fn next(
        &mut self,
        blocks: &mut impl Iterator<Item = Result<RawBlock>>,
    ) -> Option<Result<RecordBatch>> {
        match self.poll(|| Poll::Ready(blocks.next())) {
            Poll::Ready(batch) => batch,
            Poll::Pending => None,
        }
    }

    /// Adds records of `block` until it ends or the batch is full.
    fn fill(&mut self, block: RawBlock, start: Cursor) -> Result<()> {
        self.columns.reserve(start.records_left());
        let mark = self.columns.mark();
        let stop = match self.read::<false>(&block, start) {
            Ok(stop) if self.columns.check_text() => stop,
            // The first fault may be in a string that was not checked. Reading the same records with
            // each string checked in its turn finds that fault, or replaces the bytes if asked to.
            _ => {
                self.columns.go_back(mark);
                self.read::<true>(&block, start)?
            }
        };
        self.current = stop.map(|cursor| (block, cursor));
        Ok(())
    }

    /// Reads whole rows, and returns where it stops, unless that is the end of the block.
    #[inline(never)]
    fn read<const CHECKS_UTF8: bool>(
        &mut self,
        block: &RawBlock,
        mut cursor: Cursor,
    ) -> Result<Option<Cursor>> {
        let Self { reader, columns, .. } = self;
        while !columns.is_full() {
            let mark = columns.mark();
            let read = block.read_next(
                &mut cursor,
                reader,
                #[inline(always)]
                |program, input| columns.push::<CHECKS_UTF8>(program, input),
            );
            let Some(read) = read else { return Ok(None) };
            read.inspect_err(|_| columns.go_back(mark))?;
        }
        Ok(Some(cursor))
    }
}
