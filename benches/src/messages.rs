//! Messages in Confluent's framing, whose schema id the decoder has seen before.

use avro_runtime::Result;
use avro_runtime::message::{Decoder, Encoder, SchemaId, SchemaStore};
use harness::case::Operation;
use harness::suite::Suite;
use harness::workloads::{EVENT, PERSON, TRADE, Workload};

use crate::datums::{Record, encode, value};
use crate::generated::bench::{Event, Person, Trade};

const ID: SchemaId = SchemaId::Id(7);

#[inline(never)]
fn decode<T: Record>(decoder: &Decoder<T>, message: &'static [u8]) -> Result<T> {
    decoder.decode(message)
}

fn messages<T: Record>(suite: &mut Suite, workload: &'static Workload) {
    let mut store = SchemaStore::new();
    store.insert(ID, &workload.schema.parse().unwrap()).unwrap();
    let (encoder, decoder) = (Encoder::<T>::new(ID).unwrap(), Decoder::<T>::new(store).unwrap());
    let message = |datum| -> &[u8] {
        Box::leak(encoder.encode_to_vec(&value::<T>(datum)).unwrap().into_boxed_slice())
    };
    let decode = move |message| decode(&decoder, message);
    suite.decode_from(workload, Operation::DecodeMessage, message, decode, encode);
}

pub fn register(suite: &mut Suite) {
    messages::<Person>(suite, &PERSON);
    messages::<Trade>(suite, &TRADE);
    messages::<Event>(suite, &EVENT);
}
