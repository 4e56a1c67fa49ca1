//! Container files and framed messages: the readers agree, however the bytes arrive.

#![no_main]

use std::io::{self, Cursor, Read};

use avro_fuzz::{Check, Input, LIMITS, Outcome, Subject, check_printable, old_schema, with_type};
use avro_runtime::file::{
    Keep, RawReader, RawWriter, ReadOptions, Reader, ValueReader, WriteOptions,
};
use avro_runtime::logical::Uuid;
use avro_runtime::message::{Decoder, DecoderOptions, Frame, SchemaId, SchemaSource, SchemaStore};
use avro_runtime::value::{self, Value, explain};
use avro_runtime::{ResolveOptions, Result};

/// A short file of empty records may hold very many.
const MAX_RECORDS: usize = 1_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(input) = Input::parse(bytes) else { return };
    match input.flags % 5 {
        0 => with_type(input.selector, TypedFile(input)),
        1 => with_type(input.selector, Message(input)),
        2 => check_splits(input),
        3 => check_explain(input.data),
        _ => check_repair(input.data),
    }
});

fn options() -> ReadOptions {
    ReadOptions::new().limits(LIMITS)
}

fn outcomes<T>(
    records: Result<impl Iterator<Item = Result<T>>>,
    outcome: fn(Result<T>) -> Outcome,
) -> Vec<Outcome> {
    match records {
        Ok(records) => records.take(MAX_RECORDS).map(outcome).collect(),
        Err(error) => vec![outcome(Err(error))],
    }
}

fn values(records: Result<impl Iterator<Item = Result<Value>>>) -> Vec<Outcome> {
    outcomes(records, Outcome::of_value)
}

/// Gives at most so many bytes at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

struct TypedFile<'a>(Input<'a>);

impl Check for TypedFile<'_> {
    fn run<T: Subject>(self) {
        let Input { data: file, seed, .. } = self.0;
        let expected = values(ValueReader::resolving(file, T::schema(), options()));
        let trickle = Trickle(file, usize::from(seed) + 1);
        let owned = outcomes(Reader::<T, _>::with_options(trickle, options()), Outcome::of_typed);
        // Of an unknown codec and an incompatible schema, either may be reported.
        if RawReader::with_limits(file, LIMITS).is_ok_and(|raw| raw.header().codec().is_err()) {
            return assert!(!expected.iter().chain(&owned).any(Outcome::is_ok));
        }
        Outcome::assert_all_agree(&expected, &owned);

        let Ok(reader) = Reader::<T, _>::with_options(file, options()) else { return };
        let borrowed = reader.blocks().flat_map(|block| match block {
            Ok(block) => block.records::<T::Twin<'_>>().map(Outcome::of_typed).collect(),
            Err(error) => vec![Outcome::of_value(Err(error))],
        });
        // A bad record ends only its own block here.
        Outcome::assert_all_agree(&expected, &borrowed.take(expected.len()).collect::<Vec<_>>());
    }
}

fn check_splits(Input { data: file, selector, seed, .. }: Input<'_>) {
    let cut = u64::from(u16::from_le_bytes([seed, selector % 16]));
    let split = |range| {
        values(
            ValueReader::with_options(Cursor::new(file), options())
                .and_then(|reader| reader.range(range)),
        )
    };
    let parts: Vec<_> = [0..cut, cut..u64::MAX].into_iter().flat_map(split).collect();
    let whole = values(ValueReader::with_options(file, options()));
    if whole.len() == MAX_RECORDS || !whole.iter().all(Outcome::is_ok) {
        return;
    }
    // Splits rest on a sync marker that occurs nowhere else.
    let reader = RawReader::with_limits(file, LIMITS).unwrap();
    let markers = file.windows(16).filter(|bytes| bytes == reader.header().sync_marker()).count();
    if markers == reader.count() + 1 {
        Outcome::assert_all_agree(&whole, &parts);
    }
}

fn check_explain(file: &[u8]) {
    let whole = values(ValueReader::with_options(file, options()));
    if whole.len() == MAX_RECORDS {
        return;
    }
    let mut end = 0;
    let explained = explain::file(file, &LIMITS, |span| {
        check_printable(&format!("{} {}", span.path, span.meaning));
        if !span.is_decompressed && !span.is_fault {
            assert_eq!(span.offset, end as u64, "{span:?}");
            assert!(file[end..].starts_with(span.bytes), "{span:?}");
            end += span.bytes.len();
        }
        Ok(())
    });
    if whole.iter().all(Outcome::is_ok) {
        explained.unwrap();
        assert_eq!(end, file.len());
    }
}

fn check_repair(file: &[u8]) {
    let Ok(reader) = RawReader::with_limits(file, LIMITS) else { return };
    let schema = reader.header().schema();
    let mut writer = RawWriter::new(Vec::new(), schema, WriteOptions::new()).unwrap();
    let on_damage = |error: &_| check_printable(&format!("{error}"));
    let Ok(report) = reader.repair(&mut writer, Keep::All, on_damage) else { return };
    let repaired = writer.finish().unwrap();
    let blocks = RawReader::new(&repaired[..]).unwrap().map(Result::unwrap);
    let count: usize = blocks.map(|block| block.datums().map(Result::unwrap).count()).sum();
    assert_eq!(count as u64, report.written);
}

struct Message<'a>(Input<'a>);

impl Check for Message<'_> {
    fn run<T: Subject>(self) {
        let Input { data, selector, seed, .. } = self.0;
        let mut store = SchemaStore::new();
        for (id, schema) in [(0, T::schema()), (1, old_schema(selector))] {
            store.add(schema).unwrap();
            store.insert(SchemaId::Id(id), schema).unwrap();
            store.insert(SchemaId::Guid(Uuid::from_u128(id.into())), schema).unwrap();
        }
        let resolve = ResolveOptions::new().limits(LIMITS);
        let options = DecoderOptions::new().resolve(resolve);
        let decoder = Decoder::<T>::with_options(store.clone(), options).unwrap();

        // The seed is the length of Kafka's id header.
        let (header, payload) = data.split_at(data.len().min(seed.into()));
        let header = (seed != 0).then_some(header);
        let typed =
            Outcome::of_typed(decoder.decode_kafka(Some(payload), header).map(Option::unwrap));
        if let Ok(Some(frame)) = Frame::from_kafka(Some(payload), header)
            && let Some(writer) = store.schema(frame.id()).unwrap()
        {
            let values = value::Reader::resolving(&writer, T::schema(), resolve).unwrap();
            let expected = frame.datum(&writer).and_then(|datum| values.decode(&datum));
            Outcome::of_value(expected).assert_agrees(&typed);
        } else {
            assert!(!typed.is_ok());
        }
    }
}
