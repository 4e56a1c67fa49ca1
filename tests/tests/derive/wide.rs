//! Records of many fields, whose code is cut into parts, and runs of fields under resolution.

use std::fmt::Debug;
use std::net::Ipv4Addr;

use avro_runtime::prelude::*;
use avro_runtime::value::{self, Random, TypedRandom};
use avro_runtime::{ResolveOptions, Resolver, Schema};
use serde_json::json;

use crate::item_with::address;
use crate::{round_trip, schema_of};

avro_runtime::generate!("tests/derive/schemas/widths.avdl");

/// The schema of `T` after a few random changes, which leave runs of its fields as they are.
fn changed<T: Avro>(random: &mut fastrand::Rng) -> Schema {
    let mut schema = schema_of::<T>();
    let fields = schema["fields"].as_array_mut().unwrap();
    for field in fields
        .iter_mut()
        .filter(|field| field["type"] == "Color" || field["type"]["type"] == "enum")
    {
        let name = format!("of_{}.Color", field["name"].as_str().unwrap());
        field["type"] = json!({"type": "enum", "name": name, "symbols": ["RED", "GREEN"]});
    }
    for change in 0..random.usize(1..5) {
        let (at, other) = (random.usize(..fields.len()), random.usize(..fields.len()));
        match random.u8(..12) {
            0..3 => drop(fields.remove(at)),
            3..6 => fields.insert(
                at + random.usize(..2),
                json!({"name": format!("extra{change}"), "type": ["null", "string"]}),
            ),
            6..8 => fields.swap(at, other),
            8 => random.shuffle(fields),
            _ if fields[at]["type"] == "long" || fields[at]["type"] == "double" => {
                fields[at] = json!({"name": fields[at]["name"], "type": "int"});
            }
            _ => {}
        }
    }
    schema.to_string().parse().unwrap()
}

fn reads_as_a_value_does<T: Encode + DecodeOwned + PartialEq + Debug>() {
    let mut reused = TypedRandom::<T>::new(0).unwrap().value().unwrap();
    round_trip(&reused);
    for seed in 0..200 {
        let writer = changed::<T>(&mut fastrand::Rng::with_seed(seed));
        let datum =
            Random::new(&writer, seed).unwrap().value().unwrap().encode_to_vec(&writer).unwrap();
        let values = value::Reader::resolving(&writer, T::schema(), ResolveOptions::new()).unwrap();
        let typed = Resolver::<T>::new(&writer).unwrap();

        for datum in [&datum[..], &datum[..datum.len() * (seed as usize) / 200]] {
            let text = |error: avro_runtime::Error| error.to_string();
            let expected = values
                .decode(datum)
                .and_then(|value| value.encode_to_vec(T::schema()))
                .map_err(text);
            assert_eq!(
                typed.decode(datum).and_then(|new| new.encode_to_vec()).map_err(text),
                expected,
                "{writer}"
            );
            let in_place =
                typed.decode_in_place(&mut reused, datum).and_then(|()| reused.encode_to_vec());
            assert_eq!(in_place.map_err(text), expected, "{writer}");
        }
    }
}

#[test]
fn fields_may_be_added_dropped_moved_and_promoted_anywhere() {
    reads_as_a_value_does::<Narrow>();
    reads_as_a_value_does::<Wide>();
    reads_as_a_value_does::<Gathered>();
}

macro_rules! many_fields {
    ($($field:ident)*) => {
        #[derive(Avro, Debug, Default, PartialEq)]
        struct Derived<'a, T> {
            $($field: Option<String>,)*
            #[avro(item_with = "address")]
            host: Option<Ipv4Addr>,
            #[avro(skip)]
            cached: u8,
            borrowed: &'a str,
            generic: T,
        }
    };
}

many_fields!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag);

#[test]
fn a_wide_struct_may_convert_skip_borrow_and_be_generic() {
    #[derive(Avro)]
    #[avro(rename = "Derived")]
    struct Old {
        generic: i32,
        borrowed: String,
        host: Option<String>,
    }
    let host = Some(Ipv4Addr::LOCALHOST);
    let wide =
        Derived { q: Some("q".into()), host, borrowed: "b", generic: 5_i64, ..Default::default() };
    let bytes = wide.encode_to_vec().unwrap();
    let mut reused = Derived { cached: 9, a: Some("old".into()), ..Default::default() };
    reused.decode_in_place(&bytes).unwrap();
    assert_eq!((&reused, &Derived::decode(&bytes).unwrap()), (&wide, &wide));

    let old = |host: &str| {
        Old { generic: 5, borrowed: "b".into(), host: Some(host.into()) }.encode_to_vec().unwrap()
    };
    let (good, bad) = (old("127.0.0.1"), old("nowhere"));
    let options = ResolveOptions::new().any_record_name(true);
    let resolver = Resolver::<Derived<'_, i64>>::with_options(Old::schema(), options).unwrap();
    assert_eq!(resolver.decode(&good).unwrap(), Derived { q: None, ..wide });
    assert!(resolver.decode(&bad).unwrap_err().to_string().contains(".host: invalid IPv4"));
}
