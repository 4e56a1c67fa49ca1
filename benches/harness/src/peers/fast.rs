//! `serde_avro_fast`. Enums go by index, which it allows and which beats looking symbols up by name.

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_avro_fast::object_container_file_encoding::{
    Compression, CompressionLevel, Reader, WriterBuilder,
};
use serde_avro_fast::{Schema, from_datum_slice, ser::SerializerConfig, to_datum};

use super::logical::{Payment, schema_for_peers};
use super::shapes::{Article, Node, Sparse};
use crate::case::{BLOCK_SIZE, Codec, Contender, DEFLATE_LEVEL, Operation, ZSTD_LEVEL};
use crate::floor;
use crate::model::*;
use crate::suite::{Suite, leak};
use crate::workloads::*;

#[derive(Clone, Copy, PartialEq)]
struct ByIndex<E>(E);

impl<E: Symbol> Serialize for ByIndex<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(self.0.index().into())
    }
}

impl<'de, E: Symbol> Deserialize<'de> for ByIndex<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let symbol = E::ALL.get(u64::deserialize(deserializer)? as usize);
        symbol.map(|&s| ByIndex(s)).ok_or_else(|| de::Error::custom("enum index out of range"))
    }
}

// The floor encodes the results that are checked.
impl<E: floor::Encode> floor::Encode for ByIndex<E> {
    fn put(&self, w: &mut floor::Writer) {
        self.0.put(w)
    }
}

type IndexedTrade = Trade<ByIndex<Side>, ByIndex<OrderType>>;
type IndexedEvent = OwnedEvent<ByIndex<EventType>>;

fn schema(workload: &Workload) -> &'static Schema {
    leak(schema_for_peers(workload).parse().unwrap())
}

fn encoder<V: Serialize>(schema: &'static Schema) -> impl FnMut(&V, &mut Vec<u8>) {
    let mut config = SerializerConfig::new(schema);
    move |value, out| _ = to_datum(value, out, &mut config).unwrap()
}

fn decode<V>(suite: &mut Suite, workload: &'static Workload, operation: Operation)
where
    V: Deserialize<'static> + floor::Encode,
{
    let schema = schema(workload);
    suite.decode(workload, operation, |datum| from_datum_slice::<V>(datum, schema), floor::encode);
}

fn datums<V: Serialize + DeserializeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
) {
    let schema = schema(workload);
    let decode = |datum| from_datum_slice::<V>(datum, schema);
    suite.encode(workload, |datum| decode(datum).unwrap(), encoder(schema));
    suite.decode(workload, Operation::DecodeOwned, decode, encoder(schema));
}

fn files<V: Serialize + DeserializeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
) {
    let schema = schema(workload);
    for codec in Codec::ALL {
        let compression = match codec {
            Codec::Null => Compression::Null,
            Codec::Deflate => Compression::Deflate { level: CompressionLevel::new(DEFLATE_LEVEL) },
            Codec::Snappy => Compression::Snappy,
            Codec::Zstandard => Compression::Zstandard { level: CompressionLevel::new(ZSTD_LEVEL) },
        };
        let mut config = SerializerConfig::new(schema);
        let value = |datum| from_datum_slice::<V>(datum, schema).unwrap();
        suite.file_write(workload, codec, value, move |records, out| {
            let builder = WriterBuilder::new(&mut config).compression(compression);
            let mut writer = builder.approx_block_size(BLOCK_SIZE as u32).build(out).unwrap();
            writer.serialize_all(records).unwrap();
            writer.into_inner().unwrap();
        });
        suite.file_read(workload, codec, encoder(schema), |file, sink| {
            for record in Reader::from_slice(file).unwrap().deserialize::<V>() {
                sink.accept(record.as_ref().unwrap());
            }
        });
    }
}

pub fn register(suite: &mut Suite) {
    suite.enter(Contender::Fast, "");
    datums::<Person<String>>(suite, &PERSON);
    datums::<IndexedTrade>(suite, &TRADE);
    datums::<IndexedEvent>(suite, &EVENT);
    datums::<Series>(suite, &SERIES);
    datums::<Article<String>>(suite, &ARTICLE);
    datums::<Node>(suite, &TREE);
    datums::<Sparse>(suite, &SPARSE);
    datums::<Payment>(suite, &PAYMENT);
    for blob in [&BLOB, &BLOB_64] {
        datums::<OwnedBlob>(suite, blob);
        decode::<BorrowedBlob>(suite, blob, Operation::DecodeBorrowed);
    }
    decode::<Person<&str>>(suite, &PERSON, Operation::DecodeBorrowed);
    decode::<BorrowedEvent<ByIndex<EventType>>>(suite, &EVENT, Operation::DecodeBorrowed);
    decode::<Article<&str>>(suite, &ARTICLE, Operation::DecodeBorrowed);
    decode::<EventBrief>(suite, &EVENT, Operation::DecodeProjection);
    // The writer's symbols are in another order, so here the enum has to go by name.
    decode::<OwnedEvent>(suite, &EVENT_OLD, Operation::ResolveOwned);
    decode::<BorrowedEvent>(suite, &EVENT_OLD, Operation::ResolveBorrowed);
    files::<IndexedTrade>(suite, &TRADE);
    files::<IndexedEvent>(suite, &EVENT);
}
