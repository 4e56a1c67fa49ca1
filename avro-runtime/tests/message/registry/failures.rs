//! Outages, retries, and answers that are wrong.

use std::sync::{Barrier, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use avro_runtime::message::registry::Registry;
use avro_runtime::prelude::*;
use avro_runtime::{ErrorKind, Limits};
use serde_json::json;

use super::server::{Server, failure, ok, response};
use super::{an_int, builder, client, consume};
use crate::assert_error;

/// Each way in which an attempt can meet an outage, and what the error says of it.
fn outages() -> Vec<(String, String)> {
    let statuses = [408, 429, 500, 502, 503, 504];
    let mut outages =
        statuses.map(|status| (response(status, "", "<html>"), format!("{status} "))).to_vec();
    let broken = [
        ("", "the connection failed"),
        ("HTTP/1.1 200 OK\r\nContent-Le", "the connection failed"),
        ("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{", "the connection failed"),
        ("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n9\r\n{", "the connection failed"),
        ("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{\"schema\":", "cut off"),
    ];
    outages.extend(broken.map(|(bytes, words)| (bytes.to_owned(), words.to_owned())));
    outages
}

#[test]
fn a_short_outage_goes_unnoticed() {
    for (outage, words) in outages() {
        let answer = ok(&json!({ "id": 1, "schema": "\"int\"" }));
        let server = Server::start(move |_, n| if n % 4 < 3 { &outage } else { &answer }.clone());
        assert_eq!(consume(&client(&server)).unwrap(), 21, "{words}");
        assert_eq!(client(&server).register("s", i32::schema()).unwrap().id, 1, "{words}");
        assert_eq!(server.lines().len(), 8, "{words}");
    }
}

#[test]
fn a_long_outage_is_retryable_and_not_remembered() {
    for (outage, words) in outages() {
        let server = Server::start(move |_, n| if n < 3 { outage.clone() } else { an_int() });
        let registry = builder(&server.url).retries(2).build().unwrap();
        let error = assert_error(consume(&registry), ErrorKind::Unavailable, &words);
        assert!(error.is_retryable() && !error.is_poison());
        assert!(error.to_string().contains("/schemas/ids/1: after 3 attempts"), "{error}");
        assert_eq!(server.lines().len(), 3);
        assert_eq!(consume(&registry).unwrap(), 21);
    }
}

#[test]
fn a_refused_connection_is_an_outage() {
    // Nothing listens on this port, and nothing can while the connection has it.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let registry = builder(&format!("http://{}", holder.local_addr().unwrap())).build().unwrap();
    assert_error(consume(&registry), ErrorKind::Unavailable, "after 4 attempts: the connection");
}

#[test]
fn a_server_that_stays_silent_times_out() {
    let (_never_sends, silence) = mpsc::channel::<()>();
    let silence = Mutex::new(silence);
    let server = Server::start(move |_, _| format!("{:?}", silence.lock().unwrap().recv()));
    let registry = builder(&server.url).timeout(Duration::from_millis(50)).retries(1);
    let outcome = consume(&registry.build().unwrap());
    assert_error(outcome, ErrorKind::Unavailable, "after 2 attempts: the request timed out");
}

#[test]
fn a_body_that_stalls_times_out() {
    use std::io::{Read, Write};
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut stream, _) = listener.accept()?;
        super::server::Request::read(&stream)?;
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{")?;
        stream.read(&mut [0])
    });
    let registry = builder(&url).timeout(Duration::from_millis(200)).retries(0).build().unwrap();
    assert_error(consume(&registry), ErrorKind::Unavailable, "timed out");
}

#[test]
fn retry_after_is_obeyed_up_to_the_longest_wait() {
    let busy = response(429, "Retry-After: 18446744073709551615\r\n", "");
    let server = Server::start(move |_, n| if n == 0 { busy.clone() } else { an_int() });
    let longest = Duration::from_millis(80);
    let registry = builder(&server.url).backoff(Duration::ZERO, longest).build().unwrap();
    let start = Instant::now();
    assert_eq!(consume(&registry).unwrap(), 21);
    assert!(start.elapsed() >= longest);
}

#[test]
fn settings_as_large_as_their_types_work() {
    let server = Server::start(|_, _| an_int());
    let mut limits = Limits::default();
    limits.schema_size = usize::MAX;
    let registry = Registry::builder(&server.url).timeout(Duration::MAX).retries(u32::MAX);
    let registry = registry.backoff(Duration::MAX, Duration::MAX).limits(limits).build().unwrap();
    assert_eq!(consume(&registry).unwrap(), 21);
}

