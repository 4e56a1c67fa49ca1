//! `#[avro(serde)]`.

use avro_runtime::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{of_fields, round_trip, schema_of};

#[derive(Avro, Serialize)]
#[avro(serde)]
#[serde(rename_all = "camelCase")]
struct Order {
    order_id: i64,
    #[avro(flatten)]
    audit: Audit,
}

#[derive(Avro, Serialize, Deserialize, Debug, PartialEq)]
struct Audit {
    author: String,
}

#[derive(Avro, Serialize, Deserialize, Debug, PartialEq)]
#[avro(serde, ignore_serde)]
#[serde(rename = "Customer", deny_unknown_fields)]
struct User {
    #[serde(rename = "key", alias = "number")]
    id: Id,
    #[serde(skip)]
    password: String,
    #[serde(default = "seven")]
    level: i32,
    #[serde(rename = "e-mail", skip_serializing_if = "Option::is_none")]
    #[avro(rename = "email")]
    address: Option<String>,
    status: Status,
}

fn seven() -> i32 {
    7
}

#[derive(Avro, Serialize, Deserialize, Debug, PartialEq)]
#[avro(serde)]
#[serde(transparent)]
struct Id(i64);

#[derive(Avro, Serialize, Deserialize, Debug, PartialEq)]
#[avro(serde)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Status {
    OnHold,
    #[serde(other)]
    Unknown,
}

#[test]
fn names_skips_and_defaults_come_from_serde_unless_avro_has_its_own() {
    let status = json!({"type": "enum", "name": "Status", "symbols": ["ON_HOLD", "UNKNOWN"], "default": "UNKNOWN"});
    let fields = json!([
        {"name": "key", "type": "long", "aliases": ["number"]},
        {"name": "level", "type": "int", "default": 7},
        {"name": "email", "type": ["null", "string"], "default": null},
        {"name": "status", "type": status},
    ]);
    assert_eq!(
        schema_of::<User>(),
        json!({"type": "record", "name": "Customer", "fields": fields})
    );
    assert_eq!(of_fields::<Order>("name"), json!(["orderId", "author"]));
}

#[test]
fn the_derive_and_the_serde_bridge_write_the_same_bytes() {
    #[derive(Avro, Serialize, Deserialize, Debug, PartialEq)]
    #[avro(serde)]
    #[serde(rename_all = "PascalCase")]
    struct Post {
        #[serde(flatten)]
        audit: Audit,
        post_id: Id,
        status: Status,
    }
    let post = Post { audit: Audit { author: "a".into() }, post_id: Id(1), status: Status::OnHold };
    assert_eq!(round_trip(&post), avro_runtime::serde::to_vec(&post, Post::schema()).unwrap());
}
