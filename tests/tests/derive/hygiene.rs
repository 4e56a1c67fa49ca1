//! The expansion needs nothing from its surroundings.

#![no_implicit_prelude]
#![allow(dead_code)]
#![deny(unsafe_code, unreachable_pub, unused_lifetimes)]

use ::avro_runtime as renamed;

struct Option;
struct Result;
struct Vec;
struct String;
struct Box;
struct Ok;
struct Err;
struct Some;
struct None;
struct Default;
trait From {}
trait Into {}
trait Clone {}
mod avro_runtime {}
mod core {}
mod std {}

mod same {
    pub(super) type Avro = i32;

    pub(super) fn to_avro(value: &i32) -> super::renamed::Result<i32> {
        ::core::result::Result::Ok(*value)
    }

    pub(super) fn from_avro(value: i32) -> super::renamed::Result<i32> {
        ::core::result::Result::Ok(value)
    }
}

#[derive(renamed::Avro)]
#[avro(crate = "renamed")]
struct Record<'de, 'v, R, M, const N: usize> {
    input: &'de str,
    out: &'v [u8],
    route: ::core::option::Option<R>,
    #[avro(default, with = "same")]
    value: i32,
    #[avro(logical_type = "date")]
    steps: i32,
    slots: [u8; N],
    describer: Union<M>,
    #[avro(skip)]
    namespace: u8,
}

#[derive(renamed::Avro)]
#[avro(crate = "renamed")]
enum Union<T> {
    Ok(T),
    Err { input: Symbols, out: Wrapper },
    Marker,
}

#[derive(renamed::Avro)]
#[avro(crate = "renamed")]
enum Symbols {
    None,
    Some,
}

#[derive(renamed::Avro)]
#[avro(crate = "renamed")]
enum Never {}

#[derive(renamed::Avro)]
#[avro(crate = "renamed", transparent)]
struct Wrapper(i64);

#[derive(renamed::Avro)]
#[avro(crate = "renamed", schema = "tests/derive/schemas/ping.avpr")]
struct Ping {
    at: Wrapper,
}

#[test]
fn shadowed_names_make_no_difference() {
    let describer = Union::<bool>::Err { input: Symbols::Some, out: Wrapper(1) };
    let route = ::core::option::Option::Some(true);
    let record = Record {
        input: "",
        out: &[],
        route,
        value: 1,
        steps: 2,
        slots: [9],
        describer,
        namespace: 0,
    };
    ::std::assert_eq!(
        renamed::Encode::encode_to_vec(&record).unwrap(),
        [0, 0, 2, 1, 2, 4, 9, 2, 2, 2]
    );
}
