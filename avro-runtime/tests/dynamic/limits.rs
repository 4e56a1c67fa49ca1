//! Each limit holds on each path, names itself, and can be raised.

use std::io::{self, Read};

use avro_runtime::json::{Parser, Printer, Style};
use avro_runtime::value::{Datums, Random, Reader, explain};
use avro_runtime::{ErrorKind, Limits, ResolveOptions, Result, Schema};

use crate::{record, schema};

#[track_caller]
fn assert_past<T>(outcome: Result<T>, limit: &str) {
    let Err(error) = outcome else { panic!("{limit} did not hold") };
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(&format!("raise `Limits::{limit}`")), "{error}");
}

fn with(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::DEFAULT;
    change(&mut limits);
    limits
}

/// Takes a datum that the default limits allow along every path, under `limits`. The first five
/// paths are those that hold it in memory.
fn paths(schema: &Schema, datum: &[u8], limits: Limits) -> Vec<Result<()>> {
    let reader = Reader::with_limits(schema, limits);
    let value = Reader::new(schema).decode(datum).unwrap();
    let parse = |style| {
        let parser = Parser::new(schema).style(style).limits(limits);
        parser.parse(&value.to_json(schema, style).unwrap(), &mut Vec::new())
    };
    vec![
        reader.decode(datum).map(drop),
        avro_runtime::row::Reader::with_limits(schema, limits).decode(datum).map(drop),
        Printer::new(reader).print_to_string(datum).map(drop),
        parse(Style::Standard),
        parse(Style::Plain),
        value.encode_with_limits(schema, &mut Vec::new(), &limits),
        explain::datum(datum, schema, &limits, |_| Ok(())),
    ]
}

fn list(len: usize) -> (Schema, Vec<u8>) {
    (record("{'name': 'next', 'type': ['null', 'R']}"), [vec![2; len - 1], vec![0]].concat())
}

#[test]
fn nesting_is_limited() {
    let (schema, datum) = list(128);
    paths(&schema, &datum, Limits::DEFAULT).into_iter().for_each(Result::unwrap);
    for outcome in paths(&schema, &datum, with(|limits| limits.nesting = 127)) {
        assert_past(outcome, "nesting");
    }
    assert_past(Reader::new(&schema).decode(&list(1_000_000).1), "nesting");
    let text = "{\"next\":".repeat(100_000) + "null" + &"}".repeat(100_000);
    assert_past(crate::parse(&text, &schema, Style::Plain), "nesting");
    assert_past(Random::with_limits(&schema, 0, with(|limits| limits.nesting = 0)), "nesting");
}

#[test]
fn trying_branches_fits_the_stack() {
    let schema = record("{'name': 'a', 'type': ['null', 'R', {'type': 'map', 'values': 'int'}]}");
    for depth in [200, 257] {
        let text = "{\"a\":".repeat(depth) + "null" + &"}".repeat(depth);
        assert_past(crate::parse(&text, &schema, Style::Plain), "nesting");
    }
}

#[test]
fn empty_items_are_limited() {
    let (schema, datum) = (schema("{'type': 'array', 'items': 'null'}"), [20, 0]);
    let (enough, few) =
        (with(|limits| limits.empty_items = 10), with(|limits| limits.empty_items = 9));
    paths(&schema, &datum, enough).into_iter().for_each(Result::unwrap);
    paths(&schema, &datum, few).into_iter().for_each(|outcome| assert_past(outcome, "empty_items"));

    let (reader, mut datums) = (Reader::with_limits(&schema, enough), Datums::new(&[20, 0, 2, 0]));
    reader.decode_next(&mut datums).unwrap();
    assert_past(reader.decode_next(&mut datums), "empty_items");
}

#[test]
fn memory_is_limited() {
    let little = with(|limits| limits.datum_memory = 100);
    let datum = [&[0xC8, 1][..], &[2; 100], &[0]].concat();
    for outcome in
        paths(&schema("{'type': 'array', 'items': 'int'}"), &datum, little).into_iter().take(5)
    {
        assert_past(outcome, "datum_memory");
    }
    let endless = b"\"".chain(io::repeat(b'x'));
    let mut records = Parser::new(&schema("'string'")).limits(little).records(endless);
    assert_past(records.read_next(&mut Vec::new()), "datum_memory");
    let huge = schema("{'type': 'fixed', 'name': 'F', 'size': 2000000000}");
    assert_past(Random::new(&huge, 0).unwrap().value(), "datum_memory");
}

#[test]
fn defaults_count_against_the_limits() {
    let (text, writer) = ("x".repeat(1000), record(""));
    let schema = record(&format!(
        "{{'name': 'a', 'type': {{'type': 'array', 'items': 'string'}}, 'default': ['{text}']}}"
    ));
    for (limits, name) in [
        (with(|limits| limits.datum_memory = 500), "datum_memory"),
        (with(|limits| limits.nesting = 1), "nesting"),
    ] {
        let reader =
            Reader::resolving(&writer, &schema, ResolveOptions::new().limits(limits)).unwrap();
        assert_past(reader.decode(&[]), name);
        assert_past(Printer::new(reader).print_to_string(&[]), name);
        let parser = Parser::new(&schema).style(Style::Plain).limits(limits);
        assert_past(parser.parse("{}", &mut Vec::new()), name);
    }
}

#[test]
fn a_schema_that_doubles_at_each_level_is_stopped() {
    let doubling = (0..60).fold(
        "{'type': 'record', 'name': 'D0', 'fields': []}".to_owned(),
        |inner, level| {
            let fields =
                format!("{{'name': 'a', 'type': {inner}}}, {{'name': 'b', 'type': 'D{level}'}}");
            format!("{{'type': 'record', 'name': 'D{}', 'fields': [{fields}]}}", level + 1)
        },
    );
    let limits = with(|limits| (limits.empty_items, limits.datum_memory) = (1000, 1 << 20));
    let (schema, reader) = (schema(&doubling), Reader::with_limits(&schema(&doubling), limits));
    assert_past(reader.decode(&[]), "empty_items");
    assert_past(Printer::new(reader).print_to_string(&[]), "empty_items");
    assert_past(Random::with_limits(&schema, 0, limits).unwrap().value(), "datum_memory");
}
