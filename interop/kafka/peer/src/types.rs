//! The Rust types that go over the topics.

use avro_runtime::prelude::*;

pub mod v1 {
    avro_runtime::generate!("../schemas/v1.avsc");
}

pub mod v2 {
    avro_runtime::generate!("../schemas/v2.avsc");
}

#[derive(Avro)]
pub enum Event {
    Paid(Paid),
    Shipped(Shipped),
}

#[derive(Avro)]
#[avro(namespace = "shop")]
pub struct Paid {
    cents: i64,
}

#[derive(Avro)]
#[avro(namespace = "shop")]
pub struct Shipped {
    to: Address,
}

#[derive(Avro)]
#[avro(namespace = "shop")]
pub struct Address {
    city: String,
}
