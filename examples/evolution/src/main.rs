//! A producer on version 1 of a schema writes an order, and a consumer on version 2 reads it.

use avro_runtime::prelude::*;
use avro_runtime::{Resolver, Result, Schema};

mod v1 {
    avro_runtime::include_schemas!("v1.rs");
}
mod v2 {
    avro_runtime::include_schemas!();
}

/// The writer's schema and a datum, as a file's header or a registry would pair them.
fn produce() -> Result<(String, Vec<u8>)> {
    use v1::shop::{Order, Status};
    let order =
        Order { id: 7, customer: "Ada".into(), fax: "555 0100".into(), status: Status::OnHold };
    println!("written: {order:?}");
    Ok((Order::schema().to_json(), order.encode_to_vec()?))
}

fn main() -> Result<()> {
    let (schema, datum) = produce()?;

    // Make one resolver for each writer's schema, and keep it.
    let writer: Schema = schema.parse()?;
    let resolver = Resolver::<v2::shop::Order>::new(&writer)?;
    println!("read:    {:?}", resolver.decode(&datum)?);
    Ok(())
}
