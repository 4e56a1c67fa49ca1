use avro_runtime::Avro;
use serde::{Deserialize, Serialize};

#[derive(Avro, Serialize, Deserialize, Default)]
#[serde(rename = "Customer", rename_all = "camelCase")]
struct User {
    name: String,
    user_id: i64,
    #[serde(skip)]
    password: String,
    #[serde(skip_serializing)]
    token: String,
    #[serde(rename = "e-mail")]
    email: String,
    #[serde(alias = "years", default)]
    age: i32,
    #[serde(flatten)]
    rest: Rest,
    #[serde(serialize_with = "redact")]
    card: String,
}

fn redact<S: serde::Serializer>(_: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str("****")
}

#[derive(Avro, Serialize, Deserialize, Default)]
#[serde(default, tag = "type")]
struct Rest {
    count: i32,
}

#[derive(Avro, Serialize)]
#[serde(transparent)]
struct Id(i64);

#[derive(Avro, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    #[serde(skip)]
    Hidden,
    #[serde(other, rename = "Unknown")]
    Unknown,
}

// The warnings are compared only if the build fails.
fn main() {
    let () = 0;
}
