use avro_runtime::Avro;
use serde::Serialize;

#[derive(Avro, Serialize)]
#[avro(serde)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Record {
    #[serde(skip_serializing)]
    a: i32,
    #[serde(rename(serialize = "b", deserialize = "c"))]
    b: i32,
    #[serde(serialize_with = "i32::serialize")]
    d: i32,
}

#[derive(Avro, Serialize)]
#[avro(serde)]
#[serde(tag = "type")]
enum Symbols {
    #[serde(alias = "Old")]
    A,
    #[serde(skip)]
    B,
}

#[derive(Avro, serde::Serialize)]
#[avro(serde)]
struct OneSided {
    #[serde(rename(deserialize = "old"))]
    id: i32,
}

fn main() {}
