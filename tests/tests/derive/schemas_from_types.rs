//! The schemas here are stored with users' data, so they never change.

use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;

use avro_runtime::logical::{Decimal, Duration, Uuid};
use avro_runtime::prelude::*;
use avro_runtime::{ErrorKind, Resolver};
use serde_json::json;

use crate::{round_trip, schema_of};

#[test]
fn attributes_and_docs_reach_the_schema() {
    /// An "order".
    ///
    ///   Indented.
    #[derive(Avro, Debug, PartialEq)]
    #[avro(
        rename = "Order",
        namespace = "shop",
        alias = "Old",
        alias = "a.B",
        rename_all = "camelCase"
    )]
    #[avro(properties(owner = "billing", "x-tags" = [1, -2.5, null, { a: true }]))]
    struct Purchase {
        /// The key.
        #[avro(order = "descending", alias = "id", properties(pii = false))]
        order_id: i64,
        #[avro(rename = "kind")]
        r#type: Kind,
        r#ref: Option<Kind>,
        #[avro(skip)]
        cache: Vec<std::time::Instant>,
        #[avro(skip, default = 7)]
        attempts: u8,
    }

    #[derive(Avro, Debug, PartialEq)]
    #[avro(rename_all = "SCREAMING_SNAKE_CASE")]
    enum Kind {
        InStore = 40,
        #[avro(default, rename = "Other")]
        Unknown = 2,
    }

    let kind = json!({"type": "enum", "name": "Kind", "symbols": ["IN_STORE", "Other"], "default": "Other"});
    let expected = json!({
        "type": "record", "name": "Order", "namespace": "shop", "aliases": ["Old", "a.B"],
        "doc": "An \"order\".\n\n  Indented.",
        "owner": "billing", "x-tags": [1, -2.5, null, {"a": true}],
        "fields": [
            {"name": "orderId", "type": "long", "doc": "The key.", "order": "descending", "aliases": ["id"], "pii": false},
            {"name": "kind", "type": kind},
            {"name": "ref", "type": ["null", "Kind"], "default": null},
        ],
    });
    assert_eq!(schema_of::<Purchase>(), expected);
    let value = Purchase {
        order_id: 1,
        r#type: Kind::Unknown,
        r#ref: Some(Kind::InStore),
        cache: vec![],
        attempts: 7,
    };
    assert_eq!(round_trip(&value), [2, 2, 2, 0]);
}

#[test]
fn a_type_with_no_namespace_takes_that_of_its_holder() {
    #[derive(Avro)]
    struct Leaf;
    #[derive(Avro)]
    #[avro(namespace = "")]
    struct Rooted(Leaf);
    #[derive(Avro)]
    #[avro(rename = "b.Inner")]
    struct Inner(Leaf, Leaf);
    #[derive(Avro)]
    #[avro(namespace = "a")]
    struct Outer(Leaf, Inner, Rooted);

    let expected = concat!(
        r#"{"name":"a.Outer","type":"record","fields":["#,
        r#"{"name":"field_0","type":{"name":"a.Leaf","type":"record","fields":[]}},"#,
        r#"{"name":"field_1","type":{"name":"b.Inner","type":"record","fields":["#,
        r#"{"name":"field_0","type":{"name":"b.Leaf","type":"record","fields":[]}},"#,
        r#"{"name":"field_1","type":"b.Leaf"}]}},"#,
        r#"{"name":"field_2","type":{"name":"Rooted","type":"record","fields":["#,
        r#"{"name":"value","type":{"name":"Leaf","type":"record","fields":[]}}]}}]}"#,
    );
    assert_eq!(Outer::schema().canonical_form(), expected);
}

