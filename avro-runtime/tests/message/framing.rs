//! The bytes of each framing.

use avro_runtime::message::{Decoder, DecoderOptions, Encoder, Frame, SchemaId, SchemaStore};
use avro_runtime::prelude::*;
use avro_runtime::{ErrorKind, Limits, ResolveOptions};
use uuid::Uuid;

use crate::{assert_error, message, schema, store};

const GUID: SchemaId = SchemaId::Guid(Uuid::from_u128(0x0102_0304_0506_0708_090a_0b0c_0d0e_0f10));
/// The fingerprint of `"int"` in the specification's test data.
const INT: SchemaId = SchemaId::Fingerprint(8_247_732_601_305_521_295);

#[test]
fn each_framing_has_its_bytes_in_the_payload_and_in_a_header() {
    let cases: [(SchemaId, &[u8]); 4] = [
        (INT, &[0xC3, 0x01, 0x8F, 0x5C, 0x39, 0x3F, 0x1A, 0xD5, 0x75, 0x72]),
        (SchemaId::Id(0x0102_0304), &[0, 1, 2, 3, 4]),
        (SchemaId::Id(u32::MAX), &[0, 0xFF, 0xFF, 0xFF, 0xFF]),
        (GUID, &[1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]),
    ];
    for (id, prefix) in cases {
        let mut store = SchemaStore::new();
        store.insert(id, i32::schema()).unwrap();
        let (encoder, decoder) = (Encoder::<i32>::new(id).unwrap(), Decoder::new(store).unwrap());

        let framed = encoder.encode_to_vec(&21).unwrap();
        assert_eq!(framed, [prefix, &[42]].concat());
        assert_eq!(id.frame(i32::schema(), &[42]).unwrap(), framed);
        assert_eq!(decoder.decode(&framed).ok(), Some(21_i64));
        assert_eq!(decoder.decode_kafka(Some(&framed), None).unwrap(), Some(21));

        let mut bare = Vec::new();
        assert_eq!(encoder.encode_with_header(&21, &mut bare).unwrap(), prefix);
        assert_eq!(bare, [42]);
        assert_eq!(decoder.decode_kafka(Some(&bare), Some(prefix)).unwrap(), Some(21));
    }
}

#[test]
fn a_decoder_knows_the_fingerprint_of_its_own_schema() {
    let framed = Encoder::<i32>::single_object().unwrap().encode_to_vec(&7).unwrap();
    assert_eq!(Frame::split(&framed).unwrap().id(), INT);
    assert_eq!(Decoder::<i32>::new(SchemaStore::new()).unwrap().decode(&framed).unwrap(), 7);

    let other = Decoder::<i64>::new(SchemaStore::new()).unwrap().decode(&framed);
    assert_error(other, ErrorKind::UnknownSchema, "fingerprint 8f5c393f1ad57572");
}

