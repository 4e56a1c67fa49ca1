//! arrow-avro and apache-avro.

use apache_avro::types::Value;
use arrow_array::RecordBatch;
use arrow_avro::reader::ReaderBuilder;
use arrow_avro::writer::AvroWriter;

use crate::Contenders;
use crate::check::{Digest, written};
use crate::race::{Race, drain};
use crate::workloads::Workload;

/// Rows in a batch: arrow-avro's default, and the size that query engines use.
const BATCHES: [(&str, usize); 2] = [("arrow-avro", 1024), ("arrow-avro 8192", 8192)];

pub const CONTENDERS: Contenders = Contenders { read, project, write };

fn read<'a>(race: &mut Race<'a>, Workload { file, digest, .. }: &'a Workload) {
    let schema = apache_avro::Reader::new(&file[..]).unwrap().writer_schema().clone();
    digest.expect(
        "apache-avro",
        &written(|out| write_apache(&schema, &Vec::from_iter(apache(file)), true, out)),
    );
    race.enter("apache-avro Value", || drain(apache(file)));
    enter_arrow(race, file, *digest, ReaderBuilder::new);
}

fn project<'a>(race: &mut Race<'a>, workload: &'a Workload, digest: Digest) {
    let columns = workload.columns();
    enter_arrow(race, &workload.file, digest, move || {
        ReaderBuilder::new().with_projection(columns.clone())
    });
}

fn enter_arrow<'a>(
    race: &mut Race<'a>,
    file: &'a [u8],
    digest: Digest,
    builder: impl Fn() -> ReaderBuilder + Clone + 'a,
) {
    for (contender, rows) in BATCHES {
        let builder = builder.clone();
        let batches = move || arrow(builder().with_batch_size(rows), file);
        digest.expect(contender, &written(|out| write_arrow(&Vec::from_iter(batches()), out)));
        race.enter(contender, move || drain(batches()));
    }
}

fn write<'a>(race: &mut Race<'a>, Workload { json, file, digest, .. }: &'a Workload) {
    let (records, schema) =
        (Vec::from_iter(apache(file)), apache_avro::Schema::parse_str(json).unwrap());
    race.enter_writer("apache-avro unvalidated", *digest, move |out| {
        write_apache(&schema, &records, false, out)
    });
    for (contender, rows) in BATCHES {
        let batches = Vec::from_iter(arrow(ReaderBuilder::new().with_batch_size(rows), file));
        race.enter_writer(contender, *digest, move |out| write_arrow(&batches, out));
    }
}

pub fn apache(file: &[u8]) -> impl Iterator<Item = Value> {
    apache_avro::Reader::new(file).unwrap().map(Result::unwrap)
}

pub fn arrow(builder: ReaderBuilder, file: &[u8]) -> impl Iterator<Item = RecordBatch> {
    builder.build(file).unwrap().map(Result::unwrap)
}

fn write_apache(
    schema: &apache_avro::Schema,
    records: &[Value],
    validate: bool,
    out: &mut Vec<u8>,
) {
    let mut writer = apache_avro::Writer::builder()
        .schema(schema)
        .writer(out)
        .block_size(64 << 10)
        .build()
        .unwrap();
    for record in records {
        if validate {
            writer.append_value_ref(record)
        } else {
            writer.unvalidated_append_value_ref(record)
        }
        .unwrap();
    }
    writer.into_inner().unwrap();
}

fn write_arrow(batches: &[RecordBatch], out: &mut Vec<u8>) {
    let mut writer = AvroWriter::new(out, (*batches[0].schema()).clone()).unwrap();
    batches.iter().for_each(|batch| writer.write(batch).unwrap());
    writer.finish().unwrap();
}
