//! Each kind of record in each carrier.

use std::io::Cursor;

use avro_runtime::file::{
    AsyncRawReader, AsyncReader, AsyncWriter, ReadOptions, Reader, ReaderCache, WriteOptions,
    Writer,
};
use avro_runtime::message::{Decoder, DecoderOptions, Encoder, SchemaStore};
use avro_runtime::prelude::*;
use avro_runtime::row::{self, Row};
use avro_runtime::stream::DatumDecoder;
use avro_runtime::value::{self, Value};
use avro_runtime::{DatumReader, ResolveOptions, Result};
use futures_util::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};

#[derive(Avro, Clone, Serialize, Deserialize)]
struct Word {
    text: String,
}

#[derive(Deserialize)]
struct Borrowed<'a> {
    text: &'a str,
}

fn texts() -> Vec<String> {
    (0..30).map(|number| format!("word {number}")).collect()
}

fn words() -> impl Iterator<Item = Word> {
    texts().into_iter().map(|text| Word { text })
}

fn small_blocks() -> WriteOptions {
    WriteOptions::new().block_size(40).sync_marker([0xEE; 16])
}

fn file() -> Vec<u8> {
    let mut writer = Writer::<Word, _>::with_options(Vec::new(), small_blocks()).unwrap();
    writer.write_all(words()).unwrap();
    writer.finish().unwrap()
}

fn messages() -> Vec<Vec<u8>> {
    let encoder = Encoder::<Word>::single_object().unwrap();
    words().map(|word| encoder.encode_to_vec(&word).unwrap()).collect()
}

/// Defines a test that reads records of `$ty` from each carrier. `$make` makes a carrier from its
/// type and arguments, and `$text` gets the field of a `$record`.
macro_rules! reads {
    ($name:ident, $ty:ty, $make:ident, |$record:ident| $text:expr) => {
        #[tokio::test]
        async fn $name() -> Result<()> {
            macro_rules! text {
                ($read:expr) => {{
                    let $record = $read?;
                    Ok::<_, avro_runtime::Error>(String::from($text))
                }};
            }
            macro_rules! texts {
                ($block:expr) => {
                    $block.iter().map(|read| text!(read)).collect::<Result<Vec<_>>>()
                };
            }
            let (file, options) = (file(), ReadOptions::new());
            let open = || $make!(Reader<$ty, _, _>, with_options, Cursor::new(file.clone()), options);

            let (mut split, middle) = (Vec::new(), file.len() as u64 / 2);
            for range in [0..middle, middle..u64::MAX] {
                for block in open()?.range(range)?.blocks() {
                    split.extend(texts!(block?)?);
                }
            }
            let threaded = open()?.par_map(|block| texts!(block)).collect::<Result<Vec<_>>>()?;

            let mut cached = Vec::new();
            let cache = $make!(ReaderCache<$ty, _>, with_options, options);
            for block in cache.open(&file[..])?.blocks() {
                cached.extend(texts!(block?)?);
            }

            let mut awaited = Vec::new();
            let direct = $make!(AsyncReader<$ty, _, _>, with_options, Cursor::new(&file), options);
            let first = direct.await?.range(0..middle).await?;
            let second = cache.open_async(Cursor::new(&file)).await?.range(middle..u64::MAX).await?;
            for mut reader in [first, second] {
                while let Some(block) = reader.next_block().await {
                    awaited.extend(texts!(block?)?);
                }
            }

            let (mut store, mut decoded) = (SchemaStore::new(), Vec::new());
            store.add(Word::schema())?;
            let decoder = $make!(@decoder $ty, store);
            for message in messages() {
                assert_eq!(text!(decoder.decode_async(&message).await)?, text!(decoder.decode(&message))?);
                decoded.push(text!(decoder.decode(&message))?);
            }

            let (mut bytes, mut streamed) = (Vec::new(), Vec::new());
            words().try_for_each(|word| word.encode(&mut bytes))?;
            let datums = $make!(DatumDecoder<$ty, _>, resolving, Word::schema(), ResolveOptions::new());
            let mut stream = DatumReader::with_decoder(&bytes[..], datums?);
            while let Some(datum) = stream.next_datum()? {
                streamed.push(text!(datum.read())?);
            }

            for read in [split, threaded.concat(), cached, awaited, decoded, streamed] {
                assert_eq!(read, texts());
            }
            Ok(())
        }
    };
}

