//! The async calls.

use std::pin::pin;
use std::sync::{Mutex, mpsc};
use std::task::{Context, Poll, Waker};

use avro_runtime::ErrorKind;
use avro_runtime::message::registry::Subject;
use avro_runtime::message::{Decoder, SchemaId};
use avro_runtime::prelude::*;
use serde_json::json;

use super::server::{Server, failure};
use super::{an_int, client};
use crate::{assert_error, message};

#[tokio::test]
async fn tasks_share_one_request_and_the_runtime_goes_on_meanwhile() {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    let server = Server::start(move |_, _| released.lock().unwrap().recv().unwrap());
    let decoder = Decoder::<i64>::new(client(&server).to_async()).unwrap();
    let spawn = |_| {
        let decoder = decoder.clone();
        tokio::spawn(async move { decoder.decode_async(&message(1, &[42])).await })
    };
    let tasks: Vec<_> = (0..16).map(spawn).collect();

    // The runtime has one thread, so this is reached only if no task blocks it.
    while server.lines().is_empty() {
        tokio::task::yield_now().await;
    }
    tasks[0].abort();
    release.send(an_int()).unwrap();
    for task in tasks.into_iter().skip(1) {
        assert_eq!(task.await.unwrap().unwrap(), 21);
    }
    assert_eq!(server.lines().len(), 1);
}

#[test]
fn a_known_id_is_ready_at_once_and_a_new_one_needs_a_runtime() {
    let server = Server::start(|_, _| an_int());
    let decoder = Decoder::<i64>::new(client(&server)).unwrap();
    let header = message(1, &[]);
    let poll = || {
        let future = pin!(decoder.decode_kafka_async(Some(&[42]), Some(&header)));
        match future.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => outcome,
            Poll::Pending => panic!("the future waits"),
        }
    };
    assert_error(poll(), ErrorKind::Io, "Tokio");
    decoder.decode(&message(1, &[0])).unwrap();
    assert_eq!(poll().unwrap(), Some(21));
}

#[tokio::test]
async fn an_outage_is_retryable() {
    let server = Server::start(|_, n| if n < 4 { failure(503, 503, "") } else { an_int() });
    let (decoder, framed) = (Decoder::<i64>::new(client(&server)).unwrap(), message(1, &[42]));
    assert_error(decoder.decode_async(&framed).await, ErrorKind::Unavailable, "503");
    assert_eq!(decoder.decode_async(&framed).await.unwrap(), 21);
}

#[tokio::test]
async fn each_call_has_an_async_twin() {
    let stored = |version| json!({ "id": 7, "version": version, "schema": "\"int\"" });
    let server = Server::with_routes([
        ("GET /schemas/ids/7", stored(1)),
        ("POST /subjects/s/versions", stored(1)),
        ("POST /subjects/s", stored(2)),
        ("GET /subjects/s/versions", json!([3])),
        ("GET /subjects/s/versions/3", stored(3)),
        ("GET /subjects/s/versions/latest", stored(4)),
        (
            "POST /compatibility/subjects/s/versions/latest?verbose=true",
            json!({ "is_compatible": true }),
        ),
    ]);
    let (registry, int) = (client(&server).to_async(), i32::schema());
    for _ in 0..2 {
        assert_eq!(registry.schema(SchemaId::Id(7)).await.unwrap().unwrap().to_json(), "\"int\"");
    }
    assert_eq!(server.lines().len(), 1);
    assert_eq!(registry.register("s", int).await.unwrap().version, Some(1));
    assert_eq!(registry.lookup("s", int).await.unwrap().unwrap().version, Some(2));
    assert_eq!(registry.versions("s").await.unwrap(), [3]);
    assert_eq!(registry.version("s", 3).await.unwrap().number, 3);
    assert_eq!(registry.latest("s").await.unwrap().number, 4);
    assert!(registry.check_compatibility("s", int).await.unwrap().is_compatible);
    let encoder = registry.encoder::<i32>(Subject::named("s")).await.unwrap();
    assert_eq!(encoder.encode_to_vec(&1).unwrap(), message(7, &[2]));
}
