//! Prints each order on the topic, whichever version of the schema wrote it.

use std::error::Error;
use std::thread;
use std::time::Duration;

use avro_runtime::message::registry::Registry;
use avro_runtime::message::{Decoder, VALUE_SCHEMA_ID};
use kafka_example::Settings;
use kafka_example::shop::Order;
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::message::{BorrowedMessage, Headers};
use rdkafka::{ClientConfig, Message};

fn main() -> Result<(), Box<dyn Error>> {
    let Settings { brokers, registry, topic } = Settings::from_env();
    let decoder = Decoder::<Order>::new(Registry::new(&registry)?)?;
    let consumer: BaseConsumer = ClientConfig::new()
        .set("bootstrap.servers", brokers)
        .set("group.id", "order-printers")
        .set("auto.offset.reset", "earliest")
        // A record counts as read only once it has been dealt with.
        .set("enable.auto.offset.store", "false")
        .create()?;
    consumer.subscribe(&[&topic])?;

    for record in consumer.iter() {
        match record {
            Ok(record) => {
                handle(&decoder, &record)?;
                consumer.store_offset_from_message(&record).unwrap_or_else(warn);
            }
            Err(error) => warn(error),
        }
    }
    Ok(())
}

fn handle(decoder: &Decoder<Order>, record: &BorrowedMessage<'_>) -> avro_runtime::Result<()> {
    loop {
        match decoder.decode_kafka(record.payload(), id_header(record)) {
            Ok(Some(order)) => println!("{order:?}"),
            Ok(None) => println!("a tombstone"),
            Err(error) if error.is_poison() => {
                eprintln!("skipped offset {}: {error}", record.offset());
            }
            Err(error) if error.is_retryable() => {
                warn(error);
                thread::sleep(Duration::from_secs(5));
                continue;
            }
            // Wrong credentials, say. To go on would skip every record.
            Err(error) => return Err(error),
        }
        return Ok(());
    }
}

fn id_header<'r>(record: &'r BorrowedMessage<'_>) -> Option<&'r [u8]> {
    record.headers()?.iter().filter(|header| header.key == VALUE_SCHEMA_ID).last()?.value
}

fn warn(error: impl Error) {
    eprintln!("warning: {error}");
}
