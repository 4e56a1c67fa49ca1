//! Payloads out of band.

use std::io::{self, IoSlice, Write};

use avro_runtime::bytes::Buf;
use avro_runtime::prelude::*;
use avro_runtime::{Bytes, Limits, Resolver, Segments};

use crate::schemas::samples::{Blob, BlobRef, Frame, Order, OrderRef, Person};
use crate::support::{random_datum, with_null_fields};

fn blob() -> Blob {
    Blob::new("name".into(), b"payload".to_vec(), 7)
}

fn all_out_of_band(value: &impl Encode) -> Segments<'_> {
    value.encode_segments_with(&Limits::DEFAULT, |_| true).unwrap()
}

#[test]
fn at_every_threshold_segments_join_to_the_datum_and_decode_to_the_value() {
    let resolver = Resolver::<Order>::new(&with_null_fields(Order::schema())).unwrap();
    for seed in 0..100 {
        let order = Order::decode(&random_datum(Order::schema(), seed).unwrap()).unwrap();
        let datum = order.encode_to_vec().unwrap();
        let sizes: Vec<_> = all_out_of_band(&order).payloads().map(<[u8]>::len).collect();
        for threshold in 0..=sizes.iter().copied().max().unwrap_or(0) {
            let segments = order.encode_segments_with(&Limits::DEFAULT, |p| p.len() > threshold);
            let segments = segments.unwrap();
            let parts: Vec<_> = segments.iter().collect();
            assert_eq!(segments.payloads().len(), sizes.iter().filter(|&&n| n > threshold).count());
            assert_eq!((parts.concat(), segments.byte_len()), (datum.clone(), datum.len()));
            assert_eq!(segments.to_vec(), datum);

            let buffers: Vec<_> = parts.iter().copied().map(Bytes::copy_from_slice).collect();
            assert_eq!(OrderRef::decode_segments(&parts).unwrap(), OrderRef::from(&order));
            assert_eq!(Order::decode_shared_segments(&buffers).unwrap(), order);
            assert_eq!(resolver.decode_segments(&parts).unwrap(), order);
        }
    }
}

#[test]
fn a_payload_goes_out_of_band_above_the_default_threshold() {
    for (len, count) in [(Segments::THRESHOLD, 1), (Segments::THRESHOLD + 1, 3)] {
        let blob = Blob { data: vec![0; len], ..blob() };
        assert_eq!(blob.encode_segments().unwrap().iter().count(), count);
    }
}

#[test]
fn the_callback_sees_each_payload_in_order() {
    let interests = ["b", "", "c"].map(String::from).into();
    let (person, mut seen) = (Person { interests, ..Person::new("a".into()) }, Vec::new());
    let segments = person.encode_segments_with(&Limits::DEFAULT, |payload| {
        seen.push(payload.to_vec());
        payload == b"b"
    });
    let expected = [&b"\x02a\x00\x06\x02"[..], b"b", b"\x00\x02c\x00"];
    assert!(segments.unwrap().iter().eq(expected));
    assert_eq!(seen, [b"a", b"b", b"c"]);
}

/// Takes at most `most` bytes in a call, and is interrupted in every other one.
struct Slow {
    taken: Vec<u8>,
    most: usize,
    calls: usize,
}

impl Write for Slow {
    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.calls += 1;
        if self.calls % 2 == 1 {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let before = self.taken.len();
        self.taken.extend(slices.iter().flat_map(|slice| slice.iter()).take(self.most));
        Ok(self.taken.len() - before)
    }

    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        panic!("segments are written with vectored writes")
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn short_writes_lose_nothing() {
    let blob = blob();
    let (segments, datum) = (all_out_of_band(&blob), blob.encode_to_vec().unwrap());
    for most in 1..=datum.len() {
        let mut sink = Slow { taken: Vec::new(), most, calls: 0 };
        segments.write_to(&mut sink).unwrap();
        assert_eq!((&sink.taken, sink.calls), (&datum, 2 * datum.len().div_ceil(most)));
    }
    let full = segments.write_to(Slow { taken: Vec::new(), most: 0, calls: 0 });
    assert_eq!(full.unwrap_err().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn as_a_buf_segments_advance_by_any_step() {
    let (blob, text) = (blob(), String::from("ends in a payload"));
    for whole in [all_out_of_band(&blob), all_out_of_band(&text)] {
        let datum = whole.to_vec();
        for step in 1..=datum.len() {
            let mut segments = whole.clone();
            for at in (0..datum.len()).step_by(step) {
                let mut slices = [IoSlice::new(&[]); 8];
                let count = segments.chunks_vectored(&mut slices);
                assert!(slices[..count].iter().flat_map(|slice| slice.iter()).eq(&datum[at..]));
                assert_eq!(
                    (segments.chunk(), segments.remaining()),
                    (&*slices[0], datum.len() - at)
                );
                segments.advance(step.min(datum.len() - at));
            }
            assert_eq!((segments.chunk(), segments.remaining()), (&[][..], 0));
        }
    }
}

#[test]
fn a_missing_extra_or_wrong_sized_segment_is_named() {
    let head = &b"\x02n\x06"[..];
    let cases: [(&[&[u8]], _); 7] = [
        (&[], "Blob.name: the input ends early: 1 byte needed and 0 left at byte 0"),
        (&[head], "Blob.data: segment 1 is missing: it should be a payload of 3 bytes at byte 3"),
        (
            &[head, b"abc"],
            "Blob.checksum: the input ends early: 1 byte needed and 0 left at byte 6",
        ),
        (&[head, b"ab", b"\x0e"], "Blob.data: segment 1 has 2 bytes, for a payload of 3 at byte 3"),
        (&[head, b"abc\x0e"], "Blob.data: segment 1 has 4 bytes, for a payload of 3 at byte 3"),
        (
            &[b"\x02n\x06a", b"bc", b"\x0e"],
            "Blob.data: segment 0 ends inside a payload of 3 bytes at byte 3",
        ),
        (
            &[head, b"abc", b"\x0e", b"xy"],
            "Blob: segment 3 is extra: 2 bytes left over after the datum at byte 7",
        ),
    ];
    for (parts, message) in cases {
        assert_eq!(BlobRef::decode_segments(parts).unwrap_err().to_string(), message);
        assert_eq!(Blob::decode_segments(parts).unwrap_err().to_string(), message);
        let buffers: Vec<_> = parts.iter().copied().map(Bytes::copy_from_slice).collect();
        let shared = Frame::decode_shared_segments(&buffers).unwrap_err().to_string();
        // One shared buffer may as well be a whole datum that is cut off.
        if parts.len() != 1 {
            assert_eq!(shared, message.replace("Blob", "Frame"));
        }
    }
}
