//! Structs, tuples, maps, sequences and numbers.

use std::collections::BTreeMap;

use avro_runtime::serde::{Reader, from_slice, to_vec};
use avro_runtime::{ErrorKind, ResolveOptions};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use crate::{read, round_trip, schema, write_error, written};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Line {
    sku: String,
    count: u16,
}

fn line() -> Line {
    Line { sku: "a".into(), count: 2 }
}

#[test]
fn fields_may_come_in_any_order() {
    round_trip(line(), "record Line { string sku; int count; }", "{'sku':'a','count':2}");
    round_trip(
        line(),
        "record Other { long count; string? sku; }",
        "{'count':2,'sku':{'string':'a'}}",
    );
    round_trip(
        line(),
        "schema map<union { int, string }>;",
        "{'sku':{'string':'a'},'count':{'int':2}}",
    );
}

#[test]
fn a_missing_or_skipped_field_takes_its_default() {
    #[derive(Serialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        a: Option<i32>,
        c: i32,
    }
    let idl = "record R { int a = 5; array<int> b = [1]; int c; string? d; }";
    assert_eq!(written(&Sparse { a: None, c: 3 }, idl), "{'a':5,'b':[1],'c':3,'d':null}");
    assert_eq!(
        write_error(&Sparse { a: None, c: 3 }, "record R { int a; int c; }"),
        "R.a: the field is missing, and the schema's int has no default"
    );
}

#[test]
fn flatten_works_in_both_directions() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Outer {
        id: i64,
        #[serde(flatten)]
        inner: Inner,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Inner {
        data: Vec<u8>,
        note: Option<String>,
    }
    let value = Outer { id: 1, inner: Inner { data: b"ab".into(), note: None } };
    round_trip(
        value,
        "record R { bytes data; long id; string? note; }",
        "{'data':'ab','id':1,'note':null}",
    );
}

#[test]
fn newtypes_tuples_and_bytes_meet_their_types() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Id(u64);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Nothing;

    round_trip(Id(7), "schema long;", "7");
    round_trip(Nothing, "record Nothing {}", "{}");
    round_trip((1, "a".to_owned()), "record Pair { int a; string b; }", "{'a':1,'b':'a'}");
    round_trip([1.5, 2.5], "schema array<double>;", "[1.5,2.5]");
    round_trip(b"ab".to_vec(), "schema bytes;", "'ab'");
    round_trip(b"ab".to_vec(), "schema array<int>;", "[97,98]");
    round_trip(*b"ab", "schema F; fixed F(2);", "'ab'");
    round_trip(Some(serde_bytes::ByteBuf::from(*b"ab")), "schema bytes?;", "{'bytes':'ab'}");
    round_trip('é', "schema string;", "'é'");
    round_trip(
        BTreeMap::from([(1_u8, true), (20, false)]),
        "schema map<boolean>;",
        "{'1':true,'20':false}",
    );
    round_trip(std::net::Ipv4Addr::LOCALHOST, "schema string;", "'127.0.0.1'");
}

#[test]
fn the_schemas_of_apache_avros_derive_are_met() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Id(i64);
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Key {
        Text(String),
        Mail(String),
    }
    round_trip(Some(Id(7)), "schema Id?; record Id { long field_0; }", "{'Id':{'field_0':7}}");
    let keys = "schema union { Text, Mail }; record Text { string field_0; } record Mail { string field_0; }";
    round_trip(Key::Mail("a".into()), keys, "{'Mail':{'field_0':'a'}}");
    let fixed = |name, size| {
        format!("namespace org.apache.avro.rust; schema {name}; fixed {name}({size});")
    };
    round_trip(u64::from_le_bytes(*b"abcdefgh"), &fixed("u64", 8), "'abcdefgh'");
    round_trip(-1_i128, &fixed("i128", 16), &format!("'{}'", "ÿ".repeat(16)));
    round_trip(u128::MAX, &fixed("u128", 16), &format!("'{}'", "ÿ".repeat(16)));
}

#[test]
fn a_sequence_of_unknown_length_is_written_in_blocks() {
    struct Odd;
    impl Serialize for Odd {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq((0..6).filter(|number| number % 2 == 1))
        }
    }
    let schema = schema("schema array<int>;");
    assert_eq!(
        from_slice::<Vec<i32>>(&to_vec(&Odd, &schema).unwrap(), &schema).unwrap(),
        [1, 3, 5]
    );
}

#[test]
fn a_json_value_goes_both_ways() {
    let idl = "schema R; record Cat { int lives; } record Dog { string name; } enum E { A }
        record R { union { Cat, Dog } pet; float weight; double? size; bytes data; E e; map<long> m; }";
    let value = json!({"pet": {"name": "Rex"}, "weight": 0.5, "size": 2.5, "data": [1], "e": "A", "m": {"k": 1}});
    let expected = r"{'pet':{'Dog':{'name':'Rex'}},'weight':0.5,'size':{'double':2.5},'data':'\u0001','e':'A','m':{'k':1}}";
    round_trip(value, idl, expected);
    assert_eq!(written(&json!([5, 0.1]), "schema array<float>;"), "[5.0,0.10000000149011612]");
}

