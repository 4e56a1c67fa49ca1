//! getschema, getmeta, count, cat, concat, recodec and repair.

use std::fs;
use std::ops::Range;
use std::path::Path;

use avro_runtime::file::{Codec, RawReader, Reader, WriteOptions, Writer};
use tempfile::TempDir;

use crate::avroc;

/// A file of `numbers` below 64, five to a block.
fn file(numbers: Range<i64>, options: WriteOptions) -> Vec<u8> {
    let mut writer = Writer::<i64, _>::with_options(Vec::new(), options.block_size(5)).unwrap();
    writer.write_all(numbers).unwrap();
    writer.finish().unwrap()
}

fn numbers(file: &[u8]) -> Vec<i64> {
    Reader::new(file).unwrap().map(Result::unwrap).collect()
}

fn numbers_in(dir: &Path, name: &str) -> Vec<i64> {
    numbers(&fs::read(dir.join(name)).unwrap())
}

/// `a` and `b`, the same two in a folder as Spark leaves it, and files that don't go with them.
fn folder() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let options = || WriteOptions::new().codec(Codec::Snappy).metadata("by", "me");
    let (a, b) = (file(0..20, options()), file(20..30, options()));
    let mut damaged = a.clone();
    damaged[RawReader::new(&a[..]).unwrap().nth(1).unwrap().unwrap().offset() as usize + 5] ^= 1;
    let strings =
        Writer::<String, _>::with_options(Vec::new(), options()).unwrap().finish().unwrap();
    fs::create_dir(dir.path().join("parts")).unwrap();
    let files: [(&str, &[u8]); 12] = [
        ("a", &a),
        ("b", &b),
        ("parts/part-1", &b),
        ("parts/part-0", &a),
        ("parts/_SUCCESS", b""),
        ("parts/.part-0.crc", b"crc"),
        ("damaged", &damaged),
        ("joined", &[&a[..], &b].concat()),
        ("cut", &a[..a.len() - 1]),
        ("strings", &strings),
        ("xz", &file(0..1, options().codec(Codec::Xz))),
        ("yours", &file(0..1, options().metadata("by", "you"))),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(dir.path().join(name), bytes).unwrap());
    dir
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn a_files_header_and_count_are_printed() {
    let dir = folder();
    let cases = [
        ("getschema a", "\"long\"\n"),
        ("getschema", "\"long\"\n"),
        ("getmeta a", "avro.schema\t\"long\"\navro.codec\tsnappy\nby\tme\n"),
        ("getmeta --key by a", "me\n"),
        ("getmeta -", "avro.schema\t\"long\"\navro.codec\tnull\na\\tb\\\\\t\x1b\n"),
        ("count a", "20\n"),
        ("count a - parts", "53\n"),
        ("count", "3\n"),
    ];
    let stdin = file(0..3, WriteOptions::new().metadata("a\tb\\", "\x1b"));
    for (line, expected) in cases {
        assert_eq!(avroc(dir.path(), &words(line), &stdin).text(), expected, "{line}");
    }
}

#[test]
fn records_are_copied_to_a_file_or_to_standard_output() {
    let dir = folder();
    let cases: [(&str, Vec<i64>); 9] = [
        ("cat a b", (0..30).collect()),
        ("cat --offset 18 --limit 4 parts", (18..22).collect()),
        ("cat --samplerate 0.25 b xz", vec![20, 23, 27]),
        ("cat --limit 3 cut", vec![0, 1, 2]),
        ("concat b a", (20..30).chain(0..20).collect()),
        ("concat parts", (0..30).collect()),
        ("recodec a", (0..20).collect()),
        ("repair joined", (0..30).collect()),
        ("repair damaged", (0..5).chain(10..20).collect()),
    ];
    for (line, expected) in cases {
        avroc(dir.path(), &words(&format!("{line} out")), "").text();
        assert_eq!(numbers_in(dir.path(), "out"), expected, "{line}");
        assert_eq!(avroc(dir.path(), &words("getmeta --key by out"), "").text(), "me\n");
        let piped = avroc(dir.path(), &words(&format!("{line} -")), "");
        assert_eq!((piped.status, numbers(&piped.stdout)), (0, expected), "{line}");
    }
}

#[test]
fn recodec_writes_each_codec_and_null_by_default() {
    let dir = folder();
    let named = Codec::ALL.iter().map(|codec| (format!("recodec --codec {codec}"), *codec));
    let others = [
        ("recodec", Codec::Null),
        ("recodec --codec deflate --level -1", Codec::Deflate),
        ("recodec --codec zstandard --level -5 - -", Codec::Zstandard),
    ];
    let mut current = fs::read(dir.path().join("a")).unwrap();
    for (line, codec) in named.chain(others.map(|(line, codec)| (line.to_owned(), codec))) {
        current = avroc(dir.path(), &words(&line), current).stdout;
        assert_eq!(RawReader::new(&current[..]).unwrap().header().codec().unwrap(), codec);
        assert_eq!(numbers(&current), Vec::from_iter(0..20));
    }
}

