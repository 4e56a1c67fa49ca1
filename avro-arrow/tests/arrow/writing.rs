//! Arrow types that Avro lacks, given schemas, and values that don't fit.

use std::sync::Arc;

use arrow_array::builder::{Int32Builder, MapBuilder, StringBuilder};
use arrow_array::types::{Int8Type, Int32Type, IntervalMonthDayNano};
use arrow_array::*;
use arrow_schema::{DataType, Field, UnionFields};
use avro_arrow::{WriteOptions, to_avro_schema};
use avro_runtime::file::{self, RawReader};

use crate::oracle::records;
use crate::{ReadOptions, Result, assert_says, file_of_json, read, schema, write};

fn batch(array: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([("c", Arc::new(array) as ArrayRef)]).unwrap()
}

/// The records that `batch` is written as, with the column's type in IDL if one is given.
fn written(batch: RecordBatch, ty: Option<&str>) -> Result<String> {
    let given = ty.map(|ty| schema(&format!("record R {{ {ty} c; }}")));
    let file = write(&[batch], given.iter().fold(WriteOptions::new(), WriteOptions::schema))?;
    let schema = RawReader::new(&file[..])?.header().schema().clone();
    Ok(records(&file, &schema, file::ReadOptions::new()).join(" "))
}

fn decimals(values: Vec<i128>, precision: u8, scale: i8) -> RecordBatch {
    batch(Decimal128Array::from(values).with_precision_and_scale(precision, scale).unwrap())
}

