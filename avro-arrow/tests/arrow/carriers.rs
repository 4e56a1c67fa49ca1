//! Splits, threads, async files and messages give the same rows as a plain reader.

use std::io::Cursor;

use avro_arrow::message::{Decoder, Encoder};
use avro_runtime::file::{self, Codec};
use avro_runtime::message::{DecoderOptions, Frame, SchemaId, SchemaStore};
use avro_runtime::value::Random;
use avro_runtime::{Limits, ResolveOptions};

use crate::oracle::{records, rows};
use crate::*;

const ORDER: &str = "record Order { long id; string? note = null; map<array<string>> tags = {}; union { int, string } key = 0; }";

fn orders(codec: Codec) -> (Schema, Vec<u8>, Vec<String>) {
    let schema = schema(ORDER);
    let mut random = Random::new(&schema, 1).unwrap();
    let datums =
        Vec::from_iter((0..200).map(|_| random.value().unwrap().encode_to_vec(&schema).unwrap()));
    let file = file_of_datums(&schema, WriteOptions::new().block_size(500).codec(codec), &datums);
    let expected = records(&file, &schema, file::ReadOptions::new());
    (schema, file, expected)
}

#[test]
fn splits_have_each_row_once() {
    let (schema, file, expected) = orders(Codec::Null);
    let cuts = [0, 900, 901, 5000, file.len() as u64];
    let split =
        |cut: &[u64]| Reader::new(Cursor::new(&file)).unwrap().range(cut[0]..cut[1]).unwrap();
    assert_eq!(
        rows(&schema, &Vec::from_iter(cuts.windows(2).flat_map(split).map(Result::unwrap))),
        expected
    );
}

