//! Credentials go to the registry and nowhere else, and a server's text stays text.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use avro_runtime::ErrorKind;
use avro_runtime::message::registry::{Registry, RegistryBuilder};

use super::server::{Server, failure, response};
use super::{an_int, builder, client, consume};
use crate::assert_error;

/// `me:s3cret/+@`
const BASIC: &str = "Basic bWU6czNjcmV0LytA";

/// Each way to give credentials, and the header that it makes.
fn logins(server: &Server) -> [(RegistryBuilder, &'static str); 5] {
    let with_user = |user| builder(&server.url.replace("://", &format!("://{user}@")));
    [
        (builder(&server.url).basic_auth("me", "s3cret/+@"), BASIC),
        (with_user("me:s3cret%2F+@"), BASIC),
        (with_user("other:s3cret").basic_auth("me", "s3cret/+@"), BASIC),
        (builder(&server.url).bearer_token("s3cret\n"), "Bearer s3cret"),
        (builder(&server.url).header("Authorization", "Key s3cret"), "Key s3cret"),
    ]
}

#[track_caller]
fn assert_discreet(text: &str) {
    assert!(!text.contains("s3cret") && !text.contains("bWU6"), "{text}");
}

#[test]
fn credentials_are_sent_and_never_shown_even_if_the_server_repeats_them() {
    let server = Server::start(|request, _| {
        failure(401, 401, &format!("no such login: {}", request.header("authorization").unwrap()))
    });
    for (login, header) in logins(&server) {
        assert_discreet(&format!("{login:?}"));
        let registry = login.build().unwrap();
        let error = assert_error(consume(&registry), ErrorKind::Refused, "no such login");
        assert_discreet(&format!("{registry:#?} {error} {error:#?}"));
        assert_eq!(server.requests().pop().unwrap().header("authorization"), Some(header));
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(|_, _| an_int());
    let target = elsewhere.url.replace("://", "://me:s3cret@") + "/next?token=s3cret";
    for status in [301, 302, 303, 307, 308] {
        let location = format!("Location: {target}\r\n");
        let server = Server::start(move |_, _| response(status, &location, ""));
        for (login, _) in logins(&server) {
            let outcome = consume(&login.build().unwrap());
            let error = assert_error(outcome, ErrorKind::Refused, "/next\": redirects are not");
            assert_discreet(&error.to_string());
        }
    }
    assert_eq!(elsewhere.lines(), [""; 0]);
}

#[test]
fn each_attempt_asks_for_a_fresh_token() {
    let server = Server::start(|_, n| if n == 0 { failure(503, 503, "") } else { an_int() });
    let calls = AtomicUsize::new(0);
    let login = builder(&server.url).bearer_token_with(move || {
        match calls.fetch_add(1, Ordering::SeqCst) {
            0 => Err(io::Error::other("the token service is down")),
            call => Ok(format!("token{call}")),
        }
    });
    assert_eq!(consume(&login.build().unwrap()).unwrap(), 21);
    let requests = server.requests();
    let sent: Vec<_> = requests.iter().filter_map(|sent| sent.header("authorization")).collect();
    assert_eq!(sent, ["Bearer token1", "Bearer token2"]);
}

#[test]
fn a_wrong_url_is_explained_and_not_shown() {
    let cases = [
        ("", "must start with"),
        ("me:s3cret@localhost:8081", "must start with"),
        ("ftp://me:s3cret@localhost", "must start with"),
        ("http://me:s3cret/x@localhost", "write `/` as %2F"),
        ("http://me:s3cret#x@localhost", "write `/` as %2F"),
        ("http://localhost?token=s3cret", "query"),
        ("http://me:s3cret@localhost:1,localhost:2", "has a comma"),
        ("http://localhost:1,http://me:s3cret@", "no valid host"),
        ("http://me:s3cret@", "no valid host"),
        ("http://me:s3cret", "no valid host"),
        ("http://localhost:99999", "no valid host"),
        ("http://me:s3cret@local host", "no valid host"),
    ];
    for (url, words) in cases {
        assert_discreet(&assert_error(Registry::new(url), ErrorKind::Refused, words).to_string());
    }
    assert!(format!("{:?}", Registry::new("HTTP://[::1]:8081/").unwrap()).contains("http://[::1]"));
}

#[test]
fn a_wrong_setting_is_explained_and_not_shown() {
    let server = Server::start(|_, _| an_int());
    let cases = [
        (builder(&server.url).header("key: s3cret", ""), "a header's name"),
        (builder(&server.url).header("key", "s3cret\r\nHost: x"), "the header \"key\""),
        (builder(&server.url).bearer_token("s3cret\r\nHost: x"), "no header can hold"),
        (builder(&server.url).root_certificates("s3cret"), "no `-----BEGIN CERTIFICATE-----`"),
        (builder(&server.url).root_certificates("-----BEGIN CERTIFICATE-----\ns3cret"), "PEM"),
    ];
    for (login, words) in cases {
        let outcome = login.build().and_then(|registry| consume(&registry));
        assert_discreet(&assert_error(outcome, ErrorKind::Refused, words).to_string());
    }
    assert_eq!(server.lines(), [""; 0]);
}

#[test]
fn a_servers_text_is_escaped_and_cut() {
    let text = format!("\u{1b}[2J\n\u{202e}{}", "é".repeat(20_000));
    for answer in [failure(400, 400, &text), response(400, "", &text), response(200, "", &text)] {
        let server = Server::start(move |_, _| answer.clone());
        let outcome = consume(&client(&server));
        let shown = assert_error(outcome, ErrorKind::Refused, r"\u{1b}[2J\n\u{202e}é").to_string();
        assert!(shown.chars().count() < 700 && !shown.contains(char::is_control), "{shown}");
    }
}
