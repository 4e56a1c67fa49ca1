//! `apache-avro`, by its schema-aware serde path, which is much faster than going through `Value`.
//! It can't borrow from its input.

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::writer::datum::GenericDatumWriter;
use apache_avro::{DeflateSettings, Reader, Schema, Writer, ZstandardSettings};
use miniz_oxide::deflate::CompressionLevel;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::logical::{Payment, schema_for_peers};
use super::shapes::{Article, Node, Sparse, TupleNode};
use super::tuple::{Record, Tuple};
use crate::case::{BLOCK_SIZE, Codec, Contender, DEFLATE_LEVEL, Operation, ZSTD_LEVEL};
use crate::floor;
use crate::model::*;
use crate::suite::{Suite, leak};
use crate::workloads::*;

const DEFLATE: CompressionLevel = CompressionLevel::DefaultLevel;
const _: () = assert!(DEFLATE as u8 == DEFLATE_LEVEL);

fn parse(schema: &str) -> &'static Schema {
    leak(Schema::parse_str(schema).unwrap())
}

fn decoder<V: DeserializeOwned>(
    schema: &'static Schema,
) -> impl Fn(&[u8]) -> apache_avro::AvroResult<V> {
    let reader = GenericDatumReader::builder(schema).build().unwrap();
    move |mut datum| reader.read_deser(&mut datum)
}

fn encoder<T: Record>(schema: &'static Schema) -> impl Fn(&T, &mut Vec<u8>) {
    let writer = GenericDatumWriter::builder(schema).validate(false).build().unwrap();
    move |value, out| _ = writer.write_ser(out, &Tuple(value)).unwrap()
}

fn datums<T: Record>(suite: &mut Suite, workload: &'static Workload) {
    let schema = parse(&schema_for_peers(workload));
    let (decode, encode) = (decoder::<T>(schema), encoder::<T>(schema));
    suite.enter(Contender::Apache, "");
    suite.encode(workload, |datum| decode(datum).unwrap(), encoder(schema));
    suite.decode(workload, Operation::DecodeOwned, decoder::<Tuple<T>>(schema), |tuple, out| {
        encode(&tuple.0, out)
    });
    // Which of the two decodes faster depends on the workload.
    suite.enter(Contender::Apache, "structs");
    suite.decode(workload, Operation::DecodeOwned, decode, encode);
}

/// A type that goes to serde as it is.
fn unwrapped<T: Serialize + DeserializeOwned + 'static>(
    suite: &mut Suite,
    workload: &'static Workload,
) {
    let schema = parse(workload.schema);
    let writer: &_ = leak(GenericDatumWriter::builder(schema).validate(false).build().unwrap());
    let (decode, encode) = (decoder::<T>(schema), |value: &T, out: &mut Vec<u8>| {
        _ = writer.write_ser(out, value).unwrap()
    });
    suite.encode(workload, |datum| decode(datum).unwrap(), encode);
    suite.decode(workload, Operation::DecodeOwned, decode, encode);
}

fn files<T: Record>(suite: &mut Suite, workload: &'static Workload) {
    let schema = parse(workload.schema);
    let (decode, encode) = (decoder::<T>(schema), encoder::<T>(schema));
    for codec in Codec::ALL {
        let theirs = match codec {
            Codec::Null => apache_avro::Codec::Null,
            Codec::Deflate => apache_avro::Codec::Deflate(DeflateSettings::new(DEFLATE)),
            Codec::Snappy => apache_avro::Codec::Snappy,
            Codec::Zstandard => apache_avro::Codec::Zstandard(ZstandardSettings::new(ZSTD_LEVEL)),
        };
        let value = |datum| decode(datum).unwrap();
        suite.file_write(workload, codec, value, move |records, out| {
            let builder = Writer::builder().schema(schema).writer(out).codec(theirs);
            let mut writer = builder.block_size(BLOCK_SIZE).build().unwrap();
            writer.extend_ser(records.iter().map(Tuple)).unwrap();
            writer.into_inner().unwrap();
        });
        suite.file_read(workload, codec, &encode, |file, sink| {
            for record in Reader::new(file).unwrap().into_deser_iter::<Tuple<T>>() {
                sink.accept(&record.as_ref().unwrap().0);
            }
        });
    }
}

pub fn register(suite: &mut Suite) {
    // `tree` is deeper than the default allows.
    apache_avro::util::max_decode_recursion_depth(128);
    datums::<Person<String>>(suite, &PERSON);
    datums::<Trade>(suite, &TRADE);
    datums::<OwnedEvent>(suite, &EVENT);
    datums::<Series>(suite, &SERIES);
    datums::<OwnedBlob>(suite, &BLOB);
    datums::<OwnedBlob>(suite, &BLOB_64);
    datums::<Article<String>>(suite, &ARTICLE);
    datums::<Sparse>(suite, &SPARSE);
    datums::<Payment>(suite, &PAYMENT);
    suite.enter(Contender::Apache, "structs");
    unwrapped::<Node>(suite, &TREE);

    suite.enter(Contender::Apache, "");
    unwrapped::<TupleNode>(suite, &TREE);
    files::<Trade>(suite, &TRADE);
    files::<OwnedEvent>(suite, &EVENT);

    // Its reader-schema API goes through `Value` and ignores field aliases, so serde's attributes
    // do the resolving. It won't read an int into an `i64`, so `sequence` is declared long.
    let widened =
        EVENT_OLD.schema.replace(r#""sequence", "type": "int""#, r#""sequence", "type": "long""#);
    suite.decode(
        &EVENT_OLD,
        Operation::ResolveOwned,
        decoder::<OwnedEvent>(parse(&widened)),
        floor::encode,
    );
}