#[test]
fn a_bad_message_is_poison_and_says_why() {
    let decoder = Decoder::<i32>::new(store(&[r#""int""#, r#""string""#])).unwrap();
    let cases: [(&[u8], _, _); 12] = [
        (b"", ErrorKind::Truncated, "the message is empty"),
        (&[0, 0, 0, 0], ErrorKind::Truncated, "after 4 of the 5 bytes"),
        (&[1; 16], ErrorKind::Truncated, "after 16 of the 17 bytes"),
        (&[0xC3], ErrorKind::Truncated, "after 1 of the 10 bytes"),
        (&[0xC3, 1, 0, 0], ErrorKind::Truncated, "after 4 of the 10 bytes"),
        (&[0xC3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0], ErrorKind::Malformed, "starts with C3 02"),
        (b"{\"a\":1}", ErrorKind::Malformed, "it may be JSON"),
        (b"Obj\x01", ErrorKind::Malformed, "container file"),
        (&message(9, &[2]), ErrorKind::UnknownSchema, "id 9"),
        (&message(1, &[]), ErrorKind::Truncated, "written with schema id 1"),
        (&message(1, &[2, 2]), ErrorKind::Malformed, "left over"),
        (&message(2, &[0]), ErrorKind::Incompatible, "written with schema id 2"),
    ];
    for (bytes, kind, words) in cases {
        let error = assert_error(decoder.decode(bytes), kind, words);
        assert!(error.is_poison() && !error.is_retryable(), "{error}");
    }
}

#[test]
fn a_tombstone_is_neither_an_empty_payload_nor_a_null() {
    let decoder = Decoder::<Option<i32>>::new(store(&[r#""null""#])).unwrap();
    let header = message(1, &[]);
    assert_eq!(decoder.decode_kafka(None, None).unwrap(), None);
    assert_eq!(decoder.decode_kafka(None, Some(b"junk")).unwrap(), None);
    assert_eq!(decoder.decode_kafka(Some(&[]), Some(&header)).unwrap(), Some(None));
    assert_error(decoder.decode_kafka(Some(&[]), None), ErrorKind::Truncated, "empty");

    let mut value = Some(5);
    assert_eq!(decoder.decode_kafka_in_place(&mut value, None, None).unwrap(), None);
    assert_eq!(value, Some(5));
    let found = decoder.decode_kafka_in_place(&mut value, Some(&header), None).unwrap();
    assert_eq!(found, Some(&mut None));
}

#[test]
fn a_header_must_be_exactly_one_id() {
    let decoder = Decoder::<i32>::new(store(&[r#""int""#])).unwrap();
    let cases: [(&[u8], _, _); 3] = [
        (&[], ErrorKind::Truncated, "the schema id header is empty"),
        (&[0, 0, 0, 0, 1, 0], ErrorKind::Malformed, "left over after id 1"),
        (b"1", ErrorKind::Malformed, "the schema id header starts with 31"),
    ];
    for (header, kind, words) in cases {
        // The payload would do by itself, but a header has the last word.
        assert_error(decoder.decode_kafka(Some(&message(1, &[2])), Some(header)), kind, words);
    }
}

#[test]
fn top_level_bytes_travel_raw_in_confluents_format() {
    let source = store(&[r#""bytes""#]);
    let encoder = Encoder::<[u8]>::new(SchemaId::Id(1)).unwrap();
    let borrowing = Decoder::<&[u8]>::new(source.clone()).unwrap();
    let resolving = Decoder::<Option<String>>::new(source).unwrap();
    let mut reused = Some("old".to_owned());
    for len in [0, 1, 2, 63, 64, 8191, 8192, 70_000] {
        let text = "x".repeat(len);
        let framed = encoder.encode_to_vec(text.as_bytes()).unwrap();
        assert_eq!(framed, message(1, text.as_bytes()));
        assert!(std::ptr::eq(borrowing.decode(&framed).unwrap(), &framed[5..]));
        resolving.decode_in_place(&mut reused, &framed).unwrap();
        assert_eq!(reused.as_ref(), Some(&text));

        let datum = Frame::split(&framed).unwrap().datum(<[u8]>::schema()).unwrap();
        assert_eq!(datum, text.as_bytes().encode_to_vec().unwrap());
        assert_eq!(SchemaId::Id(1).frame(<[u8]>::schema(), &datum).unwrap(), framed);
    }
    assert_error(resolving.decode(&message(1, b"a\xFF")), ErrorKind::Malformed, "UTF-8");
}

#[test]
fn other_bytes_keep_their_length() {
    let single = Encoder::<[u8]>::single_object().unwrap().encode_to_vec(&b"ab"[..]).unwrap();
    assert_eq!(single[10..], *b"\x04ab");
    let decoder = Decoder::<Vec<u8>>::new(store(&[r#""string""#])).unwrap();
    assert_eq!(decoder.decode(&single).unwrap(), b"ab");
    assert_eq!(decoder.decode(&message(1, b"\x04ab")).unwrap(), b"ab");

    let union = Encoder::<Option<Vec<u8>>>::new(SchemaId::Id(1)).unwrap();
    assert_eq!(union.encode_to_vec(&Some(b"ab".to_vec())).unwrap(), message(1, b"\x02\x04ab"));
}

#[test]
fn limits_hold_both_ways_and_a_failure_leaves_the_buffer_as_it_was() {
    let mut limits = Limits::default();
    limits.nesting = 1;
    let encoder = Encoder::<Vec<Vec<i32>>>::single_object().unwrap();
    let (value, mut buffer) = (vec![vec![1]], vec![9]);
    let framed = encoder.encode_to_vec(&value).unwrap();

    let encoder = encoder.limits(limits);
    assert_error(encoder.encode(&value, &mut buffer), ErrorKind::Limit, "Limits::nesting");
    assert_error(encoder.encode_with_header(&value, &mut buffer), ErrorKind::Limit, "limit is 1");
    assert_eq!(buffer, [9]);

    let options = DecoderOptions::new().resolve(ResolveOptions::new().limits(limits));
    let decoder = Decoder::<Vec<Vec<i32>>>::with_options(SchemaStore::new(), options).unwrap();
    assert_error(decoder.decode(&framed), ErrorKind::Limit, "Limits::nesting");
}

#[test]
fn a_store_refuses_a_second_meaning_for_an_id() {
    let decimal = |scale: u8, doc: &str| {
        let logical = format!(r#""logicalType":"decimal","precision":9,"scale":{scale}"#);
        schema(&format!(r#"{{"type":"bytes",{logical},"note":"{doc}"}}"#))
    };
    let mut store = SchemaStore::new();
    let id = store.add(&decimal(2, "first")).unwrap();
    assert_eq!(store.add(&decimal(2, "second")).unwrap(), id);
    assert_error(store.add(&decimal(3, "first")), ErrorKind::Schema, "logical types");
    assert_error(store.add(<[u8]>::schema()), ErrorKind::Schema, "logical types");
    assert_error(store.insert(id, String::schema()), ErrorKind::Schema, "already");
}
