//! A `Value` and a Rust type agree on every input.

use std::collections::BTreeMap;
use std::fmt::Debug;

use avro_runtime::json::{self, Style};
use avro_runtime::logical::{BigDecimal, Date, Decimal, Duration, TimestampMicros, Uuid};
use avro_runtime::value::{Random, Reader};
use avro_runtime::{Avro, DecodeOwned, Encode, ResolveOptions, Resolver, Schema};

use crate::schema;

/// Reads random datums of `writer`, sound and damaged, both ways.
fn agree<T: DecodeOwned + Encode>(writer: &Schema) {
    let typed = Resolver::<T>::new(writer).unwrap();
    let untyped = Reader::resolving(writer, T::schema(), ResolveOptions::new()).unwrap();
    let rows =
        avro_runtime::row::Reader::resolving(writer, T::schema(), ResolveOptions::new()).unwrap();
    let (mut random, mut rng) = (Random::new(writer, 1).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..1000 {
        let mut datum = random.value().unwrap().encode_to_vec(writer).unwrap();
        let at = rng.usize(..datum.len());
        match rng.u8(..5) {
            0 => datum.truncate(at),
            1 => datum.insert(at, rng.u8(..)),
            2 => datum[at] = rng.u8(..),
            3 => datum[at] ^= 1,
            _ => {}
        }
        let as_row = rows.decode(&datum).map(|row| row.root().to_value());
        assert_eq!(format!("{as_row:?}"), format!("{:?}", untyped.decode(&datum)));
        let expected = typed.decode(&datum).map(|value| value.encode_to_vec().unwrap());
        // A `Value` holds a decimal of more digits than its precision, and `Decimal` doesn't.
        if expected.as_ref().is_err_and(|error| error.to_string().contains("can hold it")) {
            continue;
        }
        // Through `T` again, since it has one spelling for a decimal or a UUID.
        let value = untyped.decode(&datum).map(|value| {
            T::decode(&value.encode_to_vec(T::schema()).unwrap()).unwrap().encode_to_vec().unwrap()
        });
        assert_eq!(format!("{value:?}"), format!("{expected:?}"), "{datum:02x?}");
    }
}

#[test]
fn both_accept_the_same_datums_and_word_faults_alike() {
    fn own<T: DecodeOwned + Encode>() {
        agree::<T>(T::schema());
    }
    own::<Vec<Option<String>>>();
    own::<Vec<Vec<i32>>>();
    own::<Vec<f64>>();
    own::<Vec<(String, Vec<bool>)>>();
    own::<Vec<Uuid>>();
    own::<Vec<Decimal<5, 2>>>();
    own::<Vec<Decimal<38, 0>>>();
    own::<Vec<BigDecimal>>();
    own::<Option<Duration>>();

    agree::<Vec<Option<f32>>>(&schema("{'type': 'array', 'items': ['long', 'string', 'null']}"));
    agree::<BTreeMap<String, String>>(&schema("{'type': 'map', 'values': 'bytes'}"));
    agree::<Vec<Option<TimestampMicros>>>(Vec::<i32>::schema());
    agree::<Vec<Uuid>>(Vec::<String>::schema());
    agree::<Vec<Option<i64>>>(Vec::<()>::schema());
}

#[test]
fn rust_types_have_both_styles_of_json() {
    fn check<T: DecodeOwned + Encode + PartialEq + Debug>(value: T, standard: &str, plain: &str) {
        for (style, text) in [(Style::Standard, standard), (Style::Plain, plain)] {
            assert_eq!(json::to_string(&value, style).unwrap(), text);
            assert_eq!(json::from_str::<T>(text, style).unwrap(), value);
        }
    }
    check(vec![Some(Date(1)), None], r#"[{"int":1},null]"#, r#"["1970-01-02",null]"#);
    check("0.5".parse::<Decimal<4, 2>>().unwrap(), r#""2""#, r#""0.50""#);
    check(vec![1.1_f32], "[1.100000023841858]", "[1.1]");
}
