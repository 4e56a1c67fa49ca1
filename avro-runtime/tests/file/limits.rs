use avro_runtime::ErrorKind;
use avro_runtime::file::{RawWriter, ReadOptions};

use crate::*;

fn read_under<T: DecodeOwned>(file: impl Read, limits: Limits) -> (Vec<T>, Option<Error>) {
    let reader = Reader::with_options(file, ReadOptions::new().limits(limits));
    reader.map_or_else(|error| (Vec::new(), Some(error)), until_error)
}

#[track_caller]
fn assert_past(error: Option<Error>, limit: &str) {
    let error = error.expect("no error");
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(&format!("`Limits::{limit}`")), "{error}");
}

#[test]
fn a_million_nulls_take_under_a_kilobyte() {
    for codec in codecs() {
        let file = write(&[(); 1_000_000], WriteOptions::new().codec(codec));
        assert!(file.len() < 1000, "{codec}: {}", file.len());
        assert_eq!(read::<()>(&file).len(), 1_000_000);
    }
}

#[test]
fn a_block_is_closed_before_it_has_too_many_empty_items() {
    let limits = limits(|limits| limits.empty_items = 10);
    let counts = |file: &[u8]| blocks(file).iter().map(|block| block.1).collect::<Vec<_>>();

    let file = write(&[(); 25], WriteOptions::new().limits(limits));
    assert_eq!(counts(&file), [10, 10, 5]);
    assert_eq!(read_under::<()>(&file[..], limits).0.len(), 25);

    let arrays = [4, 6, 1, 10, 0, 3].map(|len| vec![(); len]);
    let file = write(&arrays, WriteOptions::new().limits(limits));
    assert_eq!(counts(&file), [2, 1, 2, 1]);
    assert_eq!(read_under::<Vec<()>>(&file[..], limits).0, arrays);

    let options = WriteOptions::new().limits(limits);
    let mut raw = RawWriter::new(Vec::new(), Vec::<()>::schema(), options).unwrap();
    arrays.iter().for_each(|array| raw.write_datum(&array.encode_to_vec().unwrap()).unwrap());
    assert_eq!(counts(&raw.finish().unwrap()), [2, 1, 2, 1]);
}

#[test]
fn a_blocks_records_share_the_limit_on_empty_items() {
    let file = handmade("\"null\"", "null", &[(i64::MAX, &[])]);
    assert_past(read_until_error::<()>(&file).1, "empty_items");

    let file = write(&vec![vec![(); 4]; 3], WriteOptions::new());
    let (records, error) =
        read_under::<Vec<()>>(&file[..], limits(|limits| limits.empty_items = 10));
    assert_eq!(records.len(), 2);
    assert_past(error, "empty_items");
}

#[test]
fn each_record_has_its_own_limits_on_memory_and_nesting() {
    let mut records = vec![vec!["x".repeat(100)]; 50];
    records.push(vec!["x".repeat(1000)]);
    let file = write(&records, WriteOptions::new());
    let (good, error) =
        read_under::<Vec<String>>(&file[..], limits(|limits| limits.datum_memory = 500));
    assert_eq!(good.len(), 50);
    assert_past(error, "datum_memory");

    let options = WriteOptions::new().limits(limits(|limits| limits.nesting = 1));
    let mut writer = Writer::<Vec<Vec<i32>>, _>::with_options(io::sink(), options).unwrap();
    (0..3).for_each(|_| writer.write(&Vec::<Vec<i32>>::new()).unwrap());
    assert_past(writer.write(&vec![vec![1]]).err(), "nesting");
}

#[test]
fn a_block_that_inflates_past_the_limit_stops_there() {
    for codec in codecs() {
        let file = write(&[vec![0_u8; 999_997]], WriteOptions::new().codec(codec));
        for limit in [0, 1000, 200_000, 999_999] {
            let limits = limits(|limits| limits.block_size = limit);
            assert_past(read_under::<Vec<u8>>(&file[..], limits).1, "block_size");
        }
        let exact = limits(|limits| limits.block_size = 1_000_000);
        assert_eq!(read_under::<Vec<u8>>(&file[..], exact).0.len(), 1, "{codec}");
    }
}

