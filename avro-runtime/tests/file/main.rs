//! Container files, through the public interface.

mod append;
#[cfg(feature = "tokio")]
mod asynchronous;
mod corpus;
mod damage;
mod limits;
mod other_writers;
#[cfg(feature = "rayon")]
mod parallel;
#[cfg(feature = "macros")]
mod records;
mod round_trip;
mod sinks;
mod splits;
mod values;
mod whole_files;

use std::io::{self, Read};

use avro_runtime::file::{Codec, RawReader, Reader, WriteOptions, Writer};
use avro_runtime::prelude::*;
use avro_runtime::{Error, Limits, Result};

/// The sync marker of the files that [`handmade`] makes.
const SYNC: &[u8; 16] = b"0123456789abcdef";

/// The codecs of this build.
fn codecs() -> impl Iterator<Item = Codec> {
    Codec::ALL.iter().copied().filter(|&codec| {
        Writer::<(), _>::with_options(io::sink(), WriteOptions::new().codec(codec)).is_ok()
    })
}

fn words(count: usize) -> Vec<String> {
    (0..count).map(|index| format!("word {index}{}", "!".repeat(index % 7))).collect()
}

fn small_blocks(codec: Codec) -> WriteOptions {
    WriteOptions::new().codec(codec).block_size(40)
}

fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

fn write<T: Encode>(records: &[T], options: WriteOptions) -> Vec<u8> {
    let mut writer = Writer::<T, _>::with_options(Vec::new(), options).unwrap();
    writer.write_all(records).unwrap();
    writer.finish().unwrap()
}

#[track_caller]
fn read<T: DecodeOwned>(file: &[u8]) -> Vec<T> {
    Reader::new(file).unwrap().collect::<Result<_>>().unwrap()
}

/// The items before the first error, and that error, which must be the last item.
#[track_caller]
fn until_error<T>(mut items: impl Iterator<Item = Result<T>>) -> (Vec<T>, Option<Error>) {
    let mut error = None;
    let good =
        items.by_ref().map_while(|item| item.map_err(|why| error = Some(why)).ok()).collect();
    assert!(items.next().is_none(), "more came after {error:?}");
    (good, error)
}

#[track_caller]
fn read_until_error<T: DecodeOwned>(file: &[u8]) -> (Vec<T>, Option<Error>) {
    Reader::new(file).map_or_else(|error| (Vec::new(), Some(error)), until_error)
}

/// Where each block of a sound file starts, and its count.
fn blocks(file: &[u8]) -> Vec<(usize, usize)> {
    let blocks = RawReader::new(file).unwrap().map(Result::unwrap);
    blocks.map(|block| (block.offset() as usize, block.count() as usize)).collect()
}

fn long(value: i64) -> Vec<u8> {
    value.encode_to_vec().unwrap()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    bytes.encode_to_vec().unwrap()
}

/// A file of `blocks`, each a count and the stored bytes, that no writer has checked.
fn handmade(schema: &str, codec: &str, blocks: &[(i64, &[u8])]) -> Vec<u8> {
    let entries = ["avro.schema", schema, "avro.codec", codec].map(|text| sized(text.as_bytes()));
    let mut file = [&b"Obj\x01\x04"[..], &entries.concat(), &[0], SYNC].concat();
    for (count, data) in blocks {
        file.extend([&long(*count)[..], &sized(data), SYNC].concat());
    }
    file
}

/// A pipe that gives at most `step` bytes at a time, and is interrupted in between.
struct Trickle<'a> {
    rest: &'a [u8],
    step: usize,
    was_interrupted: bool,
}

impl<'a> Trickle<'a> {
    fn new(rest: &'a [u8], step: usize) -> Self {
        Self { rest, step, was_interrupted: false }
    }
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.was_interrupted = !self.was_interrupted;
        if self.was_interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let len = buffer.len().min(self.step);
        self.rest.read(&mut buffer[..len])
    }
}
