//! `build.rs` turns `schemas/` into types. This encodes one and decodes it again.

use avro_runtime::prelude::*;

mod schemas {
    avro_runtime::include_schemas!();
}
use schemas::example::avro::Person;

fn main() -> avro_runtime::Result<()> {
    let person = Person { favorite_number: Some(1337), ..Person::new("Martin".into()) };

    let bytes = person.encode_to_vec()?;
    println!("schema:  {}", Person::schema().canonical_form());
    println!("bytes:   {bytes:02x?}");
    println!("decoded: {:?}", Person::decode(&bytes)?);
    println!("cut off: {}", Person::decode(&bytes[..4]).unwrap_err());
    Ok(())
}
