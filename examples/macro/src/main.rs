//! The types of `schemas/person.avdl`, with no build script.

use avro_runtime::prelude::*;

avro_runtime::generate!("schemas/person.avdl", borrowed);
use example::avro::{Person, PersonRef};

fn main() -> avro_runtime::Result<()> {
    let bytes = Person::new("Martin".into()).encode_to_vec()?;
    println!("{:?}", PersonRef::decode(&bytes)?);
    Ok(())
}
