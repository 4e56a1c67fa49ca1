//! A service with serde types, moved over from apache-avro. Each comment has the call that was there.

mod model;

use avro_runtime::file::{self, ReadOptions, WriteOptions};
use avro_runtime::{Result, Schema, serde as avro};
use model::{Order, Payment, Status};

fn main() -> Result<()> {
    // Schema::parse_str(text)?
    let schema: Schema = include_str!("order.avsc").parse()?;
    let orders = [
        Order {
            order_id: 1,
            status: Status::Paid,
            payment: Payment::Card { last4: "4242".into() },
            note: None,
        },
        Order {
            order_id: 2,
            status: Status::New,
            payment: Payment::Invoice { days: 30 },
            note: Some("rush".into()),
        },
    ];

    // GenericDatumWriter::builder(&schema).build()?.write_ser(&mut datum, &orders[0])?
    let datum = avro::to_vec(&orders[0], &schema)?;
    // GenericDatumReader::builder(&schema).build()?.read_deser(&mut &datum[..])?
    let order: Order = avro::from_slice(&datum, &schema)?;
    assert_eq!(order, orders[0]);

    // Writer::new(&schema, Vec::new())?, then append_ser(order)? and into_inner()?
    let mut writer = file::Writer::<Order, _, _>::with_writer(
        Vec::new(),
        WriteOptions::new(),
        avro::Writer::new(&schema),
    )?;
    writer.write_all(&orders)?;
    let archive = writer.finish()?;

    // Reader::new(&archive[..])?.into_deser_iter()
    let resolving = avro::Reader::resolving_to(&schema);
    for order in
        file::Reader::<Order, _, _>::with_reader(&archive[..], ReadOptions::new(), resolving)?
    {
        println!("{:?}", order?);
    }
    Ok(())
}
