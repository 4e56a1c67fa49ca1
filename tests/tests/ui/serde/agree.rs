use avro_runtime::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Avro, Serialize, Deserialize)]
#[serde(rename = "Customer", rename_all = "camelCase", deny_unknown_fields)]
#[avro(rename = "shop.Customer", rename_all = "camelCase")]
struct Agrees {
    user_id: i64,
    #[serde(skip)]
    #[avro(skip)]
    _password: String,
    #[serde(rename = "e-mail", alias = "mail")]
    #[avro(rename = "email", alias = "mail")]
    address: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(default)]
    #[avro(default)]
    tags: Vec<String>,
    #[serde(skip)]
    #[avro(ignore_serde)]
    kept: i32,
    #[serde(rename(serialize = "out", deserialize = "either"))]
    either: Choice,
}

#[derive(Avro, Serialize, Deserialize)]
#[serde(untagged, rename_all = "snake_case")]
enum Choice {
    Number(i64),
    Text(String),
}

#[derive(Avro, Serialize)]
#[serde(rename_all = "kebab-case")]
#[avro(ignore_serde)]
enum Silenced {
    InTransit,
}

// Nothing above gives a warning, which shows only if the build fails.
fn main() {
    let () = 0;
}
