//! Batches agree with `Value`, with Java's records and with arrow-avro.

use std::panic::catch_unwind;
use std::path::PathBuf;

use avro_runtime::ErrorKind;
use avro_runtime::file::{self, RawReader, ValueReader};
use avro_runtime::schema::Kind;
use avro_runtime::value::{self, Random};

use crate::oracle::{records, rows, spell};
use crate::*;

const SCHEMAS: u64 = 120;

fn random_datums(schema: &Schema, seed: u64) -> Vec<Vec<u8>> {
    let mut random = Random::new(schema, seed).unwrap();
    (0..12).map(|_| random.value().unwrap().encode_to_vec(schema).unwrap()).collect()
}

fn options(seed: u64) -> ReadOptions {
    let mut random = fastrand::Rng::with_seed(seed);
    let options = ReadOptions::new().batch_size(random.usize(1..15)).for_parquet(random.bool());
    options.views(random.bool()).large_types(random.bool()).small_decimals(random.bool())
}

/// Reads a file as [`records`] does. It is `None` if a value is sound but does not fit its column.
fn rows_until_error(file: &[u8], schema: &Schema, options: ReadOptions) -> Option<Vec<String>> {
    let (mut reader, mut found) = (Reader::with_options(file, options).unwrap(), Vec::new());
    while let Some(batch) = reader.next_batch().transpose() {
        match batch {
            Ok(batch) => found.extend(rows(schema, &[batch])),
            Err(error) if error.kind() == ErrorKind::InvalidValue => return None,
            Err(error) => found.push(error.to_string()),
        }
    }
    Some(found)
}

#[test]
fn long_batches_of_short_values_are_written_as_their_rows_are() {
    let schema = schema(
        "record Pair { int key; union { long, null } value; } record R { boolean? a; long b; float? c; \
         double d; decimal(30, 2)? e; string? f; array<Pair> g; Pair? h; bytes i; int? j; map<Pair> k; }",
    );
    let mut random = Random::new(&schema, 1).unwrap();
    let datums =
        Vec::from_iter((0..300).map(|_| random.value().unwrap().encode_to_vec(&schema).unwrap()));
    let file = file_of_datums(&schema, WriteOptions::new(), &datums);
    let expected = records(&file, &schema, file::ReadOptions::new());
    let batch = &read(&file, ReadOptions::new()).unwrap()[0];
    for (start, len) in [(0, 300), (3, 16), (7, 65), (101, 199), (299, 1), (9, 0)] {
        let written = write(&[batch.slice(start, len)], Default::default()).unwrap();
        assert_eq!(records(&written, &schema, file::ReadOptions::new()), expected[start..][..len]);
    }
}

#[test]
fn random_records_are_read_and_written_back_with_their_schema() {
    let mut compared = 0;
    for seed in 0..SCHEMAS {
        let schema = schemas::random(seed);
        let file = file_of_datums(
            &schema,
            WriteOptions::new().block_size(200),
            &random_datums(&schema, seed),
        );
        let expected = records(&file, &schema, file::ReadOptions::new());
        let batches = match read(&file, options(seed)) {
            Err(error) if error.to_string().contains("Arrow's interval") => continue,
            batches => batches.unwrap(),
        };
        assert_eq!(rows(&schema, &batches), expected, "{seed}: {schema}");

        let halves = |batch: &RecordBatch| {
            let half = batch.num_rows() / 2;
            [batch.slice(0, half), batch.slice(half, batch.num_rows() - half)]
        };
        let written =
            write(&Vec::from_iter(batches.iter().flat_map(halves)), Default::default()).unwrap();
        assert_eq!(
            RawReader::new(&written[..]).unwrap().header().schema().to_json(),
            schema.to_json()
        );
        assert_eq!(
            records(&written, &schema, file::ReadOptions::new()),
            expected,
            "{seed}: {schema}"
        );
        compared += 1;
    }
    assert!(compared > SCHEMAS * 3 / 4, "{compared}");
}

#[test]
fn a_derived_schema_holds_the_same_columns() {
    for seed in (0..SCHEMAS).filter(|seed| !seed.is_multiple_of(8)) {
        let schema = schemas::random(seed);
        let file = file_of_datums(&schema, WriteOptions::new(), &random_datums(&schema, seed));
        let Ok(batches) = read(&file, ReadOptions::new()) else { continue };
        let bare =
            std::sync::Arc::new(arrow_schema::Schema::new(batches[0].schema().fields().clone()));
        let mut writer = Writer::new(Vec::new(), bare.clone()).unwrap();
        writer.write(&batches[0]).unwrap();
        let again = read(&writer.finish().unwrap(), ReadOptions::new().arrow_schema(bare)).unwrap();
        assert_eq!(rows(&schema, &again), rows(&schema, &batches), "{seed}: {schema}");
    }
}

