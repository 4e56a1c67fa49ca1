//! The labels of datums and files.

use avro_runtime::Limits;
use avro_runtime::file::{Codec, RawWriter, WriteOptions};
use avro_runtime::value::explain;

use crate::record;

/// Two blocks of one record each.
fn file(codec: Codec) -> Vec<u8> {
    let schema = record(
        "{'name': 'day', 'type': {'type': 'int', 'logicalType': 'date'}},
         {'name': 'tags', 'type': {'type': 'map', 'values': ['null', 'string']}}",
    );
    let options = WriteOptions::new().codec(codec).block_size(1);
    let mut file = RawWriter::new(Vec::new(), &schema, options).unwrap();
    file.write_datum(b"\x00\x00").unwrap();
    file.write_datum(b"\x02\x02\x02k\x02\x04\x1bx\x00").unwrap();
    file.finish().unwrap()
}

/// The labels, the bytes of the file that they cover, and whether there is a fault.
fn labels(file: &[u8]) -> (Vec<String>, Vec<u8>, bool) {
    let (mut labels, mut seen, mut has_fault) = (Vec::new(), Vec::new(), false);
    let outcome = explain::file(file, &Limits::DEFAULT, |span| {
        assert!(!has_fault, "nothing comes after a fault");
        has_fault = span.is_fault;
        labels.push(format!("{}: {}", span.path, span.meaning));
        if !span.is_decompressed {
            assert_eq!(span.offset, seen.len() as u64, "{labels:#?}");
            seen.extend_from_slice(span.bytes);
        }
        Ok(())
    });
    assert_eq!(outcome.is_err(), has_fault);
    (labels, seen, has_fault)
}

#[test]
fn each_part_of_a_file_has_its_label() {
    let (labels, ..) = labels(&file(Codec::Null));
    assert_eq!(labels[..2], ["header: magic", "header: 2 items of metadata"]);
    assert!(labels.contains(&r#"header["avro.codec"]: "null""#.to_owned()));
    let last_block = [
        "block 2: 1 record",
        "block 2: 9 bytes",
        ": record 2",
        "R.day: 1, the date 1970-01-02",
        "R.tags: 1 item",
        r#"R.tags["k"]: length 1"#,
        r#"R.tags["k"]: key"#,
        r#"R.tags["k"]: branch 1, string"#,
        r#"R.tags["k"]: length 2"#,
        r#"R.tags["k"]: "\u{1b}x""#,
        "R.tags: end of map",
        "block 2: sync marker",
    ];
    assert_eq!(labels[labels.len() - last_block.len()..], last_block);
}

#[test]
fn a_damaged_file_is_shown_up_to_its_fault() {
    for &codec in &[
        Codec::Null,
        #[cfg(feature = "deflate")]
        Codec::Deflate,
    ] {
        let file = file(codec);
        let (all, seen, _) = labels(&file);
        assert_eq!(seen, file);
        assert!(all.contains(&"R.day: 1, the date 1970-01-02".to_owned()));

        let mut sound_cuts = 0;
        for at in 0..file.len() {
            let (shown, seen, has_fault) = labels(&file[..at]);
            let mut before_fault = all.iter().zip(&shown[..shown.len() - 1]);
            assert!(before_fault.all(|(whole, cut)| whole.starts_with(cut)), "{shown:#?}");
            assert!(file.starts_with(&seen));
            sound_cuts += usize::from(!has_fault);
            for flip in [0x01, 0x80] {
                let mut damaged = file.clone();
                damaged[at] ^= flip;
                assert!(damaged.starts_with(&labels(&damaged).1));
            }
        }
        assert_eq!(sound_cuts, 2, "after the header, and after the first block");
    }
}

#[test]
fn a_record_that_is_cut_short_is_shown_too() {
    let file = file(Codec::Null);
    let (labels, ..) = labels(&file[..file.len() - 18]);
    assert_eq!(labels[labels.len() - 2], r#"R.tags["k"]: branch 1, string"#);
    assert!(labels[labels.len() - 1].contains("the file ends after 9 of the block's 27 bytes"));
}