#[test]
fn every_layout_is_written_and_nothing_is_lost_by_widening() {
    let lists = || [Some(vec![Some(1), None]), None, Some(vec![Some(3), Some(4)])];
    let mut map = MapBuilder::new(None, Int32Builder::new(), StringBuilder::new());
    map.keys().append_value(1);
    map.values().append_value("one");
    map.append(true).unwrap();
    let branches = [Field::new("n", DataType::Int32, true), Field::new("s", DataType::Utf8, false)];
    let children: Vec<ArrayRef> = vec![
        Arc::new(Int32Array::from(vec![Some(1), None, None])),
        Arc::new(StringArray::from(vec!["", "b", ""])),
    ];
    let sparse = UnionArray::try_new(
        UnionFields::try_new([5, 2], branches).unwrap(),
        vec![5, 2, 5].into(),
        None,
        children,
    );
    let runs = RunArray::<Int32Type>::try_new(
        &vec![2, 3].into(),
        &StringArray::from(vec![Some("a"), None]),
    );
    let cases = [
        (batch(UInt8Array::from(vec![255])), "[255]"),
        (batch(UInt32Array::from(vec![u32::MAX])), "[4294967295]"),
        (batch(UInt64Array::from(vec![u64::MAX])), "[18446744073709551615]"),
        (batch(TimestampSecondArray::from(vec![-2])), "[-2000]"),
        (batch(Time64NanosecondArray::from(vec![1])), "[1]"),
        (batch(DurationSecondArray::from(vec![9])), "[9]"),
        (decimals(vec![-12], 2, -3), "[-12000]"),
        (
            batch(StringViewArray::from(vec![Some("longer than twelve"), None])),
            r#"[string("longer than twelve")] [null]"#,
        ),
        (
            batch(DictionaryArray::<Int8Type>::from_iter([Some("a"), None, Some("b")]).slice(1, 2)),
            r#"[null] [string("b")]"#,
        ),
        (batch(runs.unwrap().slice(1, 2)), r#"[string("a")] [null]"#),
        (
            batch(
                FixedSizeListArray::from_iter_primitive::<Int32Type, _, _>(lists(), 2).slice(1, 2),
            ),
            "[null] [array([int(3), int(4)])]",
        ),
        (
            batch(
                ListViewArray::from(ListArray::from_iter_primitive::<Int32Type, _, _>(lists()))
                    .slice(0, 1),
            ),
            "[[int(1), null]]",
        ),
        (batch(map.finish()), r#"[[[1, string("one")]]]"#),
        (batch(sparse.unwrap()), r#"[int(1)] [string("b")] [null]"#),
    ];
    for (batch, expected) in cases {
        assert_eq!(written(batch, None).unwrap(), expected);
    }
}

#[test]
fn a_value_that_does_not_fit_is_an_error_that_names_its_column() {
    let nanos = IntervalMonthDayNanoArray::from(vec![IntervalMonthDayNano::new(0, 0, 1)]);
    let micros = || TimestampMicrosecondArray::from(vec![1000, 1001]);
    let cases = [
        (
            decimals(vec![99, 100], 2, 0),
            None,
            "record 2: topLevelRecord.c: the decimal has more digits than its precision of 2",
        ),
        (
            decimals(vec![120, 123], 5, 2),
            Some("decimal(5, 1)"),
            "record 2: R.c: the decimal has more than 1 digits after",
        ),
        (decimals(vec![999], 3, 0), Some("decimal(3, 1)"), "R.c: the decimal has more digits"),
        (batch(nanos), None, "c: 0 months, 0 days and 1 nanoseconds are no `duration`"),
        (batch(TimestampSecondArray::from(vec![i64::MAX])), None, "is no exact"),
        (batch(micros().with_timezone("UTC")), Some("timestamp_ms"), "record 2: R.c: 1001 of"),
        (batch(micros()), Some("timestamp_ms"), "R.c: a column of Timestamp"),
        (batch(Int64Array::from(vec![1 << 31])), Some("int"), "R.c: 2147483648 of Int64"),
        (batch(Int32Array::from(vec![None])), Some("int"), "R.c: the value is null"),
        (
            batch(Float64Array::from(vec![0.1])),
            Some("float"),
            "R.c: a column of Float64 can't be written",
        ),
        (
            batch(BinaryArray::from_vec(vec![b"\xFF"])),
            Some("string"),
            "R.c: the bytes are not UTF-8",
        ),
        (batch(StringArray::from(vec!["x"])), Some("uuid"), "R.c: "),
    ];
    for (batch, ty, words) in cases {
        assert_says(written(batch, ty), words);
    }
}

#[test]
fn a_given_schema_takes_columns_by_name_and_drops_none() {
    let ids = batch(Int32Array::from(vec![4]));
    assert_eq!(
        written(ids.clone(), Some(r#"string note = "n"; union { string, long }"#)).unwrap(),
        r#"["n", long(4)]"#
    );
    assert_says(written(ids.clone(), Some("int other; int")), "R.other: no column has the name");
    let without = WriteOptions::new().schema(&schema("record R {}"));
    assert_says(write(&[ids], without), "R.c: the Avro record has no field for this column");
}

#[test]
fn custom_types_and_odd_names_come_back_as_they_were() {
    let columns: [(_, ArrayRef); 4] = [
        ("a b", Arc::new(UInt8Array::from(vec![200]))),
        ("a_b", Arc::new(UInt64Array::from(vec![u64::MAX]))),
        ("1é", Arc::new(Date64Array::from(vec![86_400_000]))),
        ("", Arc::new(IntervalMonthDayNanoArray::from(vec![IntervalMonthDayNano::new(-1, 2, 3)]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let file = write(std::slice::from_ref(&batch), WriteOptions::new().custom_types(true)).unwrap();
    // The schema is valid by the strict rules too.
    schema(&RawReader::new(&file[..]).unwrap().header().schema().to_json());
    let again = &read(&file, ReadOptions::new()).unwrap()[0];
    assert!(
        batch
            .schema()
            .fields()
            .iter()
            .all(|field| again[field.name()].as_ref() == batch[field.name()].as_ref())
    );
}

#[test]
fn the_schema_in_the_metadata_is_not_used_once_the_columns_have_changed() {
    let original = schema("record R { int a; E b; } enum E { X }");
    let batches =
        read(&file_of_json(&original, &[r#"{"a": 1, "b": "X"}"#]), ReadOptions::new()).unwrap();
    let part = to_avro_schema(&batches[0].project(&[1]).unwrap().schema()).unwrap();
    assert_eq!(part.canonical_form(), original.project(["b"]).unwrap().canonical_form());
}