#[test]
fn damaged_and_projected_data_gives_the_rows_and_the_error_that_values_give() {
    let mut errors = 0;
    for seed in 0..4 * SCHEMAS {
        let (writer, mut random) = (schemas::random(seed / 4), fastrand::Rng::with_seed(seed));
        let mut bytes = random_datums(&writer, seed).concat();
        for _ in 0..random.usize(..3).min(bytes.len()) {
            let at = random.usize(..bytes.len());
            bytes[at] ^= 1 << random.u8(..8);
        }
        let reader = match writer.root().kind() {
            Kind::Record(record) if seed % 2 == 1 => writer
                .project(record.fields().map(|field| field.name()).filter(|_| random.bool()))
                .unwrap(),
            _ => writer.clone(),
        };
        let (file, strictness) = (
            file_of_block(&writer, 12, &bytes),
            file::ReadOptions::new().lossy_utf8(random.bool()),
        );
        let Some(found) =
            rows_until_error(&file, &reader, options(seed).schema(&reader).file(strictness))
        else {
            continue;
        };
        assert_eq!(found, records(&file, &reader, strictness), "{seed}: {writer}");
        errors += usize::from(found.last().is_some_and(|last| last.starts_with("block")));
    }
    assert!(errors > 60, "{errors}");
}

/// Compares the types and the rows with arrow-avro's, and returns `false` if that refuses the file.
fn agrees_with_arrow_avro(file: &[u8], schema: &Schema, name: &str) -> bool {
    let theirs = catch_unwind(|| {
        let reader = arrow_avro::reader::ReaderBuilder::new().build(file).ok()?;
        reader.collect::<Result<Vec<_>, _>>().ok()
    });
    let (Ok(Some(theirs)), Ok(ours)) = (theirs, read(file, ReadOptions::new())) else {
        return false;
    };
    // It takes a block of records that have no bytes for an empty one.
    if theirs.is_empty() {
        return false;
    }
    let shape = |batch: &RecordBatch| {
        let schema = batch.schema();
        let fields = schema.flattened_fields().into_iter();
        let leaf = |field: &arrow_schema::Field| {
            Some(field.data_type().clone()).filter(|ty| !ty.is_nested())
        };
        // It calls a column of the type null not nullable, which Arrow's own checks refuse in a struct.
        let is_nullable =
            |field: &arrow_schema::Field| field.is_nullable() || field.data_type().is_null();
        fields
            .map(|field| (field.name().clone(), leaf(field), is_nullable(field)))
            .collect::<Vec<_>>()
    };
    // It ignores Iceberg's `adjust-to-utc`, by which a timestamp is a local one.
    if !schema.to_json().contains(r#""adjust-to-utc":false"#) {
        assert_eq!(shape(&ours[0]), shape(&theirs[0]), "{name}");
    }
    assert_eq!(rows(schema, &ours), rows(schema, &theirs), "{name}");
    true
}

#[test]
fn random_files_give_what_arrow_avro_gives() {
    let agrees = |&seed: &u64| {
        let schema = schemas::random(seed);
        let file = file_of_datums(&schema, WriteOptions::new(), &random_datums(&schema, seed));
        agrees_with_arrow_avro(&file, &schema, &format!("{seed}: {schema}"))
    };
    let compared = (0..SCHEMAS).filter(agrees).count();
    assert!(compared > 30, "{compared}");
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn every_file_of_the_corpus_gives_the_records_of_java_and_of_arrow_avro() {
    let root = PathBuf::from(std::env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS is not set"));
    let manifest: serde_json::Value =
        serde_json::from_slice(&std::fs::read(root.join("manifest.json")).unwrap()).unwrap();
    let (mut read_whole, mut recursive, mut compared, mut faults) = (0, 0, 0, Vec::new());
    for entry in manifest["containers"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["java_reads"] == true)
    {
        let path = entry["path"].as_str().unwrap();
        let file = std::fs::read(root.join(path)).unwrap();
        let schema = ValueReader::new(&file[..]).unwrap().header().schema().clone();
        let batches = match read(&file, ReadOptions::new()) {
            Ok(batches) => batches,
            Err(error) => {
                recursive += 1;
                faults.extend(
                    Some(format!("{path}: {error}")).filter(|why| !why.contains("is recursive")),
                );
                continue;
            }
        };
        let found = rows(&schema, &batches);
        assert_eq!(found.len(), entry["records"], "{path}");
        let lines = entry["jsonl"]
            .as_str()
            .map_or(String::new(), |path| std::fs::read_to_string(root.join(path)).unwrap());
        for (line, found) in lines.lines().zip(&found) {
            let value = value::Reader::new(&schema).decode(&datum(&schema, line)).unwrap();
            assert_eq!(*found, spell(schema.root(), &value), "{path}");
        }
        if !batches.is_empty() {
            let written = write(&batches, Default::default()).unwrap();
            assert_eq!(records(&written, &schema, file::ReadOptions::new()), found, "{path}");
        }
        let mut plain = RawWriter::new(Vec::new(), &schema, WriteOptions::new()).unwrap();
        RawReader::new(&file[..])
            .unwrap()
            .for_each(|block| plain.write_block(&block.unwrap()).unwrap());
        compared += usize::from(agrees_with_arrow_avro(&plain.finish().unwrap(), &schema, path));
        read_whole += 1;
    }
    println!("{read_whole} files read, {compared} also by arrow-avro, {recursive} recursive");
    assert!(faults.is_empty() && compared > 50, "{faults:#?}");
}
