//! Schemas, bounds and errors when reading.

use arrow_array::cast::AsArray;
use arrow_array::types::{Int8Type, TimestampSecondType};
use arrow_schema::{DataType, Field, TimeUnit};
use avro_runtime::{Limits, file};

use crate::oracle::{records, rows};
use crate::*;

#[test]
fn a_recursive_record_is_refused_by_its_path_and_can_be_left_out() {
    let schema = schema("record Tree { long id; array<Tree> children; }");
    let file = file_of_json(&schema, &[r#"{"id": 1, "children": [{"id": 2, "children": []}]}"#]);
    assert_says(read(&file, ReadOptions::new()), "Tree.children: the record `Tree` is recursive");
    for (path, expected) in [("id", "[1]"), ("children.id", "[[[2]]]")] {
        let batches = read(&file, ReadOptions::new().fields([path])).unwrap();
        assert_eq!(rows(&schema.project([path]).unwrap(), &batches), [expected]);
    }
}

#[test]
fn a_readers_schema_promotes_reorders_and_fills_defaults() {
    let writer = schema("record R { int a; string b; float c; union { int, string } d; }");
    let reader = schema(
        r#"record R { double? c; array<string> e = ["x"]; bytes b; union { string, null, long } d; long a; int? f = null; }"#,
    );
    let file = file_of_json(
        &writer,
        &[r#"{"a":1,"b":"é","c":0.5,"d":{"int":4}}"#, r#"{"a":2,"b":"","c":1,"d":{"string":"s"}}"#],
    );
    let batches = read(&file, ReadOptions::new().schema(&reader)).unwrap();
    assert_eq!(rows(&reader, &batches), records(&file, &reader, file::ReadOptions::new()));
}

#[test]
fn fields_are_matched_by_id_and_keep_it_for_parquet() {
    let with_name = |name| {
        schema(&format!(
            r#"{{"type":"record","name":"R","fields":[{{"name":"{name}","type":"int","field-id":7,"doc":"Kept."}}]}}"#
        ))
    };
    let options = ReadOptions::new()
        .schema(&with_name("new"))
        .file(file::ReadOptions::new().match_field_ids(true));
    let batches = read(&file_of_json(&with_name("old"), &[r#"{"old": 5}"#]), options).unwrap();
    assert_eq!(rows(&with_name("new"), &batches), ["[5]"]);
    let metadata = batches[0].schema_ref().field(0).metadata();
    assert_eq!((&*metadata["PARQUET:field_id"], &*metadata["avro.doc"]), ("7", "Kept."));
}

#[test]
fn an_arrow_schema_gets_its_own_types_if_the_values_fit() {
    let writer = schema("record R { int small; timestamp_ms at; }");
    let columns = vec![
        Field::new("at", DataType::Timestamp(TimeUnit::Second, Some("UTC".into())), false),
        Field::new("small", DataType::Int8, false),
        Field::new("absent", DataType::Utf8View, true),
    ];
    let options = ReadOptions::new().arrow_schema(arrow_schema::Schema::new(columns));
    let read = |json| read(&file_of_json(&writer, &[json]), options.clone());
    let batch = &read(r#"{"small": -128, "at": -3000}"#).unwrap()[0];
    assert_eq!(batch["at"].as_primitive::<TimestampSecondType>().values(), &[-3]);
    assert_eq!(batch["small"].as_primitive::<Int8Type>().values(), &[-128]);
    assert_eq!(batch["absent"].null_count(), 1);
    assert_says(read(r#"{"small": 128, "at": 0}"#), "small: 128 does not fit Int8 at byte 0");
    assert_says(read(r#"{"small": 0, "at": 1500}"#), "at: 1500 does not fit Timestamp");

    // A query that only counts rows asks for no column.
    let no_columns = ReadOptions::new().arrow_schema(arrow_schema::Schema::empty());
    let counted = crate::read(&file_of_json(&writer, &[r#"{"small": 1, "at": 0}"#]), no_columns);
    assert_eq!(counted.unwrap()[0].num_rows(), 1);

    let nulls = arrow_schema::Schema::new(vec![Field::new("absent", DataType::Null, false)]);
    let reader = Reader::with_options(&file_of_json(&writer, &[])[..], options.arrow_schema(nulls))
        .map(drop);
    assert_says(reader, "absent: the column holds nulls");
}

#[test]
fn a_decimal_beyond_its_precision_is_an_error_unless_logical_types_are_off() {
    let file = file_of_block(&schema("record R { decimal(2, 1) d; }"), 2, &[2, 99, 2, 100]);
    assert_says(
        read(&file, ReadOptions::new()),
        "record 2: R.d: the decimal has more digits than fit",
    );
    let batches = read(&file, ReadOptions::new().logical_types(false)).unwrap();
    assert_eq!(batches[0]["d"].as_binary::<i32>().value(1), [100]);
}

#[test]
fn two_halves_of_a_character_are_not_taken_for_text() {
    let bytes = [&[2, 0xC3, 2, 0xA9, 40][..], &[b'a'; 20]].concat();
    let file = file_of_block(&schema("record R { string s; }"), 3, &bytes);
    assert_says(read(&file, ReadOptions::new()), "record 1: R.s: invalid UTF-8 at byte 1");
}

#[test]
fn a_batch_ends_at_its_rows_or_at_its_bytes() {
    let schema = schema(r#""string""#);
    let file = file_of_json(&schema, &[&*format!("{:?}", "x".repeat(1000)); 10]);
    let sizes =
        |options| Vec::from_iter(read(&file, options).unwrap().iter().map(RecordBatch::num_rows));
    assert_eq!(sizes(ReadOptions::new().batch_size(4)), [4, 4, 2]);
    assert_eq!(sizes(ReadOptions::new().batch_bytes(2500)), [3, 3, 3, 1]);
}

#[test]
fn small_input_that_needs_huge_columns_is_refused() {
    let nulls = schema("record R { array<Big?> items; } fixed Big(100000000);");
    let file = file_of_block(&nulls, 1, &[8, 0, 0, 0, 0, 0]);
    assert_says(
        read(&file, ReadOptions::new()),
        "R.items: the datum needs too many bytes of memory",
    );

    let file = file_of_block(&schema("record R { Big? b; } fixed Big(2000000000);"), 1, &[0]);
    assert_says(read(&file, ReadOptions::new()), "raise `Limits::datum_memory`");

    let doubling: String =
        (0..40).map(|n| format!("record R{n} {{ R{0}? a; R{0}? b; }}", n + 1)).collect();
    let mut limits = Limits::DEFAULT;
    limits.schema_size = 1 << 16;
    let file = file_of_block(&schema(&(doubling + "record R40 {}")), 1, &[0, 0]);
    assert_says(
        read(&file, ReadOptions::new().file(file::ReadOptions::new().limits(limits))),
        "too many columns",
    );
}
