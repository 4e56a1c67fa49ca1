//! What is sent for each call, and what is made of the answer.

use avro_runtime::ErrorKind;
use avro_runtime::message::registry::{EncoderOptions, Registering, Subject};
use avro_runtime::message::{Decoder, SchemaId, SchemaSource};
use avro_runtime::prelude::*;
use serde_json::json;

use super::server::{Server, failure, ok};
use super::{an_int, builder, client, consume};
use crate::{assert_error, message};

const GUID: &str = "01020304-0506-0708-090a-0b0c0d0e0f10";

#[test]
fn a_schema_is_fetched_once_by_id_or_guid() {
    let server = Server::start(|_, _| an_int());
    let registry = client(&server);
    let by_guid: Vec<u8> = [1].into_iter().chain(1..=16).chain([42]).collect();
    for _ in 0..3 {
        assert_eq!(consume(&registry).unwrap(), 21);
        assert_eq!(Decoder::<i32>::new(registry.clone()).unwrap().decode(&by_guid).unwrap(), 21);
    }
    assert_eq!(server.lines(), ["GET /schemas/ids/1".into(), format!("GET /schemas/guids/{GUID}")]);
    let accepted = server.requests()[0].header("accept").unwrap().to_owned();
    assert!(accepted.starts_with("application/vnd.schemaregistry.v1+json"));
}

#[test]
fn an_id_that_no_registry_can_have_costs_no_request() {
    let server = Server::start(|_, _| an_int());
    for id in [SchemaId::Id(1 << 31), SchemaId::Fingerprint(1)] {
        assert!(client(&server).schema(id).unwrap().is_none());
    }
    assert_eq!(server.lines(), [""; 0]);
}

#[test]
fn a_path_in_the_url_comes_before_each_route() {
    let server = Server::start(|_, _| an_int());
    for path in ["/apis/ccompat/v7", "/apis/ccompat/v7/", "/apis/ccompat/v7\r\n"] {
        consume(&builder(&format!("{}{path}", server.url)).build().unwrap()).unwrap();
    }
    assert_eq!(server.lines(), ["GET /apis/ccompat/v7/schemas/ids/1"; 3]);
}

#[test]
fn each_call_by_subject_has_its_route() {
    let stored =
        |version| json!({ "id": 7, "guid": GUID, "version": version, "schema": "\"int\"" });
    let server = Server::with_routes([
        ("POST /subjects/s/versions", json!({ "id": 7 })),
        ("POST /subjects/s", stored(2)),
        ("GET /subjects/s/versions", json!([3, 1, 2])),
        ("GET /subjects/s/versions/2", stored(2)),
        ("GET /subjects/s/versions/latest", stored(3)),
        (
            "POST /compatibility/subjects/s/versions/latest?verbose=true",
            json!({ "is_compatible": false, "messages": ["no"] }),
        ),
    ]);
    let (registry, int) = (client(&server), i32::schema());

    let registered = registry.register("s", int).unwrap();
    assert_eq!((registered.id, registered.guid, registered.version), (7, None, None));
    let found = registry.lookup("s", int).unwrap().unwrap();
    assert_eq!((found.id, found.guid, found.version), (7, GUID.parse().ok(), Some(2)));
    assert_eq!(registry.lookup("other", int).unwrap(), None);
    assert_eq!(registry.versions("s").unwrap(), [1, 2, 3]);
    assert_eq!(registry.version("s", 2).unwrap().number, 2);
    let latest = registry.latest("s").unwrap();
    assert_eq!((latest.number, latest.id, latest.schema.fingerprint()), (3, 7, int.fingerprint()));
    assert_error(registry.latest("other"), ErrorKind::UnknownSchema, "/subjects/other/");
    let verdict = registry.check_compatibility("s", int).unwrap();
    assert_eq!((verdict.is_compatible, verdict.messages), (false, vec!["no".to_owned()]));

    for post in server.requests().iter().filter(|request| request.line.starts_with("POST")) {
        assert_eq!(post.body, json!({ "schema": "\"int\"" }));
        assert_eq!(post.header("content-type"), Some("application/vnd.schemaregistry.v1+json"));
    }
}

#[test]
fn a_subject_stays_one_segment_of_the_path() {
    let cases = [
        ("shop.Order-value_1", "shop.Order-value_1"),
        ("a/b", "a%2Fb"),
        (".", "%2E"),
        ("..", "%2E%2E"),
        ("../config", "..%2Fconfig"),
        ("a b+c?d#e%2F;f\\", "a%20b%2Bc%3Fd%23e%252F%3Bf%5C"),
        (":.context:é\r\n", "%3A.context%3A%C3%A9%0D%0A"),
    ];
    let server = Server::start(|_, _| ok(&json!([1])));
    for (subject, segment) in cases {
        client(&server).versions(subject).unwrap();
        assert_eq!(server.lines().pop().unwrap(), format!("GET /subjects/{segment}/versions"));
    }
    assert_error(client(&server).versions(""), ErrorKind::Refused, "can't be empty");
}

