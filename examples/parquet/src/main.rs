//! Reads some fields of a container file as Arrow batches, and hands them to a Parquet writer.

use std::error::Error;

use avro_arrow::{ReadOptions, Reader};
use avro_runtime::file::Writer;
use avro_runtime::prelude::*;
use parquet::arrow::ArrowWriter;

#[derive(Avro)]
struct Order {
    id: i64,
    note: Option<String>,
    address: Address,
}

#[derive(Avro)]
struct Address {
    street: String,
    city: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut orders = Writer::<Order, _>::new(Vec::new())?;
    for id in 0..10_000 {
        let address = Address { street: format!("{id} High Street"), city: "Leeds".into() };
        orders.write(&Order { id, note: None, address })?;
    }
    let avro = orders.finish()?;

    // Parquet has no unions and no empty structs, so `for_parquet` gives those other shapes.
    let options = ReadOptions::new().fields(["id", "address.city"]).for_parquet(true);
    let batches = Reader::with_options(&avro[..], options)?;
    let mut parquet = ArrowWriter::try_new(Vec::new(), batches.schema(), None)?;
    for batch in batches {
        parquet.write(&batch?)?;
    }

    let written = parquet.close()?;
    println!("{} rows", written.file_metadata().num_rows());
    for column in written.file_metadata().schema_descr().columns() {
        println!("{}: {}", column.path().string(), column.physical_type());
    }
    Ok(())
}
