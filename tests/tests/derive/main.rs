//! `#[derive(Avro)]` and `generate!`.

#![deny(warnings)]

mod builders;
mod checked;
mod chosen_types;
mod every_type;
mod flatten;
mod from_serde;
mod generics;
mod hygiene;
mod item_with;
mod narrow_types;
mod random;
mod released;
mod schemas_from_types;
mod unions;
mod wide;
mod wrappers;

use std::fmt::Debug;
use std::path::Path;
use std::{env, fs};

use avro_runtime::prelude::*;
use avro_runtime::{Resolver, value};

fn schema_of<T: Avro>() -> serde_json::Value {
    serde_json::from_str(&T::schema().to_json()).unwrap()
}

/// Encodes `value`, checks that every way to read it agrees with its schema, and gives the bytes.
#[track_caller]
fn round_trip<T: Encode + DecodeOwned + PartialEq + Debug>(value: &T) -> Vec<u8> {
    let bytes = value.encode_to_vec().unwrap();
    let mut decoded = T::decode(&bytes).unwrap();
    assert_eq!(&decoded, value);
    decoded.decode_in_place(&bytes).unwrap();
    assert_eq!(&decoded, value);
    assert_eq!(&Resolver::<T>::new(T::schema()).unwrap().decode(&bytes).unwrap(), value);
    let dynamic = value::Reader::new(T::schema()).decode(&bytes).unwrap();
    assert_eq!(dynamic.encode_to_vec(T::schema()).unwrap(), bytes);
    bytes
}

/// Reads `value` as a `T` by resolution, both anew and over `old`.
#[track_caller]
fn resolve<W: Encode, T: DecodeOwned + PartialEq + Debug>(value: &W, mut old: T) -> T {
    let (resolver, bytes) =
        (Resolver::<T>::new(W::schema()).unwrap(), value.encode_to_vec().unwrap());
    resolver.decode_in_place(&mut old, &bytes).unwrap();
    assert_eq!(resolver.decode(&bytes).unwrap(), old);
    old
}

/// One member of each field of the record `T`, such as its name.
fn of_fields<T: Avro>(member: &str) -> serde_json::Value {
    schema_of::<T>()["fields"]
        .as_array()
        .unwrap()
        .iter()
        .map(|field| field[member].clone())
        .collect()
}

// The expected output has rustc's own words too, which change with its version.
#[rustversion::attr(not(stable(1.95)), ignore = "the expected output is that of Rust 1.95")]
#[test]
fn every_misuse_gets_one_message() {
    // The cases are built as a crate of their own, and a schema's path is relative to its crate.
    let theirs =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/avro-tests/schemas");
    fs::create_dir_all(&theirs).unwrap();
    for entry in fs::read_dir("tests/derive/schemas").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), theirs.join(entry.file_name())).unwrap();
    }
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
