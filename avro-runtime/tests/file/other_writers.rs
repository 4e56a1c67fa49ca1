//! Files that other libraries write, and that stray from the specification in harmless ways.

use avro_runtime::file::{RawWriter, ReadOptions, ValueReader};
use avro_runtime::value::Value;

use crate::*;

const STRING: &str = "\"string\"";

/// Copies a file block by block, as `like` and `concat` do.
fn copy(file: &[u8]) -> Vec<u8> {
    let reader = RawReader::new(file).unwrap();
    let options = WriteOptions::new().sync_marker(*SYNC);
    let mut writer = RawWriter::like(Vec::new(), reader.header(), options).unwrap();
    writer.concat(reader).unwrap();
    writer.finish().unwrap()
}

fn header_value(file: &[u8], key: &str) -> String {
    String::from_utf8(RawReader::new(file).unwrap().header().get(key).unwrap().into()).unwrap()
}

#[test]
#[cfg(feature = "deflate")]
fn a_deflate_stream_with_no_end_is_read_if_it_has_all_its_records() {
    // What zlib gives for the strings a, b and c, after a sync flush and after a partial one.
    let streams: [&[u8]; 2] =
        [b"\x62\x4a\x64\x4a\x62\x4a\x06\x00\x00\x00\xff\xff", b"\x62\x4a\x64\x4a\x62\x4a\x06\x08"];
    for stream in streams {
        for len in 1..=stream.len() {
            let file = handmade(STRING, "deflate", &[(3, &stream[..len])]);
            let (blocks, error) = until_error(RawReader::new(&file[..]).unwrap());
            if len >= 7 {
                assert_eq!(read::<String>(&file), ["a", "b", "c"], "{len}");
            } else {
                assert!(blocks.is_empty() && error.unwrap().to_string().contains("cut short"));
            }
        }
    }
}

#[test]
fn a_block_of_no_records_and_no_bytes_is_passed_over_in_every_codec() {
    for codec in codecs() {
        let sound = write(&words(3), WriteOptions::new().codec(codec).sync_marker(*SYNC));
        let (start, empty) = (blocks(&sound)[0].0, [&[0, 0][..], SYNC].concat());
        let file = [&sound[..start], &empty, &sound[start..], &empty].concat();
        assert_eq!(read::<String>(&file), words(3), "{codec}");
        assert_eq!(copy(&file), sound, "{codec}");
        assert!(
            read_until_error::<String>(&handmade(STRING, codec.name(), &[(1, &[])])).1.is_some()
        );
    }
}

#[test]
#[cfg(feature = "lz4")]
fn fastavros_lz4_is_read_and_its_size_is_checked() {
    // Two literals, a match of 34 bytes, and five more literals.
    let block = |size: u32| [&size.to_le_bytes()[..], b"\x2f\x50a\x01\x00\x0f\x50aaaaa"].concat();
    let file = |size| handmade(STRING, "lz4", &[(1, &block(size))]);
    assert_eq!(read::<String>(&file(41)), ["a".repeat(40)]);
    for size in [40, 42, u32::MAX] {
        let error = read_until_error::<String>(&file(size)).1.unwrap().to_string();
        assert!(error.contains("the lz4 data is damaged"), "{error}");
    }
    assert_eq!(read::<String>(&write(&words(50), small_blocks(Codec::Lz4))), words(50));
}

#[test]
#[cfg(feature = "xz")]
fn the_c_librarys_lzma_is_read() {
    // What liblzma's raw encoder gives for one string, with the filter that the C library uses.
    let block = b"\xe0\x00\x28\x00\x07\x5d\x00\x28\x18\x73\x15\x00\x00\x00\x00";
    let file = handmade(STRING, "lzma", &[(1, block)]);
    assert_eq!(read::<String>(&file), ["a".repeat(40)]);
    assert_eq!(read::<String>(&write(&words(9), small_blocks(Codec::Lzma))), words(9));
}

#[test]
#[cfg(feature = "zstandard")]
fn a_copy_of_a_zstd_file_has_the_specifications_name() {
    let sound = write(&words(3), WriteOptions::new().codec(Codec::Zstandard));
    let block = RawReader::new(&sound[..]).unwrap().next_compressed().unwrap().unwrap();
    let copied = copy(&handmade(STRING, "zstd", &[(3, block.bytes())]));
    assert_eq!(read::<String>(&copied), words(3));
    assert_eq!(header_value(&copied, "avro.codec"), "zstandard");
}

#[test]
fn padding_after_the_headers_text_is_ignored_and_not_copied() {
    for end in ["\0", "\n\0", "\0\0\0 ", "\r\n", "\x1a"] {
        let file = handmade(&format!("{STRING}{end}"), &format!("null{end}"), &[(1, b"\x02a")]);
        assert_eq!(read::<String>(&file), ["a"]);
        assert_eq!(header_value(&copy(&file), "avro.schema"), STRING);
    }
    for start in ["\u{feff}", " \n", "/* a comment */"] {
        let file = handmade(&format!("{start}{STRING}"), "null", &[(1, b"\x02a")]);
        assert_eq!(read::<String>(&file), ["a"]);
    }
    for end in ["x", "\0x", "\"int\""] {
        assert!(RawReader::new(&handmade(&format!("{STRING}{end}"), "null", &[])[..]).is_err());
    }
}

#[test]
fn files_that_were_joined_byte_by_byte_are_named_as_the_cause() {
    let both = write(&words(2), WriteOptions::new()).repeat(2);
    let (records, error) = until_error(Reader::<String, _>::new(Trickle::new(&both, 1)).unwrap());
    assert_eq!(records, words(2));
    assert!(error.unwrap().to_string().contains("a second header starts here: files were concat"));
}

#[test]
fn text_that_is_not_utf8_is_read_on_request() {
    let file = handmade(STRING, "null", &[(1, b"\x04a\xe9")]);
    assert!(read_until_error::<String>(&file).1.unwrap().to_string().contains("`lossy_utf8`"));
    let options = ReadOptions::new().lossy_utf8(true);
    let mut reader = Reader::<String, _>::with_options(&file[..], options).unwrap();
    assert_eq!(reader.next().unwrap().unwrap(), "a\u{fffd}");
    let mut values = ValueReader::with_options(&file[..], options).unwrap();
    assert_eq!(values.next().unwrap().unwrap(), Value::String("a\u{fffd}".into()));
}
