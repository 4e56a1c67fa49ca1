//! Several URLs, OAuth, and Apicurio's own API.

use avro_runtime::ErrorKind;
use avro_runtime::message::registry::{OAuth, Registry};
use avro_runtime::message::{SchemaId, SchemaSource};
use serde_json::json;

use super::server::{Server, failure, ok, response};
use super::{an_int, builder, consume};
use crate::assert_error;

#[test]
fn after_an_outage_the_next_url_is_asked_and_kept() {
    let (down, up) = (Server::start(|_, _| failure(503, 503, "")), Server::start(|_, _| an_int()));
    let urls = format!("{}, {}", down.url, up.url.replace("://", "://me:a,b@"));
    let registry = builder(&urls).retries(0).build().unwrap();
    for id in 1..=3 {
        registry.schema(SchemaId::Id(id)).unwrap().unwrap();
    }
    assert_eq!((down.lines().len(), up.lines().len()), (1, 3));
    assert_eq!(down.requests()[0].header("authorization"), None);
    assert_eq!(up.requests()[0].header("authorization"), Some("Basic bWU6YSxi"));
}

#[test]
fn each_retry_asks_every_url_and_a_refusal_asks_no_other() {
    let [first, second] = [(); 2].map(|()| Server::start(|_, _| failure(503, 503, "")));
    let registry = builder(&format!("{},{}", first.url, second.url)).retries(1).build().unwrap();
    assert_error(consume(&registry), ErrorKind::Unavailable, "after 4 attempts");

    let refusing = Server::start(|_, _| failure(401, 401, ""));
    let registry = builder(&format!("{},{}", refusing.url, second.url)).build().unwrap();
    assert_error(consume(&registry), ErrorKind::Refused, &refusing.url);
    assert_eq!((first.lines().len(), second.lines().len()), (2, 2));
}

fn with_oauth(registry: &Server, issuer: &Server) -> Registry {
    let oauth = OAuth::new(&format!("{}/token", issuer.url), "me", "s3cret&").scope("read write");
    assert!(!format!("{oauth:?}").contains("s3cret"));
    builder(&registry.url).oauth(oauth).build().unwrap()
}

fn issuer(lifetime: serde_json::Value) -> Server {
    Server::start(move |_, n| {
        ok(&json!({ "access_token": format!("t{n}"), "expires_in": lifetime }))
    })
}

fn tokens_sent(server: &Server) -> Vec<String> {
    let requests = server.requests().into_iter();
    requests
        .map(|request| request.header("authorization").unwrap().replace("Bearer ", ""))
        .collect()
}

#[test]
fn a_token_is_kept_until_it_is_near_its_end() {
    let cases = [
        (json!(3600), ["t0", "t0"]),
        (json!(null), ["t0", "t0"]),
        (json!(u64::MAX), ["t0", "t0"]),
        (json!(0), ["t0", "t1"]),
        (json!("0"), ["t0", "t1"]),
    ];
    for (lifetime, expected) in cases {
        let (server, issuer) = (Server::start(|_, _| an_int()), issuer(lifetime));
        let registry = with_oauth(&server, &issuer);
        for id in [1, 2] {
            registry.schema(SchemaId::Id(id)).unwrap().unwrap();
        }
        assert_eq!(tokens_sent(&server), expected);
        let asked = &issuer.requests()[0];
        assert_eq!(asked.line, "POST /token");
        // `me:s3cret%26`
        assert_eq!(asked.header("authorization"), Some("Basic bWU6czNjcmV0JTI2"));
        let form = asked.body.as_str().unwrap().replace("%20", "+");
        assert_eq!(form, "grant_type=client_credentials&scope=read+write");
    }
}

#[test]
fn a_token_that_is_refused_is_replaced_once() {
    let revoking = Server::start(|_, n| if n == 0 { failure(401, 401, "") } else { an_int() });
    assert_eq!(consume(&with_oauth(&revoking, &issuer(json!(3600)))).unwrap(), 21);
    assert_eq!(tokens_sent(&revoking), ["t0", "t1"]);

    let refusing = Server::start(|_, _| failure(401, 401, "t1 is wrong"));
    let outcome = consume(&with_oauth(&refusing, &issuer(json!(3600))));
    assert_error(outcome, ErrorKind::Refused, "*** is wrong");
    assert_eq!(refusing.lines().len(), 2);
}

#[test]
fn an_issuers_failure_is_told_without_secrets() {
    let cases = [
        (response(401, "", r#"{"error":"invalid s3cret&"}"#), ErrorKind::Refused, "invalid ***"),
        (response(200, "", r#"{"token":"s3cret"}"#), ErrorKind::Refused, "no `access_token`"),
        (response(503, "", "s3cret"), ErrorKind::Unavailable, "asking for an OAuth token"),
    ];
    let server = Server::start(|_, _| an_int());
    for (answer, kind, words) in cases {
        let issuer = Server::start(move |_, _| answer.clone());
        let error = assert_error(consume(&with_oauth(&server, &issuer)), kind, words);
        assert!(!error.to_string().contains("s3cret") && !error.is_poison(), "{error}");
    }
    assert_eq!(server.lines(), [""; 0]);
    let no_url = builder(&server.url).oauth(OAuth::new("token", "", "")).build();
    assert_error(no_url, ErrorKind::Refused, "token URL");
}

#[test]
fn a_proxy_can_be_set() {
    let (server, proxy) =
        (Server::start(|_, _| an_int()), Server::start(|_, _| response(403, "", "")));
    let through = |proxy| builder(&server.url).retries(0).proxy(proxy).build();
    assert!(consume(&through(Some(&proxy.url)).unwrap()).is_err());
    assert_eq!((server.lines().len(), proxy.lines().len()), (0, 1));
    assert_eq!(consume(&through(None).unwrap()).unwrap(), 21);
    let socks = proxy.url.replace("http", "socks5");
    assert_error(through(Some(&socks)), ErrorKind::Refused, "the proxy is no http://");
}

#[test]
fn apicurios_ids_are_looked_up_in_its_own_api() {
    let references = json!([{ "name": "F", "groupId": null, "artifactId": "a/b", "version": "1" }]);
    let server = Server::start(move |request, _| {
        match request.line.strip_prefix("GET /r/apis/registry/v2").unwrap() {
            "/ids/globalIds/1" => ok(&json!("int")),
            "/ids/contentIds/1/" => ok(&json!(["F"])),
            "/ids/contentIds/1/references" => ok(&references),
            "/groups/default/artifacts/a%2Fb/versions/1" => {
                ok(&json!({ "type": "fixed", "name": "F", "size": 2 }))
            }
            _ => response(404, "", r#"{"error_code":404,"name":"ArtifactNotFoundException"}"#),
        }
    });
    let registry = builder(&format!("{}/r/apis/ccompat/v7", server.url)).build().unwrap();
    let text = |id| registry.schema(id).unwrap().map(|schema| schema.canonical_form());
    assert_eq!(text(SchemaId::ApicurioGlobal(1)).unwrap(), "\"int\"");
    assert!(text(SchemaId::ApicurioContent(1)).unwrap().contains("\"size\":2"));
    assert_eq!(text(SchemaId::ApicurioGlobal(2)), None);

    let other = builder(&server.url).build().unwrap().schema(SchemaId::ApicurioGlobal(1));
    assert_error(other, ErrorKind::Refused, "/apis/ccompat/v7");
}
