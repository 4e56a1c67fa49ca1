//! Prints each order on the topic, whichever version of the schema wrote it.

use std::collections::HashSet;
use std::error::Error;
use std::thread;
use std::time::Duration;

use avro_runtime::message::registry::Registry;
use avro_runtime::message::{Decoder, Scope, VALUE_SCHEMA_ID};
use kafka_example::Settings;
use kafka_example::shop::Order;
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::message::{BorrowedMessage, Headers};
use rdkafka::{ClientConfig, Message};

fn main() -> Result<(), Box<dyn Error>> {
    let Settings { brokers, registry, topic } = Settings::from_env();
    // The subject tells a registry that has contexts which of them the ids are of.
    let registry = Registry::new(&registry)?.for_subject(&format!("{topic}-value"));
    let decoder = Decoder::<Order>::new(registry)?;
    let consumer: BaseConsumer = ClientConfig::new()
        .set("bootstrap.servers", brokers)
        .set("group.id", "order-printers")
        .set("auto.offset.reset", "earliest")
        // A record counts as read only once it has been dealt with.
        .set("enable.auto.offset.store", "false")
        .create()?;
    consumer.subscribe(&[&topic])?;

    // The partitions in which a record's schema was of no use, and no record has decoded since. The
    // fault may be this consumer's, so their offsets stay put and a restart reads the records again.
    let mut in_doubt = HashSet::new();
    for record in consumer.iter() {
        let record = match record {
            Ok(record) => record,
            Err(error) => {
                warn(error);
                continue;
            }
        };
        match decode(&decoder, &record) {
            Ok(Some(order)) => {
                println!("{order:?}");
                in_doubt.remove(&record.partition());
            }
            Ok(None) => println!("a tombstone"),
            Err(error) if error.is_poison() => {
                eprintln!("skipped offset {}: {error}", record.offset());
                if error.scope() == Scope::Schema {
                    in_doubt.insert(record.partition());
                }
            }
            // Wrong credentials, say, or a long run of unusable schemas. To go on would skip every
            // record.
            Err(error) => return Err(error.into()),
        }
        if !in_doubt.contains(&record.partition()) {
            consumer.store_offset_from_message(&record).unwrap_or_else(warn);
        }
    }
    Ok(())
}

/// Decodes the record, and waits for as long as the registry is down.
fn decode(
    decoder: &Decoder<Order>,
    record: &BorrowedMessage<'_>,
) -> avro_runtime::Result<Option<Order>> {
    loop {
        match decoder.decode_kafka(record.payload(), id_header(record)) {
            Err(error) if error.is_retryable() => warn(error),
            outcome => return outcome,
        }
        thread::sleep(Duration::from_secs(5));
    }
}

fn id_header<'r>(record: &'r BorrowedMessage<'_>) -> Option<&'r [u8]> {
    record.headers()?.iter().filter(|header| header.key == VALUE_SCHEMA_ID).last()?.value
}

fn warn(error: impl Error) {
    eprintln!("warning: {error}");
}
