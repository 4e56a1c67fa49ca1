//! Writing a datum field by field.

use std::time::{Duration, SystemTime};

use avro_runtime::json::Style;
use avro_runtime::logical::{Date, Decimal, TimestampMicros, TimestampMillis, Uuid};
use avro_runtime::row::{self, FieldWriter};
use avro_runtime::{Result, Schema};

type Write = fn(&mut FieldWriter<'_, '_>) -> Result<()>;

/// The standard JSON, or the plain if `ty` has a logical type, of a record `R` with the field `a`.
fn written(ty: &str, write: Write) -> Result<String, String> {
    let types = "enum E { A, B } fixed F(2); record P { int x; } record Q { int x; }";
    let schema: Schema = format!("schema R; {types} record R {{ {ty} a; }}").parse().unwrap();
    let mut buffer = vec![9];
    if let Err(error) = row::from_fn(write).encode(&schema, &mut buffer) {
        assert_eq!(buffer, [9]);
        return Err(error.to_string());
    }
    let style =
        if schema.to_json().contains("logicalType") { Style::Plain } else { Style::Standard };
    let text = crate::print(&buffer[1..], &schema, style).unwrap().replace('"', "'");
    Ok(text["{'a':".len()..text.len() - 1].to_owned())
}

#[test]
fn a_value_is_written_as_any_type_that_holds_it() {
    let cases: [(&str, Write, &str); 17] = [
        ("long", |f| f.put(1), "1"),
        ("int", |f| f.put(1_i64), "1"),
        ("double", |f| f.put(0.5_f32), "0.5"),
        ("string?", |f| f.put(None::<&str>), "null"),
        ("union { string, null }", |f| f.put(Some("x")), "{'string':'x'}"),
        ("E", |f| f.put("B"), "'B'"),
        ("F", |f| f.put(b"ab"), "'ab'"),
        ("union { long, int, E }", |f| f.put(1), "{'int':1}"),
        ("union { long, int, E }", |f| f.put("A"), "{'E':'A'}"),
        ("union { P, Q }", |f| f.branch(1, |q| q.record(|q| q.put(1))), "{'Q':{'x':1}}"),
        ("union { int, P, null }", |f| f.record(|p| p.put(1)), "{'P':{'x':1}}"),
        ("array<int?>", |f| f.array(2, |a| a.put(1).and_then(|()| a.put(()))), "[{'int':1},null]"),
        ("map<int>", |f| f.map(1, |m| m.key("k").and_then(|()| m.put(1))), "{'k':1}"),
        ("timestamp_ms", |f| f.put(TimestampMicros(2000)), "'1970-01-01T00:00:00.002Z'"),
        (
            "timestamp_ms",
            |f| f.put(SystemTime::UNIX_EPOCH - Duration::from_micros(1)),
            "'1969-12-31T23:59:59.999Z'",
        ),
        ("decimal(5, 2)", |f| f.put(Decimal::<2, 1>::from_unscaled(-15)?), "'-1.50'"),
        ("uuid", |f| f.put(Uuid::max()), "'ffffffff-ffff-ffff-ffff-ffffffffffff'"),
    ];
    for (ty, write, expected) in cases {
        assert_eq!(written(ty, write).as_deref(), Ok(expected), "{ty}");
    }
}

#[test]
fn a_wrong_row_is_refused_with_its_place() {
    let cases: [(&str, Write, &str); 16] = [
        ("int", |f| f.put(1_i64 << 40), "R.a: expected int, found the long 1099511627776"),
        ("float", |f| f.put(0.1234567891), "R.a: expected float, found the double 0.1234567891"),
        ("int", |f| f.put(()), "R.a: expected int, found null"),
        ("E", |f| f.put("C"), r#"R.a: unknown symbol "C""#),
        ("F", |f| f.put(b"abc"), "R.a: expected F (a fixed of size 2), found bytes of length 3"),
        ("uuid", |f| f.put("x"), r#"R.a: "x" is not a valid uuid"#),
        ("long", |f| f.put(TimestampMillis(1)), "R.a: expected long, found a timestamp-millis"),
        ("timestamp_ms", |f| f.put(Date(1)), "R.a: expected timestamp-millis, found a date"),
        (
            "timestamp_ms",
            |f| f.put(TimestampMicros(1)),
            "R.a: the timestamp-micros 1 would be rounded",
        ),
        (
            "union { P, Q }",
            |f| f.record(|p| p.put(1)),
            "R.a: ambiguous union: a record fits both P and Q",
        ),
        ("int", |_| Ok(()), "R.a: the field is missing"),
        ("int", |f| f.put(1).and_then(|()| f.put(2)), "R: expected nothing more, found a value"),
        (
            "array<int>",
            |f| f.array(2, |a| a.put(1)),
            "R.a: the length says 2, but the items number 1",
        ),
        (
            "array<P>",
            |f| f.array(1, |a| a.record(|p| p.put("x"))),
            "R.a[0].x: expected int, found the string",
        ),
        ("map<int>", |f| f.map(1, |m| m.put(1)), "R.a: expected a key, found a value"),
        ("int?", |f| f.put("x").or(Ok(())), "R: the row was written on after an error"),
    ];
    for (ty, write, expected) in cases {
        let error = written(ty, write).unwrap_err();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_row_is_copied_by_names_and_meanings() {
    let from: Schema = "record R { timestamp_ms at; decimal(4, 1) price; }".parse().unwrap();
    let row = row::Reader::new(&from).decode(b"\x02\x02\x0f").unwrap();
    let copy = |to: &str| {
        let (to, mut datum) =
            (format!("schema R?; record R {{ {to} }}").parse().unwrap(), Vec::new());
        let copied = row::from_fn(|root| root.put(&row)).encode(&to, &mut datum);
        copied
            .map(|()| crate::print(&datum, &to, Style::Plain).unwrap())
            .map_err(|error| error.to_string())
    };
    assert_eq!(
        copy(r#"decimal(6, 2)? price; @logicalType("timestamp-micros") long at;"#).unwrap(),
        r#"{"price":"1.50","at":"1970-01-01T00:00:00.001000Z"}"#
    );
    assert_eq!(copy("timestamp_ms at;").unwrap_err(), "price: the schema has no such field");
    assert_eq!(copy("timestamp_ms at; int b;").unwrap_err(), "b: the field is missing");
}
