//! Batches are judged by `Value`s of the same data, through a plain walk of the arrays.

mod agreement;
mod carriers;
mod oracle;
mod reading;
mod schemas;
mod writing;

use arrow_array::RecordBatch;
use avro_arrow::{ReadOptions, Reader, Result, Writer};
use avro_runtime::Schema;
use avro_runtime::file::{RawWriter, WriteOptions};
use avro_runtime::json::Parser;

fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

/// A file of `datums`, which need not be valid.
fn file_of_datums(schema: &Schema, options: WriteOptions, datums: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut writer = RawWriter::new(Vec::new(), schema, options).unwrap();
    datums.iter().for_each(|datum| writer.write_datum(datum.as_ref()).unwrap());
    writer.finish().unwrap()
}

/// A file of one block that is said to hold `count` records, whatever `bytes` are.
fn file_of_block(schema: &Schema, count: usize, bytes: &[u8]) -> Vec<u8> {
    use avro_runtime::Encode;
    let header = RawWriter::new(Vec::new(), schema, WriteOptions::new().sync_marker([7; 16]));
    let [count, len] = [count, bytes.len()].map(|number| (number as i64).encode_to_vec().unwrap());
    [&header.unwrap().finish().unwrap(), &count, &len, bytes, &[7; 16]].concat()
}

fn datum(schema: &Schema, json: &str) -> Vec<u8> {
    let mut datum = Vec::new();
    Parser::new(schema).parse(json, &mut datum).unwrap();
    datum
}

fn file_of_json(schema: &Schema, records: &[&str]) -> Vec<u8> {
    let datums: Vec<_> = records.iter().map(|json| datum(schema, json)).collect();
    file_of_datums(schema, WriteOptions::new(), &datums)
}

fn read(file: &[u8], options: ReadOptions) -> Result<Vec<RecordBatch>> {
    let mut reader = Reader::with_options(file, options)?;
    std::iter::from_fn(|| reader.next_batch().transpose()).collect()
}

fn write(batches: &[RecordBatch], options: avro_arrow::WriteOptions) -> Result<Vec<u8>> {
    let mut writer = Writer::with_options(Vec::new(), batches[0].schema(), options)?;
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    writer.finish()
}

#[track_caller]
fn assert_says<T>(outcome: Result<T>, words: &str) {
    let message = outcome.map(drop).expect_err(words).to_string();
    assert!(message.contains(words), "expected {words:?} in: {message}");
}
