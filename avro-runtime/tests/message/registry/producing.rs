//! Registering with references, writing under the newest version, and the rules of data contracts.

use std::fs;

use avro_runtime::message::registry::{EncoderOptions, Registering, Rules, Subject};
use avro_runtime::message::{SchemaId, SchemaSource};
use avro_runtime::prelude::*;
use avro_runtime::value::{self, Value};
use avro_runtime::{ErrorKind, Result, Schema};
use serde_json::json;

use super::server::{Server, failure, ok};
use super::{builder, client, consume};
use crate::{assert_error, message, schema};

/// Compiles `main.avdl`, which imports `parts.avdl`.
fn with_imports(main: &str, parts: &str) -> Schema {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("main.avdl");
    fs::write(&path, format!("namespace n; schema Order; import idl \"parts.avdl\"; {main}"))
        .unwrap();
    fs::write(folder.path().join("parts.avdl"), format!("namespace n; {parts}")).unwrap();
    avro_idl::Compiler::new().compile([path]).unwrap().main_schema().unwrap()
}

#[test]
fn imports_are_registered_first_and_referred_to() {
    let order = with_imports(
        "record Line { Money price; } record Order { Line line; Unit unit; Money total; }",
        "record Money { Unit unit; union { null, Money } was; } enum Unit { EUR } enum Unused { A }",
    );
    // As in older registries, only a look-up tells the version.
    let server = Server::start(|request, earlier| match request.line.contains("/versions") {
        true => ok(&json!({ "id": 7 })),
        false => ok(&json!({ "id": 7, "version": earlier })),
    });
    let registry = builder(&server.url).normalize(true).build().unwrap();
    assert_eq!(registry.register_with_references(":.eu:s", &order).unwrap().id, 7);

    let routes = ["n.Unit/versions", "n.Unit", "n.Money/versions", "n.Money", "s/versions"];
    let lines = routes.map(|route| format!("POST /subjects/%3A.eu%3A{route}?normalize=true"));
    assert_eq!(server.lines(), lines);
    let [unit, money, root] = [0, 2, 4].map(|index| server.requests()[index].body.clone());
    let refer = |name, version| json!({ "name": name, "subject": name, "version": version });
    assert_eq!(unit.get("references"), None);
    assert_eq!(money["references"], json!([refer("n.Unit", 1)]));
    assert_eq!(root["references"], json!([refer("n.Unit", 1), refer("n.Money", 3)]));
    let [unit, money, root] = [&unit, &money, &root].map(|body| body["schema"].as_str().unwrap());
    assert!(!root.contains("EUR") && !money.contains("EUR") && root.contains("price"));
    let limits = avro_runtime::Limits::DEFAULT;
    assert_eq!(Schema::parse_with_references(root, &[unit, money], &limits).unwrap(), order);
}

#[test]
fn imports_that_contain_each_other_are_refused_before_any_request() {
    let parts = "enum E { X } record A { E e; array<B> b; } record B { array<A> a; }";
    let server = Server::start(|_, _| ok(&json!({ "id": 7 })));
    let order = with_imports("record Order { A a; }", parts);
    let outcome = client(&server).register_with_references("s", &order);
    assert_error(outcome, ErrorKind::Schema, "`n.A` can't be registered before");
    assert_eq!(server.lines(), [""; 0]);
}

