//! The costs that come once for each file: opening a small one, and parsing a schema.

use apache_avro::rabin::Rabin;
use arrow_avro::reader::ReaderBuilder;
use avro_runtime::file::{ReadOptions, ReaderCache, RowReader};
use avro_runtime::row;

use crate::check::values;
use crate::dynamic::each_row;
use crate::peers::{apache, arrow};
use crate::race::{Suite, drain};
use crate::workloads::Workload;

pub fn open(suite: &Suite, name: &str, file: &[u8]) {
    let Some(mut race) = suite.race("open", name) else { return };
    let count = values(file).count();
    assert_eq!(apache(file).count(), count);
    assert_eq!(
        arrow(ReaderBuilder::new(), file).map(|batch| batch.num_rows()).sum::<usize>(),
        count
    );

    let cache = ReaderCache::with_reader(ReadOptions::new(), row::Reader::as_written);
    race.enter("avroc rows, cached", move || {
        each_row(cache.open(file).unwrap().into(), |row| _ = std::hint::black_box(row))
    });
    race.enter("avroc rows", || {
        each_row(RowReader::new(file).unwrap(), |row| _ = std::hint::black_box(row))
    });
    race.enter("avroc Value", || drain(values(file)));
    #[cfg(feature = "typed")]
    race.enter("avroc typed", || {
        crate::typed::each::<crate::typed::Manifest>(file, &mut |entry| {
            _ = std::hint::black_box(entry)
        });
    });
    race.enter("apache-avro Value", || drain(apache(file)));
    race.enter("arrow-avro", || drain(arrow(ReaderBuilder::new(), file)));
    race.per_job();
}

pub fn parse(suite: &Suite, Workload { name, json, schema, .. }: &Workload) {
    let Some(mut race) = suite.race("parse", name) else { return };
    let apache = || apache_avro::Schema::parse_str(json).unwrap();
    let fast = || json.parse::<serde_avro_fast::Schema>().unwrap();
    let fingerprint = schema.fingerprint().to_le_bytes();
    assert_eq!(apache().fingerprint::<Rabin>().bytes, fingerprint);
    assert_eq!(*fast().rabin_fingerprint(), fingerprint);

    race.enter("avroc", || json.parse::<avro_runtime::Schema>().unwrap());
    race.enter("apache-avro", apache);
    race.enter("serde_avro_fast", fast);
    race.per_job();
}
