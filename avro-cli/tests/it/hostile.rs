//! Input that is built to exhaust a reader, given to `avroc` under caps on memory and time.

use std::fs;
use std::process::{Command, Stdio};

use avro_runtime::prelude::*;

use crate::Run;

/// 1 GiB of address space and 60 seconds of processor time. macOS has no cap on the first.
const CAPS: &str = r#"ulimit -v 1048576 2>/dev/null; ulimit -t 60 && exec "$@""#;

const LIST: &str =
    r#"{"type": "record", "name": "List", "fields": [{"name": "next", "type": ["null", "List"]}]}"#;
const FILE_READERS: [&str; 2] = ["tojson input", "explain input"];
const SCHEMA_READERS: [&str; 3] = ["check input", "rust input", "compat input input"];

/// Runs `command` in a folder that has the files `input` and `schema`.
fn capped(command: &str, input: &[u8], schema: &str) -> Run {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("input"), input).unwrap();
    fs::write(dir.path().join("schema"), schema).unwrap();
    Run::of(
        Command::new("sh")
            .args(["-c", CAPS, "sh", env!("CARGO_BIN_EXE_avroc")])
            .args(command.split(' '))
            // Each thread and each of glibc's arenas reserves address space.
            .envs([("RAYON_NUM_THREADS", "2"), ("MALLOC_ARENA_MAX", "1")])
            .current_dir(&dir)
            .stdout(Stdio::null()),
    )
}

#[track_caller]
fn assert_past(limit: &str, commands: &[&str], input: impl AsRef<[u8]>, schema: &str) {
    for command in commands {
        let Run { status, stderr, .. } = capped(command, input.as_ref(), schema);
        let flag = limit.replace('_', "-");
        let is_named = stderr.contains(&format!("`Limits::{limit}` or avroc's `--max-{flag}`"));
        assert!(status == 1 && is_named, "{command}: {status}: {stderr:.500}");
        assert!(stderr.len() < 100_000, "{command}: an error of {} bytes", stderr.len());
    }
}

#[track_caller]
fn assert_allowed(command: &str, input: impl AsRef<[u8]>, schema: &str) {
    let Run { status, stderr, .. } = capped(command, input.as_ref(), schema);
    assert_eq!(status, 0, "{command}: {stderr:.500}");
}

fn encoded(value: &(impl Encode + ?Sized)) -> Vec<u8> {
    value.encode_to_vec().unwrap()
}

/// A container file of one block.
fn file(schema: &str, codec: &str, count: i64, data: &[u8]) -> Vec<u8> {
    let metadata = vec![("avro.schema", schema.as_bytes()), ("avro.codec", codec.as_bytes())];
    let sync = b"0123456789abcdef";
    [&b"Obj\x01"[..], &encoded(&metadata), sync, &encoded(&count), &encoded(data), sync].concat()
}