#[test]
fn a_wrong_setup_is_neither_poison_nor_retried() {
    let cases = [
        (failure(401, 401, "Unauthorized"), "check the credentials"),
        (failure(403, 40301, "User is denied"), "check the credentials"),
        (failure(404, 404, "HTTP 404 Not Found"), "check the URL"),
        (response(404, "", "<html>"), "check the URL"),
        (response(400, "", ""), "400 Bad Request"),
        (response(409, "", ""), "409 Conflict"),
        (response(501, "", ""), "501 Not Implemented"),
        (response(200, "", "<html>Log in</html>"), "is not JSON: \"<html>Log in"),
        (response(200, "", &("[".repeat(100_000) + "?")), "is not JSON"),
        (ok(&json!([])), "has no `schema`"),
        (ok(&json!({ "schema": 1 })), "has a bad `schema`"),
        (ok(&json!({ "schema": "\"int\"", "references": [{}] })), "has a bad `references`"),
        ("SSH-2.0-OpenSSH\r\n\r\n".to_owned(), "the request failed"),
    ];
    for (answer, words) in cases {
        let server = Server::start(move |_, n| if n == 0 { answer.clone() } else { an_int() });
        let registry = client(&server);
        let error = assert_error(consume(&registry), ErrorKind::Refused, words);
        assert!(!error.is_retryable() && !error.is_poison());
        assert_eq!(server.lines().len(), 1);
        assert_eq!(consume(&registry).unwrap(), 21);
    }
}

#[test]
fn an_id_with_no_usable_schema_is_poison() {
    let typed = |kind| ok(&json!({ "schemaType": kind, "schema": "{\"type\":\"string\"}" }));
    let cases = [
        (failure(404, 40403, "Schema 1 not found"), ErrorKind::UnknownSchema, "id 1", 2),
        (ok(&json!({ "schema": "\"Missing\"" })), ErrorKind::Schema, "Missing", 2),
        (typed("PROTOBUF"), ErrorKind::Unsupported, "type is \"PROTOBUF\", not Avro", 1),
        (typed("JSON"), ErrorKind::Unsupported, "type is \"JSON\", not Avro", 1),
        (typed("AVRO"), ErrorKind::Incompatible, "id 1", 1),
    ];
    for (answer, kind, words, requests) in cases {
        let server = Server::start(move |_, _| answer.clone());
        let registry = client(&server);
        for _ in 0..2 {
            assert!(assert_error(consume(&registry), kind, words).is_poison());
        }
        assert_eq!(server.lines().len(), requests, "{words}");
    }
}

#[test]
fn a_reply_may_be_as_large_as_the_limit_and_no_larger() {
    let body = r#"{"schema":"\"int\""}"#;
    let mut limits = Limits::default();
    limits.schema_size = body.len();
    let server = Server::start(move |_, n| match n {
        0 => response(200, "", body),
        1 => response(200, "", &format!("{body} ")),
        _ => format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body} "),
    });
    let attempt = || consume(&builder(&server.url).limits(limits).build().unwrap());
    assert_eq!(attempt().unwrap(), 21);
    assert_error(attempt(), ErrorKind::Limit, "the limit is 20, raise `Limits::schema_size`");
    assert_error(attempt(), ErrorKind::Limit, "the limit is 20, raise `Limits::schema_size`");
}

#[test]
fn threads_with_decoders_of_their_own_share_one_request() {
    let server = Server::start(|_, _| {
        thread::sleep(Duration::from_millis(50));
        an_int()
    });
    let (registry, start) = (client(&server), Barrier::new(16));
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                start.wait();
                assert_eq!(consume(&registry).unwrap(), 21);
            });
        }
    });
    assert_eq!(server.lines().len(), 1);
}

#[test]
fn the_unused_parts_of_a_reply_take_no_memory_of_their_own() {
    let (tags, keys) = (r#"{"a":0},"#.repeat(50_000), (0..50_000).map(|n| format!(r#""k{n}":0,"#)));
    let body = format!(r#"{{{}"tags":[{tags}0],"schema":"\"int\""}}"#, String::from_iter(keys));
    let size = body.len() as u64;
    let server = Server::start(move |_, _| response(200, "", &body));
    let registry = client(&server);
    let used = allocation_counter::measure(|| assert_eq!(consume(&registry).unwrap(), 21));
    assert!(used.bytes_max < 5 * size && used.count_total < 5000, "{used:?}");
}
