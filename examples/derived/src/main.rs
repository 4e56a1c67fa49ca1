//! The schema comes from the types.

use avro_runtime::logical::{Decimal, TimestampMillis};
use avro_runtime::prelude::*;

/// What a customer has bought.
#[derive(Avro, Debug)]
#[avro(namespace = "shop", rename_all = "camelCase")]
struct Order {
    order_id: i64,
    placed_at: TimestampMillis,
    total: Decimal<9, 2>,
    #[avro(default = 1)]
    quantity: u16,
    payment: Option<Payment>,
}

#[derive(Avro, Debug)]
enum Payment {
    Cash,
    Card { last_digits: String },
}

fn main() -> avro_runtime::Result<()> {
    let order = Order {
        order_id: 7,
        placed_at: "2031-05-17T08:45:12Z".parse()?,
        total: "19.90".parse()?,
        quantity: 2,
        payment: Some(Payment::Card { last_digits: "4242".into() }),
    };
    println!("{}", Order::schema().to_idl()?);
    println!("{:?}", Order::decode(&order.encode_to_vec()?)?);
    Ok(())
}