#[test]
#[cfg(feature = "zstandard")]
fn a_zstandard_frame_gets_no_more_memory_than_the_limit() {
    // A frame that asks for a window of 1 GiB, and blocks that each repeat a byte 128 Ki times.
    let frame = |runs: usize| {
        let (run, last) = ([0x02, 0x00, 0x10, 0], [0x09, 0, 0, 0]);
        [&[0x28, 0xB5, 0x2F, 0xFD, 0, 20 << 3][..], &run.repeat(runs), &last].concat()
    };
    let limits = limits(|limits| limits.block_size = 1 << 20);
    let small = handmade("\"long\"", "zstandard", &[(1, &frame(0))]);
    assert_eq!(read_under::<i64>(&small[..], limits).0, [0]);
    let eight_gigabytes = handmade("\"long\"", "zstandard", &[(1, &frame(1 << 16))]);
    assert_past(read_under::<i64>(&eight_gigabytes[..], limits).1, "block_size");
}

#[test]
#[cfg(feature = "xz")]
fn an_xz_window_past_the_limit_is_refused() {
    // The headers of a stream and of a block with a window of 4 GiB, each with its CRC-32.
    let data = b"\xfd7zXZ\0\0\x01\x69\x22\xde\x36\x02\0\x21\x01\x28\0\0\0\xe6\xa0\x11\xb3\0\0\0\0";
    let file = handmade("\"long\"", "xz", &[(1, data)]);
    assert_past(read_until_error::<i64>(&file).1, "block_size");
}

#[test]
#[cfg(feature = "snappy")]
fn snappys_claim_of_a_length_is_bounded_by_its_bytes() {
    let file = handmade("\"long\"", "snappy", &[(1, b"\xff\xff\xff\x7f\0\0\0\0\0\0")]);
    let error = read_until_error::<i64>(&file).1.unwrap().to_string();
    assert!(error.contains("6 bytes can't hold the 268435455"), "{error}");
}

#[test]
fn a_claimed_size_gets_no_memory_before_its_bytes_arrive() {
    struct Modest<'a>(&'a [u8]);
    impl Read for Modest<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            assert!(buffer.len() < 1 << 20);
            self.0.read(buffer)
        }
    }
    let header = handmade("\"long\"", "null", &[]);
    let claim = |size| [&header[..], &long(1), &long(size), &[0; 100_000]].concat();
    assert_past(read_until_error::<i64>(&claim(1 << 40)).1, "block_size");
    let boundless = limits(|limits| limits.block_size = usize::MAX);
    let error = read_under::<i64>(Modest(&claim(1 << 30)), boundless).1.unwrap();
    assert_eq!(error.kind(), ErrorKind::Truncated);
}

#[test]
fn a_header_past_the_limit_is_neither_read_nor_written() {
    let huge_value = [&b"Obj\x01\x02\x02k"[..], &long(1 << 40)].concat();
    assert_past(RawReader::new(&huge_value[..]).err(), "schema_size");

    let small = limits(|limits| limits.schema_size = 1000);
    let endless_entries = [&b"Obj\x01"[..], &long(i64::MAX)].concat();
    assert_past(read_under::<i64>(endless_entries.chain(io::repeat(0)), small).1, "schema_size");

    let options = WriteOptions::new().metadata("k", [0; 1000]).limits(small);
    assert_past(Writer::<i64, _>::with_options(io::sink(), options).err(), "schema_size");
}

