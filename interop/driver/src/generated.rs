//! Generated types read what a peer writes, and the reverse.

use avro_runtime::file::{Reader, WriteOptions, Writer};
use avro_runtime::json::{self, Style};
use avro_runtime::prelude::*;

use crate::case::{Case, same};
use crate::peer::Peer;
use crate::{Result, random};

mod schemas {
    avro_runtime::generate!("schemas/order.avdl");
}
use schemas::shop::Order;

const OLD_ORDER: &str = include_str!("../schemas/old_order.avsc");
const VALUES: usize = 100;

pub(crate) fn check(peer: &mut Peer, seed: u64) -> Result<usize> {
    Ok(same_schema(peer, seed)? + old_schema(peer, seed)?)
}

fn decode_all(datums: &[Vec<u8>]) -> Result<Vec<Order>> {
    datums.iter().map(|datum| Ok(Order::decode(datum)?)).collect()
}

fn read_all(file: &[u8]) -> Result<Vec<Order>> {
    Reader::<Order, _>::new(file)?.map(|order| Ok(order?)).collect()
}

fn same_schema(peer: &mut Peer, seed: u64) -> Result<usize> {
    let case = Case::new(Order::schema().to_json(), seed, VALUES)?;
    let (codec, datums) = (random::codec(seed), case.datums()?);
    let orders = read_all(&peer.write_file(&case.text, codec, &datums)?)?;

    let options = WriteOptions::new().codec(codec).block_size(2000);
    let mut file = Writer::<Order, _>::with_options(Vec::new(), options)?;
    orders.iter().try_for_each(|order| file.write(order))?;
    let mut cases = case.expect_datums(&peer.read_file(&file.finish()?)?)?;

    cases += same(&orders, &decode_all(&peer.recode(&case.text, &datums)?)?)?;
    let texts = peer.print_json(&case.text, &datums)?;
    let parsed = texts.iter().map(|text| Ok(json::from_str(text, Style::Standard)?));
    Ok(cases + same(&orders, &parsed.collect::<Result<Vec<Order>>>()?)?)
}

/// A file of an earlier schema must give the orders that the peer resolves its datums to.
fn old_schema(peer: &mut Peer, seed: u64) -> Result<usize> {
    let datums = Case::new(OLD_ORDER.to_owned(), seed, VALUES)?.datums()?;
    let ours = read_all(&peer.write_file(OLD_ORDER, random::codec(seed), &datums)?)?;
    let theirs = peer.resolve(OLD_ORDER, &Order::schema().to_json(), &datums)?;
    same(&ours, &decode_all(&theirs.into_iter().collect::<Result<Vec<_>>>()?)?)
}
