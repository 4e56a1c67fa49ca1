//! Records: versions, enums of records, and what a known id costs.

use std::collections::HashMap;
use std::hint::black_box;
use std::path::PathBuf;

use avro_runtime::ErrorKind;
use avro_runtime::message::{Decoder, Encoder, Frame, SchemaId, SchemaStore};
use avro_runtime::prelude::*;

use crate::{assert_error, message, schema, store};

#[derive(Avro, Clone, Debug, PartialEq)]
#[avro(namespace = "shop")]
pub(crate) struct Paid {
    pub(crate) cents: i64,
}

#[derive(Avro, Clone, Debug, PartialEq)]
#[avro(namespace = "shop")]
pub(crate) struct Shipped {
    pub(crate) city: String,
}

#[derive(Avro, Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Paid(Paid),
    Shipped(Shipped),
}

#[derive(Avro, Debug, PartialEq)]
#[avro(namespace = "shop", rename = "Shipped")]
struct ShippedView<'a> {
    city: &'a str,
}

const OLD_SHIPPED: &str = r#"{"type": "record", "name": "shop.Shipped", "fields": [
    {"name": "zip", "type": "int"}, {"name": "city", "type": "string"}]}"#;
const OLD_PAID: &str =
    r#"{"type": "record", "name": "shop.Paid", "fields": [{"name": "cents", "type": "int"}]}"#;
const REFUNDED: &str = r#"{"type": "record", "name": "shop.Refunded", "fields": []}"#;

pub(crate) fn events() -> [Event; 2] {
    [Event::Paid(Paid { cents: 3 }), Event::Shipped(Shipped { city: "Oslo".into() })]
}

#[test]
fn any_version_of_any_record_is_read_as_its_variant() {
    let union = format!("[{OLD_SHIPPED}, {OLD_PAID}]");
    let decoder = Decoder::<Event>::new(store(&[OLD_PAID, OLD_SHIPPED, &union, REFUNDED])).unwrap();
    let [paid, shipped] = events();
    let cases = [
        (message(1, &[6]), &paid),
        (message(2, b"\x00\x08Oslo"), &shipped),
        (message(3, &[2, 6]), &paid),
        (message(3, b"\x00\x00\x08Oslo"), &shipped),
    ];
    let mut reused = shipped.clone();
    for (framed, expected) in cases {
        assert_eq!(decoder.decode(&framed).unwrap(), *expected);
        decoder.decode_in_place(&mut reused, &framed).unwrap();
        assert_eq!(reused, *expected);
    }
    assert_error(decoder.decode(&message(4, &[])), ErrorKind::Incompatible, "Refunded");
    assert_error(decoder.decode(&message(2, b"\x00\x08Os")), ErrorKind::Truncated, "city");
}

#[test]
fn an_enum_is_written_as_a_union_or_record_by_record() {
    let ids = HashMap::from([(Paid::schema().to_json(), 1), (Shipped::schema().to_json(), 2)]);
    let by_record =
        Encoder::<Event>::per_branch(|it| Ok(SchemaId::Id(ids[&it.to_json()]))).unwrap();
    let as_union = Encoder::<Event>::new(SchemaId::Id(3)).unwrap();
    let [paid, shipped] = events();
    assert_eq!(by_record.encode_to_vec(&paid).unwrap(), message(1, &[6]));
    assert_eq!(by_record.encode_to_vec(&shipped).unwrap(), message(2, b"\x08Oslo"));
    assert_eq!(by_record.encode_with_header(&shipped, &mut Vec::new()).unwrap(), message(2, &[]));
    assert_eq!(as_union.encode_to_vec(&shipped).unwrap(), message(3, b"\x02\x08Oslo"));
}

#[test]
fn a_decoder_of_an_enum_knows_the_fingerprints_of_its_records() {
    let framed = Encoder::<Paid>::single_object().unwrap().encode_to_vec(&Paid { cents: 3 });
    let decoder = Decoder::<Event>::new(SchemaStore::new()).unwrap();
    assert_eq!(decoder.decode(&framed.unwrap()).unwrap(), events()[0]);
}

#[test]
fn a_known_id_costs_no_allocation() {
    // More ids than are found without a lock.
    let source = store(&[OLD_SHIPPED; 100]);
    let borrowing = Decoder::<ShippedView<'static>>::new(source.clone()).unwrap();
    let owning = Decoder::<Shipped>::new(source).unwrap();
    let encoder = Encoder::<Shipped>::new(SchemaId::Id(1)).unwrap();
    let messages: Vec<_> = (1..=100).map(|id| message(id, b"\x00\x08Oslo")).collect();
    let (mut reused, mut buffer) = (Shipped { city: String::new() }, Vec::new());

    let mut round = || {
        for framed in &messages {
            assert_eq!(borrowing.decode(framed).unwrap(), ShippedView { city: "Oslo" });
            let (header, payload) = framed.split_at(5);
            black_box(borrowing.decode_kafka(Some(payload), Some(header)).unwrap());
            owning.decode_in_place(&mut reused, framed).unwrap();
            buffer.clear();
            encoder.encode(&reused, &mut buffer).unwrap();
        }
    };
    assert!(allocation_counter::measure(&mut round).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
}

#[test]
#[ignore = "needs the corpus: set AVRO_CORPUS"]
fn javas_single_object_message_is_read_and_written_alike() {
    #[derive(Avro)]
    #[avro(namespace = "org.apache.avro")]
    struct TestMessage {
        id: i64,
        name: String,
        tags: Vec<String>,
    }

    let folder =
        PathBuf::from(std::env::var_os("AVRO_CORPUS").unwrap()).join("canonical/messageV1");
    let framed = std::fs::read(folder.join("test_message.bin")).unwrap();
    let writer = schema(&std::fs::read_to_string(folder.join("test_schema.avsc")).unwrap());
    let mut store = SchemaStore::new();
    assert_eq!(store.add(&writer).unwrap(), Frame::split(&framed).unwrap().id());

    let value = Decoder::<TestMessage>::new(store).unwrap().decode(&framed).unwrap();
    assert_eq!((value.id, value.name.len(), value.tags.len()), (42, 4, 2));
    let encoder = Encoder::<TestMessage>::single_object().unwrap();
    assert_eq!(encoder.encode_to_vec(&value).unwrap(), framed);
}
