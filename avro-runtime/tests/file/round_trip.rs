use avro_runtime::file::{RawWriter, ReadOptions};
use avro_runtime::{Bytes, ErrorKind};

use crate::*;

#[test]
fn every_codec_gives_back_what_was_written() {
    for codec in codecs() {
        for (count, block_size) in [(0, 100), (1, 100), (300, 500), (20, 0), (30_000, 1 << 20)] {
            let file =
                write(&words(count), WriteOptions::new().codec(codec).block_size(block_size));
            assert_eq!(RawReader::new(&file[..]).unwrap().header().codec().unwrap(), codec);
            assert_eq!(read::<String>(&file), words(count), "{codec}");
        }
    }
}

#[test]
fn a_file_has_the_layout_of_the_specification() {
    let file = write(&[1_i64, -2, 300], WriteOptions::new());
    let sync = *RawReader::new(&file[..]).unwrap().header().sync_marker();
    let header = b"Obj\x01\x04\x16avro.schema\x0c\"long\"\x14avro.codec\x08null\x00";
    assert_eq!(file, [&header[..], &sync, b"\x06\x08\x02\x03\xd8\x04", &sync].concat());
    assert!(!write::<i64>(&[], WriteOptions::new()).ends_with(&sync), "markers are random");
}

#[test]
fn data_that_does_not_compress_fits_the_limit_in_every_codec() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..99_997).map(|_| random.u8(..)).collect();
    let limits = limits(|limits| limits.block_size = 100_000);
    for codec in codecs() {
        let file = write(&[&noise], WriteOptions::new().codec(codec).limits(limits));
        let reader =
            Reader::<Vec<u8>, _>::with_options(&file[..], ReadOptions::new().limits(limits));
        assert!(reader.unwrap().map(Result::unwrap).eq([noise.clone()]), "{codec}");
    }
}

#[test]
fn a_higher_level_gives_a_smaller_file() {
    let levels = [(Codec::Deflate, 0, 9), (Codec::Zstandard, -50, 9), (Codec::Xz, 0, 6)];
    for (codec, low, high) in levels.into_iter().filter(|row| codecs().any(|on| on == row.0)) {
        let files = [low, high]
            .map(|level| write(&words(3000), WriteOptions::new().codec(codec).level(level)));
        assert!(files[1].len() < files[0].len(), "{codec}");
        assert!(files.iter().all(|file| read::<String>(file) == words(3000)));
    }
}

#[test]
fn options_that_make_no_sense_are_refused_before_anything_is_written() {
    let cases = [
        (WriteOptions::new().codec(Codec::Deflate).level(13), "deflate has levels from 0 to 12"),
        (WriteOptions::new().codec(Codec::Bzip2).level(0), "bzip2 has levels from 1 to 9"),
        (WriteOptions::new().metadata("avro.codec", "x"), "\"avro.codec\" is reserved"),
    ];
    for (options, expected) in cases {
        let mut sink = Vec::new();
        let error = Writer::<i64, _>::with_options(&mut sink, options).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
        assert!(sink.is_empty());
    }
}

#[test]
fn a_codec_that_this_build_lacks_is_named_and_leaves_the_header_readable() {
    let off = Codec::ALL.iter().filter(|codec| codecs().all(|on| on != **codec));
    let off = off.map(|codec| (codec.name(), format!("needs the feature `{codec}`")));
    for (name, expected) in off.chain([("lzo", "unknown codec \"lzo\"".into())]) {
        let file = handmade("\"long\"", name, &[(1, b"?")]);
        let error = Reader::<i64, _>::new(&file[..]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(&expected), "{error}");
        assert_eq!(RawReader::new(&file[..]).unwrap().header().schema(), i64::schema());
    }
}

#[test]
fn metadata_keeps_its_order_and_its_bytes() {
    let options =
        WriteOptions::new().metadata("b", "old").metadata("a", [0xFF, 0]).metadata("b", "");
    let file = write::<i64>(&[], options);
    let header = RawReader::new(&file[..]).unwrap().header().clone();
    let user: Vec<_> = header.metadata().skip(2).collect();
    assert_eq!(user, [("a", &[0xFF, 0][..]), ("b", &[])]);
    assert_eq!((header.get("a"), header.get("c")), (Some(&[0xFF, 0][..]), None));
}

#[test]
fn a_header_may_come_in_sized_blocks_repeat_a_key_and_lack_a_codec() {
    let entry = |schema: &[u8]| [sized(b"avro.schema"), sized(schema)].concat();
    let (first, second) = (entry(b"\"string\""), entry(b"\"long\""));
    let map = [long(-1), sized(&first), long(1), second, long(0)].concat();
    let file = [b"Obj\x01", &map[..], SYNC, b"\x02\x02\x0e", SYNC].concat();
    assert_eq!(read::<i64>(&file), [7]);
}

#[test]
fn a_block_of_no_records_does_not_end_the_file() {
    let file = handmade("\"long\"", "null", &[(1, &[2]), (0, &[]), (0, &[]), (1, &[4])]);
    assert_eq!(read::<i64>(&file), [1, 2]);
}

#[test]
fn a_pipe_may_give_any_number_of_bytes_at_a_time() {
    let mut records = words(50);
    records.insert(20, "long ".repeat(60_000));
    for codec in codecs() {
        let file = write(&records, small_blocks(codec).metadata("pad", vec![7; 20_000]));
        for step in [1, 7, 5000] {
            let reader = Reader::<String, _>::new(Trickle::new(&file, step)).unwrap();
            assert!(reader.map(Result::unwrap).eq(records.iter().cloned()), "{codec} by {step}");
        }
    }
}

