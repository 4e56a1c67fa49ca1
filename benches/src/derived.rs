//! `person` through the two forms of `#[derive(Avro)]`, to compare with the generated type.

use avro_runtime::prelude::*;
use harness::case::{Contender, variant};
use harness::suite::Suite;
use harness::workloads::PERSON;

use crate::datums;

/// The schema comes from the type. An `Option` would put null first, and `person` has it second.
#[derive(Avro)]
#[avro(rename = "Person", namespace = "bench", rename_all = "camelCase")]
struct Derived {
    user_name: String,
    favorite_number: LongOrNull,
    interests: Vec<String>,
}

#[derive(Avro)]
enum LongOrNull {
    Long(i64),
    Null(()),
}

#[derive(Avro)]
#[avro(schema = "schemas/person.avsc")]
struct Checked {
    user_name: String,
    favorite_number: Option<i64>,
    interests: Vec<String>,
}

pub fn register(suite: &mut Suite) {
    suite.enter(Contender::Avroc, variant::DERIVED);
    datums::owned::<Derived>(suite, &PERSON);
    suite.enter(Contender::Avroc, variant::CHECKED);
    datums::owned::<Checked>(suite, &PERSON);
}
