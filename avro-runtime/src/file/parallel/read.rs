//! Decompresses and decodes the blocks of a file on several threads.

use std::io::Read;
use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::pipeline::{Pipeline, Pool};
use crate::file::block::BlockDecompressor;
use crate::file::{Block, CompressedBlock, RawBlock, RawReader, Reader};
use crate::record::{Cursor, RecordReader};
use crate::{ErrorKind, Result};

/// How many bytes of one block's records are decoded ahead of the caller, and how many records.
/// Decoded, a huge block could take many times its size.
const AHEAD: (usize, usize) = (4 << 20, 1 << 18);

impl<R: Read> RawReader<R> {
    /// Decompresses the blocks and calls `map` for each, on rayon's threads. The results come in
    /// the file's order, and end after the first error.
    ///
    /// The source is read by the thread that iterates, up to four blocks ahead for each thread of
    /// the pool, and fewer if together they would hold more than 128 MiB.
    pub fn par_map<U: Send + 'static>(
        self,
        map: impl Fn(RawBlock) -> Result<U> + Send + Sync + 'static,
    ) -> impl Iterator<Item = Result<U>> {
        self.par_map_after(None, map)
    }

    fn par_map_after<U: Send + 'static>(
        mut self,
        first: Option<RawBlock>,
        map: impl Fn(RawBlock) -> Result<U> + Send + Sync + 'static,
    ) -> impl Iterator<Item = Result<U>> {
        let worker = Arc::new(Worker { map, idle: Pool::new(), last_size: AtomicUsize::new(0) });
        let mut pipeline = Pipeline::new();
        if let Some(block) = first {
            let worker = Arc::clone(&worker);
            pipeline.push(block.bytes().len(), move || (worker.map)(block).map(Attempt::Done));
        }
        iter::from_fn(move || {
            while !pipeline.is_full()
                && let Some(block) = self.next_compressed()
            {
                // A block's size is known only once it is decompressed, so its job gets an allowance
                // and gives up beyond it.
                let stored = block.as_ref().map_or(0, |block| block.bytes().len());
                let last = worker.last_size.load(Ordering::Relaxed);
                let allowance = pipeline.fair_share().max(last + last / 4).max(stored);
                let worker = Arc::clone(&worker);
                pipeline.push(allowance, move || worker.attempt(block?, allowance));
            }
            let outcome = pipeline.pop()?.and_then(|attempt| match attempt {
                Attempt::Done(result) => Ok(result),
                Attempt::TooLarge(block) => worker.decompress(block, &worker.map),
            });
            Some(outcome.inspect_err(|_| {
                self.parser.stop();
                pipeline.clear();
            }))
        })
    }
}

/// What the jobs of one file share.
struct Worker<F> {
    map: F,
    idle: Pool<BlockDecompressor>,
    /// The size of the block that was last decompressed, as a guess at the next.
    last_size: AtomicUsize,
}

enum Attempt<U> {
    Done(U),
    /// The block is past its allowance, and waits until it is next in turn.
    TooLarge(CompressedBlock),
}

impl<U, F: Fn(RawBlock) -> Result<U>> Worker<F> {
    fn attempt(&self, block: CompressedBlock, allowance: usize) -> Result<Attempt<U>> {
        let limits = block.contents.limits;
        let mut bounded = block.clone();
        bounded.contents.limits.block_size = allowance.min(limits.block_size);
        let mapped = self.decompress(bounded, |mut block| {
            block.contents.limits = limits;
            Ok((self.map)(block))
        });
        match mapped {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(Attempt::TooLarge(block)),
            mapped => mapped?.map(Attempt::Done),
        }
    }

    fn decompress<V>(
        &self,
        block: CompressedBlock,
        then: impl FnOnce(RawBlock) -> Result<V>,
    ) -> Result<V> {
        let codec = block.header.codec()?;
        self.idle.with(
            || BlockDecompressor::new(codec),
            |decompressor| {
                let block = decompressor.decompress(block);
                decompressor.release_large_buffer();
                let block = block?;
                self.last_size.store(block.bytes().len(), Ordering::Relaxed);
                // This runs before the decompressor is put back, so that its buffer is free again.
                then(block)
            },
        )
    }
}

impl<T: 'static, R: Read, P: Send + Sync + 'static> Reader<T, R, P> {
    /// Does what [`RawReader::par_map`] does, with blocks that hand out records.
    ///
    /// This scales best, since each record is made, used and dropped on one thread.
    pub fn par_map<U: Send + 'static>(
        self,
        map: impl Fn(Block<T, P>) -> Result<U> + Send + Sync + 'static,
    ) -> impl Iterator<Item = Result<U>> {
        let Self { mut raw, records, current, .. } = self;
        let typed = move |block| map(Block::new(block, Arc::clone(&records)));
        let rest = current.into_rest(&mut raw.parser);
        raw.par_map_after(rest, typed)
    }

    /// Returns the same records and errors as the reader itself gives, decoded on rayon's threads.
    pub fn par_records(self) -> impl Iterator<Item = Result<T>>
    where
        T: Send,
        P: for<'de> RecordReader<'de, T>,
    {
        let mut blocks = Some(self.par_map(|block| Ok(decode_ahead(block))));
        let mut current = None;
        iter::from_fn(move || {
            let record = loop {
                if let Some(record) = current.as_mut().and_then(Iterator::next) {
                    break record;
                }
                match blocks.as_mut()?.next()? {
                    Ok(records) => current = Some(records),
                    Err(error) => break Err(error),
                }
            };
            if record.is_err() {
                (blocks, current) = (None, None);
            }
            Some(record)
        })
    }
}

/// Returns the records of `block`, of which the first, and as a rule all, are decoded already.
fn decode_ahead<T: Send, P>(block: Block<T, P>) -> impl Iterator<Item = Result<T>> + Send
where
    P: for<'de> RecordReader<'de, T> + Send + Sync,
{
    let mut cursor = Cursor::new(&block.contents);
    let next = |cursor: &mut Cursor, block: &Block<T, P>| {
        cursor.read(
            &block.contents,
            None,
            #[inline(always)]
            |datum| block.records.read(datum),
        )
    };
    let mut decoded = Vec::with_capacity(block.count().min(4096) as usize);
    while block.bytes().len() - cursor.unread(&block.contents).len() < AHEAD.0
        && decoded.len() < AHEAD.1
    {
        let Some(record) = next(&mut cursor, &block) else { break };
        decoded.push(record);
    }
    let unfinished = (!cursor.is_at_end()).then_some(block);
    decoded.into_iter().chain(iter::from_fn(move || next(&mut cursor, unfinished.as_ref()?)))
}
