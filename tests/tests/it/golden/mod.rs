//! Generated code in full, so that a change of the emitter shows in review.
//!
//! `UPDATE_EXPECT=1 cargo test -p avro-tests --test it golden` rewrites the files.

use avro_codegen::Config;
use expect_test::expect_file;

use crate::support::path;

fn generate(config: &Config, schema: &str) -> String {
    config.generate([path("tests/it/golden").join(schema)]).unwrap().code
}

#[test]
fn with_the_default_options() {
    expect_file!["order.rs.txt"].assert_eq(&generate(&Config::new(), "order.avdl"));
}

#[test]
fn with_borrowing_twins() {
    let code = generate(Config::new().borrowed(true), "person.avdl");
    expect_file!["person_borrowed.rs.txt"].assert_eq(&code);
}

#[test]
fn with_serde_and_shared_bytes() {
    let code = generate(Config::new().serde(true).shared_bytes("."), "person.avdl");
    expect_file!["person_serde.rs.txt"].assert_eq(&code);
}