#[test]
#[cfg(feature = "macros")]
fn the_records_of_a_rust_enum_can_be_references() {
    let server = Server::start(|_, _| ok(&json!({ "id": 7, "version": 1 })));
    for (way, route) in [(Registering::Automatic, "/versions"), (Registering::LookUp, "")] {
        let options = EncoderOptions::new().registering(way).references(true);
        let subject = Subject::named("s");
        client(&server).encoder_with_options::<crate::typed::Event>(subject, options).unwrap();
        let lines =
            ["shop.Paid", "shop.Shipped", "s"].map(|s| format!("POST /subjects/{s}{route}"));
        assert!(server.lines().ends_with(&lines), "{:?}", server.lines());
        let union = server.requests().pop().unwrap().body;
        assert_eq!(union["schema"], r#"["shop.Paid","shop.Shipped"]"#);
    }
}

/// Writes the `datum` of the schema `own` under a subject whose newest version is `latest`.
fn under_latest(own: &str, latest: &str, datum: &[u8]) -> Result<Vec<u8>> {
    let stored = json!({ "id": 7, "version": 2, "schema": schema(latest).to_json() });
    let server = Server::with_routes([("GET /subjects/s/versions/latest", stored)]);
    let (own, options) = (schema(own), EncoderOptions::new().registering(Registering::Latest));
    let value = value::Reader::new(&own).decode(datum)?;
    let encoder =
        client(&server).encoder_with_writer::<Value, _>(Subject::named("s"), options, own);
    encoder?.encode_to_vec(&value)
}

#[test]
fn the_newest_version_is_used_if_nothing_is_lost() {
    let cases: [(_, _, &[u8], &[u8]); 8] = [
        ("schema int;", "schema union { string, int };", &[6], &[2, 6]),
        ("schema bytes;", "schema union { null, bytes };", b"\x02a", b"\x02\x02a"),
        ("schema union { int, null };", "schema union { null, string, int };", &[0, 6], &[4, 6]),
        ("schema int;", "schema double;", &[2], &1.0_f64.to_le_bytes()),
        ("enum E { A, B }", "enum E { C, B, A }", &[0], &[4]),
        (
            "record R { int a; int b; }",
            "record R { long b; int c = 3; int a; }",
            &[2, 4],
            &[4, 6, 2],
        ),
        ("record R { array<int> a; }", "record R { array<int?> a; }", &[2, 6, 0], &[2, 2, 6, 0]),
        ("record R { int a; }", "record R { int @aliases([\"a\"]) b; }", &[2], &[2]),
    ];
    for (own, latest, datum, expected) in cases {
        assert_eq!(under_latest(own, latest, datum).unwrap(), message(7, expected), "{latest}");
    }
}

#[test]
fn the_newest_version_is_refused_with_the_place_of_a_loss() {
    let cases = [
        ("record R { int a; }", "record R { int b = 0; }", "there is no field `R.a`"),
        ("record R { int a; }", "record R { int a; int b; }", "`b`"),
        ("record R { long a; }", "record R { double a; }", "`R.a` is `double` there"),
        ("record R { int a; }", "record R { union { float, long } a; }", "can't hold every `int`"),
        ("record R { int a; }", "record R { date a; }", "`R.a` is `date`"),
        ("record R { int? a; }", "record R { int a; }", "can't hold every `null`"),
        ("enum E { A, B }", "enum E { A } = A;", "no symbol `B`"),
        ("record R { int a; }", "schema union { S }; record S { int a; }", "every `R`"),
    ];
    for (own, latest, words) in cases {
        let error = assert_error(under_latest(own, latest, &[0]), ErrorKind::Incompatible, words);
        assert!(error.to_string().contains("at version 2"), "{error}");
    }
}

#[test]
#[cfg(feature = "macros")]
fn a_rust_type_gets_the_index_of_its_branch_in_the_newest_union() {
    use crate::typed::{Event, Paid, Shipped, events};

    let union = format!("[\"null\",{},{}]", Shipped::schema().to_json(), Paid::schema().to_json());
    let server = Server::start(move |_, _| ok(&json!({ "id": 7, "version": 1, "schema": union })));
    let (registry, subject) = (client(&server), Subject::named("s"));
    let options = EncoderOptions::new().registering(Registering::Latest);
    let paid = registry.encoder_with_options::<Paid>(subject.clone(), options).unwrap();
    assert_eq!(paid.encode_to_vec(&Paid { cents: 3 }).unwrap(), message(7, &[4, 6]));
    let any = registry.encoder_with_options::<Event>(subject, options).unwrap();
    let written = events().map(|event| any.encode_to_vec(&event).unwrap());
    assert_eq!(written, [message(7, &[4, 6]), message(7, b"\x02\x08Oslo")]);
}

#[test]
fn values_of_a_union_are_written_record_by_record() {
    let union = schema("schema union { A, B }; record A { int a; } record B { string b; }");
    let server = Server::start(|_, earlier| ok(&json!({ "id": earlier + 1 })));
    let value = value::Reader::new(&union).decode(b"\x02\x02x").unwrap();
    let (subject, options) = (Subject::record(), EncoderOptions::new());
    let encoder = client(&server).encoder_with_writer::<Value, _>(subject, options, union).unwrap();
    assert_eq!(encoder.encode_to_vec(&value).unwrap(), message(2, b"\x02x"));
    let mut bare = Vec::new();
    assert_eq!(encoder.encode_with_header(&value, &mut bare).unwrap(), message(2, &[]));
    assert_eq!(bare, b"\x02x");
}

#[test]
fn rules_are_refused_where_the_result_would_be_wrong_or_on_request() {
    let rule = |kind, mode| json!([{ "name": "pii", "kind": kind, "mode": mode }]);
    // The rules, and whether they allow reading and writing by default.
    let cases = [
        (json!({ "domainRules": rule("TRANSFORM", "WRITEREAD") }), true, false),
        (json!({ "domainRules": [{ "name": "pii", "type": "ENCRYPT" }] }), true, false),
        (json!({ "domainRules": rule("TRANSFORM", "READ") }), true, true),
        (json!({ "domainRules": rule("CONDITION", "WRITE"), "encodingRules": null }), true, true),
        (json!({ "migrationRules": rule("TRANSFORM", "UPGRADE") }), true, true),
        (json!({ "encodingRules": rule("TRANSFORM", "WRITEREAD") }), false, false),
    ];
    for (rules, may_read, may_write) in cases {
        let stored = json!({ "id": 1, "version": 1, "schema": "\"int\"", "ruleSet": rules });
        let server = Server::start(move |_, _| ok(&stored));
        let policies = [
            (Rules::default(), may_read, may_write),
            (Rules::Refuse, false, false),
            (Rules::Ignore, true, true),
        ];
        for (policy, may_read, may_write) in policies {
            let check = |outcome: Result<()>, is_allowed| match is_allowed {
                true => outcome.unwrap(),
                false => drop(assert_error(outcome, ErrorKind::Unsupported, "the rule \"pii\"")),
            };
            let registry = builder(&server.url).rules(policy).build().unwrap();
            check(consume(&registry).map(drop), may_read);
            for way in [Registering::Automatic, Registering::LookUp, Registering::Latest] {
                let options = EncoderOptions::new().registering(way);
                let encoder = registry.encoder_with_options::<i32>(Subject::named("s"), options);
                check(encoder.map(drop), may_write);
            }
            registry.latest("s").and_then(|_| registry.register("s", i32::schema())).unwrap();
        }
    }
}

#[test]
fn a_disabled_rule_does_not_count() {
    let rules = json!({ "encodingRules": [{ "name": "pii", "disabled": true }] });
    let server = Server::start(move |_, _| ok(&json!({ "schema": "\"int\"", "ruleSet": rules })));
    let registry = builder(&server.url).rules(Rules::Refuse).build().unwrap();
    assert!(registry.schema(SchemaId::Id(1)).unwrap().is_some());
}

#[test]
fn a_subject_has_its_own_level_or_the_registrys() {
    let server = Server::start(|request, _| match &*request.line {
        "GET /config/own?defaultToGlobal=true" => {
            ok(&json!({ "compatibilityLevel": "FULL_TRANSITIVE" }))
        }
        "GET /config" => ok(&json!({ "compatibility": "NONE" })),
        _ => failure(404, 40408, "no level of its own"),
    });
    let levels =
        ["own", "other"].map(|subject| client(&server).level(subject).unwrap().to_string());
    assert_eq!(levels, ["FULL_TRANSITIVE", "NONE"]);
}

#[test]
fn registration_is_checked_by_the_route_that_the_registry_has() {
    let server = Server::start(|request, _| match request.line.split('?').next().unwrap() {
        "POST /compatibility/subjects/confluent/versions"
        | "POST /compatibility/subjects/apicurio/versions/1"
        | "POST /compatibility/subjects/karapace/versions/latest" => {
            ok(&json!({ "is_compatible": false }))
        }
        "POST /compatibility/subjects/apicurio/versions/latest" => {
            ok(&json!({ "is_compatible": true }))
        }
        "GET /config/apicurio" => ok(&json!({ "compatibilityLevel": "FULL_TRANSITIVE" })),
        "GET /subjects/apicurio/versions" => ok(&json!([1, 2])),
        "POST /compatibility/subjects/new/versions/latest" => failure(404, 40402, "no version"),
        _ => failure(404, 404, "no such route"),
    });
    let check = |subject| client(&server).check_registration(subject, i32::schema());
    let verdicts = ["confluent", "karapace", "apicurio", "new"]
        .map(|subject| check(subject).unwrap().is_compatible);
    assert_eq!(verdicts, [false, false, false, true]);
    assert_error(check("elsewhere"), ErrorKind::Refused, "check the URL");
}
