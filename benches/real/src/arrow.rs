//! avro-arrow, on one thread and on two.

use std::time::Instant;

use arrow_array::RecordBatch;
use avro_arrow::{ReadOptions, Reader, Writer};
use avro_runtime::file::{RawReader, RawWriter, WriteOptions};

use crate::Contenders;
use crate::check::{Digest, written};
use crate::race::{Race, Suite, drain};
use crate::workloads::Workload;

/// Rows in a batch: the default, and the size that query engines use.
const BATCHES: [(&str, usize); 2] = [("avroc Arrow", 1024), ("avroc Arrow 8192", 8192)];

pub const CONTENDERS: Contenders = Contenders { read, project, write };

fn read<'a>(race: &mut Race<'a>, Workload { file, digest, .. }: &'a Workload) {
    enter(race, file, *digest, ReadOptions::new());
}

fn project<'a>(race: &mut Race<'a>, Workload { file, two, .. }: &'a Workload, digest: Digest) {
    enter(race, file, digest, ReadOptions::new().schema(two));
}

fn enter<'a>(race: &mut Race<'a>, file: &'a [u8], digest: Digest, options: ReadOptions) {
    for (contender, rows) in BATCHES {
        let options = options.clone().batch_size(rows);
        let batches = move || batches(file, options.clone());
        digest.expect(contender, &written(|out| write_all(&Vec::from_iter(batches()), out)));
        race.enter(contender, move || drain(batches()));
    }
}

fn write<'a>(race: &mut Race<'a>, Workload { file, digest, .. }: &'a Workload) {
    for (contender, rows) in BATCHES {
        let batches = Vec::from_iter(batches(file, ReadOptions::new().batch_size(rows)));
        race.enter_writer(contender, *digest, move |out| write_all(&batches, out));
    }
}

/// Reads sixteen copies of the workload's blocks on one thread and on two, by the wall clock.
pub fn threads(suite: &Suite, workload: &Workload) {
    const COPIES: usize = 16;
    const ROUNDS: usize = 9;
    if suite.race("threads", workload.name).is_none() {
        return;
    }
    let mut file = RawWriter::new(Vec::new(), &workload.schema, WriteOptions::new()).unwrap();
    for block in (0..COPIES).flat_map(|_| RawReader::new(&workload.file[..]).unwrap()) {
        file.write_block(&block.unwrap()).unwrap();
    }
    let (file, records) = (file.finish().unwrap(), COPIES * workload.digest.records);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let parallel = |file| Reader::new(file).unwrap().par_batches().map(Result::unwrap);
    let checked = written(|out| write_all(&Vec::from_iter(parallel(&workload.file[..])), out));
    workload.digest.expect("avroc Arrow, 2 threads", &checked);

    let jobs: [(_, &(dyn Fn() + Sync)); 2] = [
        ("avroc Arrow", &|| drain(batches(&file, ReadOptions::new()))),
        ("avroc Arrow, 2 threads", &|| drain(parallel(&file[..]))),
    ];
    let mut best = [f64::MAX; 2];
    for _ in 0..ROUNDS {
        for ((_, job), best) in jobs.iter().zip(&mut best) {
            let start = Instant::now();
            pool.install(job);
            *best = best.min(start.elapsed().as_nanos() as f64 / records as f64);
        }
    }
    for ((contender, _), time) in jobs.iter().zip(best) {
        println!("threads\t{}\t{contender}\t{time:.1}\tns", workload.name);
    }
}

fn batches(file: &[u8], options: ReadOptions) -> impl Iterator<Item = RecordBatch> {
    Reader::with_options(file, options).unwrap().map(Result::unwrap)
}

fn write_all(batches: &[RecordBatch], out: &mut Vec<u8>) {
    let mut writer = Writer::new(out, batches[0].schema()).unwrap();
    batches.iter().for_each(|batch| writer.write(batch).unwrap());
    writer.finish().unwrap();
}
