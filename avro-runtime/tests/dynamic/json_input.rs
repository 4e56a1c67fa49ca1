//! What JSON input is taken, and what is said of the rest.

use std::io::{self, Read};

use avro_runtime::json::Parser;
use avro_runtime::json::Style::{self, Plain, Standard};

use crate::{parse, print, record, schema};

const DATE: &str = "{'type': 'int', 'logicalType': 'date'}";
const UUID: &str = "{'type': 'string', 'logicalType': 'uuid'}";
const MONEY: &str = "{'type': 'bytes', 'logicalType': 'decimal', 'precision': 30, 'scale': 2}";
const PETS: &str = "[{'type': 'record', 'name': 'zoo.Cat', 'fields': [{'name': 'lives', 'type': 'int'}]},
    {'type': 'record', 'name': 'Dog', 'fields': [{'name': 'name', 'type': 'string', 'aliases': ['id']},
        {'name': 'age', 'type': ['null', 'int'], 'default': null}]}]";

/// The standard text of what `text` is read as, or the error. Quotes are single in both.
fn read(ty: &str, text: &str, style: Style) -> Result<String, String> {
    let schema = schema(ty);
    let datum = parse(&text.replace('\'', "\""), &schema, style);
    let datum = datum.map_err(|error| error.to_string().replace('"', "'"))?;
    Ok(print(&datum, &schema, Standard).unwrap().replace('"', "'"))
}

#[test]
fn texts_are_read_exactly() {
    for (style, ty, text, expected) in [
        (Standard, "'long'", "9007199254740993", "9007199254740993"),
        (Standard, "'long'", "9007199254740993.0", "9007199254740993"),
        (Standard, "'int'", "\u{feff} 5e3\r\n", "5000"),
        // Just above the middle of two floats, which a double can't tell from the middle.
        (Standard, "'float'", "16777217.0000000001", "16777218.0"),
        (Standard, "'double'", "-0", "-0.0"),
        (Standard, "'double'", "1e999", "'Infinity'"),
        (Plain, "['null', 'float']", "-1e999", "{'float':'-Infinity'}"),
        (
            Plain,
            UUID,
            "'F3A1C9E47b204d6e9c850a1b2c3d4eff'",
            "'f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff'",
        ),
        (Standard, "['null']", "{'null': null}", "null"),
        (Standard, PETS, "{'Dog': {'age': null, 'id': 'R'}}", "{'Dog':{'name':'R','age':null}}"),
        (Plain, PETS, "{'name': 'R'}", "{'Dog':{'name':'R','age':null}}"),
        (Plain, PETS, "{'lives': 9}", "{'zoo.Cat':{'lives':9}}"),
        (Plain, "['double', 'long']", "5", "{'long':5}"),
        (Plain, "['long', 'double']", "5.0", "{'double':5.0}"),
        (Plain, "['int', 'long']", "3000000000", "{'long':3000000000}"),
        (Plain, "['int', 'long']", "{'long': 5}", "{'long':5}"),
        (Plain, "['string', 'double']", "5", "{'double':5.0}"),
        (Plain, DATE, "31", "31"),
        (Plain, MONEY, "0.65", "'A'"),
    ] {
        assert_eq!(read(ty, text, style).as_deref(), Ok(expected), "{text}");
    }
    let (money, digits) = (schema(MONEY), "1234567890123456789012345678.91");
    let datum = parse(digits, &money, Plain).unwrap();
    assert_eq!(print(&datum, &money, Plain).unwrap(), format!("{digits:?}"));
}

