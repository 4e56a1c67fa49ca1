//! Decodes runs of blocks on rayon's threads.

use std::io::Read;
use std::iter::{self, Peekable};
use std::vec;

use arrow_array::{RecordBatch, RecordBatchIterator, RecordBatchReader};
use avro_runtime::__compiled::Pipeline;
use avro_runtime::Result;
use avro_runtime::file::{Codec, RawBlock};

use super::batcher::Batcher;
use super::{Reader, external};

/// A run of blocks ends at so many bytes, however few rows that is.
const RUN_BYTES: usize = 4 << 20;

impl<R: Read> Reader<R> {
    /// Returns the same rows and errors in the same order, decompressed and decoded on rayon's
    /// threads. A batch ends where a block does if it can, so it may have fewer rows than it would.
    ///
    /// The source is read by the thread that iterates, a few batches ahead for each thread.
    pub fn par_batches(self) -> impl RecordBatchReader {
        let schema = self.schema();
        let Self { blocks, batcher } = self;
        let (stored, compressed) = match blocks.header().codec() {
            Ok(Codec::Null) => (Some(blocks), None),
            _ => (None, Some(blocks.par_map(Ok))),
        };
        let blocks = stored.into_iter().flatten().chain(compressed.into_iter().flatten());
        let model = batcher.fork();
        // The first run has no blocks. It finishes one that has been begun.
        let current =
            Run { batcher, blocks: Vec::new().into_iter(), ahead: Vec::new().into_iter() };
        let (blocks, idle) = (blocks.peekable(), Vec::new());
        let mut runs = Some(Runs { blocks, model, idle, pipeline: Pipeline::new(), current });
        let batches = iter::from_fn(move || {
            let batch = runs.as_mut()?.next()?;
            Some(batch.inspect_err(|_| runs = None).map_err(external))
        });
        RecordBatchIterator::new(batches, schema)
    }
}

struct Runs<B: Iterator> {
    blocks: Peekable<B>,
    model: Batcher,
    /// The batchers of runs that are over. They know how large the buffers of a batch should be.
    idle: Vec<Batcher>,
    pipeline: Pipeline<Run>,
    current: Run,
}

/// Blocks that follow one another and, as a rule, make one batch.
struct Run {
    batcher: Batcher,
    blocks: vec::IntoIter<Result<RawBlock>>,
    /// The batches that have been decoded ahead of the caller.
    ahead: vec::IntoIter<Result<RecordBatch>>,
}

impl<B: Iterator<Item = Result<RawBlock>>> Runs<B> {
    fn next(&mut self) -> Option<Result<RecordBatch>> {
        loop {
            while !self.pipeline.is_full() && self.blocks.peek().is_some() {
                self.start_run();
            }
            let Run { batcher, blocks, ahead } = &mut self.current;
            if let Some(batch) = ahead.next().or_else(|| batcher.next(blocks)) {
                return Some(batch);
            }
            let over = std::mem::replace(&mut self.current, self.pipeline.pop()?);
            self.idle.push(over.batcher);
        }
    }

    fn start_run(&mut self) {
        let (most_rows, most_bytes) = self.model.columns.bounds();
        let (mut blocks, mut rows, mut bytes) = (Vec::new(), 0, 0);
        let count =
            |block: &Result<RawBlock>| block.as_ref().map_or(0, |block| block.count().max(1));
        while bytes < most_bytes.min(RUN_BYTES)
            && let Some(block) =
                self.blocks.next_if(|next| rows == 0 || rows + count(next) <= most_rows as u64)
        {
            rows += count(&block);
            bytes += block.as_ref().map_or(RUN_BYTES, |block| block.bytes().len());
            blocks.push(block);
        }
        let mut batcher = self.idle.pop().unwrap_or_else(|| self.model.fork());
        self.pipeline.push(bytes, move || {
            batcher.columns.reserve(rows);
            // Columns can take far more memory than their blocks. What is beyond the size of one
            // full batch is left to the caller's thread.
            let (mut blocks, mut ahead, mut size) = (blocks.into_iter(), Vec::new(), 0);
            while size < most_bytes
                && let Some(batch) = batcher.next(&mut blocks)
            {
                size += batch.as_ref().map_or(0, RecordBatch::get_array_memory_size).max(1 << 10);
                ahead.push(batch);
            }
            Run { batcher, blocks, ahead: ahead.into_iter() }
        });
    }
}
