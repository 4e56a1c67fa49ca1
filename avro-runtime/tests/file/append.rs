use std::fs::File;
use std::io::Cursor;

use avro_runtime::ErrorKind;
use avro_runtime::file::RawWriter;
use avro_runtime::logical::TimestampMillis;

use crate::*;

#[test]
fn appending_goes_on_in_the_files_codec() {
    let folder = tempfile::tempdir().unwrap();
    let (path, words) = (folder.path().join("words.avro"), words(30));
    for (codec, before) in codecs().zip([0, 10].into_iter().cycle()) {
        std::fs::write(&path, write(&words[..before], small_blocks(codec))).unwrap();
        let file = File::options().read(true).append(true).open(&path).unwrap();
        let options = WriteOptions::new().codec(Codec::Zstandard).level(19);
        let mut writer = Writer::<String, _>::append_with_options(file, options).unwrap();
        writer.write_all(&words[before..]).unwrap();
        writer.finish().unwrap();
        assert_eq!(read::<String>(&std::fs::read(&path).unwrap()), words, "{codec}");
    }
}

#[test]
fn appending_to_a_damaged_file_is_refused() {
    let sound = write(&words(14), small_blocks(Codec::Null));
    let starts: Vec<_> = blocks(&sound).iter().map(|block| block.0).collect();
    let cut = (0..sound.len()).filter(|len| !starts.contains(len)).map(|len| sound[..len].to_vec());
    // In the middle: a marker, a count, and the length of a string.
    let changed = [starts[1] - 1, starts[1], starts[1] + 2].map(|at| {
        let mut file = sound.clone();
        file[at] ^= 0x40;
        file
    });
    for damaged in cut.chain(changed) {
        let mut file = Cursor::new(damaged.clone());
        let error = Writer::<String, _>::append(&mut file).unwrap_err();
        assert!(error.to_string().starts_with("can't append: "), "{error}");
        assert_eq!(file.into_inner(), damaged);
    }
}

#[test]
fn appending_needs_the_same_meaning_and_cannot_add_metadata() {
    let file = || Cursor::new(write(&[1_i64], WriteOptions::new().metadata("k", "v")));
    let error = Writer::<TimestampMillis, _>::append(file()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Incompatible);
    assert!(error.to_string().ends_with("has long where the new data has timestamp-millis"));
    assert!(Writer::<i32, _>::append(file()).is_err());

    assert!(RawWriter::append(file(), WriteOptions::new().metadata("k", "v")).is_ok());
    assert!(RawWriter::append(file(), WriteOptions::new().metadata("k", "w")).is_err());
}

#[test]
fn schemas_may_differ_only_in_what_data_does_not_depend_on() {
    let schema = r#"{"type": "record", "name": "a.R", "fields": [
        {"name": "e", "type": {"type": "enum", "name": "E", "symbols": ["X", "Y"]}},
        {"name": "f", "type": {"type": "fixed", "name": "F", "size": 4,
            "logicalType": "decimal", "precision": 9, "scale": 2}},
        {"name": "m", "type": {"type": "map", "values": {"type": "array", "items": "string"}}},
        {"name": "next", "type": ["null", "R"]}]}"#;
    let cases = [
        (r#""name": "next""#, r#""name": "next", "doc": "d", "default": null, "x": 1"#, None),
        (r#""name": "E""#, r#""name": "E", "aliases": ["Old"], "default": "X""#, None),
        ("a.R", "b.R", Some("the file has a.R where the new data has b.R")),
        (r#""next""#, r#""last""#, Some("record a.R { e, f, m, last }")),
        (r#""X", "Y""#, r#""Y", "X""#, Some("R.e: the schemas differ")),
        (r#""scale": 2"#, r#""scale": 3"#, Some("decimal(9, 3)")),
        (r#""size": 4"#, r#""size": 5"#, Some("5 bytes")),
        (r#""string""#, r#""bytes""#, Some("R.m: the schemas differ: the file has string")),
        (r#""null", "R""#, r#""R", "null""#, Some("R.next")),
        (r#""null", "R""#, r#""null", "R", "int""#, Some("union { null, a.R, int }")),
    ];
    for (from, to, expected) in cases {
        let mut writer =
            RawWriter::append(Cursor::new(handmade(schema, "null", &[])), WriteOptions::new())
                .unwrap();
        let other = handmade(&schema.replace(from, to), "null", &[]);
        match (writer.concat(RawReader::new(&other[..]).unwrap()), expected) {
            (Ok(()), None) => {}
            (Err(error), Some(expected)) if error.to_string().contains(expected) => {}
            (outcome, _) => panic!("{to}: {outcome:?}"),
        }
    }
}
