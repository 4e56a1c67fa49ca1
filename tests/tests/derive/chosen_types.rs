//! The options `field_type` and `property_type`.

use std::collections::BTreeSet;

use avro_runtime::logical::TimestampMicros;
use avro_runtime::prelude::*;

use crate::round_trip;

mod plain {
    avro_runtime::generate!("tests/derive/schemas/debezium.avsc");
}

mod chosen {
    avro_runtime::generate!(
        "tests/derive/schemas/debezium.avsc",
        borrowed,
        builders,
        field_type("Row.id", "crate::chosen_types::Id"),
        field_type("tags", "::std::collections::BTreeSet<String>"),
        field_type("Row.level", "Option<u8>"),
        property_type(
            "connect.name",
            "io.debezium.time.MicroTimestamp",
            "::avro_runtime::logical::TimestampMicros"
        ),
        property_type("connect.name", "geometry.Point", "crate::chosen_types::Place"),
    );
}

#[derive(Avro, Clone, Debug, PartialEq)]
#[avro(transparent)]
pub(crate) struct Id(i64);

#[derive(Avro, Clone, Debug, PartialEq)]
#[avro(into = "chosen::Point", from = "chosen::Point")]
pub(crate) struct Place(i32);

impl From<Place> for chosen::Point {
    fn from(Place(x): Place) -> Self {
        Self { x }
    }
}

impl From<chosen::Point> for Place {
    fn from(point: chosen::Point) -> Self {
        Self(point.x)
    }
}

#[test]
fn chosen_types_change_neither_the_schema_nor_the_bytes() {
    let row = chosen::Row::builder().tags(BTreeSet::from(["a".into()])).level(Some(200));
    let row = row.at(TimestampMicros(9)).odd("text").places(vec![Place(4)]).build();
    assert_eq!(row.id, Id(3));
    let plain = plain::Row {
        tags: Some(vec!["a".into()]),
        ..plain::Row::new(Some(200), Some(9), "text".into(), vec![plain::Point { x: 4 }])
    };
    let bytes = round_trip(&row);
    assert_eq!(bytes, plain.encode_to_vec().unwrap());
    assert_eq!(chosen::Row::from(chosen::RowRef::decode(&bytes).unwrap()), row);
    assert_eq!(chosen::Row::schema().to_json(), plain::Row::schema().to_json());
}

#[test]
fn a_choice_that_is_not_followed_gives_a_warning() {
    let generated = avro_codegen::Config::new()
        .field_type("Row", "u8")
        .property_type("connect.name", "other", "u8")
        .property_type("connect.name", "io.debezium.time.MicroTimestamp", "i64")
        .generate(["tests/derive/schemas/debezium.avsc"]);
    let expected = [
        "warning: the option for `Row` applies to no type or field",
        "warning: the option for `connect.name=other` applies to no type or field",
        "warning: `i64` can't hold a `string` that has \
         `connect.name=io.debezium.time.MicroTimestamp`, so that keeps its usual Rust type",
    ];
    assert_eq!(generated.unwrap().warnings, expected);
}
