//! Framed messages, and the registry client against a stand-in on loopback.

mod cache;
mod framing;
#[cfg(feature = "registry")]
mod registry;
mod runs;
#[cfg(feature = "macros")]
mod typed;
mod vendors;

use avro_runtime::message::{SchemaId, SchemaStore};
use avro_runtime::{Error, ErrorKind, Schema};

fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

/// A store with these schemas under the ids 1, 2, ...
fn store(texts: &[&str]) -> SchemaStore {
    let mut store = SchemaStore::new();
    for (id, text) in (1..).zip(texts) {
        store.insert(SchemaId::Id(id), &schema(text)).unwrap();
    }
    store
}

/// A message in Confluent's format.
fn message(id: u32, body: &[u8]) -> Vec<u8> {
    [&[0][..], &id.to_be_bytes(), body].concat()
}

#[track_caller]
fn assert_error<T>(outcome: Result<T, Error>, kind: ErrorKind, words: &str) -> Error {
    let Err(error) = outcome else { panic!("expected an error with {words:?}") };
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "expected {words:?} in: {error}");
    error
}
