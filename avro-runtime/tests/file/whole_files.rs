//! Joining, recoding, sampling and repairing.

use avro_runtime::file::{Keep, RawWriter, Sample};

use crate::*;

fn open(file: &[u8]) -> RawReader<&[u8]> {
    RawReader::new(file).unwrap()
}

fn like(file: &[u8], options: WriteOptions) -> RawWriter<Vec<u8>> {
    RawWriter::like(Vec::new(), open(file).header(), options).unwrap()
}

#[test]
fn blocks_move_between_any_two_codecs_with_the_metadata() {
    for (from, to) in codecs().flat_map(|from| codecs().map(move |to| (from, to))) {
        let file = write(&words(9), small_blocks(from).metadata("a", "1").metadata("b", "2"));
        let mut writer = like(&file, WriteOptions::new().codec(to).metadata("b", "3"));
        let mut reader = open(&file);
        writer.write_block(&reader.next().unwrap().unwrap()).unwrap();
        writer.write_datum(b"\x02-").unwrap();
        writer.write_compressed(&reader.next_compressed().unwrap().unwrap()).unwrap();
        let copy = writer.finish().unwrap();

        let mut expected = words(9);
        expected.insert(blocks(&file)[0].1, "-".into());
        assert_eq!(read::<String>(&copy), expected, "{from} to {to}");
        let header = open(&copy).header().clone();
        let metadata = [("avro.codec", to.name().as_bytes()), ("a", b"1"), ("b", b"3")];
        assert!(header.metadata().skip(1).eq(metadata));
    }
}

#[test]
fn joining_keeps_the_schemas_text_and_drops_blocks_of_no_records() {
    let file = handmade("{ \"type\": \"long\" }", "null", &[(1, &[2]), (0, &[]), (1, &[4])]);
    let mut writer = like(&file, WriteOptions::new());
    (0..2).for_each(|_| writer.concat(open(&file)).unwrap());
    let joined = writer.finish().unwrap();
    assert_eq!((read::<i64>(&joined), blocks(&joined).len()), (vec![1, 2, 1, 2], 4));
    assert_eq!(open(&joined).header().get("avro.schema").unwrap(), b"{ \"type\": \"long\" }");
}

#[test]
fn joining_refuses_another_codec_or_other_metadata() {
    let first = write(&[1_i64], WriteOptions::new().metadata("k", "v"));
    let cases = [
        (handmade("\"long\"", "snappy", &[]), "the codecs differ"),
        (write(&[1_i64], WriteOptions::new().metadata("k", "w")), "the metadata differs"),
    ];
    for (other, expected) in cases {
        let error = like(&first, WriteOptions::new()).concat(open(&other)).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}

#[test]
fn a_sample_runs_on_from_one_file_into_the_next() {
    let files =
        [0..5, 5..10].map(|range| write(&Vec::<i64>::from_iter(range), WriteOptions::new()));
    let cases: [(Sample, &[i64]); 6] = [
        (Sample::new(), &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]),
        (Sample::new().offset(3).limit(4), &[3, 4, 5, 6]),
        (Sample::new().offset(10), &[]),
        (Sample::new().limit(0), &[]),
        (Sample::new().rate(0.25), &[0, 3, 7]),
        (Sample::new().offset(6).rate(0.0), &[6]),
    ];
    for (mut sample, expected) in cases {
        let mut writer = like(&files[0], WriteOptions::new());
        let copied = files.iter().map(|file| sample.copy(open(file), &mut writer).unwrap());
        assert_eq!(copied.sum::<u64>(), expected.len() as u64);
        assert_eq!(read::<i64>(&writer.finish().unwrap()), expected);
    }
}

/// The records saved, and the counts of blocks, damaged blocks, records and damaged records.
fn repair(file: &[u8], keep: Keep) -> (String, [u64; 4]) {
    let (mut writer, mut faults) = (like(file, WriteOptions::new()), 0);
    let reader = RawReader::new(Trickle::new(file, 5)).unwrap();
    let report = reader.repair(&mut writer, keep, |_| faults += 1).unwrap();
    let saved = read::<String>(&writer.finish().unwrap());
    assert_eq!((report.written, report.damaged_blocks), (saved.len() as u64, faults));
    (saved.concat(), [report.blocks, report.damaged_blocks, report.records, report.damaged_records])
}