#[cfg(all(feature = "rayon", feature = "snappy"))]
#[test]
fn threads_go_on_from_any_batch_and_end_with_the_same_error() {
    for (codec, batch_size) in [(Codec::Null, 3), (Codec::Null, 50), (Codec::Snappy, 20)] {
        let (schema, file, _) = orders(codec);
        let cut = &file[..file.len() - 30];
        let mut reader =
            Reader::with_options(cut, ReadOptions::new().batch_size(batch_size)).unwrap();
        let mut batches = Vec::from_iter(reader.next().into_iter().chain(reader.par_batches()));
        let error = batches.pop().unwrap().unwrap_err().to_string();
        let (batches, mut expected) = (
            Vec::from_iter(batches.into_iter().map(Result::unwrap)),
            records(cut, &schema, file::ReadOptions::new()),
        );
        assert!(error.ends_with(&expected.pop().unwrap()), "{error}");
        assert!(batches.iter().all(|batch| batch.num_rows() <= batch_size));
        assert_eq!(rows(&schema, &batches), expected);
    }
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn async_files_and_messages_work_in_a_task() {
    use avro_arrow::{AsyncReader, AsyncWriter};
    let task = tokio::spawn(async {
        let (schema, file, expected) = orders(Codec::Null);
        let reader =
            AsyncReader::with_options(Cursor::new(&file), ReadOptions::new().batch_size(64));
        let mut reader = reader.await.unwrap().range(0..u64::MAX).await.unwrap();
        let mut writer = AsyncWriter::new(Vec::new(), reader.schema()).await.unwrap();
        let mut decoder = Decoder::new(SchemaStore::new(), &schema).unwrap();
        while let Some(batch) = reader.next_batch().await.unwrap() {
            writer.write(&batch).await.unwrap();
            let messages = Encoder::single_object(&schema).encode(&batch).unwrap();
            for message in &messages {
                decoder.push_kafka_async(message, None).await.unwrap();
            }
        }
        assert_eq!(
            records(&writer.finish().await.unwrap(), &schema, file::ReadOptions::new()),
            expected
        );
        assert_eq!(rows(&schema, &decoder.flush()), expected);
    });
    task.await.unwrap();
}

#[test]
fn a_bad_message_leaves_no_trace_among_messages_of_any_version_and_framing() {
    let ((new, file, expected), old) = (orders(Codec::Null), schema("record Order { int id; }"));
    let mut store = SchemaStore::new();
    store.insert(SchemaId::Id(1), &old).unwrap();
    store.insert(SchemaId::Id(2), &new).unwrap();
    let mut decoder =
        Decoder::with_options(store, ReadOptions::new().schema(&new).batch_size(150)).unwrap();

    let batch = &read(&file, ReadOptions::new()).unwrap()[0];
    let encoder = Encoder::new(SchemaId::Id(2), &new);
    let framed =
        [encoder.encode(batch).unwrap(), Encoder::single_object(&new).encode(batch).unwrap()];
    let bodies = encoder.encode_bodies(batch).unwrap();
    for row in 0..batch.num_rows() {
        let other = framed[0].value((row + 7) % batch.num_rows());
        assert!(decoder.push(&other[..other.len() - 1]).unwrap_err().is_poison());
        assert_says(decoder.push(&[other, b"!"].concat()), "left over");
        assert!(!decoder.push_kafka(None, None).unwrap());
        match row % 3 {
            2 => decoder.push_frame(Frame::new(SchemaId::Id(2), bodies.value(row))).unwrap(),
            framing => decoder.push(framed[framing].value(row)).unwrap(),
        }
    }
    decoder.push(&[0, 0, 0, 0, 1, 14]).unwrap();
    assert!(decoder.is_full() && decoder.len() == 201);
    let found = rows(&new, &decoder.flush());
    assert_eq!((&found[..200], &*found[200]), (&expected[..], "[7, null, [], int(0)]"));
    assert!(decoder.is_empty());
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn the_framings_of_other_registries_are_written_and_read() {
    let (schema, file, expected) = orders(Codec::Null);
    let batch = &read(&file, ReadOptions::new()).unwrap()[0];
    let uuid = "123e4567-e89b-12d3-a456-426614174000".parse().unwrap();
    for id in [SchemaId::Glue(uuid), SchemaId::ApicurioGlobal(1 << 40), SchemaId::External(uuid)] {
        let mut store = SchemaStore::new();
        store.insert(id, &schema).unwrap();
        let (mut decoder, mut buffer) = (Decoder::new(store, &schema).unwrap(), Vec::new());
        let messages = Encoder::new(id, &schema).encode(batch).unwrap();
        for (row, message) in messages.iter().flatten().enumerate() {
            let frame = match id {
                SchemaId::Glue(_) => Frame::split_glue(message, &mut buffer, &Limits::DEFAULT),
                SchemaId::External(_) => Ok(Frame::new(id, message)),
                _ => Frame::split_apicurio(message, None, SchemaId::ApicurioGlobal),
            };
            match row % 2 {
                0 => decoder.push_frame_async(frame.unwrap()).await.unwrap(),
                _ => decoder.push_frame(frame.unwrap()).unwrap(),
            }
        }
        assert_eq!(rows(&schema, &decoder.flush()), expected, "{id}");
    }
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn a_long_run_of_unreadable_messages_stops_being_poison_in_async_code_too() {
    let mut store = SchemaStore::new();
    store.insert(SchemaId::Id(1), &schema("enum Side { BUY, SELL }")).unwrap();
    let mut decoder = Decoder::new(store, &schema("enum Side { BUY }")).unwrap();
    for earlier in 0..=100 {
        let error = decoder.push_kafka_async(Some(&[0, 0, 0, 0, 1, 2]), None).await.unwrap_err();
        assert_eq!(error.is_poison(), earlier < 100, "after {earlier}: {error}");
    }
}

#[test]
fn the_columns_of_messages_keep_to_the_limits_of_messages() {
    let wide = schema("record R { Big? big; } fixed Big(2000);");
    let mut limits = Limits::DEFAULT;
    limits.datum_memory = 1000;
    let messages = DecoderOptions::new().resolve(ResolveOptions::new().limits(limits));
    let options = ReadOptions::new().schema(&wide).messages(messages);
    assert_says(Decoder::with_options(SchemaStore::new(), options), "raise `Limits::datum_memory`");
}
