use std::collections::BTreeMap;

use avro_runtime::prelude::*;
use avro_runtime::{Resolver, logical::Date};
use serde_json::json;

use crate::{round_trip, schema_of};

#[derive(Avro, Debug, PartialEq)]
#[avro(namespace = "geo", rename_all_fields = "camelCase")]
enum Shape {
    Nothing,
    Label(String),
    /// Round.
    #[avro(alias = "Disc")]
    Circle {
        the_radius: f32,
    },
    Pair(i32, i32),
    #[avro(record, rename = "Count")]
    Number(i64),
}

fn record(name: &str, ty: serde_json::Value) -> serde_json::Value {
    json!({"type": "record", "name": name, "fields": [{"name": "value", "type": ty}]})
}

#[test]
fn a_variant_is_its_value_or_a_record() {
    let expected = json!([
        {"type": "record", "name": "Nothing", "namespace": "geo", "fields": []},
        "string",
        {"type": "record", "name": "Circle", "namespace": "geo", "doc": "Round.", "aliases": ["Disc"],
         "fields": [{"name": "theRadius", "type": "float"}]},
        {"type": "record", "name": "Pair", "namespace": "geo",
         "fields": [{"name": "field0", "type": "int"}, {"name": "field1", "type": "int"}]},
        {"type": "record", "name": "Count", "namespace": "geo", "fields": [{"name": "value", "type": "long"}]},
    ]);
    assert_eq!(schema_of::<Shape>(), expected);
    assert_eq!(round_trip(&Shape::Nothing), [0]);
    assert_eq!(round_trip(&Shape::Label("a".into())), [2, 2, b'a']);
    assert_eq!(round_trip(&Shape::Circle { the_radius: 0.0 }), [4, 0, 0, 0, 0]);
    assert_eq!(round_trip(&Shape::Pair(1, 2)), [6, 2, 4]);
    assert_eq!(round_trip(&Shape::Number(1)), [8, 2]);
}

#[test]
fn an_option_of_a_union_is_one_union() {
    assert_eq!(schema_of::<Option<Shape>>()[0], "null");
    assert_eq!(schema_of::<Option<Shape>>()[2], "string");
    assert_eq!(round_trip(&None::<Shape>), [0]);
    assert_eq!(round_trip(&Some(Box::new(Shape::Pair(1, 2)))), [8, 2, 4]);
}

#[test]
fn values_that_no_union_could_hold_get_records() {
    type Day = Date;
    #[derive(Avro, Debug, PartialEq)]
    enum Mixed {
        Age(u16),
        Born(Day),
        Maybe(Option<bool>),
        Again(Box<Mixed>),
        Text(String),
        Null(()),
    }
    let schema = schema_of::<Mixed>();
    assert_eq!(schema[0], record("Age", json!("int")));
    assert_eq!(schema[1], record("Born", json!({"type": "int", "logicalType": "date"})));
    assert_eq!(schema[2]["fields"][0]["type"], json!(["null", "boolean"]));
    assert_eq!(schema[3]["name"], "Again");
    assert_eq!((&schema[4], &schema[5]), (&json!("string"), &json!("null")));
    assert_eq!(round_trip(&Mixed::Again(Mixed::Maybe(Some(true)).into())), [6, 4, 2, 1]);
    assert_eq!(round_trip(&Mixed::Null(())), [10]);
}

#[test]
fn a_variant_that_holds_its_own_enum_gets_a_record() {
    #[derive(Avro, Debug, PartialEq)]
    enum Tree<T> {
        Leaf(T),
        #[avro(alias = "Sequence")]
        List(Vec<Tree<T>>),
        Table(BTreeMap<String, Self>),
    }
    let schema = schema_of::<Tree<i32>>();
    assert_eq!(schema[0], "int");
    assert_eq!(schema[1]["fields"][0]["type"]["items"][1], "List_int");
    assert_eq!(schema[2], "Table_int");
    let tree = Tree::List(vec![Tree::Leaf(1), Tree::Table(BTreeMap::new())]);
    assert_eq!(round_trip(&tree), [2, 4, 0, 2, 4, 0, 0]);
}

