//! Reading rows, and the getters that they share with `Value`.

use std::time::{Duration, SystemTime};

use avro_runtime::file::{ReadOptions, RowReader, ValueReader, WriteOptions, Writer};
use avro_runtime::json::Style;
use avro_runtime::logical::{
    BigDecimal, Date, Decimal, LocalTimestampMillis, TimestampMicros, TimestampMillis, Uuid,
};
use avro_runtime::message::{Encoder, RowDecoder, SchemaId, SchemaStore};
use avro_runtime::row::{Content, Field, Reader, Row};
use avro_runtime::value::Value;
use avro_runtime::{ResolveOptions, Result, Schema};

use crate::parse;

const ORDER: &str = r#"schema Order;
    enum Status { NEW, PAID }
    record Place { string city; int? floor; }
    record Order {
        long id; string? note; Status status; date placed; decimal(9, 2) price; uuid key;
        @logicalType("timestamp-micros") long paid; Place? place; array<int> counts;
        map<double> rates; union { null, int, string } extra;
    }"#;

const TEXT: &str = r#"{"id": 7, "note": null, "status": "PAID", "placed": "2031-05-17", "price": "12.50",
    "key": "f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff", "paid": "1970-01-01T00:00:01.000002Z",
    "place": {"city": "Oslo", "floor": 3}, "counts": [1, 2], "rates": {"vat": 0.25}, "extra": "x"}"#;

fn order() -> (Schema, Vec<u8>) {
    let schema = ORDER.parse().unwrap();
    let datum = parse(TEXT, &schema, Style::Plain).unwrap();
    (schema, datum)
}

