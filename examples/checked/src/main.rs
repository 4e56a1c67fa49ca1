//! The schema is another team's. The compiler checks these types against it: try to rename a
//! field, or to change its type.

use avro_runtime::prelude::*;

#[derive(Avro, Debug)]
#[avro(schema = "schemas/order.avdl")]
struct Order<'a> {
    // The order of fields and symbols is the file's, whatever it is here.
    note: Option<&'a str>,
    order_id: i64,
    skus: Vec<&'a str>,
    status: Status,
}

#[derive(Avro, Debug)]
#[avro(schema = "schemas/order.avdl", name = "shop.Status")]
enum Status {
    Shipped,
    Paid,
    New,
}

fn main() -> avro_runtime::Result<()> {
    let order = Order { note: None, order_id: 7, skus: vec!["A-1"], status: Status::Paid };
    let bytes = order.encode_to_vec()?;
    println!("bytes:   {bytes:02x?}");
    println!("decoded: {:?}", Order::decode(&bytes)?);
    Ok(())
}