#[test]
fn repair_saves_the_records_around_the_damage() {
    let blocks: [(i64, &[u8]); 4] =
        [(1, b"\x02a"), (3, b"\x02b\x02c\x02d"), (1, b"\x02e"), (1, b"\x02f")];
    let sound = handmade("\"string\"", "null", &blocks);
    let second = crate::blocks(&sound)[1].0;
    let changed =
        |at: usize, byte| [&sound[..second + at], &[byte], &sound[second + at + 1..]].concat();
    let zeroed = |range| {
        let mut file = sound.clone();
        file.get_mut::<std::ops::Range<usize>>(range).unwrap().fill(0);
        file
    };
    let cases = [
        ("none", sound.clone(), ["abcdef", "abcdef", ""], [4, 0, 6, 0]),
        ("count", changed(0, 0x01), ["aef", "a", "ef"], [3, 1, 3, 0]),
        ("size", changed(1, 0x7E), ["aef", "a", "ef"], [3, 1, 3, 0]),
        ("size past the end", changed(1, 0xFE), ["aef", "a", "ef"], [3, 1, 3, 0]),
        ("record", changed(4, 0x7E), ["abef", "ab", "ef"], [4, 1, 6, 2]),
        ("text", changed(5, 0xFF), ["abdef", "ab", "def"], [4, 1, 6, 1]),
        ("marker's first byte", changed(8, 0), ["abcdef", "abcd", "ef"], [4, 1, 6, 0]),
        ("marker's last byte", changed(23, 0), ["abcdef", "abcd", "ef"], [4, 1, 6, 0]),
        ("marker's end", zeroed(second + 14..second + 24), ["abcdef", "abcd", "ef"], [4, 1, 6, 0]),
        ("data and marker", zeroed(second + 7..second + 11), ["aef", "a", "ef"], [3, 1, 3, 0]),
        (
            "header's marker",
            zeroed(second - 36..second - 20),
            ["abcdef", "a", "bcdef"],
            [4, 1, 6, 0],
        ),
        ("size too small", changed(1, 0x04), ["aef", "a", "ef"], [3, 1, 3, 0]),
        ("cut marker", sound[..sound.len() - 3].to_vec(), ["abcdef", "abcdef", ""], [4, 1, 6, 0]),
        ("cut", sound[..sound.len() - 17].to_vec(), ["abcde", "abcde", ""], [3, 1, 5, 0]),
    ];
    for (damage, file, saved, counts) in cases {
        let modes = [Keep::All, Keep::Before, Keep::After].into_iter().zip(saved);
        for (keep, saved) in modes.chain([(Keep::Nothing, "")]) {
            assert_eq!(repair(&file, keep), (saved.into(), counts), "{damage}, {keep:?}");
        }
    }
}

#[test]
fn repair_loses_only_the_block_that_does_not_decompress() {
    for codec in codecs().filter(|codec| *codec != Codec::Null) {
        let mut file = write(&words(14), small_blocks(codec));
        let blocks = blocks(&file);
        file[blocks[1].0 + 3..blocks[2].0 - 16].fill(0xFF);
        let mut expected = words(14);
        expected.drain(blocks[0].1..blocks[0].1 + blocks[1].1);
        assert_eq!(repair(&file, Keep::All).0, expected.concat(), "{codec}");
    }
}

#[test]
fn repair_makes_one_file_of_those_that_were_joined_if_their_schemas_agree() {
    let part = |text: &str, codec| write(&[text.to_owned()], WriteOptions::new().codec(codec));
    let longs = handmade("\"long\"", "null", &[(1, &[0])]);
    let last = part("c", codecs().last().unwrap());
    let joined = [part("a", Codec::Null), part("b", Codec::Null), longs, last].concat();
    assert_eq!(repair(&joined, Keep::All), ("abc".into(), [3, 4, 3, 0]));
}

#[test]
fn a_chosen_sync_marker_makes_the_same_file_each_time() {
    for codec in codecs() {
        let file = || write(&words(30), small_blocks(codec).sync_marker(*SYNC));
        assert!(file() == file() && file().ends_with(SYNC), "{codec}");
    }
}
