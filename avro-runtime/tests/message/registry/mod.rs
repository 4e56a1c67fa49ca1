//! The registry client, against a stand-in.

#[cfg(feature = "tokio")]
mod asynchronous;
mod connecting;
mod contexts;
mod failures;
mod producing;
mod references;
mod routes;
mod secrets;
mod server;

use std::time::Duration;

use avro_runtime::Result;
use avro_runtime::message::Decoder;
use avro_runtime::message::registry::{Registry, RegistryBuilder};
use serde_json::json;

/// A client that hardly waits between attempts.
fn builder(url: &str) -> RegistryBuilder {
    Registry::builder(url).proxy(None).backoff(Duration::from_millis(1), Duration::from_millis(2))
}

fn client(server: &server::Server) -> Registry {
    builder(&server.url).build().unwrap()
}

/// The answer that says that a schema is `int`.
fn an_int() -> String {
    server::ok(&json!({ "schema": "\"int\"" }))
}

/// Reads the int 21, written with schema 1, as a consumer that has just started would.
fn consume(registry: &Registry) -> Result<i64> {
    Decoder::new(registry.clone())?.decode(&crate::message(1, &[42]))
}
