//! Datums that lie end to end.

use std::collections::VecDeque;
use std::io::{self, Read};

use avro_runtime::prelude::*;
use avro_runtime::stream::DatumDecoder;
use avro_runtime::value::{self, Random, Value};
use avro_runtime::{
    DatumReader, Error, ErrorKind, Limits, ResolveOptions, Resolver, Result, Schema,
};

fn values(schema: &str, limits: Limits) -> DatumDecoder<Value, value::Reader> {
    let options = ResolveOptions::new().limits(limits);
    DatumDecoder::with_reader(&schema.parse().unwrap(), options, value::Reader::as_written).unwrap()
}

/// Pushes `bytes` in chunks of `size`, and returns the first error.
fn first_error(
    mut decoder: DatumDecoder<Value, value::Reader>,
    bytes: &[u8],
    size: usize,
) -> Error {
    let pushed = bytes.chunks(size).try_for_each(|chunk| {
        decoder.push(chunk);
        while let Some(datum) = decoder.next_datum()? {
            datum.read()?;
        }
        Ok(())
    });
    pushed.and_then(|()| decoder.finish()).unwrap_err()
}

/// A source that gives these outcomes, and must not be asked for more.
struct Script(VecDeque<io::Result<&'static [u8]>>);

impl Read for Script {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.pop_front().expect("a read that would wait")?.read(buffer)
    }
}

#[test]
fn a_prefix_is_read_and_the_rest_returned() {
    assert_eq!(<&str>::decode_prefix(b"\x04hi\x02").unwrap(), ("hi", &[2][..]));
    assert_eq!(<&str>::decode_prefix(b"\x04h").unwrap_err().kind(), ErrorKind::Truncated);

    let resolver = Resolver::<Option<f64>>::new(i32::schema()).unwrap();
    assert_eq!(resolver.decode_prefix(&[6, 8]).unwrap(), (Some(3.0), &[8][..]));
    let lossy = ResolveOptions::new().lossy_utf8(true);
    let resolver = Resolver::<String>::with_options(String::schema(), lossy).unwrap();
    assert_eq!(resolver.decode_prefix(b"\x02\xFF!").unwrap(), ("\u{FFFD}".into(), &b"!"[..]));
}

#[test]
fn each_datum_comes_out_with_its_last_byte_wherever_the_chunks_end() {
    let text = "enum E { A, B } fixed F(3); record Nothing { null n; }
        record R {
            boolean b; int i; long l; float f; double d; bytes y; string s; E e; F x; Nothing o;
            array<null> nulls; array<Nothing> nothings; map<array<long>> m; map<null> keys;
            union { int, string, E } u; union { string, null } late; union { null, R } next;
        }";
    let schema: Schema = text.parse().unwrap();
    let mut random = Random::new(&schema, 1).unwrap();
    let expected: Vec<_> = (0..40).map(|_| random.value().unwrap()).collect();
    let (mut bytes, mut ends) = (Vec::new(), Vec::new());
    for value in &expected {
        value.encode(&schema, &mut bytes).unwrap();
        ends.push(bytes.len());
    }
    for size in [1, 2, 3, 7, 100, bytes.len()] {
        let (mut decoder, mut read, mut pushed) = (values(text, Limits::DEFAULT), Vec::new(), 0);
        for chunk in bytes.chunks(size) {
            decoder.push(chunk);
            pushed += chunk.len();
            while let Some(datum) = decoder.next_datum().unwrap() {
                read.push(datum.read().unwrap());
            }
            assert_eq!(read.len(), ends.partition_point(|&end| end <= pushed));
        }
        decoder.finish().unwrap();
        assert_eq!(read, expected);
    }
}

#[test]
fn blocks_that_give_their_size_are_found_byte_by_byte() {
    let mut decoder = DatumDecoder::<Vec<i32>>::new().unwrap();
    for byte in [3, 4, 2, 4, 2, 6, 0] {
        assert!(decoder.next_datum().unwrap().is_none());
        decoder.push(&[byte]);
    }
    assert_eq!(decoder.next_datum().unwrap().unwrap().read().unwrap(), [1, 2, 3]);
}

