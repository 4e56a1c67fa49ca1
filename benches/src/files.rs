//! Container files in memory, on one thread and on two.

use std::hint::black_box;

use avro_runtime::file::{Block, Reader, WriteOptions, Writer};
use avro_runtime::prelude::*;
use harness::case::{BLOCK_SIZE, Codec, Contender, DEFLATE_LEVEL, Operation, ZSTD_LEVEL, variant};
use harness::suite::{self, Suite};
use harness::workloads::{EVENT, TRADE, Workload};

use crate::datums::{encode, value};
use crate::generated::bench::{Event, Trade};

fn write<T: Encode + DecodeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
    codec: Codec,
    parallel: bool,
) {
    let options = WriteOptions::new().codec(codec.name().parse().unwrap());
    let options = match codec {
        Codec::Deflate => options.level(DEFLATE_LEVEL.into()),
        Codec::Zstandard => options.level(ZSTD_LEVEL.into()),
        Codec::Null | Codec::Snappy => options,
    };
    let options = options.block_size(BLOCK_SIZE).parallel(parallel);
    suite.file_write(workload, codec, value::<T>, move |records, out| {
        let mut writer = Writer::<T, _>::with_options(out, options.clone()).unwrap();
        for record in records {
            writer.write(record).unwrap();
        }
        writer.finish().unwrap();
    });
}

fn read<T: Encode + DecodeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
    codec: Codec,
) {
    suite.file_read(workload, codec, encode, |file, sink| {
        for record in Reader::<T, _>::new(file).unwrap() {
            sink.accept(record.as_ref().unwrap());
        }
    });
}

/// Folds each block's records on the pool's threads.
fn fold_blocks<T: DecodeOwned + 'static, U: Default + Send + 'static>(
    file: &[u8],
    fold: impl Fn(&T, &mut U) + Send + Sync + 'static,
) -> Vec<U> {
    let blocks = Reader::<T, _>::new(file).unwrap().par_map(move |block: Block<T>| {
        let mut folded = U::default();
        for record in block.records() {
            fold(record.as_ref().unwrap(), &mut folded);
        }
        Ok(folded)
    });
    blocks.map(Result::unwrap).collect()
}

fn read_in_parallel<T: Encode + DecodeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
    codec: Codec,
) {
    let check = suite.checker(workload, Operation::FileRead(codec));
    suite.add(workload, Operation::FileRead(codec), || {
        let file = suite::file(workload, codec);
        check(&fold_blocks(&file, encode::<T>).concat());
        move || _ = fold_blocks(black_box(&file), |record: &T, (): &mut ()| _ = black_box(record))
    });
}

fn files<T: Encode + DecodeOwned + 'static>(suite: &mut Suite, workload: &'static Workload) {
    for codec in Codec::ALL {
        suite.enter(Contender::Avroc, "");
        write::<T>(suite, workload, codec, false);
        read::<T>(suite, workload, codec);
        suite.enter(Contender::Avroc, variant::TWO_THREADS);
        write::<T>(suite, workload, codec, true);
        read_in_parallel::<T>(suite, workload, codec);
    }
}

pub fn register(suite: &mut Suite) {
    files::<Trade>(suite, &TRADE);
    files::<Event>(suite, &EVENT);
}
