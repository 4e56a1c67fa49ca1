//! Schemas that are spread over several subjects.

use avro_runtime::message::{SchemaId, SchemaSource};
use avro_runtime::{ErrorKind, Limits};
use serde_json::{Value, json};

use super::server::{Server, failure, ok};
use super::{builder, client, consume};
use crate::assert_error;

const ROOT: &str = "GET /schemas/ids/1";

/// A record with an optional field of each of `uses`, which are subjects of their own.
fn record(name: &str, uses: &[&str]) -> Value {
    let field = |used: &&str| json!({ "name": used.to_lowercase(), "type": ["null", used] });
    let reference = |used| json!({ "name": used, "subject": format!("x/{used}"), "version": 1 });
    let fields: Vec<_> = uses.iter().map(field).collect();
    json!({
        "schema": json!({ "type": "record", "name": name, "fields": fields }).to_string(),
        "references": uses.iter().map(reference).collect::<Vec<_>>(),
    })
}

fn route(name: &str) -> String {
    format!("GET /subjects/x%2F{name}/versions/1?deleted=true")
}

#[test]
fn each_reference_is_fetched_once_even_in_a_diamond_or_a_cycle() {
    for last in [record("D", &[]), record("D", &["B"])] {
        let server = Server::with_routes([
            (ROOT.into(), record("A", &["B", "C"])),
            (route("B"), record("B", &["D"])),
            (route("C"), record("C", &["D"])),
            (route("D"), last),
        ]);
        let schema = client(&server).schema(SchemaId::Id(1)).unwrap().unwrap();
        assert_eq!(schema.canonical_form().matches(r#""type":"record""#).count(), 4);
        assert_eq!(server.lines().len(), 4);
    }
}

#[test]
fn of_two_versions_of_a_type_the_first_that_is_reached_wins() {
    let second = json!({ "name": "D", "subject": "x/D", "version": 2 });
    for (position, has_second) in [(0, true), (1, false)] {
        let mut root = record("A", &["B", "D"]);
        let references = root["references"].as_array_mut().unwrap();
        references.pop();
        references.insert(position, second.clone());
        let server = Server::with_routes([
            (ROOT.into(), root),
            (route("B"), record("B", &["D"])),
            (route("D"), record("D", &[])),
            (
                route("D").replace("/1", "/2"),
                json!({ "schema": r#"{"type":"fixed","name":"D","size":2}"# }),
            ),
        ]);
        let schema = client(&server).schema(SchemaId::Id(1)).unwrap().unwrap();
        assert_eq!(schema.canonical_form().contains("fixed"), has_second);
        assert_eq!(server.lines().len(), 3);
    }
}

#[test]
fn a_missing_reference_is_named() {
    let server = Server::with_routes([(ROOT, record("A", &["B"]))]);
    let error = assert_error(consume(&client(&server)), ErrorKind::Schema, "following a reference");
    assert!(error.to_string().contains("/subjects/x%2FB/versions/1"), "{error}");
}

#[test]
fn an_outage_at_a_reference_is_still_an_outage() {
    let server =
        Server::start(|_, n| if n == 0 { ok(&record("A", &["B"])) } else { failure(503, 503, "") });
    assert_error(consume(&client(&server)), ErrorKind::Unavailable, "following a reference");
}

#[test]
fn an_endless_web_ends_at_a_count_or_a_size() {
    let endless = |width: usize| {
        Server::start(move |_, n| {
            let uses: Vec<_> = (0..width).map(|index| format!("R{n}_{index}")).collect();
            ok(&record("R", &uses.iter().map(String::as_str).collect::<Vec<_>>()))
        })
    };
    let server = endless(100);
    assert_error(consume(&client(&server)), ErrorKind::Schema, "more than 1000 others");
    assert_eq!(server.lines().len(), 11);

    let (server, mut limits) = (endless(1), Limits::default());
    limits.schema_size = 1000;
    let registry = builder(&server.url).limits(limits).build().unwrap();
    assert_error(consume(&registry), ErrorKind::Limit, "with its references");
    assert!(server.lines().len() < 20);
}