#[test]
fn a_block_is_delivered_without_waiting_for_the_next() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("stalled"))
        }
    }
    let file = write(&[1_i64, 2], WriteOptions::new());
    let (records, error) = until_error(Reader::<i64, _>::new(file.chain(Stalled)).unwrap());
    let error = error.unwrap();
    assert_eq!((records, error.kind()), (vec![1, 2], ErrorKind::Io));
    assert_eq!(error.to_string(), format!("block 2 at offset {}: stalled", file.len()));
}

#[test]
fn the_files_schema_is_resolved_to_the_type() {
    let file = write(&[vec![1_i32, 2], vec![]], WriteOptions::new());
    assert_eq!(read::<Vec<Option<f64>>>(&file), [vec![Some(1.0), Some(2.0)], vec![]]);
    let error = Reader::<String, _>::new(&file[..]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Incompatible);
}

#[test]
fn blocks_lend_their_bytes_to_records() {
    for codec in codecs() {
        let file = write(&words(40), small_blocks(codec));
        let mut seen = Vec::new();
        for (index, block) in Reader::<String, _>::new(&file[..]).unwrap().blocks().enumerate() {
            let block = block.unwrap();
            assert_eq!(block.number(), index as u64 + 1);
            for word in block.records::<&str>().map(Result::unwrap) {
                assert!(block.bytes().as_ptr_range().contains(&word.as_ptr()));
                seen.push(word.to_owned());
            }
        }
        assert_eq!(seen, words(40));
    }
}

#[test]
fn shared_payloads_point_into_their_block_and_outlive_the_reader() {
    let payloads: Vec<_> = (0..30).map(|byte| Bytes::from(vec![byte; 9000])).collect();
    for codec in codecs() {
        let file = write(&payloads, WriteOptions::new().codec(codec));
        let mut kept = Vec::new();
        for block in Reader::<Bytes, _>::new(&file[..]).unwrap().blocks().map(Result::unwrap) {
            for payload in block.records::<Bytes>().map(Result::unwrap) {
                assert!(block.bytes().as_ptr_range().contains(&payload.as_ptr()));
                kept.push(payload);
            }
        }
        assert_eq!(kept, payloads, "{codec}");
    }
}

#[test]
fn the_memory_of_a_dropped_block_takes_the_next() {
    for codec in codecs() {
        let file = write(&vec![i64::MAX; 70_000], WriteOptions::new().codec(codec));
        let blocks = RawReader::new(&file[..]).unwrap();
        let places: Vec<_> = blocks.map(|block| block.unwrap().bytes().as_ptr()).collect();
        assert!(places[1..10].iter().all(|place| *place == places[1]), "{codec}");
    }
}

#[test]
fn blocks_start_where_the_records_stopped() {
    let file = write(&words(20), small_blocks(Codec::Null));
    for taken in 0..=20 {
        let mut reader = Reader::<String, _>::new(&file[..]).unwrap();
        let mut seen: Vec<_> = reader.by_ref().take(taken).map(Result::unwrap).collect();
        for block in reader.blocks() {
            seen.extend(block.unwrap().records::<String>().map(Result::unwrap));
        }
        assert_eq!(seen, words(20));
    }
}

#[test]
fn reading_in_place_keeps_the_records_memory() {
    let file = write(&words(50), small_blocks(Codec::Null));
    let mut reader = Reader::<String, _>::new(&file[..]).unwrap();
    let (mut word, mut seen) = (String::with_capacity(64), Vec::new());
    let place = word.as_ptr();
    while reader.read_into(&mut word).unwrap() {
        seen.push(word.clone());
    }
    for block in Reader::<String, _>::new(&file[..]).unwrap().blocks().map(Result::unwrap) {
        let mut records = block.records();
        while records.read_into(&mut word).unwrap() {
            seen.push(word.clone());
        }
    }
    assert_eq!((seen, word.as_ptr()), ([words(50), words(50)].concat(), place));
}

#[test]
fn an_in_place_reader_lends_each_record_and_none_after_the_end_or_an_error() {
    for (count, cut) in [(0, 0), (1, 0), (50, 0), (50, 20)] {
        let file = write(&words(count), small_blocks(Codec::Null));
        let reader = || Reader::<String, _>::new(&file[..file.len() - cut]).unwrap();
        let (mut lender, mut seen) = (reader().in_place(), Vec::new());
        while let Some(word) = lender.next_record().transpose() {
            seen.push(word.cloned().ok());
        }
        assert_eq!(seen, Vec::from_iter(reader().map(Result::ok)));
        assert_eq!(seen.contains(&None), cut > 0);
    }
}

#[test]
fn a_raw_writer_takes_exactly_one_datum_at_a_time() {
    let mut writer = RawWriter::new(Vec::new(), String::schema(), WriteOptions::new()).unwrap();
    for (datum, is_one) in
        [(&b"\x02a"[..], true), (b"\x04a", false), (b"\0\0", false), (b"\0", true)]
    {
        assert_eq!(writer.write_datum(datum).is_ok(), is_one, "{datum:?}");
    }
    let file = writer.finish().unwrap();
    let block = RawReader::new(&file[..]).unwrap().next().unwrap().unwrap();
    assert_eq!(until_error(block.datums()).0, [&b"\x02a"[..], b"\0"]);
}

#[test]
fn readers_writers_and_blocks_can_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<Reader<String, std::fs::File>>();
    crosses::<Writer<String, std::fs::File>>();
    crosses::<avro_runtime::file::Block<String>>();
}
