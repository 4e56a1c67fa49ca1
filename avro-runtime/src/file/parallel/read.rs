use std::io::Read;
use std::iter;
use std::sync::Arc;

use super::pipeline::{Pipeline, Pool};
use crate::Result;
use crate::file::block::BlockDecompressor;
use crate::file::{Block, RawBlock, RawReader, Reader};
use crate::record::{Cursor, RecordReader};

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
        let (map, idle, mut pipeline) = (Arc::new(map), Pool::new(), Pipeline::new());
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
                    // `map` runs before the decompressor is put back, so that its buffer is free again.
                    idle.with(
                        || BlockDecompressor::new(header.codec()?),
                        |state| map(state.decompress(block)?),
                    )
                });
            }
            Some(pipeline.pop()?.inspect_err(|_| {
                self.parser.stop();
                pipeline.clear();
            }))
        })
    }
}

impl<T: 'static, R: Read, P: Send + Sync + 'static> Reader<T, R, P> {
    /// As [`RawReader::par_map`], with blocks that hand out records.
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

    /// The same records and errors as the reader itself gives, decoded on rayon's threads.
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

/// The records of `block`, of which the first, and as a rule all, are decoded already.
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
