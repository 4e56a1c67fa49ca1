//! Encoding, decoding and resolving single datums.

use avro_runtime::prelude::*;
use avro_runtime::{Resolver, Result};
use harness::case::{Contender, Operation, variant};
use harness::suite::Suite;
use harness::workloads::*;

use crate::generated::bench::*;

mod with_pairs {
    include!(concat!(env!("OUT_DIR"), "/pairs.rs"));
}

// The entry points are real calls, so that they are not optimized together with the timing loop.

#[inline(never)]
pub fn encode<T: Encode>(value: &T, out: &mut Vec<u8>) {
    value.encode(out).unwrap();
}

#[inline(never)]
pub fn decode<T: Decode<'static>>(datum: &'static [u8]) -> Result<T> {
    T::decode(datum)
}

#[inline(never)]
fn decode_in_place<T: Decode<'static>>(value: &mut T, datum: &'static [u8]) -> Result<()> {
    value.decode_in_place(datum)
}

#[inline(never)]
fn resolve<T: Decode<'static>>(resolver: &Resolver<T>, datum: &'static [u8]) -> Result<T> {
    resolver.decode(datum)
}

/// A type that goes both ways.
pub trait Record: Encode + Decode<'static> + 'static {}
impl<T: Encode + Decode<'static> + 'static> Record for T {}

/// The value of a datum that is known to be good.
pub fn value<T: Record>(datum: &'static [u8]) -> T {
    decode(datum).unwrap()
}

pub fn owned<T: Record>(suite: &mut Suite, workload: &'static Workload) {
    suite.encode(workload, value::<T>, encode);
    suite.decode(workload, Operation::DecodeOwned, decode::<T>, encode);
    suite.decode_in_place(workload, value::<T>, decode_in_place, encode);
}

pub fn borrowed<T: Record>(suite: &mut Suite, workload: &'static Workload) {
    suite.decode(workload, Operation::DecodeBorrowed, decode::<T>, encode);
}

fn resolved<T: Record>(suite: &mut Suite, workload: &'static Workload, operation: Operation) {
    let resolver = Resolver::<T>::new(&workload.schema.parse().unwrap()).unwrap();
    suite.decode(workload, operation, move |datum| resolve(&resolver, datum), encode);
}

pub fn register(suite: &mut Suite) {
    owned::<Person>(suite, &PERSON);
    owned::<Trade>(suite, &TRADE);
    owned::<Event>(suite, &EVENT);
    owned::<Series>(suite, &SERIES);
    owned::<Article>(suite, &ARTICLE);
    owned::<Node>(suite, &TREE);
    owned::<Sparse>(suite, &SPARSE);
    owned::<Payment>(suite, &PAYMENT);
    borrowed::<ArticleRef>(suite, &ARTICLE);
    borrowed::<PersonRef>(suite, &PERSON);
    borrowed::<EventRef>(suite, &EVENT);
    resolved::<Event>(suite, &EVENT_OLD, Operation::ResolveOwned);
    resolved::<EventRef>(suite, &EVENT_OLD, Operation::ResolveBorrowed);
    resolved::<EventBrief>(suite, &EVENT, Operation::DecodeProjection);

    suite.enter(Contender::Avroc, variant::PAIRS);
    owned::<with_pairs::bench::Event>(suite, &EVENT);
    resolved::<with_pairs::bench::Event>(suite, &EVENT_OLD, Operation::ResolveOwned);
}
