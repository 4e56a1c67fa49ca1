//! The sort order of encoded datums.

use std::cmp::Ordering::{Equal, Greater, Less};

use avro_runtime::json::Style;
use avro_runtime::{Schema, compare};

#[test]
fn each_type_has_the_specifications_order() {
    let record =
        r#"record R { int @order("descending") a; map<int> @order("ignore") b; string c; }"#;
    let cases: [(&str, &[&str]); 9] = [
        ("schema long;", &["-300", "-1", "0", "1", "300"]),
        ("schema boolean;", &["false", "true"]),
        ("schema float;", &["'-Infinity'", "-1.5", "-0.0", "0.0", "'Infinity'", "'NaN'"]),
        ("schema string;", &["''", "'a'", "'aa'", "'b'", "'é'", "'\u{ffff}'", "'🦀'"]),
        ("schema bytes;", &["'\\u0000'", "'\\u007f'", "'\\u0080'"]),
        ("schema E; enum E { Z, A }", &["'Z'", "'A'"]),
        ("schema union { string, null, int };", &["'a'", "'b'", "null", "-1"]),
        ("schema array<int?>;", &["[]", "[null]", "[null, 1]", "[0]"]),
        (
            record,
            &[
                "{'a':2,'b':{'k':1},'c':'b'}",
                "{'a':1,'b':{'k':9},'c':'a'}",
                "{'a':1,'b':{},'c':'b'}",
            ],
        ),
    ];
    for (schema, ascending) in cases {
        let schema: Schema = schema.parse().unwrap();
        let datum =
            |text: &str| crate::parse(&text.replace('\'', "\""), &schema, Style::Plain).unwrap();
        for (one, left) in ascending.iter().enumerate() {
            for (other, right) in ascending.iter().enumerate() {
                let found = compare(&schema, &datum(left), &datum(right)).unwrap();
                assert_eq!(found, one.cmp(&other), "{left} and {right}");
            }
        }
    }
}

#[test]
fn how_an_array_is_cut_into_blocks_makes_no_difference() {
    let schema: Schema = "schema array<int>;".parse().unwrap();
    let one_block = [6, 2, 4, 6, 0];
    for (other, expected) in [
        (&[2, 2, 3, 4, 4, 6, 0][..], Equal),
        (&[2, 2, 2, 4, 0], Greater),
        (&[4, 2, 4, 2, 8, 0], Less),
    ] {
        assert_eq!(compare(&schema, &one_block, other).unwrap(), expected);
    }
}

#[test]
fn a_map_or_a_damaged_datum_is_an_error() {
    let schema: Schema = "record R { string a; map<int> b; }".parse().unwrap();
    let error = |left, right| compare(&schema, left, right).unwrap_err().to_string();
    assert_eq!(
        error(b"\0\0", b"\0\0"),
        "R.b: maps have no sort order; give the field the order `ignore`"
    );
    assert_eq!(error(b"\0\0", b"\x01\0"), "the right datum: R.a: negative length -1 at byte 0");
}
