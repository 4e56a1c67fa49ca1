//! Registers the schema of `Order`, and sends three orders.

use std::error::Error;
use std::time::Duration;

use avro_runtime::message::registry::{Registry, Subject};
use kafka_example::Settings;
use kafka_example::shop::Order;
use rdkafka::producer::{BaseProducer, BaseRecord, DeliveryResult, Producer, ProducerContext};
use rdkafka::{ClientConfig, ClientContext, Message};

fn main() -> Result<(), Box<dyn Error>> {
    let Settings { brokers, registry, topic } = Settings::from_env();
    // The only request to the registry is made here.
    let encoder = Registry::new(&registry)?.encoder::<Order>(Subject::value_of(&topic))?;
    let producer: BaseProducer<_> =
        ClientConfig::new().set("bootstrap.servers", brokers).create_with_context(Reporter)?;

    let mut payload = Vec::new();
    for (id, customer) in (1..).zip(["ada", "grace", "edsger"]) {
        let order =
            Order { id, customer: customer.into(), items: vec!["tea".into()], coupon: None };
        payload.clear();
        encoder.encode(&order, &mut payload)?;
        let record = BaseRecord::to(&topic).key(customer).payload(&payload);
        producer.send(record).map_err(|(error, _)| error)?;
    }
    Ok(producer.flush(Duration::from_secs(30))?)
}

/// Says what became of each record.
struct Reporter;

impl ClientContext for Reporter {}

impl ProducerContext for Reporter {
    type DeliveryOpaque = ();

    fn delivery(&self, result: &DeliveryResult<'_>, (): ()) {
        match result {
            Ok(record) => println!("sent to partition {}", record.partition()),
            Err((error, _)) => eprintln!("not sent: {error}"),
        }
    }
}