#[test]
fn an_input_may_be_the_output() {
    for (line, end) in [("recodec --codec xz a a", 20), ("concat a b a", 30), ("cat a b a", 30)] {
        let dir = folder();
        avroc(dir.path(), &words(line), "").text();
        assert_eq!(numbers_in(dir.path(), "a"), Vec::from_iter(0..end), "{line}");
    }
}

#[test]
fn repair_reports_and_saves_what_is_asked_for() {
    let dir = folder();
    let summary = "Recovering file: damaged\nFile Summary: \n  \
        Number of blocks: 3 Number of corrupt blocks: 1\n  \
        Number of records: 15 Number of corrupt records: 0\n";
    let report = avroc(dir.path(), &words("repair -o report damaged"), "");
    assert_eq!(report.text(), summary);
    assert!(report.stderr.starts_with("damaged: block 2 at offset "), "{}", report.stderr);
    for (option, saved) in [("prior", 0..5), ("after", 10..20)] {
        let run = avroc(dir.path(), &["repair", "-o", option, "damaged", "out"], "");
        let saved = Vec::from_iter(saved);
        assert_eq!(run.text(), format!("{summary}  Number of records written {}\n", saved.len()));
        assert_eq!(numbers_in(dir.path(), "out"), saved);
    }
}

#[test]
fn a_failure_says_why_and_leaves_every_file_as_it_was() {
    let dir = folder();
    let listing = || {
        let paths = fs::read_dir(dir.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (fs::read(&path).ok(), path)).collect::<std::collections::BTreeSet<_>>()
    };
    let before = listing();
    let cases = [
        ("getschema missing", 1, "cannot read `missing`"),
        ("getschema parts/.part-0.crc", 1, "parts/.part-0.crc: not an Avro file"),
        ("tojson parts", 1, "cannot read `parts`: it is a folder"),
        ("getmeta --key to a", 1, "there is avro.schema, avro.codec, by"),
        ("count a cut", 1, "cut: block 4 at offset"),
        ("count damaged", 1, "checksum"),
        ("count joined", 1, "concatenated byte by byte, and `avroc repair` can"),
        ("count --max-block-size 4 a", 1, "block_size"),
        ("concat a strings out", 1, "strings: the schemas differ"),
        ("concat a xz b", 1, "xz: the codecs differ"),
        ("concat a yours out", 1, "yours: the metadata differs"),
        ("concat a cut a", 1, "cut: block 4"),
        ("cat a strings out", 1, "strings: the schemas differ"),
        ("cat a strings out", 1, "the output has that of `a`, and the new data is `strings`"),
        ("cat --sync-marker abc a out", 2, "32 hex digits"),
        ("recodec damaged damaged", 1, "damaged: block 2"),
        ("cat a", 2, "2 values required"),
        ("cat --samplerate 1.5 a out", 2, "from 0 to 1"),
        ("recodec --codec lz4 a out", 2, "zstandard"),
        ("recodec --codec xz --level 10 a out", 2, "xz has levels from 0 to 9"),
        ("repair damaged ./damaged", 2, "the output is the input"),
    ];
    for (line, status, expected) in cases {
        let run = avroc(dir.path(), &words(line), "");
        assert_eq!((run.status, &run.stdout[..]), (status, &[][..]), "{line}: {}", run.stderr);
        assert!(run.stderr.contains(expected), "{line}: {}", run.stderr);
        assert!(listing() == before, "{line}");
    }
}

#[test]
fn only_subfolders_named_key_equals_value_are_read() {
    let dir = tempfile::tempdir().unwrap();
    let folders =
        ["t/year=1/day=2", "t/year=2", "t/_temporary", "t/old", "t/old/year=3", "t/.x=1", "t/=1"];
    for (number, folder) in (0..).zip(folders) {
        let folder = dir.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("part"), file(number..number + 1, WriteOptions::new())).unwrap();
        fs::write(folder.join("_SUCCESS"), "").unwrap();
    }
    let count = avroc(dir.path(), &words("count t"), "");
    assert_eq!((&*count.text(), &*count.stderr), ("2\n", ""));
    for line in ["cat t -", "concat t -"] {
        let run = avroc(dir.path(), &words(line), "");
        assert_eq!(numbers(&run.bytes()), [0, 1]);
        assert!(run.stderr.contains("partitions (`day`, `year`)"), "{}", run.stderr);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("..", dir.path().join("t/year=2/up")).unwrap();
        assert_eq!(avroc(dir.path(), &words("count t"), "").text(), "2\n");
        std::os::unix::fs::symlink("..", dir.path().join("t/year=2/again=1")).unwrap();
        avroc(dir.path(), &words("count t"), "").assert_fails(1, "loop");
    }
}

#[test]
fn a_chosen_sync_marker_gives_the_same_bytes_each_time() {
    let dir = folder();
    let lines = [
        "cat a -",
        "concat a b -",
        "recodec --codec deflate a",
        "repair damaged",
        "fromjson --schema \"int\"",
        "random --schema \"int\" --count 9 --seed 1",
    ];
    for line in lines {
        let line = format!("{line} --sync-marker 30313233343536373839616263646566");
        let run = || avroc(dir.path(), &words(&line), "1 2").bytes();
        assert!(run() == run() && run().ends_with(b"0123456789abcdef"), "{line}");
    }
}
