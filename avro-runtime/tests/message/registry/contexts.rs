//! Contexts, in each of which ids and subjects are separate.

use avro_runtime::message::registry::Subject;
use avro_runtime::message::{SchemaId, SchemaSource};
use avro_runtime::prelude::*;
use serde_json::json;

use super::client;
use super::server::{Server, ok};

#[test]
fn an_id_is_asked_for_with_its_subject_and_kept_apart() {
    let server = Server::with_routes([
        ("GET /schemas/ids/1", json!({ "schema": "\"int\"" })),
        ("GET /schemas/ids/1?subject=%3A.eu%3Aa%26b", json!({ "schema": "\"long\"" })),
        ("GET /schemas/ids/1?subject=%3A.us%3A", json!({ "schema": "\"string\"" })),
    ]);
    let plain = client(&server);
    let clients = [plain.for_subject(":.eu:a&b"), plain.for_subject(":.us:"), plain];
    for _ in 0..2 {
        let found =
            clients.each_ref().map(|client| client.schema(SchemaId::Id(1)).unwrap().unwrap());
        assert_eq!(found.each_ref(), [i64::schema(), String::schema(), i32::schema()]);
    }
    assert_eq!(server.lines().len(), 3);
}

#[test]
fn a_plain_reference_is_in_the_context_of_the_schema_that_holds_it() {
    // The subject that is asked for, the one in the reply, the reference, and where that leads.
    let cases = [
        (":.eu:s", None, "a", "%3A.eu%3A"),
        (":.eu:", None, "a", "%3A.eu%3A"),
        ("s", Some(":.eu:s"), "a", "%3A.eu%3A"),
        (":.eu:s", Some("s"), "a", "%3A.eu%3A"),
        (":.eu:s", None, ":.us:a", "%3A.us%3A"),
        ("s", Some("s"), "a", ""),
        (":.:s", None, "a", ""),
    ];
    for (asked, told, reference, context) in cases {
        let refer = |name, subject| json!([{ "name": name, "subject": subject, "version": 1 }]);
        let a = r#"{"type":"record","name":"A","fields":[{"name":"b","type":"B"}]}"#;
        let server = Server::start(move |_, earlier| {
            ok(&match earlier % 3 {
                0 => json!({
                    "id": 1, "version": 1, "subject": told,
                    "schema": "[\"A\"]", "references": refer("A", reference),
                }),
                1 => json!({ "schema": a, "references": refer("B", "b") }),
                _ => json!({ "schema": r#"{"type":"fixed","name":"B","size":1}"# }),
            })
        });
        client(&server).for_subject(asked).schema(SchemaId::Id(1)).unwrap().unwrap();
        client(&server).latest(asked).unwrap();
        let routes =
            ["a", "b"].map(|name| format!("GET /subjects/{context}{name}/versions/1?deleted=true"));
        assert_eq!([&server.lines()[1..3], &server.lines()[4..]], [&routes; 2], "{asked}");
    }
}

#[test]
fn a_producer_names_the_context_of_its_subjects() {
    let server = Server::start(|_, _| ok(&json!({ "id": 7 })));
    for context in ["eu", ".eu", ":.eu:"] {
        client(&server).encoder::<i32>(Subject::value_of("t").in_context(context)).unwrap();
    }
    assert_eq!(server.lines(), ["POST /subjects/%3A.eu%3At-value/versions"; 3]);
}
