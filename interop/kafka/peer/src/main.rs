//! Moves lines of Avro's JSON encoding to and from a topic, by way of a Rust type.

mod types;

use std::error::Error;
use std::io;
use std::time::Duration;

use avro_runtime::json::{self, Style};
use avro_runtime::message::registry::{EncoderOptions, Registering, Registry, Subject};
use avro_runtime::message::{Decoder, VALUE_SCHEMA_ID};
use avro_runtime::prelude::*;
use clap::{Parser, ValueEnum};
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::message::{Header, Headers, OwnedHeaders};
use rdkafka::producer::{BaseProducer, BaseRecord, Producer};
use rdkafka::{ClientConfig, Message};

type Outcome = Result<(), Box<dyn Error>>;

#[derive(Parser)]
struct Peer {
    role: Role,
    rust_type: RustType,
    brokers: String,
    registry: String,
    topic: String,
    /// Puts the id in a header.
    #[arg(long)]
    header: bool,
    /// Refers to the schema by its GUID.
    #[arg(long)]
    guid: bool,
    /// Names each subject after the topic and the record.
    #[arg(long)]
    by_record: bool,
    /// Registers nothing.
    #[arg(long)]
    look_up: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    /// Sends each line of standard input. An empty one is a tombstone.
    Produce,
    /// Prints each record, and each change of its partitions, until it is stopped.
    Consume,
    /// Prints what the registry says of the type and the topic's subject.
    Ask,
}

#[derive(Clone, Copy, ValueEnum)]
enum RustType {
    V1,
    V2,
    Event,
    Bytes,
}

fn main() -> Outcome {
    let peer = Peer::parse();
    match peer.rust_type {
        RustType::V1 => peer.run::<types::v1::shop::Order>(),
        RustType::V2 => peer.run::<types::v2::shop::Order>(),
        RustType::Event => peer.run::<types::Event>(),
        RustType::Bytes => peer.run::<Vec<u8>>(),
    }
}

impl Peer {
    fn run<T: Encode + DecodeOwned>(&self) -> Outcome {
        let registry = Registry::new(&self.registry)?;
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", &self.brokers);
        match self.role {
            Role::Produce => self.produce::<T>(&registry, &config.create()?),
            Role::Consume => {
                config.set("group.id", &self.topic).set("auto.offset.reset", "earliest");
                let consumer = config.set("heartbeat.interval.ms", "200").create()?;
                self.consume::<T>(registry, &consumer)
            }
            Role::Ask => self.ask::<T>(&registry),
        }
    }

    fn produce<T: Encode + DecodeOwned>(&self, registry: &Registry, to: &BaseProducer) -> Outcome {
        let naming = if self.by_record { Subject::topic_record } else { Subject::value_of };
        let registering = if self.look_up { Registering::LookUp } else { Registering::Automatic };
        let options = EncoderOptions::new().guid(self.guid).registering(registering);
        let encoder = registry.encoder_with_options::<T>(naming(&self.topic), options)?;
        for (number, line) in io::stdin().lines().enumerate() {
            let (line, key, mut payload) = (line?, number.to_string(), Vec::new());
            let mut record = BaseRecord::to(&self.topic).key(&key);
            if !line.is_empty() {
                let value: T = json::from_str(&line, Style::Standard)?;
                if self.header {
                    let id = encoder.encode_with_header(&value, &mut payload)?;
                    let header = Header { key: VALUE_SCHEMA_ID, value: Some(id) };
                    record = record.headers(OwnedHeaders::new().insert(header));
                } else {
                    encoder.encode(&value, &mut payload)?;
                }
                record = record.payload(&payload);
            }
            to.send(record).map_err(|(error, _)| error)?;
        }
        Ok(to.flush(Duration::from_secs(60))?)
    }

    fn consume<T: Encode + DecodeOwned>(&self, registry: Registry, from: &BaseConsumer) -> Outcome {
        let decoder = Decoder::<T>::new(registry)?;
        from.subscribe(&[&self.topic])?;
        let mut assigned = 0;
        loop {
            let record = from.poll(Duration::from_millis(100)).transpose()?;
            let count = from.assignment()?.count();
            if std::mem::replace(&mut assigned, count) != count {
                println!(r#"{{"assigned":{count}}}"#);
            }
            let Some(record) = record else { continue };
            let headers = record.headers().into_iter().flat_map(Headers::iter);
            let id = headers.filter(|header| header.key == VALUE_SCHEMA_ID).last();
            let found = match decoder.decode_kafka(record.payload(), id.and_then(|id| id.value)) {
                Ok(Some(value)) => json::to_string(&value, Style::Standard)?,
                Ok(None) => r#""tombstone""#.to_owned(),
                Err(error) if error.is_poison() => format!(r#""poison: {:?}""#, error.kind()),
                Err(error) => return Err(error.into()),
            };
            println!(r#"{{"partition":{},"value":{found}}}"#, record.partition());
        }
    }

    fn ask<T: Avro>(&self, registry: &Registry) -> Outcome {
        let (subject, schema) = (&format!("{}-value", self.topic), T::schema());
        println!("versions: {:?}", registry.versions(subject)?);
        let latest = registry.latest(subject)?;
        println!("latest: version {}, id {}", latest.number, latest.id);
        println!("first: id {}", registry.version(subject, 1)?.id);
        println!("found: {:?}", registry.lookup(subject, schema)?.map(|found| found.id));
        println!("compatible: {}", registry.check_compatibility(subject, schema)?.is_compatible);
        let registered = registry.register(subject, schema);
        println!("registered: {:?}", registered.map(|found| found.id).map_err(|why| why.kind()));
        Ok(())
    }
}
