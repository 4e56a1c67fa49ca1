//! `#[avro(item_with)]`.

use std::collections::{BTreeMap, VecDeque};
use std::net::Ipv4Addr;

use avro_runtime::prelude::*;
use serde_json::json;

use crate::{of_fields, resolve, round_trip};

pub(crate) mod address {
    use std::convert::Infallible;
    use std::net::{AddrParseError, Ipv4Addr};

    pub(crate) type Avro = String;

    pub(crate) fn to_avro(address: &Ipv4Addr) -> Result<Avro, Infallible> {
        Ok(address.to_string())
    }

    pub(crate) fn from_avro(text: Avro) -> Result<Ipv4Addr, AddrParseError> {
        text.parse()
    }
}

const HOME: Ipv4Addr = Ipv4Addr::LOCALHOST;

#[derive(Avro, Debug, Default, PartialEq)]
struct Hosts {
    #[avro(item_with = "address")]
    gateway: Option<Ipv4Addr>,
    #[avro(item_with = "address", default = vec![HOME])]
    peers: Vec<Ipv4Addr>,
    #[avro(item_with = "address", default)]
    zones: BTreeMap<String, VecDeque<Option<Ipv4Addr>>>,
}

#[derive(Avro)]
#[avro(rename = "Hosts")]
struct Older {
    gateway: &'static str,
}

#[test]
fn the_module_converts_what_the_containers_hold() {
    let zones = json!({"type": "map", "values": {"type": "array", "items": ["null", "string"]}});
    assert_eq!(
        of_fields::<Hosts>("type"),
        json!([["null", "string"], {"type": "array", "items": "string"}, zones])
    );
    let zones = [("a".into(), [None, Some(HOME)].into())].into();
    round_trip(&Hosts { gateway: Some(HOME), peers: vec![HOME; 2], zones });

    let read = resolve(&Older { gateway: "127.0.0.1" }, Hosts::default());
    assert_eq!(read, Hosts { gateway: Some(HOME), peers: vec![HOME], zones: BTreeMap::new() });
}

#[test]
fn a_failed_conversion_names_its_field() {
    assert_eq!(Hosts::decode(&[0, 2, 2, b'x', 0, 0]).unwrap_err().path(), "Hosts.peers");
}