#[test]
fn strings_are_borrowed_from_the_input_and_from_defaults() {
    #[derive(Deserialize, Debug, PartialEq)]
    struct View<'a> {
        added: &'a str,
        kept: &'a str,
        wider: f64,
        list: Vec<i32>,
    }
    let reader =
        r#"record R { string added = "new"; string kept; double wider; array<int> list = [1]; }"#;
    for (writer, datum) in [
        ("record R { string kept; long dropped; int wider; string last; }", b"\x02k\x02\x04\x00"),
        ("record R { int wider; long dropped; string kept; string last; }", b"\x04\x02\x02k\x00"),
    ] {
        let reader =
            Reader::resolving(&schema(writer), &schema(reader), ResolveOptions::new()).unwrap();
        let expected = View { added: "new", kept: "k", wider: 2.0, list: vec![1] };
        assert_eq!(reader.decode::<View<'_>>(datum).unwrap(), expected);
    }
}

#[test]
fn serdes_own_rules_for_fields_hold() {
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Strict {
        #[serde(alias = "old")]
        new: i32,
    }
    let extra = "record R { string sku; map<int> extra; int count; }";
    assert_eq!(read("{'sku': 'a', 'extra': {'k': 1}, 'count': 2}", extra), Ok(line()));
    assert_eq!(read("{'old': 1}", "record R { int old; }"), Ok(Strict { new: 1 }));
    read::<Strict>("{'new': 1, 'old': 2}", "record R { int new; int old; }").unwrap_err();
    let unknown = read::<Strict>("{'new': 1, 'b': 2}", "record R { int new; int b; }").unwrap_err();
    assert!(unknown.starts_with("R: unknown field `b`"), "{unknown}");
}

#[test]
fn an_error_has_the_path_and_the_schemas_type() {
    let lines = |ty: &str| {
        format!(
            "schema R; record Line {{ string sku; {ty} count; }} record R {{ array<Line> lines; }}"
        )
    };
    let order = BTreeMap::from([("lines", [line()])]);
    assert_eq!(
        write_error(&order, &lines("boolean")),
        "R.lines[0].count: expected boolean, found the int 2"
    );
    assert_eq!(
        read::<BTreeMap<String, Vec<Line>>>(
            "{'lines': [{'sku': 'a', 'count': -1}]}",
            &lines("long")
        )
        .unwrap_err(),
        "R.lines[0].count: invalid value: integer `-1`, expected u16 (the schema has long) at byte 3"
    );
    assert_eq!(
        write_error(&line(), "record R { string sku; int cont; }"),
        r#"R: unknown field "count"; did you mean "cont"?"#
    );
    assert_eq!(
        write_error(&u64::MAX, "schema long;"),
        "expected long, found 18446744073709551615, which is beyond a long"
    );
    assert_eq!(
        read::<f32>("0.123456789", "schema double;").unwrap_err(),
        "0.123456789 would be rounded as an `f32` (the schema has double) at byte 0"
    );
    assert!(
        read::<(i32,)>("[1, 2]", "schema array<int>;").unwrap_err().contains("the data has more")
    );
}

#[test]
fn the_limits_hold() {
    #[derive(Serialize, Deserialize, Debug)]
    struct Node {
        next: Option<Box<Node>>,
    }
    let list = schema("record Node { Node? next; }");
    assert_eq!(from_slice::<Node>(&[2; 100_000], &list).unwrap_err().kind(), ErrorKind::Limit);
    let deep = (0..200).fold(None, |next, _| Some(Box::new(Node { next })));
    assert_eq!(to_vec(&deep, &list).unwrap_err().kind(), ErrorKind::Limit);
    let nulls = from_slice::<Vec<()>>(b"\xfe\xff\xff\xff\x0f\x00", &schema("schema array<null>;"));
    assert_eq!(nulls.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn damaged_input_gets_the_error_that_a_value_gets() {
    #[derive(Serialize, Deserialize)]
    struct Mixed {
        a: Option<String>,
        b: Vec<i32>,
        c: Vec<(String, bool)>,
        d: BTreeMap<String, f64>,
    }
    let schema = schema(
        "schema R; record P { string x; boolean y; } record R { string? a; array<int> b; array<P> c; map<double> d; }",
    );
    let (mut random, mut rng) =
        (avro_runtime::value::Random::new(&schema, 1).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let mut datum = random.value().unwrap().encode_to_vec(&schema).unwrap();
        let at = rng.usize(..datum.len());
        datum[at] = rng.u8(..);
        let expected = avro_runtime::value::Reader::new(&schema).decode(&datum).map(drop);
        assert_eq!(
            format!("{:?}", from_slice::<Mixed>(&datum, &schema).map(drop)),
            format!("{expected:?}")
        );
    }
}
