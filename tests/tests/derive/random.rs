//! Random values of Rust types.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::net::Ipv4Addr;

use avro_runtime::prelude::*;
use avro_runtime::value::TypedRandom;
use avro_runtime::{chrono, rust_decimal};

use crate::item_with::address;
use crate::narrow_types::{Foreign, Narrow};
use crate::round_trip;

#[derive(Avro, Debug, PartialEq)]
struct Tree {
    flags: BTreeSet<bool>,
    day: chrono::NaiveDate,
    price: rust_decimal::Decimal,
    children: Option<Box<[Tree; 2]>>,
}

fn check<T: Encode + DecodeOwned + PartialEq + Debug>() {
    let datums = |seed| {
        let mut random = TypedRandom::<T>::new(seed).unwrap();
        (0..20).map(|_| round_trip(&random.value().unwrap())).collect::<BTreeSet<_>>()
    };
    assert!(datums(1).len() > 15);
    assert_eq!(datums(2), datums(2));
}

#[test]
fn values_fit_the_rust_type_vary_and_follow_from_the_seed() {
    check::<Narrow>();
    check::<Foreign>();
    check::<Tree>();
    check::<[std::num::NonZeroI8; 70]>();
}

#[test]
fn a_conversion_that_chance_cannot_satisfy_is_left_out_or_takes_a_fallback() {
    #[derive(Avro, Debug)]
    struct Host {
        #[avro(with = "address")]
        address: Ipv4Addr,
        #[avro(item_with = "address")]
        gateway: Option<Ipv4Addr>,
    }
    let error = TypedRandom::<Host>::new(1).unwrap().value().unwrap_err().to_string();
    assert!(error.contains(r#"give it some with `fallback("Host.address", ..)`"#), "{error}");

    let mut random = TypedRandom::<Host>::new(1).unwrap().fallback("Host.address", ["127.0.0.1"]);
    for host in (0..8).map(|_| random.value().unwrap()) {
        assert_eq!((host.address, host.gateway), (Ipv4Addr::LOCALHOST, None));
    }
}