#[test]
fn a_hidden_way_back_to_a_union_needs_a_record_on_it() {
    type Lists = Vec<Aliased>;
    #[derive(Avro)]
    enum Aliased {
        List(Lists),
    }
    #[derive(Avro)]
    enum Ping {
        Pongs(Vec<Option<Pong>>),
    }
    #[derive(Avro)]
    enum Pong {
        Pings(Vec<Ping>),
    }
    for result in [Aliased::try_schema(), Ping::try_schema(), Option::<Pong>::try_schema()] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains("holds itself") && error.contains("#[avro(record)]"), "{error}");
    }

    type Items = Vec<Marked>;
    #[derive(Avro, Debug, PartialEq)]
    enum Marked {
        #[avro(record)]
        List(Items),
    }
    assert_eq!(round_trip(&Marked::List(vec![Marked::List(vec![])])), [0, 2, 0, 0, 0]);
}

#[test]
fn a_generic_union_needs_records_only_for_equal_arguments() {
    #[derive(Avro, Debug, PartialEq)]
    enum Either<L, R> {
        Left(L),
        Right(R),
    }
    assert_eq!(schema_of::<Either<i32, String>>(), json!(["int", "string"]));
    let records =
        json!([record("Left_int_int", json!("int")), record("Right_int_int", json!("int"))]);
    assert_eq!(schema_of::<Either<i32, i32>>(), records);
    assert_eq!(round_trip(&Either::<i32, i32>::Right(1)), [2, 2]);
}

#[test]
fn variants_are_resolved_by_name_and_reused_in_place() {
    #[derive(Avro)]
    #[avro(namespace = "geo", rename_all_fields = "camelCase")]
    enum Older {
        Disc { color: String, the_radius: i32 },
        Label(String),
    }
    let resolver = Resolver::<Option<Shape>>::new(Older::schema()).unwrap();
    let disc = Older::Disc { color: "red".into(), the_radius: 2 }.encode_to_vec().unwrap();
    let label = Older::Label("a".into()).encode_to_vec().unwrap();

    let mut shape = None;
    for _ in 0..2 {
        resolver.decode_in_place(&mut shape, &disc).unwrap();
        assert_eq!(shape, Some(Shape::Circle { the_radius: 2.0 }));
    }
    shape = Some(Shape::Label(String::with_capacity(99)));
    resolver.decode_in_place(&mut shape, &label).unwrap();
    assert!(matches!(shape, Some(Shape::Label(text)) if text == "a" && text.capacity() == 99));
}

/// The expected schema is the one that apache-avro 0.23 derives, and the attributes are those that
/// the manual's page on migrating advises.
#[test]
fn attributes_can_keep_the_schema_of_another_derive() {
    #[derive(Avro)]
    enum Migrated {
        Empty {},
        #[avro(record)]
        Text(#[avro(rename = "field_0")] String),
    }
    let expected = json!([
        {"type": "record", "name": "Empty", "fields": []},
        {"type": "record", "name": "Text", "fields": [{"name": "field_0", "type": "string"}]},
    ]);
    assert_eq!(schema_of::<Migrated>(), expected);
}

#[test]
fn null_last_puts_the_branch_of_the_default_first() {
    #[derive(Avro, Debug, PartialEq)]
    enum Amount {
        Count(i32),
        Text(String),
    }
    #[derive(Avro, Debug, PartialEq)]
    struct Settings {
        #[avro(null_last, default = Some(3))]
        retries: Option<i32>,
        #[avro(null_last, default = Some(Amount::Count(1)))]
        amount: Option<Amount>,
    }
    let types = serde_json::json!([["int", "null"], ["int", "string", "null"]]);
    assert_eq!(crate::of_fields::<Settings>("type"), types);
    assert_eq!(crate::of_fields::<Settings>("default"), serde_json::json!([3, 1]));
    assert_eq!(round_trip(&Settings { retries: None, amount: None }), [2, 4]);
    let text = Some(Amount::Text(String::new()));
    assert_eq!(round_trip(&Settings { retries: Some(1), amount: text }), [0, 2, 2, 0]);
}