#[test]
fn a_wrong_text_is_refused_with_its_cause() {
    for (style, ty, text, expected) in [
        (Standard, "'int'", "2147483648", "2147483648 is out of range for an int"),
        (Standard, "'long'", "1.5", "1.5 would be rounded as a long"),
        (Standard, "'float'", "1e39", "1e39 is out of range for a float"),
        (Standard, "'double'", "1e998", "1e998 is out of range for a double"),
        (Plain, UUID, "'f3a1c9e47b204d6e9c850a1b2c3d4ef'", "is not a valid uuid"),
        (Standard, "'double'", "NaN", "put NaN and the infinities in quotes"),
        (Standard, PETS, "{'Dog': {'id': '', }}", "drop the last comma"),
        (Standard, "['null', 'int']", "{}", "a branch of union { null, int }, found 0 keys"),
        (Standard, "'bytes'", "'€'", "this has U+20AC"),
        (Standard, "'string'", r"'\ud800'", "half of a surrogate pair"),
        (Standard, "'int'", "1 2", "column 3: invalid JSON: trailing characters"),
        (Standard, DATE, "'2031-05-17'", "only plain JSON has this type as text"),
        (Standard, "['null', 'int']", "5", "write {'int': ...}, or read the text as plain JSON"),
        (Standard, "['string']", "{'strng': ''}", "unknown branch 'strng'; did you mean 'string'?"),
        (Standard, PETS, "{'Cat': {}}", "the branch goes by its full name, 'zoo.Cat'"),
        (Standard, PETS, "{'Dog': {'name': ''}}", "age: the field is missing, and only plain"),
        (Standard, PETS, "{'Dog': {'nmae': ''}}", "unknown field 'nmae'; did you mean 'name'?"),
        (Standard, PETS, "{'Dog': {'id': '', 'name': ''}}", "column 20: repeated field 'name'"),
        (
            Plain,
            PETS,
            "{'name': 'R', 'age': true}",
            "age: expected union { null, int }, found true",
        ),
        (Plain, "['int', 'long']", "5", "ambiguous union: 5 fits both int and long"),
        (Plain, MONEY, "0.001", "it would have to be rounded"),
        (Plain, DATE, "'2031-02-30'", "the calendar has no such day"),
    ] {
        let error = read(ty, text, style).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn unions_inside_unions_take_linear_time() {
    let twins =
        "['null', {'type': 'record', 'name': 'A', 'fields': [{'name': 'next', 'type': ['null', 'A',
        {'type': 'record', 'name': 'B', 'fields': [{'name': 'next', 'type': ['null', 'A', 'B']},
            {'name': 'tag', 'type': 'int'}]}]}, {'name': 'tag', 'type': 'string'}]}, 'B']";
    let text = "{'next':".repeat(100) + "null" + &",'tag':1}".repeat(100);
    assert_eq!(read(twins, &text, Plain).unwrap().matches("'B'").count(), 100);
}

#[test]
fn the_work_for_a_tree_of_unions_grows_in_step_with_their_branches() {
    fn tree(depth: usize) -> String {
        let child = if depth > 1 { tree(depth - 1) } else { "1".into() };
        format!(r#"{{"left": {child}, "right": {child}, "op": "OP{depth}"}}"#)
    }
    let allocations = |kinds: usize| {
        // Each kind lists the branches in an order of its own, so that no two unions are equal.
        let record = |n| {
            let branches: String = (n..n + kinds).map(|at| format!(", N{}", at % kinds)).collect();
            let union = format!("union {{ long {branches} }}");
            format!(
                "enum Op{n} {{ OP{n} }} record N{n} {{ {union} left; {union} right; Op{n} op; }}"
            )
        };
        let records: String = (0..kinds).map(record).collect();
        let (schema, text) = (format!("schema N5; {records}").parse().unwrap(), tree(5));
        parse(&text, &schema, Plain).unwrap();
        let counted = allocation_counter::measure(|| drop(parse(&text, &schema, Plain)));
        let error = parse(&text.replacen(": 1", ": true", 1), &schema, Plain).unwrap_err();
        assert_eq!(error.path(), "N5.left.left.left.left.left");
        counted.count_total
    };
    assert!(allocations(48) < 12 * allocations(6));
}

#[test]
fn unknown_keys_are_dropped_only_on_request() {
    let pets = schema(PETS);
    let error = read(PETS, "{'Dog': {'name': '', 'age': null, 'x': 1}}", Standard).unwrap_err();
    assert!(error.ends_with("the option `ignore_unknown` drops such keys"), "{error}");

    let read = |text: &str| {
        let (parser, mut datum) =
            (Parser::new(&pets).style(Plain).ignore_unknown(true), Vec::new());
        let parsed = parser.parse(&text.replace('\'', "\""), &mut datum);
        parsed.map(|()| print(&datum, &pets, Standard).unwrap().replace('"', "'"))
    };
    assert_eq!(read("{'x': [1], 'lives': 9}").unwrap(), "{'zoo.Cat':{'lives':9}}");
    assert_eq!(
        read("{'lives': 9, 'name': 'R', 'age': null}").unwrap(),
        "{'Dog':{'name':'R','age':null}}"
    );
    assert!(read("{'lives': 9, 'name': 'R'}").unwrap_err().to_string().contains("ambiguous"));
    assert!(read("{'x': 1}").unwrap_err().to_string().contains("missing"));
}

/// Gives its bytes a few at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1 as u64).read(buffer)
    }
}