/// Runs `check` on the order as a row, and as a `Value` with its schema.
fn on_both(check: impl Fn(Field<'_>) -> Result<()>) {
    let (schema, datum) = order();
    check(Reader::new(&schema).decode(&datum).unwrap().root()).unwrap();
    let value = Value::from_json(TEXT, &schema, Style::Plain).unwrap();
    check(value.view(&schema).unwrap()).unwrap();
}

#[test]
fn getters_know_the_logical_types() {
    on_both(|order| {
        assert_eq!((order.get::<i64>("id")?, order.get::<i32>("id")?), (7, 7));
        assert_eq!(order.get::<Option<&str>>("note")?, None);
        assert_eq!(order.get::<&str>("status")?, "PAID");
        assert_eq!(order.get::<Date>("placed")?.to_string(), "2031-05-17");
        assert_eq!(order.get::<Decimal<6, 3>>("price")?.to_string(), "12.500");
        assert_eq!(order.get::<BigDecimal>("price")?.to_string(), "12.50");
        assert_eq!(order.get::<Uuid>("key")?.as_bytes()[0], 0xf3);
        assert_eq!(order.get::<TimestampMicros>("paid")?, TimestampMicros(1_000_002));
        let paid = SystemTime::UNIX_EPOCH + Duration::from_micros(1_000_002);
        assert_eq!(order.get::<SystemTime>("paid")?, paid);
        assert_eq!(order.get::<Option<i64>>("place.floor")?, Some(3));
        assert_eq!(order.get::<Vec<i32>>("counts")?, [1, 2]);
        assert_eq!((order.get::<&str>("extra")?, order.field("extra")?.branch()), ("x", Some(2)));
        let Content::Map(mut rates) = order.field("rates")?.content() else { panic!("no map") };
        assert_eq!(rates.next().map(|(key, rate)| (key, rate.to().unwrap())), Some(("vat", 0.25)));
        Ok(())
    });
}

#[test]
fn a_getter_that_would_lose_something_says_where_and_why() {
    on_both(|order| {
        let errors = [
            (
                order.get::<&str>("note").err(),
                "note: the value is null, so read it as `Option<&str>`",
            ),
            (order.get::<f64>("id").err(), "id: a value of long can't be read as `f64`"),
            (
                order.get::<TimestampMillis>("paid").err(),
                "paid: the timestamp-micros 1000002 would be rounded as a timestamp-millis",
            ),
            (
                order.get::<LocalTimestampMillis>("paid").err(),
                "paid: a value of timestamp-micros can't be read as `LocalTimestampMillis`",
            ),
            (
                order.get::<Decimal<4, 0>>("price").err(),
                "price: 12.50 does not fit decimal(4, 0): it would have to be rounded",
            ),
            (
                order.get::<Vec<bool>>("counts").err(),
                "counts[0]: a value of int can't be read as `bool`",
            ),
            (
                order.field("place.cty").err(),
                r#"the path "place.cty": unknown field "cty"; did you mean "city"?"#,
            ),
            (
                order.field("id.x").err(),
                r#"the path "id.x": long is no record, so it has no field "x""#,
            ),
        ];
        for (error, expected) in errors {
            assert_eq!(error.expect(expected).to_string(), expected);
        }
        Ok(())
    });
}

#[test]
fn a_field_shows_logical_types_as_text() {
    on_both(|order| {
        assert_eq!(format!("{:>7}|", order.field("price")?), "  12.50|");
        assert_eq!(order.field("place")?.to_string(), r#"{"city": "Oslo", "floor": 3}"#);
        assert!(
            order
                .to_string()
                .starts_with(r#"{"id": 7, "note": null, "status": "PAID", "placed": 2031-05-17"#)
        );
        Ok(())
    });
}

#[test]
fn a_path_leads_through_a_null_and_works_on_another_schema() {
    let (schema, datum) = order();
    let city = Reader::new(&schema).path("place.city").unwrap();
    assert_eq!(Reader::new(&schema).decode(&datum).unwrap().get::<&str>(&city).unwrap(), "Oslo");

    let other: Schema =
        "schema O; record P { int zip; string city; } record O { P? place; }".parse().unwrap();
    let reader = Reader::new(&other);
    assert_eq!(reader.decode(b"\x02\x02\x02X").unwrap().get::<&str>(&city).unwrap(), "X");
    assert_eq!(reader.decode(b"\x00").unwrap().get::<Option<&str>>(&city).unwrap(), None);
}

#[test]
fn defaults_and_lossy_strings_are_the_rows_own() {
    let writer: Schema = "record R { string a; }".parse().unwrap();
    let reader: Schema =
        r#"record R { array<string> b = ["x"]; string a; long? c = 5; }"#.parse().unwrap();
    let reader =
        Reader::resolving(&writer, &reader, ResolveOptions::new().lossy_utf8(true)).unwrap();
    let row = reader.decode(b"\x04a\xff").unwrap();
    assert_eq!(row.to_string(), "{\"b\": [\"x\"], \"a\": \"a\u{fffd}\", \"c\": 5}");
}

#[test]
fn an_array_in_many_blocks_is_read_in_linear_memory() {
    let schema: Schema = "schema array<P>; record P { int x; }".parse().unwrap();
    let datum: Vec<u8> = (0..5000).flat_map(|n| [2, 2 * (n % 50) as u8]).chain([0]).collect();
    let reader = Reader::new(&schema);
    let used = allocation_counter::measure(|| {
        let row = reader.decode(&datum).unwrap();
        let Content::Array(items) = row.root().content() else { panic!("no array") };
        assert!(items.map(|item| item.get::<i32>("x").unwrap()).eq((0..5000).map(|n| n % 50)));
    });
    assert!(used.bytes_max < 5000 * 400, "{used:?}");
}

fn file_of_orders(count: usize) -> Vec<u8> {
    let (schema, datum) = order();
    let row = Reader::new(&schema).decode(&datum).unwrap();
    let mut file =
        Writer::<Row<'_>, _, _>::with_writer(Vec::new(), WriteOptions::new(), schema).unwrap();
    (0..count).for_each(|_| file.write(&row).unwrap());
    file.finish().unwrap()
}

#[test]
fn warm_rows_and_reused_values_allocate_nothing() {
    let file = file_of_orders(100);
    let mut rows = RowReader::new(&file[..]).unwrap();
    let (city, mut count) = (rows.path("place.city").unwrap(), 0);
    rows.next_row().unwrap();
    let (mut values, mut value) = (ValueReader::new(&file[..]).unwrap(), Value::Null);
    values.read_into(&mut value).unwrap();
    let used = allocation_counter::measure(|| {
        for _ in 1..100 {
            count += rows.next_row().unwrap().unwrap().get::<&str>(&city).unwrap().len();
            assert!(values.read_into(&mut value).unwrap());
        }
    });
    assert_eq!((used.count_total, count), (0, 99 * 4));
    assert!(rows.next_row().unwrap().is_none());
}

#[test]
fn a_file_is_projected_by_paths() {
    let (file, paths) = (file_of_orders(1), ["place.floor", "id"]);
    let expected = r#"{"id": 7, "place": {"floor": 3}}"#;
    let mut rows = RowReader::projecting(&file[..], paths, ReadOptions::new()).unwrap();
    assert_eq!(rows.next_row().unwrap().unwrap().to_string(), expected);
    let mut values = ValueReader::projecting(&file[..], paths, ReadOptions::new()).unwrap();
    assert_eq!(values.next().unwrap().unwrap().to_string(), expected);
}

#[test]
fn rows_travel_in_blocks_and_messages() {
    let file = file_of_orders(3);
    let block = RowReader::new(&file[..]).unwrap().into_reader().blocks().next().unwrap().unwrap();
    let rows: Vec<_> = block.iter().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 3);

    let (id, mut store) = (SchemaId::Id(1), SchemaStore::new());
    store.insert(id, rows[0].schema()).unwrap();
    let encoder = Encoder::<Row<'_>, _>::with_writer(id, rows[0].schema().clone());
    let message = encoder.encode_to_vec(&rows[2]).unwrap();
    let decoded = RowDecoder::new(store).unwrap().decode(&message).unwrap();
    assert_eq!(decoded.root().to_value(), rows[0].root().to_value());
}
