//! Arrow batches hold the records that `Value`s do, end with the same error, and are valid Arrow.

#![no_main]

use avro_arrow::{ReadOptions, Reader, Writer};
use avro_fuzz::{Input, LIMITS, check_printable, current_schema};
use avro_runtime::file::{self, RawWriter, ValueReader, WriteOptions};
use avro_runtime::value::Value;
use avro_runtime::{Encode, Error, ErrorKind, Result, Schema};

const SYNC: [u8; 16] = [7; 16];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(input) = Input::parse(bytes)
        && let Some(schema) = input.schema(current_schema(input.selector))
        && let Ok(file) = file_of(input, &schema)
    {
        compare(input, &file);
    }
});

/// Makes a file whose one block has the input's datum three times.
fn file_of(input: Input<'_>, schema: &Schema) -> Result<Vec<u8>> {
    let header = RawWriter::new(Vec::new(), schema, WriteOptions::new().sync_marker(SYNC))?;
    let block = (3_i64.encode_to_vec()?, input.datum(schema).repeat(3));
    let len = (block.1.len() as i64).encode_to_vec()?;
    Ok([header.finish()?, block.0, len, block.1, SYNC.into()].concat())
}

fn compare(input: Input<'_>, file: &[u8]) {
    let strictness = file::ReadOptions::new().limits(LIMITS).lossy_utf8(input.flag(0));
    let options = ReadOptions::new()
        .file(strictness)
        .batch_size(if input.flag(1) { 2 } else { 10 })
        .for_parquet(input.flag(2))
        .views(input.flag(3))
        .large_types(input.flag(4))
        .small_decimals(input.flag(5));
    let mut reader = match Reader::with_options(file, options) {
        Ok(reader) => reader,
        Err(error) => return check_printable(&error.to_string()),
    };

    // The rows are judged by what they are written back as.
    let options = avro_arrow::WriteOptions::new().schema(reader.header().schema());
    let mut writer = Writer::with_options(Vec::new(), reader.schema(), options).unwrap();
    let error = loop {
        match reader.next_batch() {
            Ok(Some(batch)) => {
                batch.columns().iter().for_each(|column| column.to_data().validate_full().unwrap());
                writer.write(&batch).unwrap();
            }
            outcome => break outcome.err(),
        }
    };
    let (found, none) = values(&writer.finish().unwrap(), file::ReadOptions::new());
    assert!(none.is_none(), "{none:?}");

    let (expected, expected_error) = values(file, strictness);
    assert!(found.iter().zip(&expected).all(|(found, expected)| is_same(found, expected)));
    // The two count memory differently, and only a column has a range that a value must fit.
    let is_own = |error: &Error| matches!(error.kind(), ErrorKind::Limit | ErrorKind::InvalidValue);
    if !error.iter().chain(&expected_error).any(is_own) {
        assert_eq!(found.len(), expected.len());
        assert_eq!(format!("{error:?}"), format!("{expected_error:?}"));
    }
}

/// Returns the records of a file, and the error that ends them.
fn values(file: &[u8], options: file::ReadOptions) -> (Vec<Value>, Option<Error>) {
    let schema = ValueReader::new(file).unwrap().header().schema().clone();
    let mut reader = ValueReader::resolving(file, &schema, options).unwrap();
    let mut values = Vec::new();
    let error = reader.try_for_each(|value| value.map(|value| values.push(value))).err();
    (values, error)
}

/// A column keeps neither the case of a UUID nor the sign bytes that a decimal needn't have.
fn is_same(found: &Value, expected: &Value) -> bool {
    fn all<T>(found: &[T], expected: &[T], is_same: impl Fn(&T, &T) -> bool) -> bool {
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| is_same(a, b))
    }
    match (found, expected) {
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Double(a), Value::Double(b)) => a.to_bits() == b.to_bits(),
        (Value::String(a), Value::String(b)) if a.len() == 36 => a.eq_ignore_ascii_case(b),
        (Value::Bytes(a), Value::Bytes(b)) if !a.is_empty() => {
            let sign = if a[0] < 0x80 { 0 } else { 0xFF };
            b.strip_suffix(&a[..]).is_some_and(|start| start.iter().all(|&byte| byte == sign))
        }
        (Value::Array(a), Value::Array(b)) => all(a, b, is_same),
        (Value::Map(a), Value::Map(b)) => all(a, b, |a, b| a.0 == b.0 && is_same(&a.1, &b.1)),
        (Value::Record(a), Value::Record(b)) => all(a, b, |a, b| is_same(&a.1, &b.1)),
        (Value::Union(at, a), Value::Union(other, b)) => at == other && is_same(a, b),
        _ => found == expected,
    }
}