/// The line and the text of each record, or its error, however the input is cut into reads.
fn stream(parser: &Parser, input: &[u8]) -> Vec<String> {
    let read = |step| {
        let (mut records, mut seen) = (parser.records(Trickle(input, step)), Vec::new());
        loop {
            let mut datum = Vec::new();
            seen.push(match records.read_next(&mut datum) {
                Ok(true) => format!("{} {}", records.line(), datum.escape_ascii()),
                Ok(false) => return seen,
                Err(error) => error.to_string(),
            });
        }
    };
    (1..8).for_each(|step| assert_eq!(read(step), read(usize::MAX), "in steps of {step}"));
    read(1)
}

#[test]
fn records_may_be_laid_out_in_any_way() {
    let parser = Parser::new(&record("{'name': 'a', 'type': ['string', 'long']}")).style(Plain);
    let input =
        "\u{feff}{\"a\":\"é}\"}\r\n\r\n  {\r\n \"a\" :\r\n 2e1 }{\"a\":-17}\n\u{feff}{\"a\":24}";
    let expected = [r"1 \x00\x06\xc3\xa9}", r"3 \x02(", r"5 \x02!", r"6 \x020"];
    assert_eq!(stream(&parser, input.as_bytes()), expected);
    assert_eq!(stream(&Parser::new(&schema("'int'")), b"-17 24\n2e1"), ["1 !", "1 0", "2 ("]);

    let long = format!("{{\"a\":\"{}\"}}\n", "x".repeat(100_000)).repeat(2);
    assert_eq!(stream(&parser, long.as_bytes()).len(), 2);
}

#[test]
fn an_array_is_a_list_of_records_unless_a_datum_can_be_one() {
    let parser = Parser::new(&record("{'name': 'a', 'type': 'int'}"));
    let lists = "\u{feff}[\r\n {\"a\":24},\r\n {\"a\":25}\r\n]\r\n[] [{\"a\":26}]";
    assert_eq!(stream(&parser, lists.as_bytes()), ["2 0", "3 2", "5 4"]);
    for (input, expected) in [
        (
            "[{\"a\":24}",
            "line 1, column 10: the text ends inside the array of records, with no `]`",
        ),
        ("[{\"a\":24},]", "line 1, column 11: invalid JSON: trailing comma; drop the last comma"),
        ("[{\"a\":24} {}]", "line 1, column 11: invalid JSON: expected `,` or `]`"),
    ] {
        assert_eq!(stream(&parser, input.as_bytes()), ["1 0", expected]);
    }
    let arrays = Parser::new(&schema("['int', {'type': 'array', 'items': 'int'}]")).style(Plain);
    assert_eq!(stream(&arrays, b"[24]"), [r"1 \x02\x020\x00"]);
}

#[test]
fn a_bad_record_is_reported_with_its_line_and_field() {
    let parser = Parser::new(&record("{'name': 'a', 'type': 'int'}"));
    let wrong_type = "line 3, column 6: R.a: expected int, found true";
    assert_eq!(stream(&parser, b"\n{\n \"a\":true}\n{\"a\":24}"), [wrong_type, "4 0"]);
    for (input, expected) in [
        (
            &b"{\"a\":1\n{\"a\":2}"[..],
            "line 2, column 1: in the record from line 1: invalid JSON: expected `,` or `}`",
        ),
        (b"{\"a\":\n", "line 1, column 6: the text ends inside a JSON value"),
        (b"{\"\xe9\":1}\n", "line 1, column 3: the text is not UTF-8"),
        (b"\xff\xfe{\0}\0", "line 1, column 1: the text is not UTF-8"),
        (
            b"// note\n{\"a\":1}",
            "line 1, column 1: invalid JSON: expected value; JSON has no comments",
        ),
    ] {
        assert_eq!(stream(&parser, input), [expected]);
    }
}
