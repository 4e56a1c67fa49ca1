//! How often a decoder asks its source.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use avro_runtime::message::{Decoder, DecoderOptions, SchemaId, SchemaSource};
use avro_runtime::prelude::*;
use avro_runtime::{ErrorKind, Result, Schema};

use crate::{assert_error, message};

/// Answers by a function of the id and of how many calls came before.
struct Counting<F>(AtomicUsize, F);

impl<F: Fn(SchemaId, usize) -> Result<Option<Schema>> + Send + Sync> SchemaSource for Counting<F> {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        self.1(id, self.0.fetch_add(1, Ordering::SeqCst))
    }
}

impl<F: Fn(SchemaId, usize) -> Result<Option<Schema>>> Counting<F> {
    fn new(answer: F) -> Arc<Self> {
        Arc::new(Self(AtomicUsize::new(0), answer))
    }

    fn calls(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

fn int() -> Result<Option<Schema>> {
    Ok(Some(i32::schema().clone()))
}

#[test]
fn threads_ask_once_for_each_id_and_never_mix_them_up() {
    // Odd ids are ints and even ones floats. The stride puts many of them in one slot.
    let is_int = |id: u32| id % 2 == 1;
    let source = Counting::new(move |id, _| match id {
        SchemaId::Id(id) if is_int(id) => int(),
        _ => Ok(Some(f32::schema().clone())),
    });
    let decoder = Decoder::<f64>::new(Arc::clone(&source)).unwrap();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for id in (0..150).flat_map(|n| [n * 128, n * 128 + 1]).cycle().take(900) {
                    let body: &[u8] = if is_int(id) { &[6] } else { &[0, 0, 0x40, 0x40] };
                    assert_eq!(decoder.clone().decode(&message(id, body)).unwrap(), 3.0);
                }
            });
        }
    });
    assert_eq!(source.calls(), 300);
}

#[test]
fn no_more_schemas_are_kept_than_the_capacity() {
    for capacity in [0, 1, 2, 10, 200] {
        // Each plan holds on to its writer's schema, and so to that schema's table.
        let tables = Arc::new(Mutex::new(Vec::new()));
        let handed_out = Arc::clone(&tables);
        let source = Counting::new(move |_, _| {
            let schema = crate::schema(r#""int""#);
            handed_out.lock().unwrap().push(Arc::downgrade(schema.table()));
            Ok(Some(schema))
        });
        let options = DecoderOptions::new().capacity(capacity);
        let decoder = Decoder::<i64>::with_options(source, options).unwrap();
        for id in 0..500 {
            assert_eq!(decoder.decode(&message(id, &[2])).unwrap(), 1);
        }
        let kept = tables.lock().unwrap().iter().filter(|table| table.strong_count() > 0).count();
        assert_eq!(kept, capacity);
    }
}

#[test]
fn an_id_in_use_outlasts_a_flood_of_others() {
    let source = Counting::new(|_, _| int());
    let options = DecoderOptions::new().capacity(4);
    let decoder = Decoder::<i32>::with_options(Arc::clone(&source), options).unwrap();
    for id in (0..10).chain((10..50).flat_map(|id| [1000, id])) {
        decoder.decode(&message(id, &[2])).unwrap();
    }
    assert_eq!(source.calls(), 51);
}

#[test]
fn a_failure_is_forgotten_and_a_success_is_kept() {
    let source = Counting::new(|_, call| match call {
        0 => Err(io::Error::other("the disk is gone").into()),
        1 => Ok(None),
        _ => int(),
    });
    let decoder = Decoder::<i32>::new(Arc::clone(&source)).unwrap();
    let decode = || decoder.decode(&message(1, &[2]));
    assert!(!assert_error(decode(), ErrorKind::Io, "the disk is gone").is_poison());
    assert_error(decode(), ErrorKind::UnknownSchema, "id 1");
    assert_eq!([decode().unwrap(), decode().unwrap()], [1, 1]);
    assert_eq!(source.calls(), 3);
}

#[test]
fn an_incompatible_schema_is_asked_for_once() {
    let source = Counting::new(|_, _| int());
    let decoder = Decoder::<String>::new(Arc::clone(&source)).unwrap();
    for _ in 0..3 {
        assert_error(decoder.decode(&message(1, &[2])), ErrorKind::Incompatible, "id 1");
    }
    assert_eq!(source.calls(), 1);
}

#[test]
fn a_slow_id_holds_up_no_other() {
    let ((entered, has_entered), (release, released)) = (mpsc::channel(), mpsc::channel());
    let released = Mutex::new(released);
    let source = Counting::new(move |id, _| {
        if id == SchemaId::Id(1) {
            entered.send(()).unwrap();
            let () = released.lock().unwrap().recv().unwrap();
        }
        int()
    });
    let decoder = Decoder::<i32>::new(source).unwrap();
    thread::scope(|scope| {
        let slow = scope.spawn(|| decoder.decode(&message(1, &[2])));
        has_entered.recv().unwrap();
        assert_eq!(decoder.decode(&message(2, &[4])).unwrap(), 2);
        release.send(()).unwrap();
        assert_eq!(slow.join().unwrap().unwrap(), 1);
    });
}

#[test]
fn a_source_that_panics_leaves_the_decoder_usable() {
    let source = Counting::new(|_, call| if call == 0 { panic!("on purpose") } else { int() });
    let decoder = Decoder::<i32>::new(source).unwrap();
    let decode = || decoder.decode(&message(1, &[2]));
    assert!(thread::scope(|scope| scope.spawn(decode).join()).is_err());
    assert_eq!(decode().unwrap(), 1);
}
