//! Which failures are a message's, and when a run of them stops being poison.

use avro_runtime::message::{Decoder, DecoderOptions, Scope, ValueDecoder};
use avro_runtime::value::{self, Value};
use avro_runtime::{Error, ErrorKind};

use crate::{message, schema, store};

const READABLE: u32 = 1;
const UNREADABLE: u32 = 2;
const OTHER_RECORD: u32 = 3;
const UNKNOWN: u32 = 4;

fn decoder(options: DecoderOptions) -> ValueDecoder {
    let writers =
        ["record Order { int id; }", "record Order { int number; }", "record Refund { int id; }"];
    ValueDecoder::resolving(store(&writers), &schema(writers[0]), options).unwrap()
}

fn scope(decoder: &ValueDecoder, id: u32, body: &[u8]) -> Option<Scope> {
    let error = decoder.decode(&message(id, body)).err()?;
    assert_eq!(error.is_poison(), error.scope() != Scope::EveryMessage);
    Some(error.scope())
}

#[test]
fn an_error_says_which_messages_it_is_about() {
    let decoder = decoder(DecoderOptions::new());
    assert_eq!(scope(&decoder, READABLE, &[]), Some(Scope::Message));
    assert_eq!(decoder.decode(b"{}").unwrap_err().scope(), Scope::Message);
    for id in [UNREADABLE, OTHER_RECORD, UNKNOWN] {
        assert_eq!(scope(&decoder, id, &[2]), Some(Scope::Schema));
    }
    for kind in [ErrorKind::Refused, ErrorKind::Unavailable, ErrorKind::Io] {
        assert_eq!(Error::new(kind, "").scope(), Scope::EveryMessage);
    }
}

#[test]
fn a_long_run_is_no_poison_until_a_message_decodes() {
    for (id, kind) in [(UNREADABLE, ErrorKind::Incompatible), (UNKNOWN, ErrorKind::UnknownSchema)] {
        let decoder = decoder(DecoderOptions::new());
        for _ in 0..2 {
            for _ in 0..100 {
                assert_eq!(scope(&decoder.clone(), id, &[2]), Some(Scope::Schema));
            }
            let error = decoder.decode(&message(id, &[2])).unwrap_err();
            assert!(!error.is_poison() && !error.is_retryable() && error.kind() == kind);
            assert!(error.to_string().contains("more than 100 messages in a row"), "{error}");
            assert_eq!(scope(&decoder, READABLE, &[2]), None);
        }
    }
}

#[test]
fn bad_bytes_and_other_records_neither_count_nor_end_a_run() {
    let decoder = decoder(DecoderOptions::new().max_schema_failures(Some(2)));
    for expected in [Scope::Schema, Scope::Schema, Scope::EveryMessage, Scope::EveryMessage] {
        for _ in 0..10 {
            assert_eq!(scope(&decoder, OTHER_RECORD, &[2]), Some(Scope::Schema));
            assert_eq!(scope(&decoder, READABLE, &[]), Some(Scope::Message));
        }
        assert_eq!(scope(&decoder, UNKNOWN, &[2]), Some(expected));
    }
}

#[test]
fn a_branch_that_cannot_be_read_counts_unless_it_is_another_record() {
    let writers = [
        "schema union { null, Order, Refund }; record Order { int number; } record Refund {}",
        "record Order { union { int, string } id; }",
    ];
    let reader = schema("schema union { null, Order }; record Order { int id; }");
    let cases: [(_, &[u8], _); 3] = [
        (1, &[2, 2], Scope::EveryMessage),
        (1, &[4], Scope::Schema),
        (2, &[2, 0], Scope::EveryMessage),
    ];
    for (id, body, last) in cases {
        let options = DecoderOptions::new().max_schema_failures(Some(2));
        let decoder = ValueDecoder::resolving(store(&writers), &reader, options).unwrap();
        let scopes = [(); 3].map(|()| scope(&decoder, id, body).unwrap());
        assert_eq!(scopes, [Scope::Schema, Scope::Schema, last]);
    }
}

#[test]
fn a_reader_of_ones_own_passes_over_other_records_too() {
    let (reader, options) = (schema("record Order {}"), DecoderOptions::new());
    let decoder = Decoder::<Value, _>::with_reader(
        store(&["record Refund {}"]),
        options.max_schema_failures(Some(0)),
        move |writer, options| value::Reader::resolving(writer, &reader, options),
    );
    assert!(decoder.decode(&message(1, &[])).unwrap_err().is_poison());
}

#[test]
fn the_bound_can_be_turned_off() {
    let decoder = decoder(DecoderOptions::new().max_schema_failures(None));
    assert!((0..2000).all(|_| scope(&decoder, UNKNOWN, &[2]) == Some(Scope::Schema)));
}

#[test]
fn a_reader_that_is_no_record_counts_every_record() {
    let options = DecoderOptions::new().max_schema_failures(Some(0));
    let decoder = Decoder::<String>::with_options(store(&["record R {}"]), options).unwrap();
    assert!(!decoder.decode(&message(1, &[])).unwrap_err().is_poison());
}

#[tokio::test]
#[cfg(feature = "tokio")]
async fn async_calls_count_and_end_a_run_too() {
    let decoder = decoder(DecoderOptions::new().max_schema_failures(Some(1)));
    let mut are_poison = Vec::new();
    for id in [UNREADABLE, UNREADABLE, READABLE, UNKNOWN, UNKNOWN] {
        let decoded = decoder.decode_async(&message(id, &[2])).await;
        are_poison.push(decoded.err().map(|error| error.is_poison()));
    }
    assert_eq!(are_poison, [Some(true), Some(false), None, Some(true), Some(false)]);
}