#[test]
fn a_headers_schema_that_nests_too_deep_is_past_a_limit() {
    let schema = r#"{"type":"array","items":"#.repeat(129) + r#""int""# + &"}".repeat(129);
    assert_past(RawReader::new(&handmade(&schema, "null", &[])[..]).err(), "nesting");
    let unknown = RawReader::new(&handmade(r#""Unknown""#, "null", &[])[..]).err();
    assert_eq!(unknown.unwrap().kind(), ErrorKind::Schema);
}

#[test]
fn a_writer_keeps_its_blocks_within_the_readers_limit() {
    let limits = limits(|limits| limits.block_size = 100);
    let options = WriteOptions::new().limits(limits);
    let mut writer = Writer::<String, _>::with_options(Vec::new(), options).unwrap();
    let records = [60, 60, 98, 1].map(|len| "x".repeat(len));
    for record in &records {
        writer.write(record).unwrap();
        assert_past(writer.write(&"x".repeat(99)).err(), "block_size");
    }
    assert_eq!(read_under::<String>(&writer.finish().unwrap()[..], limits).0, records);
}

#[test]
fn a_file_that_is_written_under_some_limits_opens_under_them() {
    let deep = format!("schema {}int{};", "array<".repeat(200), ">".repeat(200));
    let roomy = limits(|limits| limits.nesting = 200);
    let deep = avro_idl::Compiler::new().limits(roomy).compile_text("deep", deep).unwrap();
    let web: String =
        (0..400).map(|n| format!("record R{n} {{ R{}? next; }}", (n + 1) % 400)).collect();
    let web = format!("schema R0; {web}").parse().unwrap();
    let cases = [
        (deep.main_schema().unwrap(), roomy, true),
        (deep.main_schema().unwrap(), Limits::DEFAULT, false),
        ("schema array<array<int>>;".parse().unwrap(), limits(|limits| limits.nesting = 1), true),
        (web, Limits::DEFAULT, true),
    ];
    for (schema, limits, is_allowed) in cases {
        let writer = RawWriter::new(Vec::new(), &schema, WriteOptions::new().limits(limits));
        if !is_allowed {
            assert_past(writer.err(), "nesting");
            continue;
        }
        let file = writer.unwrap().finish().unwrap();
        assert_eq!(RawReader::with_limits(&file[..], limits).unwrap().header().schema(), &schema);
    }
}

#[test]
fn only_the_default_limit_lets_a_block_grow_with_its_stored_size() {
    const MIB: usize = 1 << 20;
    let allowed = |limits: Limits| {
        [0, 8, 10, 32, 600].map(|mib| limits.for_block(mib * MIB).block_size / MIB)
    };
    assert_eq!(allowed(Limits::DEFAULT), [256, 256, 320, 1024, 1024]);
    assert_eq!(allowed(limits(|limits| limits.block_size = 256 * MIB)), [256; 5]);

    // A size that is allowed gets as far as the end of the file.
    let claim =
        |size: usize| [handmade("\"long\"", "null", &[]), long(1), long(size as i64)].concat();
    let kind = |size, limits| read_under::<i64>(&claim(size)[..], limits).1.unwrap().kind();
    assert_eq!(kind(1024 * MIB, Limits::DEFAULT), ErrorKind::Truncated);
    assert_eq!(kind(1024 * MIB + 1, Limits::DEFAULT), ErrorKind::Limit);
    assert_eq!(
        kind(256 * MIB + 1, limits(|limits| limits.block_size = 256 * MIB)),
        ErrorKind::Limit
    );
}

#[test]
fn a_copied_block_is_split_to_fit_the_writers_limits() {
    let strict = limits(|limits| (limits.block_size, limits.empty_items) = (100, 10));
    let only_size = limits(|limits| limits.block_size = 100);
    let copy = |file: &[u8], limits| {
        let reader = RawReader::new(file).unwrap();
        let options = WriteOptions::new().limits(limits);
        let mut writer = RawWriter::like(Vec::new(), reader.header(), options).unwrap();
        writer.concat(reader).unwrap();
        writer.finish().unwrap()
    };
    for codec in codecs() {
        let options = || WriteOptions::new().codec(codec);
        let file = copy(&write(&words(99), options()), only_size);
        assert_eq!(read_under::<String>(&file[..], only_size).0, words(99), "{codec}");
        let file = copy(&write(&[(); 25], options()), strict);
        assert_eq!(read_under::<()>(&file[..], strict).0.len(), 25, "{codec}");
    }
}

#[test]
fn a_key_that_is_set_twice_is_written_once() {
    let file = write(&[1_i64], WriteOptions::new().metadata("k", "old").metadata("k", "new"));
    let header = RawReader::new(&file[..]).unwrap().header().clone();
    assert_eq!(header.metadata().skip(2).collect::<Vec<_>>(), [("k", &b"new"[..])]);
}
