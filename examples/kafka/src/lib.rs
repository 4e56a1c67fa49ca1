//! What the producer and the consumer share.

use std::env;

avro_runtime::generate!("schemas/order.avdl");

/// Where the broker, the registry and the topic are.
pub struct Settings {
    pub brokers: String,
    pub registry: String,
    pub topic: String,
}

impl Settings {
    /// Reads `KAFKA_BROKERS`, `SCHEMA_REGISTRY_URL` and `KAFKA_TOPIC`.
    pub fn from_env() -> Self {
        let get = |name, default: &str| env::var(name).unwrap_or_else(|_| default.to_owned());
        Self {
            brokers: get("KAFKA_BROKERS", "localhost:9092"),
            registry: get("SCHEMA_REGISTRY_URL", "http://localhost:8081"),
            topic: get("KAFKA_TOPIC", "orders"),
        }
    }
}