fn list(len: usize) -> Vec<u8> {
    [vec![2; len - 1], vec![0]].concat()
}

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Records that each hold the one before twice. The first holds a `leaf`.
fn doubling(leaf: &str) -> String {
    let record = |level, first: &str, second: &str| {
        let fields = format!(r#"{{"name":"a","type":{first}}},{{"name":"b","type":"{second}"}}"#);
        format!(r#"{{"type":"record","name":"R{level}","fields":[{fields}]}}"#)
    };
    (0..60).fold(record(0, &format!(r#""{leaf}""#), leaf), |inner, level| {
        record(level + 1, &inner, &format!("R{level}"))
    })
}

/// 8 GiB: blocks that each repeat a byte 128 Ki times.
fn zstandard_bomb() -> Vec<u8> {
    let (start, run, end) = ([0x28, 0xB5, 0x2F, 0xFD, 0, 0x50], [2, 0, 0x10, 0], [9, 0, 0, 0]);
    [&start[..], &run.repeat(1 << 16), &end].concat()
}

/// 2 GiB: a zero, and copies of 258 bytes in the fixed Huffman code. Eight take 13 bytes.
fn deflate_bomb() -> Vec<u8> {
    let bits = format!("110{}{}", "00110000", "1100010100000".repeat(9));
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit & 1);
    let bytes: Vec<u8> = bits.as_bytes().chunks(8).map(byte).collect();
    [&bytes[..2], &bytes[2..15].repeat(1 << 20)].concat()
}

#[test]
fn a_block_that_inflates_to_gigabytes_is_refused() {
    let zstandard = file(r#""long""#, "zstandard", 1, &zstandard_bomb());
    assert_past("block_size", &FILE_READERS, &zstandard, "");
    assert_past("block_size", &["recodec input out", "cat input out"], &zstandard, "");
    let deflate = file(r#""long""#, "deflate", 1, &deflate_bomb());
    assert_past("block_size", &["tojson input"], deflate, "");
}

#[test]
fn a_list_nested_a_million_deep_is_refused() {
    let datum = list(1_000_000);
    assert_past("nesting", &FILE_READERS, file(LIST, "null", 1, &datum), "");
    assert_past("nesting", &["fragtojson --schema-file schema input"], datum, LIST);

    let json = r#"{"next":{"List":"#.repeat(1_000_000) + "null" + &"}}".repeat(1_000_000);
    let commands = ["fromjson --schema-file schema input", "jsontofrag --schema-file schema input"];
    assert_past("nesting", &commands, json, LIST);
}

#[test]
fn a_raised_limit_on_nesting_gets_the_stack_that_it_needs() {
    let file = file(LIST, "null", 1, &list(5_000));
    assert_allowed("tojson --max-nesting 5000 input", &file, "");
    assert_allowed("cat --limit 1 --max-nesting 5000 input out", &file, "");
    let schema = format!("schema {}int{};", "array<".repeat(1_000), ">".repeat(1_000));
    assert_allowed("canonical --max-nesting 1000 input", schema, "");
}

#[test]
fn a_schema_nested_a_hundred_thousand_deep_is_refused() {
    let json = r#"{"type":"array","items":"#.repeat(100_000) + r#""int""# + &"}".repeat(100_000);
    assert_past("nesting", &SCHEMA_READERS, &json, "");
    assert_past("nesting", &FILE_READERS, file(&json, "null", 1, &[0]), "");
    let idl = format!("schema {}int{};", "map<".repeat(100_000), ">".repeat(100_000));
    assert_past("nesting", &SCHEMA_READERS, idl, "");
}

#[test]
fn a_chain_of_a_hundred_thousand_references_is_refused() {
    let chain = repeat(100_000, |i| format!("record R{i}{{R{} a;}}", i + 1)) + "record R100000{}";
    assert_past("nesting", &["check input"], chain, "");
}

#[test]
fn a_schema_that_doubles_at_each_level_compiles_and_its_data_is_refused() {
    for command in SCHEMA_READERS.into_iter().chain(["canonical input", "avdl input"]) {
        assert_allowed(command, doubling("int"), "");
    }
    assert_past("empty_items", &["tojson input"], file(&doubling("null"), "null", 1, &[]), "");
    let random = "random --count 1 --max-datum-memory 10000000 --schema-file schema out";
    assert_past("datum_memory", &[random], "", &doubling("int"));
}

#[test]
fn a_count_that_takes_no_bytes_is_refused() {
    let nulls = [encoded(&i64::MAX), vec![0]].concat();
    let array = file(r#"{"type": "array", "items": "null"}"#, "null", 1, &nulls);
    assert_past("empty_items", &FILE_READERS, array, "");
    assert_past("empty_items", &FILE_READERS, file(r#""null""#, "null", i64::MAX, &[]), "");
}

#[test]
fn a_datum_that_never_ends_is_refused() {
    let endless = [encoded(&i64::MAX), vec![0; 3_000_000]].concat();
    let commands = ["fragtojson", "explain"]
        .map(|name| format!("{name} --max-datum-memory 2000000 --schema-file schema input"));
    assert_past("datum_memory", &[&commands[0], &commands[1]], endless, r#""bytes""#);
}

#[test]
fn a_long_name_in_each_item_is_counted() {
    let item = format!(r#"{{"type":"enum","name":"E","symbols":["{}"]}}"#, "S".repeat(100_000));
    let schema = format!(r#"{{"type":"array","items":{item}}}"#);
    let file = file(&schema, "null", 1, &encoded(&vec![0; 100_000]));
    assert_past("datum_memory", &["tojson --max-datum-memory 10000000 input"], file, "");
}

#[test]
fn a_long_name_at_each_level_gives_a_short_error() {
    let schema = LIST.replace("next", &"n".repeat(100_000));
    assert_past("nesting", &FILE_READERS, file(&schema, "null", 1, &list(200)), "");
}

#[test]
fn a_schema_of_too_many_bytes_or_parts_is_refused() {
    let padded = format!(r#""int"{}"#, " ".repeat(16 << 20));
    assert_past("schema_size", &SCHEMA_READERS, &padded, "");
    assert_past("schema_size", &FILE_READERS, file(&padded, "null", 1, &[0]), "");

    let dense = format!(r#"{{"type":"int","p":[{}1]}}"#, "1,".repeat(2_100_000));
    assert_past("schema_size", &["tojson input"], file(&dense, "null", 1, &[0]), "");
}
