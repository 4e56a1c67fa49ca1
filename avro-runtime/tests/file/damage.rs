use avro_runtime::ErrorKind;

use crate::*;

#[test]
fn a_file_cut_at_any_byte_is_an_error_except_at_the_end_of_a_block() {
    for codec in codecs() {
        let file = write(&words(14), small_blocks(codec));
        let blocks = blocks(&file);
        assert!(blocks.len() > 2);
        for len in 0..file.len() {
            let (records, error) = read_until_error::<String>(&file[..len]);
            let whole = blocks.windows(2).filter(|pair| pair[1].0 <= len).map(|pair| pair[0].1);
            assert_eq!(records, words(whole.sum()), "{codec} at {len}");
            let is_between_blocks = blocks.iter().any(|block| block.0 == len);
            let expected = (!is_between_blocks).then_some(ErrorKind::Truncated);
            assert_eq!(error.map(|error| error.kind()), expected, "{codec} at {len}");
        }
    }
}

#[test]
fn damage_is_reported_with_its_place_after_the_good_records() {
    let good = handmade("\"string\"", "null", &[(1, b"\x02a")]);
    let block = |count, data: &[u8]| [&long(count)[..], &sized(data), SYNC].concat();
    let cases: [(Vec<u8>, &[&str], &str); 11] = [
        (b"\n".into(), &[], ": the file ends inside the block's count and size"),
        (block(1, b"\x02b")[..9].into(), &[], ": the file ends after 9 of the block's 20 bytes"),
        (b"\x02\x04\x02b0123456789abcdeF".into(), &[], ": wrong sync marker at offset 83"),
        (block(-1, b"\x02b"), &[], ": negative count -1"),
        (b"\x02\x03".into(), &[], ": negative size -2"),
        (vec![0xFF; 11], &[], ": a number has more than 64 bits"),
        (block(i64::MAX, b"\x02b"), &[], ": 2 bytes can't hold the 9223372036854775807 records"),
        (block(0, b"\x02b"), &[], ": 2 bytes left over in a block of no records"),
        (block(1, b"\x02bc"), &["b"], ": 1 byte left over after the last record"),
        (block(2, b"\x02b"), &["b"], ", record 2: the input ends early"),
        (block(3, b"\x02b\x04c\xFF\x02d"), &["b"], ", record 2: invalid UTF-8 at byte 2"),
    ];
    for (tail, more, expected) in cases {
        let ends_file = expected.contains("file ends");
        let after = if ends_file { Vec::new() } else { block(1, b"\x02z") };
        let (records, error) = read_until_error::<String>(&[&good[..], &tail, &after].concat());
        assert_eq!(records, [&["a"], more].concat(), "{expected}");
        let (message, place) = (error.unwrap().to_string(), good.len());
        assert!(message.starts_with(&format!("block 2 at offset {place}{expected}")), "{message}");
    }
}

#[test]
fn a_blocks_own_records_report_bytes_left_over() {
    let file = handmade("\"long\"", "null", &[(1, &[2, 4])]);
    let block = Reader::<i64, _>::new(&file[..]).unwrap().blocks().next().unwrap().unwrap();
    let (records, error) = until_error(block.records::<i64>());
    assert_eq!((records, error.unwrap().kind()), (vec![1], ErrorKind::Malformed));
    assert!(until_error(block.datums()).1.is_some());
}

#[test]
#[cfg(feature = "snappy")]
fn a_wrong_checksum_is_an_error() {
    let mut file = write(&words(14), small_blocks(Codec::Snappy));
    let blocks = blocks(&file);
    file[blocks[2].0 - 17] ^= 1;
    let (records, error) = read_until_error::<String>(&file);
    assert_eq!(records, words(blocks[0].1));
    let expected =
        format!("block 2 at offset {}: the snappy data is damaged: its checksum", blocks[1].0);
    assert!(error.unwrap().to_string().starts_with(&expected));
}

#[test]
fn a_changed_byte_never_panics_and_no_checksum_lets_it_through() {
    for codec in codecs() {
        let sound = write(&words(8), small_blocks(codec));
        let is_checked = matches!(codec, Codec::Snappy | Codec::Bzip2 | Codec::Xz);
        // The header is the same in every codec.
        let start = if codec == Codec::Null { 0 } else { blocks(&sound)[0].0 };
        for (at, flip) in (start..sound.len()).flat_map(|at| [(at, 0x01), (at, 0xC0)]) {
            let mut file = sound.clone();
            file[at] ^= flip;
            let (records, error) = read_until_error::<String>(&file);
            if is_checked {
                assert!(words(8).starts_with(&records), "{codec} at {at}");
                assert!(error.is_some() || records.len() == 8, "{codec} at {at}");
            }
        }
    }
}

#[test]
fn what_is_no_container_file_is_told_apart() {
    let no_schema = [&b"Obj\x01\0"[..], SYNC].concat();
    let cases: [(&[u8], &str); 8] = [
        (b"", "not an Avro file: it is empty"),
        (b"Ob", "the file's header: the file ends inside it, after 2 bytes"),
        (b"PAR1...", "looks like Parquet"),
        (b"\x1f\x8b\x08\0", "looks like gzip"),
        (b"{}", "looks like text"),
        (b"\x1b[2J", r#"it starts with "\x1b[2J""#),
        (&no_schema, "the file's header: it has no `avro.schema`"),
        (&handmade("\"lung\"", "null", &[]), "lung"),
    ];
    for (file, expected) in cases {
        let error = RawReader::new(Trickle::new(file, 1)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn no_block_follows_a_bad_record() {
    let file = handmade("\"string\"", "null", &[(2, b"\x02\xFF\x02a"), (1, b"\x02b")]);
    let mut reader = Reader::<String, _>::new(&file[..]).unwrap();
    assert!(reader.next().unwrap().is_err());
    assert_eq!(reader.blocks().count(), 0);
}