macro_rules! typed {
    (@decoder $ty:ty, $store:expr) => { Decoder::<$ty>::new($store)? };
    ($carrier:ty, $typed:ident, $($argument:expr),*) => { <$carrier>::$typed($($argument),*) };
}

macro_rules! maker {
    ($name:ident, $prepare:path, $d:tt) => {
        macro_rules! $name {
                    (@decoder $d ty:ty, $d store:expr) => {
                        Decoder::<$d ty, _>::with_reader($d store, DecoderOptions::new(), $prepare)
                    };
                    ($d carrier:ty, $d typed:ident, $d($d argument:expr),*) => {
                        <$d carrier>::with_reader($d($d argument),*, $prepare)
                    };
                }
    };
}
maker!(values, value::Reader::as_written, $);
maker!(rows, row::Reader::as_written, $);
maker!(serde_types, avro_runtime::serde::Reader::as_written, $);

reads!(every_carrier_reads_rust_types, Word, typed, |word| word.text);
reads!(every_carrier_reads_values, Value, values, |value| value.to_typed::<Word>()?.text);
reads!(every_carrier_reads_rows, Row<'static>, rows, |row| row.get::<&str>("text")?);
reads!(every_carrier_reads_serde_types, Borrowed<'static>, serde_types, |word| word.text);

/// Defines a test that writes a `$record` for each `$word` to each carrier, with `$writer`.
macro_rules! writes {
    ($name:ident, $ty:ty, $writer:expr, |$word:ident| $record:expr) => {
        #[tokio::test]
        async fn $name() -> Result<()> {
            let mut blocking =
                Writer::<$ty, _, _>::with_writer(Vec::new(), small_blocks(), $writer)?;
            let parallel = small_blocks().parallel(true);
            let mut threaded = Writer::<$ty, _, _>::with_writer(Vec::new(), parallel, $writer)?;
            let mut awaited =
                AsyncWriter::<$ty, _, _>::with_writer(Vec::new(), small_blocks(), $writer).await?;
            let encoder = Encoder::<$ty, _>::single_object_with_writer($writer);
            for ($word, message) in words().zip(messages()) {
                blocking.write(&$record)?;
                threaded.write(&$record)?;
                awaited.write(&$record).await?;
                assert_eq!(encoder.encode_to_vec(&$record)?, message);
            }
            for written in [blocking.finish()?, threaded.finish()?, awaited.finish().await?] {
                assert_eq!(written, file());
            }
            Ok(())
        }
    };
}

writes!(every_carrier_writes_values, Value, Word::schema().clone(), |word| {
    Value::from_typed(&word)?
});
writes!(every_carrier_writes_rows, Row, Word::schema().clone(), |word| {
    row::from_fn(|fields| fields.put(word.text.as_str()))
});
writes!(
    every_carrier_writes_serde_types,
    Word,
    avro_runtime::serde::Writer::new(Word::schema()),
    |word| word
);

#[tokio::test]
async fn an_async_reader_lends_rows_and_fills_values() -> Result<()> {
    let (file, options) = (file(), ReadOptions::new());
    let mut rows = AsyncReader::with_reader(&file[..], options, row::Reader::as_written).await?;
    let mut values =
        AsyncReader::with_reader(&file[..], options, value::Reader::as_written).await?;
    let (path, mut value) = (rows.path("text")?, Value::Null);
    for text in texts() {
        assert_eq!(rows.next_row().await?.unwrap().get::<&str>(&path)?, text);
        assert!(values.read_into(&mut value).await?);
        assert_eq!(value["text"], Value::String(text));
    }
    assert!(rows.next_row().await?.is_none() && !values.read_into(&mut value).await?);
    Ok(())
}

#[tokio::test]
async fn raw_blocks_are_read_asynchronously() -> Result<()> {
    let file = file();
    let mut reader = AsyncRawReader::new(&file[..]).await?;
    assert_eq!(reader.header().schema(), Word::schema());
    let first = reader.next_compressed().await.unwrap()?.decompress()?;
    assert_eq!(first.datums().next().unwrap()?, b"\x0Cword 0");
    let rest: Vec<_> = reader.map_ok(|block| block.count()).try_collect().await?;
    assert_eq!(first.count() + rest.iter().sum::<u64>(), 30);

    let cut: Vec<_> = AsyncRawReader::new(&file[..file.len() - 1]).await?.collect().await;
    assert!(cut.len() == 1 + rest.len() && cut.last().unwrap().is_err());
    Ok(())
}
