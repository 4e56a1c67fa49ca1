//! Registering, a subject's level, contexts, rules and logins, against a stand-in for a registry.

use std::fs;

use serde_json::json;

use crate::Run;
use crate::server::{Server, failure, ok};

const V1: &str = "record R { int a; }";
const V2: &str = "record R { int a; int b; }";
/// It reads the second version but not the first, and neither reads it.
const NEW: &str = "record R { long a; int b; }";

fn avroc(server: &Server, line: &str, stdin: impl AsRef<[u8]>) -> Run {
    crate::message::avroc(&format!("{line} --registry {}", server.url), stdin)
}

#[test]
fn compat_follows_the_subjects_level_unless_a_mode_is_given() {
    let cases =
        [("BACKWARD", 0), ("BACKWARD_TRANSITIVE", 1), ("FORWARD", 1), ("FULL", 1), ("NONE", 0)];
    for (level, status) in cases {
        let version = |text: &str| {
            let schema = text.parse::<avro_idl::Schema>().unwrap().to_json();
            json!({ "id": 1, "version": 1, "schema": schema })
        };
        let server = Server::with_routes([
            ("GET /config/s?defaultToGlobal=true", json!({ "compatibilityLevel": level })),
            ("GET /subjects/s/versions", json!([1, 2])),
            ("GET /subjects/s/versions/1", version(V1)),
            ("GET /subjects/s/versions/2", version(V2)),
        ]);
        avroc(&server, "compat --subject s -", NEW).assert_fails(status, &format!("is {level}"));
        avroc(&server, "compat --subject s --mode backward -", NEW).assert_fails(1, "breaking");
    }
}

#[test]
fn a_new_subject_is_compatible_but_a_wrong_url_is_not() {
    let empty = Server::start(|_, _| failure(404, 40401, "Subject not found"));
    avroc(&empty, "compat --subject s -", NEW).assert_fails(0, "no version of `s`");
    let other = Server::start(|_, _| failure(404, 404, "Not found"));
    avroc(&other, "compat --subject s -", NEW).assert_fails(1, "check the URL");
}

#[test]
fn register_prints_the_id_and_a_dry_run_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let order = folder.path().join("order.avdl");
    fs::write(&order, "import idl \"money.avdl\"; record Order { Money total; }").unwrap();
    fs::write(folder.path().join("money.avdl"), "record Money { long cents; }").unwrap();
    let server = Server::start(|request, _| match &*request.line {
        line if line.contains("/compatibility/subjects/strict/") => {
            ok(&json!({ "is_compatible": false, "messages": ["a field is \u{1b}missing"] }))
        }
        line if line.contains("/compatibility/") => ok(&json!({ "is_compatible": true })),
        line if line.contains("/versions") || line.ends_with("/known") => {
            ok(&json!({ "id": 7, "version": 1 }))
        }
        _ => failure(404, 40401, "Subject not found"),
    });
    let register =
        |options: &str| avroc(&server, &format!("register {options} {}", order.display()), "");

    let dry = register("--subject s --dry-run --references");
    assert_eq!(dry.text(), "");
    assert!(dry.stderr.contains("`Money` would accept") && dry.stderr.contains("`s` would accept"));
    assert_eq!(register("--subject known --dry-run").text(), "7\n");
    let refused = register("--subject strict --dry-run");
    refused.assert_fails(1, "help: a field is");
    assert!(!refused.stderr.contains('\u{1b}'));
    let before = server.lines();
    assert!(!before.iter().any(|line| line.ends_with("/versions")));

    assert_eq!(register("--subject s --normalize").text(), "7\n");
    assert_eq!(register("--subject s --references").text(), "7\n");
    let routes = ["s/versions?normalize=true", "Money/versions", "s/versions"];
    assert_eq!(
        server.lines()[before.len()..],
        routes.map(|route| format!("POST /subjects/{route}"))
    );
    register("--dry-run").assert_fails(2, "--subject");
}

#[test]
fn the_subject_and_extra_headers_go_with_each_id() {
    let route = "GET /schemas/ids/1?subject=%3A.eu%3As";
    let server = Server::with_routes([(route, json!({ "schema": "\"int\"" }))]);
    let options = "--subject :.eu:s --registry-header target-sr-cluster:lsrc-1";
    assert_eq!(avroc(&server, &format!("fragtojson {options}"), [0, 0, 0, 0, 1, 10]).text(), "5\n");
    avroc(&server, &format!("explain {options}"), [0, 0, 0, 0, 1, 10]).text();
    let written = avroc(&server, &format!("jsontofrag --schema-id 1 {options}"), "5");
    assert_eq!(written.bytes(), [0, 0, 0, 0, 1, 10]);
    assert_eq!(server.requests()[0].header("target-sr-cluster"), Some("lsrc-1"));

    let wrong = avroc(&server, "fragtojson --registry-header s3cret", "");
    wrong.assert_fails(2, "NAME: VALUE");
    assert!(!wrong.stderr.contains("s3cret"));
}

#[test]
fn nothing_is_written_in_the_clear_under_a_rule_that_encrypts() {
    let rules =
        json!({ "domainRules": [{ "name": "pii", "kind": "TRANSFORM", "type": "ENCRYPT" }] });
    let stored = json!({ "id": 1, "version": 1, "schema": "\"int\"", "ruleSet": rules });
    let server = Server::start(move |_, _| ok(&stored));
    for id in ["--subject s", "--subject s --schema \"int\"", "--schema-id 1"] {
        avroc(&server, &format!("jsontofrag {id}"), "5").assert_fails(1, "--registry-rules ignore");
        let written =
            avroc(&server, &format!("jsontofrag {id} --registry-rules ignore"), "5").bytes();
        assert_eq!(avroc(&server, "fragtojson", &written).text(), "5\n");
        avroc(&server, "fragtojson --registry-rules refuse", &written).assert_fails(1, "\"pii\"");
    }
}

#[test]
fn the_login_is_exchanged_for_an_oauth_token() {
    let issuer = Server::start(|_, _| ok(&json!({ "access_token": "t" })));
    let server = Server::start(|_, _| ok(&json!({ "schema": "\"int\"" })));
    let line = format!("fragtojson --registry-token-url {} --registry-scope read", issuer.url);
    avroc(&server, &line, "").assert_fails(2, "CLIENT_ID:SECRET");
    let run = avroc(&server, &format!("{line} AVROC_REGISTRY_LOGIN=me:s3cret"), [0; 6]);
    assert_eq!(run.text(), "0\n");
    assert_eq!(issuer.requests()[0].body, "grant_type=client_credentials&scope=read");
    assert_eq!(server.requests()[0].header("authorization"), Some("Bearer t"));
}
