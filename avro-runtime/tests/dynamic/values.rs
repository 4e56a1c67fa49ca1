//! Encoding, reading and inventing `Value`s.

use avro_runtime::file::{RawReader, RawWriter, WriteOptions};
use avro_runtime::json::Style;
use avro_runtime::value::{Datums, Random, Reader, Value};
use avro_runtime::{Avro, ErrorKind, ResolveOptions, Schema};

use crate::{record, schema};

fn fields<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

#[test]
fn a_wrong_value_is_refused_with_its_path() {
    let symbols = "{'type': 'enum', 'name': 'E', 'symbols': ['GREEN']}";
    let nested = "{'type': 'map', 'values': {'type': 'array', 'items': 'int'}}";
    let items = Value::Array(vec![Value::Int(1), Value::Long(2)]);
    for (ty, value, message) in [
        (nested, Value::Map(vec![("k".into(), items)]), r#"["k"][1]: expected int, found a long"#),
        (symbols, Value::Enum("GREN".into()), r#": unknown symbol "GREN"; did you mean "GREEN"?"#),
        ("['null']", Value::Int(1), ": expected union { null }, found an int"),
        (
            "['null']",
            Value::Union(1, Value::Null.into()),
            ": expected union { null }, found branch 1",
        ),
        (
            "{'type': 'fixed', 'name': 'F', 'size': 2}",
            Value::Fixed(vec![1]),
            ": expected F (a fixed of size 2)",
        ),
        (
            "{'type': 'string', 'logicalType': 'uuid'}",
            Value::String("x".into()),
            r#": "x" is not a valid uuid"#,
        ),
    ] {
        let (schema, mut buffer) = (record(&format!("{{'name': 'a', 'type': {ty}}}")), vec![9]);
        let error = fields([("a", value)]).encode(&schema, &mut buffer).unwrap_err();
        assert!(error.to_string().starts_with(&format!("R.a{message}")), "{error}");
        assert_eq!((error.kind(), buffer), (ErrorKind::InvalidValue, vec![9]));
    }
}

#[test]
fn a_bare_value_goes_to_the_one_branch_that_it_fits() {
    let schema: Schema = "schema union { null, int, Cat, Dog, Pup };
        record Cat { int lives; } record Dog { string? name; } record Pup { union { string, int } name; }"
        .parse()
        .unwrap();
    let encode = |value: Value| value.encode_to_vec(&schema).map_err(|error| error.to_string());
    assert_eq!(encode(None::<i32>.into()).unwrap(), [0]);
    assert_eq!(encode(Some(1).into()).unwrap(), [2, 2]);
    assert_eq!(encode(Value::record([("lives", 9.into())])).unwrap(), [4, 18]);
    assert_eq!(encode(Value::record([("name", ().into())])).unwrap(), [6, 0]);
    assert_eq!(encode(Value::record([("name", 1.into())])).unwrap(), [8, 2, 2]);
    assert_eq!(
        encode(Value::record([("name", "Rex".into())])).unwrap_err(),
        "ambiguous union: a record fits both Dog and Pup, so name the branch"
    );
}

#[test]
fn bare_records_inside_one_another_take_linear_time() {
    let schema: Schema = "schema union { null, A, B };
        record A { union { null, A, B } next; int tag; } record B { union { null, A, B } next; string tag; }"
        .parse()
        .unwrap();
    let link = |next, _| Value::record([("next", next), ("tag", "".into())]);
    assert_eq!((0..100).fold(Value::Null, link).encode_to_vec(&schema).unwrap().len(), 201);
}

#[test]
fn one_datum_costs_nothing_for_the_symbols_that_it_does_not_use() {
    let allocations = |count: usize| {
        let symbols: Vec<_> = (0..count).map(|n| format!("S{n:04}")).collect();
        let schema: Schema =
            format!("schema E; enum E {{ {} }}", symbols.join(",")).parse().unwrap();
        let (value, text) = (Value::Enum("S0039".into()), r#""S0039""#);
        let convert = || {
            assert_eq!(value.to_json(&schema, Style::Plain).unwrap(), text);
            assert_eq!(Value::from_json(text, &schema, Style::Plain).unwrap(), value);
        };
        convert();
        allocation_counter::measure(convert).bytes_total
    };
    assert_eq!(allocations(40), allocations(4000));
}

#[test]
fn a_value_converts_to_and_from_a_rust_type() {
    #[derive(Avro, Debug, PartialEq)]
    struct Point {
        x: i32,
        label: Option<String>,
    }
    let mut value = Value::from_typed(&Point { x: 1, label: None }).unwrap();
    value["label"] = "origin".into();
    assert_eq!(value.to_typed::<Point>().unwrap(), Point { x: 1, label: Some("origin".into()) });
    value["x"] = "one".into();
    assert_eq!(
        value.to_typed::<Point>().unwrap_err().to_string(),
        "Point.x: expected int, found a string"
    );
}

#[test]
fn a_decimal_of_too_many_digits_is_read_and_printed_but_not_written() {
    let schema: Schema = "schema decimal(2, 1);".parse().unwrap();
    let value = Reader::new(&schema).decode(&[2, 100]).unwrap();
    assert_eq!(value.to_json(&schema, Style::Plain).unwrap(), r#""10.0""#);
    assert!(value.encode_to_vec(&schema).unwrap_err().to_string().contains("too many digits"));
}

#[test]
fn fields_are_encoded_by_name_and_each_once() {
    let schema = record("{'name': 'left', 'type': 'int'}, {'name': 'right', 'type': 'int'}");
    let encode = |value: Value| value.encode_to_vec(&schema).map_err(|error| error.to_string());
    let [left, right] = [("left", Value::Int(1)), ("right", Value::Int(2))];
    assert_eq!(encode(fields([right.clone(), left.clone()])).unwrap(), [2, 4]);
    assert_eq!(encode(fields([right])).unwrap_err(), "R.left: the field is missing");
    assert_eq!(encode(fields([left.clone(), left])).unwrap_err(), r#"R: repeated field "left""#);
}

#[test]
fn maps_keep_their_order_and_the_last_of_a_key_counts() {
    let reader = Reader::new(&schema("{'type': 'map', 'values': 'int'}"));
    let map = reader.decode(b"\x06\x02b\x02\x02a\x04\x02b\x06\x00").unwrap();
    let entries = [("b", 1), ("a", 2), ("b", 3)].map(|(key, int)| (key.into(), Value::Int(int)));
    assert_eq!((map.get("b"), &map), (Some(&Value::Int(3)), &Value::Map(entries.into())));
}

#[test]
fn the_options_of_resolution_apply() {
    let schema = record("{'name': 'a', 'type': 'int'}, {'name': 'b', 'type': 'int', 'default': 7}");
    let read = |options, datum| Reader::resolving(&schema, &schema, options)?.decode(datum);
    let (options, expected) =
        (ResolveOptions::new(), fields([("a", Value::Int(1)), ("b", Value::Int(7))]));
    assert_eq!(read(options.default_missing_tail(true), &[2][..]).unwrap(), expected);
    assert_eq!(read(options.ignore_trailing_bytes(true), &[2, 14, 0]).unwrap(), expected);
    assert!(read(options, &[2]).is_err() && read(options, &[2, 14, 0]).is_err());
}

#[test]
fn a_stream_ends_after_its_first_fault() {
    let (reader, mut datums) = (Reader::new(&schema("'boolean'")), Datums::new(&[1, 7, 0]));
    assert_eq!(reader.decode_next(&mut datums).unwrap(), Some(Value::Boolean(true)));
    let error = reader.decode_next(&mut datums).unwrap_err();
    assert_eq!(error.to_string(), "datum 2 at offset 1: invalid boolean 0x07 at byte 0");
    assert_eq!(reader.decode_next(&mut datums).unwrap(), None);

    let endless = Reader::new(&schema("'null'")).decode_next(&mut Datums::new(&[0]));
    assert_eq!(endless.unwrap_err().kind(), ErrorKind::Malformed);
}

#[test]
fn a_block_gives_as_many_values_as_it_claims() {
    let schema = schema("'null'");
    let mut file = RawWriter::new(Vec::new(), &schema, WriteOptions::new()).unwrap();
    (0..3).for_each(|_| file.write_datum(&[]).unwrap());
    let block = RawReader::new(&file.finish().unwrap()[..]).unwrap().next().unwrap().unwrap();
    let (reader, mut datums) = (Reader::new(&schema), Datums::of(&block));
    assert_eq!(std::iter::from_fn(|| reader.decode_next(&mut datums).unwrap()).count(), 3);
}

#[test]
fn random_values_follow_their_seed_and_end() {
    let tree = record(
        "{'name': 'a', 'type': ['R', 'long']}, {'name': 'b', 'type': ['R', 'null']},
         {'name': 'c', 'type': {'type': 'array', 'items': 'R'}}",
    );
    let value = |seed| Random::new(&tree, seed).unwrap().value().unwrap();
    for seed in 0..20 {
        assert!(value(seed) == value(seed) && value(seed) != value(seed + 1));
        assert!(value(seed).encode_to_vec(&tree).unwrap().len() < 20_000);
    }
}

#[test]
fn a_type_with_no_values_is_an_error_unless_it_can_be_avoided() {
    let endless = "{'type': 'record', 'name': 'Loop', 'fields': [{'name': 'a', 'type': 'Loop'}]}";
    for ty in [endless, "{'type': 'enum', 'name': 'E', 'symbols': []}", "[]"] {
        let error = Random::new(&schema(ty), 0).unwrap_err();
        assert!(error.to_string().contains("has no values"), "{error}");
        let array = Random::new(&schema(&format!("{{'type': 'array', 'items': {ty}}}")), 0);
        assert_eq!(array.unwrap().value().unwrap(), Value::Array(Vec::new()));
    }
    let mut random = Random::new(&schema(&format!("[{endless}, 'null']")), 0).unwrap();
    assert!((0..20).all(|_| random.value().unwrap() == Value::Union(1, Value::Null.into())));
}
