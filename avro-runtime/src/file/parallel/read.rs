use std::io::Read;
use std::iter;
use std::sync::Arc;

use super::pipeline::{Pipeline, Shelf};
use crate::datum::Fresh;
use crate::file::block::Unpacker;
use crate::file::cursor::Cursor;
use crate::file::{Block, RawBlock, RawReader, Reader};
use crate::{Avro, DecodeOwned, Result};

/// How many bytes of one block's records are decoded ahead of the caller, and how many records.
/// Decoded, a huge block could take many times its size.
const AHEAD: (usize, usize) = (4 << 20, 1 << 18);

impl<R: Read> RawReader<R> {
    /// Decompresses the blocks and calls `map` for each, on rayon's threads. The results come in
    /// the file's order, and end after the first error.
    ///
    /// The source is read by the thread that iterates, up to four blocks ahead for each thread of
    /// the pool.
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
        let (map, idle, mut pipeline) = (Arc::new(map), Shelf::new(), Pipeline::new());
        if let Some(block) = first {
            let map = Arc::clone(&map);
            pipeline.push(move || map(block));
        }
        iter::from_fn(move || {
            while !pipeline.is_full()
                && let Some(block) = self.next_compressed()
            {
                let (map, idle) = (Arc::clone(&map), idle.clone());
                pipeline.push(move || {
                    let block = block?;
                    let header = block.header.clone();
                    // `map` runs before the unpacker is put back, so that its buffer is free again.
                    idle.with(|| Unpacker::new(header.codec()?), |state| map(state.unpack(block)?))
                });
            }
            Some(pipeline.pop()?.inspect_err(|_| {
                self.deframer.stop();
                pipeline.clear();
            }))
        })
    }
}

impl<T: Avro + 'static, R: Read> Reader<T, R> {
    /// As [`RawReader::par_map`], with blocks that hand out records.
    ///
    /// This scales best, since each record is made, used and dropped on one thread.
    pub fn par_map<U: Send + 'static>(
        self,
        map: impl Fn(Block<T>) -> Result<U> + Send + Sync + 'static,
    ) -> impl Iterator<Item = Result<U>> {
        let Self { mut raw, resolution, current, .. } = self;
        let typed = move |block| map(Block::new(block, Arc::clone(&resolution)));
        let rest = current.into_rest(&mut raw.deframer);
        raw.par_map_after(rest, typed)
    }

    /// The same records and errors as the reader itself gives, decoded on rayon's threads.
    pub fn par_records(self) -> impl Iterator<Item = Result<T>>
    where
        T: DecodeOwned + Send,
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

/// The records of `block`, of which the first, and as a rule all, are decoded already.
fn decode_ahead<T: DecodeOwned + Send>(block: Block<T>) -> impl Iterator<Item = Result<T>> + Send {
    let mut cursor = Cursor::new(&block);
    let next = |cursor: &mut Cursor, block: &Block<T>| {
        cursor.read(block, None, &block.resolution, Fresh::VALUE)
    };
    let mut decoded = Vec::with_capacity(block.count().min(4096) as usize);
    while block.bytes().len() - cursor.bytes() < AHEAD.0 && decoded.len() < AHEAD.1 {
        let Some(record) = next(&mut cursor, &block) else { break };
        decoded.push(record);
    }
    let unfinished = (cursor.records() > 0 || cursor.bytes() > 0).then_some(block);
    decoded.into_iter().chain(iter::from_fn(move || next(&mut cursor, unfinished.as_ref()?)))
}
