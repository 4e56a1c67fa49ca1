use avro_idl::ir::Literal::{self, *};

use crate::{compile, messages};

const TYPES: &str =
    "enum E { A, B } fixed F(2); record P { int x = 1; E e = \"B\"; } record Q { string s; }";

fn default(field: &str) -> (Option<Literal>, usize) {
    let compilation = compile(&format!("record R {{ {field}; }} {TYPES}")).unwrap();
    (compilation.table().named[0].fields()[0].default.clone(), compilation.warnings().len())
}

fn branch(index: usize, value: Literal) -> Literal {
    Branch(index, Box::new(value))
}

#[test]
fn defaults_are_stored_typed_and_in_full() {
    let cases = [
        ("long a = -9223372036854775808", Long(i64::MIN)),
        ("long a = 0x10L", Long(16)),
        ("double a = 1", Double(1.0)),
        ("double a = -Infinity", Double(f64::NEG_INFINITY)),
        // Rounding to a double first would land on a tie, and then on 1.
        ("float a = 1.00000005960464477539062501", Float(1.000_000_1)),
        (r#"bytes a = "\u00ff\0""#, Bytes(vec![255, 0])),
        (r#"F a = "aé""#, Fixed(vec![b'a', 0xE9])),
        (r#"map<array<E>> a = {"k": ["B"]}"#, Map(vec![("k".into(), Array(vec![Symbol(1)]))])),
        (r#"P a = {"x": 5, "other": 0}"#, Record(vec![Int(5), Symbol(1)])),
        ("int? a = 1", branch(0, Int(1))),
        ("union { null, int, long } a = 3000000000", branch(2, Long(3_000_000_000))),
        (r#"union { E, F, string } a = "xyz""#, branch(2, String("xyz".into()))),
        (r#"union { double, string } a = "NaN""#, branch(1, String("NaN".into()))),
        ("union { Q, P } a = {}", branch(1, Record(vec![Int(1), Symbol(1)]))),
    ];
    for (field, expected) in cases {
        assert_eq!(default(field), (Some(expected), 0), "{field}");
    }
}

#[test]
fn what_only_java_lets_pass_is_a_warning() {
    let cases = [
        (r#"E a = "C""#, None),
        (r#"array<F> a = ["abc"]"#, None),
        (r#"bytes? a = "€""#, None),
        (r#"double a = "Infinity""#, Some(Double(f64::INFINITY))),
        (r#"double a = "010""#, Some(Double(10.0))),
    ];
    for (field, expected) in cases {
        assert_eq!(default(field), (expected, 1), "{field}");
    }
}

#[test]
fn any_other_bad_default_is_an_error() {
    for field in [
        "int a = 1.0",
        "Q a = {}",
        "E a = 0",
        "float a = \"x\"",
        "P a = {\"x\": null}",
        "map<int> a = []",
    ] {
        let result = compile(&format!("record R {{ {field}; }} {TYPES}"));
        assert!(result.is_err(), "{field}");
        assert_eq!(messages(&result), ["the default of `a` is not a value of its type"]);
    }
}

#[test]
fn a_string_is_a_double_if_java_parses_it_as_one() {
    let cases = [
        ("+Infinity", Some(f64::INFINITY)),
        (" -Infinity ", Some(f64::NEG_INFINITY)),
        ("-NaN", Some(f64::NAN)),
        ("1e999", Some(f64::INFINITY)),
        ("+010", Some(10.0)),
        ("-.5f", Some(-0.5)),
        ("0x1.8p1d", Some(3.0)),
        ("0x10", None),
        ("inf", None),
        ("nan", None),
        ("--1", None),
        ("", None),
    ];
    for (text, expected) in cases {
        let result = compile(&format!(r#"record R {{ double x = "{text}"; }}"#));
        let found = result.ok().map(|compilation| {
            assert_eq!(compilation.warnings().len(), 1, "{text}");
            format!("{:?}", compilation.table().named[0].fields()[0].default)
        });
        assert_eq!(found, expected.map(|value| format!("Some(Double({value:?}))")), "{text}");
    }
}