/// Starting over for each chunk would take some 10^10 steps here.
#[test]
fn a_long_datum_can_arrive_byte_by_byte() {
    let words = vec!["ab"; 100_000];
    let mut decoder = DatumDecoder::<Vec<&str>>::new().unwrap();
    for byte in words.encode_to_vec().unwrap() {
        assert!(decoder.next_datum().unwrap().is_none());
        decoder.push(&[byte]);
    }
    assert_eq!(decoder.next_datum().unwrap().unwrap().read().unwrap(), words);
}

#[test]
fn a_fault_says_which_datum_it_is_in() {
    let mut small = Limits::DEFAULT;
    (small.datum_memory, small.nesting, small.empty_items) = (1000, 4, 10);
    let list = "record L { union { null, L } next; }";
    let cases: [(_, &[u8], _, _); 9] = [
        ("record R { string s; }", b"\x02a\x06b", ErrorKind::Truncated, "datum 2 at offset 2: R.s"),
        ("record R { string s; }", b"\x02a\x01", ErrorKind::Malformed, "R.s: negative length"),
        ("record R { string s; }", b"\x02\xFF", ErrorKind::Malformed, "datum 1 at offset 0: R.s"),
        (list, &[2, 4], ErrorKind::Malformed, "invalid branch index 2"),
        (list, &[2; 10], ErrorKind::Limit, "`Limits::nesting`"),
        // Neither of these waits for the bytes that it announces.
        ("schema bytes;", &[0xFE, 0x7F], ErrorKind::Limit, "`Limits::datum_memory`"),
        ("schema array<int>;", &[0xFE, 0x7F], ErrorKind::Limit, "`Limits::datum_memory`"),
        ("schema array<null>;", &[22, 0], ErrorKind::Limit, "`Limits::empty_items`"),
        ("schema null;", &[0], ErrorKind::Malformed, "takes none"),
    ];
    for (schema, bytes, kind, words) in cases {
        for size in [1, bytes.len()] {
            let error = first_error(values(schema, small), bytes, size);
            assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error}");
        }
    }
    let endless = first_error(values("schema array<int>;", small), &[2; 2000], 1);
    assert_eq!(endless.kind(), ErrorKind::Limit);
}

#[test]
fn a_stream_goes_on_after_a_bad_value_but_not_after_a_bad_structure() {
    let mut decoder = DatumDecoder::<String>::new().unwrap();
    decoder.push(b"\x02\xFF\x02a\x01\x02b");
    assert!(decoder.next_datum().unwrap().unwrap().read().is_err());
    assert_eq!(decoder.next_datum().unwrap().unwrap().bytes(), b"\x02a");
    assert!(decoder.next_datum().is_err() && decoder.next_datum().is_err());
    assert!(decoder.finish().is_err());
}

#[test]
fn a_reader_does_not_wait_while_it_has_a_datum_and_outlasts_a_timeout() {
    let fail = |kind: io::ErrorKind| Err(kind.into());
    let script = [
        Ok(&b"\x02a\x02b\x04c"[..]),
        fail(io::ErrorKind::Interrupted),
        fail(io::ErrorKind::TimedOut),
        Ok(b"d"),
    ];
    let reader = DatumReader::<String, _>::new(Script(script.into()));
    let read: Vec<_> = reader.take(4).map(|word| word.map_err(|error| error.kind())).collect();
    assert_eq!(read, [Ok("a".into()), Ok("b".into()), Err(ErrorKind::Io), Ok("cd".into())]);
}

#[test]
fn a_reader_resolves_and_ends_after_an_error() {
    let decoder = DatumDecoder::<f64>::resolving(i32::schema(), ResolveOptions::new()).unwrap();
    let read: Vec<Result<_>> = DatumReader::with_decoder(&[2, 0x80][..], decoder).collect();
    assert!(matches!(&read[..], [Ok(1.0), Err(cut)] if cut.kind() == ErrorKind::Truncated));
    assert_eq!(DatumReader::<String, _>::new(&b"\x02\xFF\x02a"[..]).count(), 1);
    assert_eq!(DatumReader::<String, _>::new(io::empty()).count(), 0);
}
