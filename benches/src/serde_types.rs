//! The serde bridge, on the same plain types that the peers are given.

use avro_runtime::serde::{Reader, Writer};
use avro_runtime::{ResolveOptions, Result, Schema};
use harness::case::{Contender, Operation, variant};
use harness::model::*;
use harness::peers::{Article, Node, Payment, Sparse};
use harness::suite::Suite;
use harness::workloads::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

#[inline(never)]
fn encode<T: Serialize>(writer: &Writer, value: &T, out: &mut Vec<u8>) {
    writer.encode(value, out).unwrap();
}

#[inline(never)]
fn decode<T: DeserializeOwned>(reader: &Reader, datum: &[u8]) -> Result<T> {
    reader.decode(datum)
}

fn schema(workload: &Workload) -> Schema {
    workload.schema.parse().unwrap()
}

fn encoder<T: Serialize>(workload: &Workload) -> impl FnMut(&T, &mut Vec<u8>) + use<T> {
    let writer = Writer::new(&schema(workload));
    move |value, out| encode(&writer, value, out)
}

fn datums<T: Serialize + DeserializeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
) {
    let reader = Reader::new(&schema(workload));
    suite.encode(workload, |datum| decode::<T>(&reader, datum).unwrap(), encoder(workload));
    suite.decode(
        workload,
        Operation::DecodeOwned,
        move |datum| decode::<T>(&reader, datum),
        encoder(workload),
    );
}

pub fn register(suite: &mut Suite) {
    suite.enter(Contender::Avroc, variant::SERDE);
    datums::<Person<String>>(suite, &PERSON);
    datums::<Trade>(suite, &TRADE);
    datums::<OwnedEvent>(suite, &EVENT);
    datums::<Series>(suite, &SERIES);
    datums::<Article<String>>(suite, &ARTICLE);
    datums::<Node>(suite, &TREE);
    datums::<Sparse>(suite, &SPARSE);
    datums::<Payment>(suite, &PAYMENT);

    let reader =
        Reader::resolving(&schema(&EVENT_OLD), &schema(&EVENT), ResolveOptions::new()).unwrap();
    let resolve = move |datum| decode::<OwnedEvent>(&reader, datum);
    suite.decode(&EVENT_OLD, Operation::ResolveOwned, resolve, encoder(&EVENT));
}
