//! The framings of AWS Glue and Apicurio, and ids that travel apart from their messages.

use avro_runtime::message::{Decoder, Encoder, Frame, SchemaId, SchemaStore};
use avro_runtime::prelude::*;
use avro_runtime::{ErrorKind, Limits, Schema};

use crate::assert_error;

const UUID: &str = "01020304-0506-0708-090a-0b0c0d0e0f10";

fn holding(id: SchemaId, schema: &Schema) -> SchemaStore {
    let mut store = SchemaStore::new();
    store.insert(id, schema).unwrap();
    store
}

fn glue(compression: u8, body: &[u8]) -> Vec<u8> {
    [3, compression].into_iter().chain(1..=16).chain(body.iter().copied()).collect()
}

#[test]
fn a_glue_message_is_read_only_on_request() {
    let id = SchemaId::Glue(UUID.parse().unwrap());
    let message = Encoder::<str>::new(id).unwrap().encode_to_vec("hi").unwrap();
    assert_eq!(message, glue(0, b"\x04hi"));

    let (decoder, mut buffer) = (Decoder::<&str>::new(holding(id, str::schema())).unwrap(), vec![]);
    let frame = Frame::split_glue(&message, &mut buffer, &Limits::DEFAULT).unwrap();
    assert_eq!(decoder.decode_frame(frame).unwrap(), "hi");
    assert_error(decoder.decode(&message), ErrorKind::Malformed, "framing of AWS Glue");

    let cases = [
        (glue(1, b""), ErrorKind::Malformed, "compression is 01"),
        (vec![0; 20], ErrorKind::Malformed, "starts with 00, not with 03"),
        (vec![3, 0, 1], ErrorKind::Truncated, "after 3 of the 18 bytes"),
    ];
    for (message, kind, words) in cases {
        assert_error(Frame::split_glue(&message, &mut buffer, &Limits::DEFAULT), kind, words);
    }
}

#[test]
#[cfg(feature = "deflate")]
fn a_compressed_glue_message_is_checked_and_bounded() {
    let (id, text) = (SchemaId::Glue(UUID.parse().unwrap()), "weir".repeat(10_000));
    let mut message = vec![0xEE];
    Encoder::<str>::new(id).unwrap().compressed(true).encode(&text, &mut message).unwrap();
    let message = message.split_off(1);
    assert!(message.starts_with(&glue(5, b"\x78")) && message.len() < 1000);

    let decoder = Decoder::<String>::new(holding(id, str::schema())).unwrap();
    let mut buffer = Vec::new();
    let mut read = |message: &[u8], datum_memory| {
        let (mut limits, mut value) = (Limits::DEFAULT, String::new());
        limits.datum_memory = datum_memory;
        let frame = Frame::split_glue(message, &mut buffer, &limits)?;
        decoder.decode_frame_in_place(&mut value, frame).map(|()| value)
    };
    assert_eq!(read(&message, 40_003).unwrap(), text);
    assert_error(read(&message, 40_002), ErrorKind::Limit, "`Limits::datum_memory`");
    assert_error(read(&message[..message.len() - 1], 1 << 20), ErrorKind::Truncated, "zlib");
    assert_error(read(&[&message[..], b"x"].concat(), 1 << 20), ErrorKind::Malformed, "left over");
    let mut damaged = message.clone();
    *damaged.last_mut().unwrap() ^= 1;
    assert_error(read(&damaged, 1 << 20), ErrorKind::Malformed, "damaged");
}

#[test]
fn apicurios_ids_go_before_the_datum_or_in_a_header() {
    for kind in [SchemaId::ApicurioGlobal, SchemaId::ApicurioContent] {
        // Unlike in Confluent's framing, `bytes` keeps its length.
        let (id, bytes) = (kind(1 << 32 | 7), <&[u8]>::schema());
        let encoder = Encoder::<[u8]>::new(id).unwrap();
        let message = encoder.encode_to_vec(&b"hi"[..]).unwrap();
        assert_eq!(message, b"\0\0\0\0\x01\0\0\0\x07\x04hi");
        let mut bare = Vec::new();
        let header = encoder.encode_with_header(&b"hi"[..], &mut bare).unwrap();
        assert_eq!((header, &bare[..]), message[1..].split_at(8));

        let decoder = Decoder::<&[u8]>::new(holding(id, bytes)).unwrap();
        for (payload, header) in [(&message, None), (&bare, Some(header))] {
            let frame = Frame::split_apicurio(payload, header, kind).unwrap();
            assert_eq!(decoder.decode_frame(frame).unwrap(), b"hi");
        }
        let split = |payload, header| Frame::split_apicurio(payload, header, kind);
        assert_error(split(&bare, Some(&[0; 4])), ErrorKind::Malformed, "4 bytes, not 8");
        assert_error(split(&message[..5], None), ErrorKind::Truncated, "5 of the 9 bytes");
        assert_error(split(&bare, None), ErrorKind::Malformed, "not with 00");
    }
}

#[test]
fn the_two_kinds_of_apicurio_id_are_kept_apart() {
    let decoder = Decoder::<i32>::new(holding(SchemaId::ApicurioGlobal(1), i32::schema())).unwrap();
    assert_eq!(decoder.decode_frame(Frame::new(SchemaId::ApicurioGlobal(1), &[2])).unwrap(), 1);
    let other = decoder.decode_frame(Frame::new(SchemaId::ApicurioContent(1), &[2]));
    assert_error(other, ErrorKind::UnknownSchema, "content id 1");
}

#[test]
fn an_id_may_come_apart_from_a_bare_datum() {
    let content_type = "avro/binary+0102030405060708090a0b0c0d0e0f10";
    let id = SchemaId::External(content_type.split_once('+').unwrap().1.parse().unwrap());
    let payload = Encoder::<i32>::new(id).unwrap().encode_to_vec(&21).unwrap();
    assert_eq!(payload, [42]);
    let decoder = Decoder::<i64>::new(holding(id, i32::schema())).unwrap();
    assert_eq!(decoder.decode_frame(Frame::new(id, &payload)).unwrap(), 21);
}

#[tokio::test]
#[cfg(feature = "tokio")]
async fn a_source_can_be_an_async_function_that_needs_the_runtime() {
    use avro_runtime::message::AsyncSource;

    let known = SchemaId::Glue(UUID.parse().unwrap());
    let source = AsyncSource::new(move |id| async move {
        let answer = tokio::spawn(async move { (id == known).then(|| i32::schema().clone()) });
        Ok(answer.await.unwrap())
    });
    let decoder = Decoder::<i64>::new(source.unwrap()).unwrap();
    assert_eq!(decoder.decode_frame_async(Frame::new(known, &[42])).await.unwrap(), 21);
    let unknown = decoder.decode_frame_async(Frame::new(SchemaId::Id(1), &[42])).await;
    assert_error(unknown, ErrorKind::UnknownSchema, "id 1");
}
