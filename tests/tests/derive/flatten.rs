//! `#[avro(flatten)]`.

use avro_runtime::prelude::*;
use avro_runtime::{Limits, Resolver};
use serde_json::json;

use crate::{of_fields, resolve, round_trip};

#[derive(Avro, Debug, Default, PartialEq)]
struct Order {
    id: i64,
    #[avro(flatten)]
    audit: Audit,
    #[avro(flatten)]
    total: Total<i64>,
    note: String,
}

#[derive(Avro, Debug, Default, PartialEq)]
#[avro(rename_all = "camelCase")]
struct Audit {
    created_by: String,
    #[avro(flatten)]
    version: Version,
    #[avro(skip)]
    is_dirty: bool,
}

#[derive(Avro, Debug, Default, PartialEq)]
struct Version {
    #[avro(default = 1)]
    major: i32,
    minor: u8,
}

#[derive(Avro, Debug, Default, PartialEq)]
struct Total<T> {
    cents: T,
}

/// The same fields, shuffled, with one more, one less and one narrower.
#[derive(Avro)]
#[avro(rename = "Order", rename_all = "camelCase")]
struct Older {
    minor: i32,
    note: String,
    cents: i32,
    gone: Vec<String>,
    id: i64,
    created_by: String,
}

fn order() -> Order {
    let version = Version { major: 1, minor: 2 };
    let audit = Audit { created_by: "a".into(), version, is_dirty: false };
    Order { id: 7, audit, total: Total { cents: 5 }, note: "n".into() }
}

fn older(minor: i32) -> Older {
    Older {
        minor,
        note: "n".into(),
        cents: 5,
        gone: vec!["x".into()],
        id: 7,
        created_by: "a".into(),
    }
}

#[test]
fn the_fields_stand_in_the_place_of_the_struct() {
    assert_eq!(
        of_fields::<Order>("name"),
        json!(["id", "createdBy", "major", "minor", "cents", "note"])
    );
    assert_eq!(round_trip(&order()), [14, 2, b'a', 2, 4, 10, 2, b'n']);
}

#[test]
fn another_schema_may_have_the_fields_anywhere() {
    assert_eq!(resolve(&older(2), Order::default()), order());
}

#[test]
fn errors_and_limits_see_one_record() {
    let resolver = Resolver::<Order>::new(Older::schema()).unwrap();
    assert_eq!(
        resolver.decode(&older(300).encode_to_vec().unwrap()).unwrap_err().path(),
        "Order.minor"
    );
    assert_eq!(Order::decode(&[14, 0, 2, 1]).unwrap_err().path(), "Order.minor");

    let (mut limits, mut bytes) = (Limits::DEFAULT, Vec::new());
    limits.nesting = 1;
    order().encode_with_limits(&mut bytes, &limits).unwrap();
    assert_eq!(Order::decode_with_limits(&bytes, &limits).unwrap(), order());
}

#[test]
fn a_variant_a_parameter_and_a_borrowing_struct_are_flattened() {
    #[derive(Avro, Debug, PartialEq)]
    enum Event {
        Tagged {
            #[avro(flatten)]
            version: Version,
        },
    }
    #[derive(Avro)]
    struct Tagged {
        minor: i32,
    }
    let event = |minor| Event::Tagged { version: Version { major: 1, minor } };
    assert_eq!(round_trip(&event(2)), [0, 2, 4]);
    assert_eq!(resolve(&Tagged { minor: 3 }, event(0)), event(3));

    #[derive(Avro, Debug, PartialEq)]
    struct Envelope<T> {
        #[avro(flatten)]
        body: T,
    }
    #[derive(Avro, Debug, PartialEq)]
    struct Text<'a> {
        text: &'a str,
    }
    assert_eq!(Envelope::decode(&[2, b'a']).ok(), Some(Envelope { body: Text { text: "a" } }));
    assert_eq!(of_fields::<Envelope<Text<'_>>>("name"), json!(["text"]));
}

#[test]
fn two_fields_of_one_name_are_an_error() {
    #[derive(Avro)]
    struct Clash {
        major: i32,
        #[avro(flatten)]
        version: Version,
    }
    let error = Clash::try_schema().unwrap_err().to_string();
    assert!(error.contains("`Clash` has two fields called `major`"), "{error}");
}