#[test]
fn defaults_are_rust_values_and_fill_what_a_writer_lacks() {
    #[derive(Avro, Debug, PartialEq, Default)]
    struct Point {
        x: i32,
        label: Option<String>,
    }
    fn scores() -> HashMap<String, f64> {
        [("b".into(), 2.0), ("a".into(), f64::INFINITY)].into()
    }
    #[derive(Avro, Debug, PartialEq)]
    struct New {
        #[avro(default)]
        point: Point,
        #[avro(default = "scores")]
        scores: HashMap<String, f64>,
        #[avro(default = vec![0, 255])]
        bytes: Vec<u8>,
        #[avro(default = Some(-1))]
        maybe: Option<i64>,
        absent: Option<bool>,
    }
    #[derive(Avro)]
    #[avro(rename = "New")]
    struct Old {}

    let schema = schema_of::<New>();
    let defaults: Vec<_> =
        schema["fields"].as_array().unwrap().iter().map(|f| &f["default"]).collect();
    let expected =
        json!([{"x": 0, "label": null}, {"a": "Infinity", "b": 2.0}, "\u{0}\u{ff}", -1, null]);
    assert_eq!(json!(defaults), expected);

    let read = Resolver::<New>::new(Old::schema()).unwrap().decode(&[]).unwrap();
    let point = Point::default();
    assert_eq!(
        read,
        New { point, scores: scores(), bytes: vec![0, 255], maybe: Some(-1), absent: None }
    );
}

#[test]
fn a_default_may_have_commas() {
    #[derive(Avro)]
    struct Counts {
        #[avro(default = std::collections::HashMap::<String, i32>::new(), rename = "all")]
        counts: std::collections::HashMap<String, i32>,
    }
    let field = &schema_of::<Counts>()["fields"][0];
    assert_eq!((&field["name"], &field["default"]), (&json!("all"), &json!({})));
}

#[test]
fn a_default_on_the_struct_serves_every_field() {
    #[derive(Avro, Debug, PartialEq)]
    #[avro(default)]
    struct Settings {
        retries: i32,
        #[avro(default = 5)]
        delay: i32,
        #[avro(skip)]
        verbose: bool,
    }
    impl Default for Settings {
        fn default() -> Self {
            Self { retries: 3, delay: 0, verbose: true }
        }
    }
    let fields = json!([{"name": "retries", "type": "int", "default": 3}, {"name": "delay", "type": "int", "default": 5}]);
    assert_eq!(schema_of::<Settings>()["fields"], fields);
    round_trip(&Settings::default());
}

#[test]
fn logical_types_are_given_by_the_rust_type_or_asked_for() {
    #[derive(Avro)]
    struct Row {
        #[avro(logical_type = "timestamp-millis")]
        a: Vec<Option<i64>>,
        #[avro(logical_type = "timestamp-nanos")]
        b: std::time::SystemTime,
        #[avro(logical_type = "uuid", size = 16)]
        c: Uuid,
        #[avro(logical_type = "uuid")]
        d: [u8; 16],
        #[avro(logical_type = "decimal", precision = 4, scale = 1, size = 2)]
        e: Decimal<4, 1>,
        f: Decimal<9, 2>,
        #[avro(logical_type = "country-code")]
        g: Option<String>,
        h: Duration,
        i: [u8; 3],
    }
    let schema = schema_of::<Row>();
    let types: Vec<_> = schema["fields"].as_array().unwrap().iter().map(|f| &f["type"]).collect();
    let expected = json!([
        {"type": "array", "items": ["null", {"type": "long", "logicalType": "timestamp-millis"}]},
        {"type": "long", "logicalType": "timestamp-nanos"},
        {"type": "fixed", "name": "Uuid16", "size": 16, "logicalType": "uuid"},
        "Uuid16",
        {"type": "fixed", "name": "Decimal2_4_1", "size": 2, "logicalType": "decimal", "precision": 4, "scale": 1},
        {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2},
        ["null", {"type": "string", "logicalType": "country-code"}],
        {"type": "fixed", "name": "Duration", "size": 12, "logicalType": "duration"},
        {"type": "fixed", "name": "Fixed3", "size": 3},
    ]);
    assert_eq!(json!(types), expected);
}

#[test]
fn a_logical_type_that_no_scalar_can_take_goes_on_the_innermost_collection() {
    #[derive(Avro)]
    struct Entry(i32, i64);
    #[derive(Avro)]
    struct Manifest {
        entry: Entry,
        #[avro(logical_type = "map")]
        sizes: Vec<Entry>,
        #[avro(logical_type = "map")]
        nested: Option<Vec<Vec<Entry>>>,
        #[avro(logical_type = "index")]
        by_name: HashMap<String, Entry>,
    }
    let schema = schema_of::<Manifest>();
    let ty = |field: usize| &schema["fields"][field]["type"];
    let map = json!({"type": "array", "items": "Entry", "logicalType": "map"});
    assert_eq!(ty(1), &map);
    assert_eq!(ty(2), &json!(["null", {"type": "array", "items": map}]));
    assert_eq!(ty(3), &json!({"type": "map", "values": "Entry", "logicalType": "index"}));
}