#[test]
fn an_encoder_registers_once_and_then_makes_no_request() {
    let server = Server::start(|_, _| ok(&json!({ "id": 7, "guid": GUID })));
    let registry = client(&server);
    for subject in [Subject::value_of("t"), Subject::key_of("t"), Subject::named("t")] {
        let encoder = registry.encoder::<i32>(subject).unwrap();
        assert_eq!(encoder.encode_to_vec(&1).unwrap(), message(7, &[2]));
        assert_eq!(encoder.encode_to_vec(&2).unwrap(), message(7, &[4]));
    }
    let routes = ["t-value", "t-key", "t"].map(|name| format!("POST /subjects/{name}/versions"));
    assert_eq!(server.lines(), routes);

    let options = EncoderOptions::new().guid(true);
    let encoder = registry.encoder_with_options::<i32>(Subject::named("t"), options).unwrap();
    let header = encoder.encode_with_header(&1, &mut Vec::new()).unwrap();
    assert_eq!(header, SchemaId::Guid(GUID.parse().unwrap()).to_bytes());
}

#[test]
fn without_automatic_registration_nothing_is_registered() {
    let stored = json!({ "id": 7, "version": 2, "schema": r#"{"type":"int","note":"x"}"# });
    let server = Server::with_routes([
        ("POST /subjects/s", stored.clone()),
        ("GET /subjects/s/versions/latest", stored),
    ]);
    let (registry, s) = (client(&server), Subject::named("s"));
    let [look_up, latest] = [Registering::LookUp, Registering::Latest]
        .map(|way| EncoderOptions::new().registering(way));

    for options in [look_up, latest] {
        let encoder = registry.encoder_with_options::<i32>(s.clone(), options).unwrap();
        assert_eq!(encoder.encode_to_vec(&1).unwrap(), message(7, &[2]));
    }
    let absent = registry.encoder_with_options::<i32>(Subject::named("new"), look_up);
    assert_error(absent, ErrorKind::UnknownSchema, "automatic registration is off");
    let other = registry.encoder_with_options::<i64>(s.clone(), latest);
    assert_error(other, ErrorKind::Incompatible, "at version 2");
    let no_guid = registry.encoder_with_options::<i32>(s, look_up.guid(true));
    assert_error(no_guid, ErrorKind::Unsupported, "no GUID");
    assert!(!server.lines().iter().any(|line| line.ends_with("/versions")));
}

#[test]
#[cfg(feature = "macros")]
fn an_enum_has_a_subject_for_each_record_or_one_for_the_union() {
    use crate::typed::{Event, Paid, Shipped, events};

    let records = [Paid::schema(), Shipped::schema()];
    let by_record = [message(1, &[6]), message(2, b"\x08Oslo")];
    let as_union = [message(1, &[0, 6]), message(1, b"\x02\x08Oslo")];
    let cases: [(_, &[_], &[_], _); 3] = [
        (Subject::record(), &["shop.Paid", "shop.Shipped"], &records, &by_record),
        (Subject::topic_record("t"), &["t-shop.Paid", "t-shop.Shipped"], &records, &by_record),
        (Subject::value_of("t"), &["t-value"], &[Event::schema()], &as_union),
    ];
    for (subject, names, schemas, messages) in cases {
        let server = Server::start(|_, earlier| ok(&json!({ "id": earlier + 1 })));
        let encoder = client(&server).encoder::<Event>(subject).unwrap();
        assert_eq!(events().map(|event| encoder.encode_to_vec(&event).unwrap()), *messages);

        let sent = server.requests().into_iter().map(|request| (request.line, request.body));
        let expected = names.iter().zip(schemas).map(|(name, schema)| {
            (format!("POST /subjects/{name}/versions"), json!({ "schema": schema.to_json() }))
        });
        assert_eq!(sent.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_subject_by_record_needs_a_name() {
    let server = Server::start(|_, _| ok(&json!({ "id": 7 })));
    let encoder = client(&server).encoder::<Option<[u8; 4]>>(Subject::record());
    assert_error(encoder, ErrorKind::Schema, "`null` has no name");
    assert_eq!(server.lines(), [""; 0]);
}

#[test]
fn a_rejected_schema_comes_with_the_registrys_reason() {
    let cases = [
        (409, 409, ErrorKind::Incompatible),
        (422, 42201, ErrorKind::Schema),
        (422, 42205, ErrorKind::Refused),
    ];
    for (status, code, kind) in cases {
        let server = Server::start(move |_, _| failure(status, code, "because"));
        let outcome = client(&server).register("s", i32::schema());
        assert_error(outcome, kind, &format!("(error code {code}): \"because\""));
        assert_eq!(server.lines().len(), 1);
    }
}
