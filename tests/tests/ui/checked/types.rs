use avro_runtime::Avro;

#[derive(Avro)]
struct Address {
    city: String,
    zip: i64,
}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl")]
struct Card {
    number: String,
    cvc: i32,
}

#[derive(Avro)]
#[avro(schema = "schemas/shop.avdl")]
struct Order {
    order_id: i32,
    note: String,
    status: Card,
    addresses: Vec<Option<Address>>,
    payment: Option<i64>,
    digest: [u8; 5],
    placed_at: avro_runtime::logical::TimestampMicros,
    replaces: Option<Box<Order>>,
}

fn main() {}
