//! Types that take another's schema, and fields that borrow or are converted.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::net::Ipv4Addr;

use avro_runtime::prelude::*;
use avro_runtime::{Resolver, file};
use serde_json::json;

use crate::{round_trip, schema_of};

#[derive(Avro, Debug, PartialEq, Clone, Copy, Default)]
#[avro(into = "i32", try_from = "i32")]
struct Even(i32);

impl From<Even> for i32 {
    fn from(even: Even) -> Self {
        even.0
    }
}

impl TryFrom<i32> for Even {
    type Error = String;

    fn try_from(number: i32) -> Result<Self, String> {
        if number % 2 == 0 { Ok(Self(number)) } else { Err(format!("{number} is odd")) }
    }
}

mod address {
    use std::net::{AddrParseError, Ipv4Addr};

    pub(super) type Avro = String;

    pub(super) fn to_avro(address: &Ipv4Addr) -> Result<String, &'static str> {
        if address.is_broadcast() { Err("no broadcast") } else { Ok(address.to_string()) }
    }

    pub(super) fn from_avro(text: String) -> Result<Ipv4Addr, AddrParseError> {
        text.parse()
    }
}

#[derive(Avro, Debug, PartialEq)]
struct Host {
    cores: Even,
    #[avro(with = "address", default = Ipv4Addr::LOCALHOST)]
    address: Ipv4Addr,
}

#[test]
fn a_transparent_struct_is_its_field() {
    #[derive(Avro, Debug, PartialEq)]
    #[avro(transparent)]
    struct Since(#[avro(logical_type = "date")] i32);
    #[derive(Avro, Debug, PartialEq)]
    #[avro(transparent)]
    struct Tagged<T> {
        value: Option<T>,
        #[avro(skip)]
        tag: u8,
    }
    assert_eq!(
        schema_of::<Tagged<Since>>(),
        json!(["null", {"type": "int", "logicalType": "date"}])
    );
    assert_eq!(round_trip(&Tagged { value: Some(Since(1)), tag: 0 }), [2, 2]);
}

#[test]
fn conversions_run_both_ways_and_their_errors_have_a_path() {
    let fields = json!([{"name": "cores", "type": "int"}, {"name": "address", "type": "string", "default": "127.0.0.1"}]);
    assert_eq!(schema_of::<Host>()["fields"], fields);
    assert_eq!(
        round_trip(&Host { cores: Even(2), address: Ipv4Addr::UNSPECIFIED }),
        b"\x04\x0e0.0.0.0"
    );

    let mut buffer = vec![9];
    let errors = [
        (Host::decode(b"\x06\x00").unwrap_err(), "Host.cores: 3 is odd at byte 0"),
        (
            Host::decode(b"\x04\x02x").unwrap_err(),
            "Host.address: invalid IPv4 address syntax at byte 1",
        ),
        (
            Host { cores: Even(2), address: Ipv4Addr::BROADCAST }.encode(&mut buffer).unwrap_err(),
            "Host.address: no broadcast",
        ),
    ];
    for (error, text) in errors {
        assert_eq!(error.to_string(), text);
    }
    assert_eq!(buffer, [9]);

    let writer = "record Host { int cores; }".parse().unwrap();
    let host = Resolver::<Host>::new(&writer).unwrap().decode(&[4]).unwrap();
    assert_eq!(host, Host { cores: Even(2), address: Ipv4Addr::LOCALHOST });
}

#[test]
fn a_value_that_does_not_fit_is_an_error() {
    #[derive(Avro, Debug)]
    struct Sizes(u64, i8, BTreeSet<i32>);
    let errors = [
        (
            Sizes(1 << 63, 0, [].into()).encode_to_vec().unwrap_err(),
            "Sizes.field_0: 9223372036854775808 is out of range for a long",
        ),
        (
            Sizes::decode(&[1, 0, 0]).unwrap_err(),
            "Sizes.field_0: -1 is out of range for `u64` at byte 0",
        ),
        (
            Sizes::decode(&[0, 0x80, 2, 0]).unwrap_err(),
            "Sizes.field_1: 128 is out of range for `i8` at byte 1",
        ),
        (
            Sizes::decode(&[0, 0, 4, 2, 2, 0]).unwrap_err(),
            "Sizes.field_2[1]: a set can't hold this item twice at byte 4",
        ),
    ];
    for (error, text) in errors {
        assert_eq!(error.to_string(), text);
    }
}

#[derive(Avro, Debug, PartialEq)]
struct View<'de, 'v> {
    text: &'de str,
    bytes: Option<&'v [u8]>,
    cow: Cow<'de, str>,
    kept: Vec<Cow<'static, str>>,
    #[avro(default = ("none"))]
    added: &'v str,
}

#[test]
fn fields_borrow_through_the_types_own_lifetimes() {
    let bytes = b"\x02a\x02\x02b\x02c\x02\x02d\x00\x02e".to_vec();
    let view = View::decode(&bytes).unwrap();
    assert_eq!(view.text.as_ptr(), &bytes[1]);
    assert_eq!(view.bytes.unwrap().as_ptr(), &bytes[4]);
    assert!(
        matches!((&view.cow, &view.kept[0]), (Cow::Borrowed("c"), Cow::Owned(text)) if text == "d")
    );
    assert_eq!(view.encode_to_vec().unwrap(), bytes);
}

#[test]
fn one_resolver_and_one_writer_serve_values_of_any_lifetime() {
    let older = "record View { string text; string cow; array<string> kept; }".parse().unwrap();
    let resolver = Resolver::<View>::new(&older).unwrap();
    let mut writer = file::Writer::<View, _>::new(Vec::new()).unwrap();
    for letter in [b'a', b'b'] {
        let bytes = vec![2, letter, 0, 0];
        let view = resolver.decode(&bytes).unwrap();
        assert_eq!((view.text.as_bytes(), view.added), (&[letter][..], "none"));
        writer.write(&view).unwrap();
    }
    assert!(writer.finish().unwrap().windows(10).any(|datum| datum == b"\x02b\0\0\0\x08none"));
}

#[test]
fn a_type_that_can_only_be_written_is_derived_for_too() {
    #[derive(Avro)]
    struct Report<'a> {
        numbers: &'a [i64],
        host: &'a Even,
        kind: &'static str,
    }
    #[derive(Avro)]
    struct Constant(&'static [i32], &'static Even);

    let report = Report { numbers: &[1], host: &Even(2), kind: "k" };
    assert_eq!(report.encode_to_vec().unwrap(), [2, 2, 0, 4, 2, b'k']);
    assert_eq!(Constant(&[], &Even(2)).encode_to_vec().unwrap(), [0, 4]);
}

#[test]
fn a_skipped_fields_default_may_have_the_name_of_a_variable_of_the_expansion() {
    fn mode() -> u32 {
        0o644
    }
    fn drive() -> char {
        'C'
    }
    #[derive(Avro, Debug, PartialEq)]
    struct File {
        size: i64,
        #[avro(skip, default = "mode")]
        mode: u32,
        #[avro(skip, default = drive())]
        drive: char,
    }
    assert_eq!(File::decode(&[2]).unwrap(), File { size: 1, mode: 0o644, drive: 'C' });
}
