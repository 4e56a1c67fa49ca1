//! What is neither copied nor allocated.

use std::ptr;

use allocation_counter::measure;
use avro_runtime::prelude::*;
use avro_runtime::{Bytes, Resolver};
use fastrand::Rng;

use crate::schemas::samples::{Blob, BlobRef, Frame, Order, Person};
use crate::support::{random_datum, schema, with_null_fields};

/// The result of `run`, which must allocate next to nothing.
fn cheaply<T>(run: impl FnOnce() -> T) -> T {
    let mut result = None;
    let allocated = measure(|| result = Some(run()));
    assert!(allocated.bytes_total < 1024, "{allocated:?}");
    result.unwrap()
}

fn blob() -> Blob {
    Blob::new("tensor".into(), vec![0; 64 << 20], 7)
}

#[test]
fn a_large_payload_is_decoded_where_it_lies() {
    let datum = Bytes::from(blob().encode_to_vec().unwrap());
    let payload = &datum[datum.len() - 1 - (64 << 20)..datum.len() - 1];
    assert!(ptr::eq(cheaply(|| BlobRef::decode(&datum)).unwrap().data, payload));

    let writer = schema("record Frame { string name; bytes data; int checksum; }");
    let resolver = Resolver::<Frame>::new(&writer).unwrap();
    let frames = cheaply(|| [Frame::decode_shared(&datum), resolver.decode_shared(&datum)]);
    let place = payload.as_ptr_range();
    drop(datum);
    for frame in frames {
        let frame = std::thread::spawn(move || frame.unwrap()).join().unwrap();
        assert_eq!((frame.data.as_ptr_range(), frame.checksum), (place.clone(), 7));
    }
}

#[test]
fn a_large_payload_goes_through_segments_untouched() {
    let blob = blob();
    let segments = cheaply(|| blob.encode_segments()).unwrap();
    let parts: Vec<_> = segments.iter().collect();
    assert_eq!([parts[0], parts[2]], [&b"\x0ctensor\x80\x80\x80\x40"[..], b"\x0e"]);
    assert!(ptr::eq(parts[1], &*blob.data));
    assert!(ptr::eq(cheaply(|| BlobRef::decode_segments(&parts)).unwrap().data, &*blob.data));

    let one_copy = measure(|| assert!(Blob::decode_segments(&parts).unwrap() == blob));
    assert_eq!(one_copy.bytes_total, (64 << 20) + 6);

    let buffers: Vec<_> = parts.into_iter().map(Bytes::copy_from_slice).collect();
    let frame = cheaply(|| Frame::decode_shared_segments(&buffers)).unwrap();
    assert!(ptr::eq(&*frame.data, &*buffers[1]));
}

#[test]
fn decoding_the_same_person_again_allocates_nothing() {
    let interests = vec!["daydreaming".into(), "hacking".into()];
    let expected = Person { user_name: "Martin".into(), favorite_number: Some(1337), interests };
    let datum = expected.encode_to_vec().unwrap();
    let resolver = Resolver::<Person>::new(&with_null_fields(Person::schema())).unwrap();
    let mut person = Person::decode(&datum).unwrap();
    let allocated = measure(|| {
        person.decode_in_place(&datum).unwrap();
        resolver.decode_in_place(&mut person, &datum).unwrap();
    });
    assert_eq!((allocated.count_total, person), (0, expected));
}

#[test]
fn varied_people_hardly_allocate_in_the_steady_state() {
    let mut rng = Rng::with_seed(1);
    let text = |rng: &mut Rng| "x".repeat(rng.usize(..40));
    let datums = Vec::from_iter((0..2000).map(|_| {
        let interests = (0..rng.usize(..8)).map(|_| text(&mut rng)).collect();
        Person { interests, ..Person::new(text(&mut rng)) }.encode_to_vec().unwrap()
    }));
    let mut person = Person::new(String::new());
    let mut read = |datums: &[Vec<u8>]| {
        measure(|| datums.iter().for_each(|datum| person.decode_in_place(datum).unwrap()))
    };
    read(&datums[..1000]);
    let allocated = read(&datums[1000..]);
    assert!(allocated.count_total < 10, "{allocated:?}");
}

#[test]
fn after_an_error_a_value_can_be_decoded_into_again() {
    let datum = |seed| random_datum(Order::schema(), seed).unwrap();
    let mut order = Order::decode(&datum(0)).unwrap();
    for seed in 1..30 {
        let (cut, next) = (datum(seed), datum(seed + 100));
        for len in (0..cut.len()).step_by(3) {
            order.decode_in_place(&cut[..len]).unwrap_err();
            order.decode_in_place(&next).unwrap();
            assert_eq!(order, Order::decode(&next).unwrap());
        }
    }
}
