//! Generic types: the bounds that their attributes need, and the names of their instances.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use avro_runtime::prelude::*;
use avro_runtime::{Resolver, Result};
use serde_json::{Value, json};

use crate::{round_trip, schema_of};

fn defaults<T: Avro>() -> Value {
    let schema = schema_of::<T>();
    schema["fields"].as_array().unwrap().iter().map(|field| field["default"].clone()).collect()
}

fn read_as<T: DecodeOwned, W: Encode>(written: &W) -> Result<T> {
    Resolver::<T>::new(W::schema())?.decode(&written.encode_to_vec()?)
}

#[test]
fn an_empty_default_asks_nothing_of_the_arguments() {
    #[derive(Avro, Debug, PartialEq)]
    struct Page<T> {
        #[avro(default)]
        items: Vec<T>,
        #[avro(default)]
        pinned: HashMap<String, T>,
        #[avro(default)]
        first: Option<T>,
        #[avro(default)]
        children: Vec<Page<T>>,
    }
    #[derive(Avro)]
    struct Response<T>(Page<T>);

    assert_eq!(defaults::<Page<i64>>(), json!([[], {}, null, []]));
    assert!(Response::<String>::try_schema().is_ok());
    round_trip(&Page { items: vec![1], pinned: [].into(), first: Some(2), children: vec![] });
}

#[test]
fn any_other_default_brings_its_bounds() {
    type Items<T> = Vec<T>;
    #[derive(Avro, Debug, PartialEq)]
    struct Fields<T, U, Cache> {
        #[avro(default)]
        value: T,
        #[avro(default)]
        aliased: Items<U>,
        #[avro(default = "BTreeMap::new")]
        map: BTreeMap<String, U>,
        #[avro(default = None)]
        next: Option<Box<Self>>,
        #[avro(skip)]
        cache: Cache,
    }
    #[derive(Avro, Default)]
    #[avro(default)]
    struct Whole<T> {
        value: T,
        set: BTreeSet<T>,
    }
    assert_eq!(defaults::<Fields<i32, String, u8>>(), json!([0, [], {}, null]));
    assert_eq!(defaults::<Whole<String>>(), json!(["", []]));
    round_trip(&Fields { value: 1, aliased: vec![true], map: [].into(), next: None, cache: 0_u8 });
}

#[derive(Avro, Debug, PartialEq)]
struct Entry<T>(T);

/// Versions of one type, whose instances all have other names.
macro_rules! page {
    ($name:ident { $($field:ident: $ty:ty),* }) => {
        #[derive(Avro, Debug, PartialEq)]
        #[avro(rename = "shop.Page")]
        struct $name<T> { $($field: $ty),* }
    };
}
page!(Bare { items: Vec<T> });
page!(Pinned { items: Vec<T>, pinned: Option<HashMap<String, T>> });
page!(Moved { pinned: Option<HashMap<String, T>>, items: Vec<T> });
page!(Wider { items: Vec<T>, entries: Option<BTreeMap<String, Entry<T>>> });

#[test]
fn a_field_with_a_map_may_be_added_moved_or_removed() {
    let pinned = || Some(HashMap::from([("a".to_owned(), 2)]));
    let (bare, full) = (Bare { items: vec![1] }, Pinned { items: vec![1], pinned: pinned() });
    assert_eq!(read_as::<Pinned<i32>, _>(&bare).unwrap(), Pinned { items: vec![1], pinned: None });
    assert_eq!(read_as::<Bare<i32>, _>(&full).unwrap(), bare);
    assert_eq!(
        read_as::<Moved<i32>, _>(&full).unwrap(),
        Moved { items: vec![1], pinned: pinned() }
    );
    assert_eq!(read_as::<Wider<i32>, _>(&full).unwrap(), Wider { items: vec![1], entries: None });
    assert_eq!(read_as::<Entry<Bare<i32>>, _>(&Entry(full)).unwrap(), Entry(bare));
}

#[test]
fn instances_with_other_arguments_stay_apart() {
    #[derive(Avro, Debug, PartialEq)]
    enum Either<L, R> {
        Left(L),
        Right(R),
    }
    let written = Either::<Bare<i64>, Bare<i32>>::Right(Bare { items: vec![1] });
    let read = read_as::<Either<Pinned<i64>, Pinned<i32>>, _>(&written).unwrap();
    assert_eq!(read, Either::Right(Pinned { items: vec![1], pinned: None }));
    assert!(read_as::<Pinned<i64>, _>(&Bare { items: vec![1] }).is_err());
}

#[test]
fn a_generic_map_may_hold_pairs() {
    #[derive(Avro, Debug, PartialEq)]
    struct Scores<T> {
        by_name: std::collections::BTreeMap<String, (T, u8)>,
    }
    round_trip(&Scores { by_name: [("a".into(), (1.5_f64, 2))].into() });
}
