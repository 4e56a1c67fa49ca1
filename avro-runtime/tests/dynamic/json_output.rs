//! The exact text of datums.

use avro_runtime::ResolveOptions;
use avro_runtime::json::{self, Printer, Style};
use avro_runtime::value::Reader;

use crate::{hex, print, record, schema};

#[test]
fn plain_json_has_readable_text() {
    let decimal = "'logicalType': 'decimal', 'precision': 4, 'scale': 2";
    for (ty, datum, text) in [
        ("'type': 'long', 'logicalType': 'timestamp-millis'", "01", "1969-12-31T23:59:59.999Z"),
        ("'type': 'int', 'logicalType': 'time-millis'", "d00f", "00:00:01.000"),
        (&format!("'type': 'bytes', {decimal}"), "0200", "0.00"),
        (&format!("'type': 'fixed', 'name': 'F', 'size': 2, {decimal}"), "fffb", "-0.05"),
        ("'type': 'bytes', 'logicalType': 'big-decimal'", "06020703", "7E+2"),
        (
            "'type': 'fixed', 'name': 'F', 'size': 12, 'logicalType': 'duration'",
            "0100000002000000dc050000",
            "P1M2DT1.500S",
        ),
        ("'type': 'float'", "000080ff", "-Infinity"),
    ] {
        let printed = print(&hex(datum), &schema(&format!("{{{ty}}}")), Style::Plain);
        assert_eq!(printed.unwrap(), format!("{text:?}"));
    }
}

#[test]
fn control_characters_are_escaped() {
    let text = json::to_string("\u{1b}\u{7f}\u{9b}é\u{202e}€\u{2066}\u{2028}", Style::Standard);
    assert_eq!(text.unwrap(), r#""\u001b\u007f\u009bé\u202e€\u2066\u2028""#);
    let bytes = json::to_string(&b"\n\"\x9b\xe9a"[..], Style::Standard);
    assert_eq!(bytes.unwrap(), r#""\n\"\u009béa""#);
}

#[test]
fn fields_come_in_the_readers_order() {
    let writer = record("{'name': 'a', 'type': 'int'}, {'name': 'b', 'type': 'int'}");
    let schema = record(
        "{'name': 'new', 'type': 'string', 'default': 'x'}, {'name': 'b', 'type': ['null', 'long']},
         {'name': 'a', 'type': 'int'}",
    );
    let printer = Printer::new(Reader::resolving(&writer, &schema, ResolveOptions::new()).unwrap());
    assert_eq!(printer.print_to_string(&[2, 4]).unwrap(), r#"{"new":"x","b":{"long":2},"a":1}"#);
    let pretty = printer.style(Style::Plain).pretty(true).print_to_string(&[2, 4]);
    assert_eq!(pretty.unwrap(), "{\n  \"new\": \"x\",\n  \"b\": 2,\n  \"a\": 1\n}");
}

#[test]
fn a_fault_leaves_no_half_text() {
    let (reader, mut out) =
        (Reader::new(&schema("{'type': 'array', 'items': 'int'}")), b"ok".to_vec());
    Printer::new(reader).print(&[4, 2, 2], &mut out).unwrap_err();
    assert_eq!(out, b"ok");
}