#[test]
fn each_instance_of_a_generic_type_has_its_own_name() {
    trait Entity {
        type Id;
    }
    impl Entity for () {
        type Id = i64;
    }
    #[derive(Avro, Debug, PartialEq)]
    struct Page<T: Clone, Unused = std::time::Instant> {
        items: Vec<T>,
        next: Option<Box<Page<T, Unused>>>,
        #[avro(skip)]
        unused: PhantomData<Unused>,
    }
    #[derive(Avro, Clone)]
    #[avro(namespace = "a")]
    struct Hash<const N: usize>([u8; N]);
    #[derive(Avro, Debug, PartialEq)]
    struct Index<K, V>(BTreeMap<K, V>);
    #[derive(Avro)]
    struct Key<E: Entity>(E::Id);

    let names = [
        (Page::<i32>::schema(), "Page_int"),
        (Page::<Option<Vec<String>>>::schema(), "Page_optional_array_string"),
        (Page::<Hash<4>>::schema(), "Page_a_Hash_4"),
        (Index::<String, f32>::schema(), "Index_map_float"),
        (Key::<()>::schema(), "Key_long"),
    ];
    for (schema, name) in names {
        assert_eq!(schema.full_name(), Some(name));
    }
    let page = |items, next| Page::<i32> { items, next, unused: PhantomData };
    assert_eq!(round_trip(&page(vec![1], Some(page(vec![], None).into()))), [2, 2, 0, 2, 0, 0]);
    round_trip(&Index(BTreeMap::from([("a".to_owned(), 1)])));
}

#[test]
fn types_may_recurse_through_each_other() {
    #[derive(Avro, Debug, PartialEq)]
    struct Team {
        lead: Box<Member>,
        parent: Option<Box<Self>>,
    }
    #[derive(Avro, Debug, PartialEq)]
    struct Member {
        teams: Teams,
    }
    #[derive(Avro, Debug, PartialEq)]
    #[avro(transparent)]
    struct Teams(Vec<Team>);
    let team = |teams| Team { lead: Member { teams: Teams(teams) }.into(), parent: None };
    assert_eq!(round_trip(&team(vec![team(vec![])])), [2, 0, 0, 0, 0]);
    assert_eq!(Member::schema().to_json().matches(r#""type":"record""#).count(), 2);
}

#[test]
fn faults_that_no_macro_can_see_come_from_try_schema() {
    mod a {
        #[derive(avro_runtime::Avro)]
        pub(super) struct Id(pub i32);
    }
    mod b {
        #[derive(avro_runtime::Avro)]
        pub(super) struct Id(pub String);
    }
    #[derive(Avro)]
    struct Clash(a::Id, b::Id);
    #[derive(Avro)]
    struct TooLarge(#[avro(default = u64::MAX)] u64);
    #[derive(Avro)]
    struct Annotated(#[avro(logical_type = "mine")] a::Id);
    #[derive(Avro)]
    enum Number {
        Small(i32),
        Large(i64),
    }
    #[derive(Avro)]
    struct WrongBranch(#[avro(default = Number::Large(1))] Number);

    let cases = [
        (Clash::try_schema(), "::a::Id` and `derive::"),
        (Clash::try_schema(), "::b::Id` both have the Avro name `Id`; tell them apart with"),
        (
            TooLarge::try_schema(),
            "the default of `TooLarge.value`: 18446744073709551615 is out of range for a long",
        ),
        (Annotated::try_schema(), "can't have the logical type `mine`"),
        (
            WrongBranch::try_schema(),
            "the default of `WrongBranch.value` would be read as another branch",
        ),
    ];
    for (result, text) in cases {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Schema);
        assert!(error.to_string().contains(text), "{error}");
    }
}
