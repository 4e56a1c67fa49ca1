//! Files of derived records.

use std::io::Cursor;

use avro_runtime::file::ReadOptions;
use avro_runtime::{Bytes, ErrorKind};

use crate::*;

#[derive(Avro, Clone, Debug, Default, PartialEq)]
struct Photo {
    id: i32,
    title: String,
    tags: Vec<String>,
    pixels: Bytes,
}

/// A later version, under another name.
#[derive(Avro, Debug, PartialEq)]
struct Picture<'a> {
    title: &'a str,
    id: i64,
    #[avro(default = 5)]
    stars: i32,
}

fn photos() -> Vec<Photo> {
    let photo = |(title, id)| Photo { id, title, tags: words(2), pixels: vec![7; 100].into() };
    words(30).into_iter().zip(0..).map(photo).collect()
}

#[test]
fn records_are_written_appended_and_read() {
    for codec in codecs() {
        let file = write(&photos()[..20], WriteOptions::new().codec(codec).block_size(500));
        let mut writer = Writer::<Photo, _>::append(Cursor::new(file)).unwrap();
        writer.write_all(&photos()[20..]).unwrap();
        assert_eq!(read::<Photo>(writer.finish().unwrap().get_ref()), photos(), "{codec}");
    }
}

#[test]
fn the_top_level_name_may_differ_unless_that_is_turned_off() {
    let file = write(&photos(), WriteOptions::new());
    let block = Reader::<Picture, _>::new(&file[..]).unwrap().blocks().next().unwrap().unwrap();
    let pictures = until_error(block.records::<Picture>()).0;
    assert_eq!(
        (pictures.len(), &pictures[1]),
        (30, &Picture { title: "word 1!", id: 1, stars: 5 })
    );

    let strict =
        Reader::<Picture, _>::with_options(&file[..], ReadOptions::new().any_root_name(false));
    assert_eq!(strict.unwrap_err().kind(), ErrorKind::Incompatible);
    assert_eq!(
        Writer::<Picture, _>::append(Cursor::new(file)).unwrap_err().kind(),
        ErrorKind::Incompatible
    );
}

#[test]
fn the_top_level_name_may_be_empty() {
    let schema = Photo::schema().to_json().replace("\"Photo\"", "\"\"");
    let file = handmade(&schema, "null", &[(1, &photos()[0].encode_to_vec().unwrap())]);
    assert_eq!(read::<Photo>(&file), photos()[..1]);
}

#[test]
fn an_error_names_the_block_the_record_and_the_field() {
    let data = b"\0\0\0\0\x02\0\x02\x02\xFF\0\0";
    let file = handmade(&Photo::schema().to_json(), "null", &[(2, data)]);
    let (records, error) = read_until_error::<Photo>(&file);
    let place = format!("block 1 at offset {}, record 2", blocks(&file)[0].0);
    assert_eq!(records, [Photo::default()]);
    assert_eq!(
        error.unwrap().to_string(),
        format!(
            "{place}: Photo.tags[0]: invalid UTF-8 at byte 4; \
                 the option `lossy_utf8` reads each bad byte as U+FFFD"
        )
    );
}

#[test]
fn a_row_of_a_few_nulls_counts_once_on_both_sides() {
    #[derive(Avro, Clone, Copy)]
    struct Nothing {
        a: (),
        b: (),
    }
    let limits = limits(|limits| limits.empty_items = 10);
    let file = write(&[Nothing { a: (), b: () }; 23], WriteOptions::new().limits(limits));
    assert!(blocks(&file).iter().map(|block| block.1).eq([10, 10, 3]));
    let reader = Reader::<Nothing, _>::with_options(&file[..], ReadOptions::new().limits(limits));
    assert_eq!(reader.unwrap().map(Result::unwrap).count(), 23);
}

#[test]
fn writing_and_reading_in_place_allocate_by_the_block_and_not_by_the_record() {
    #[derive(Avro, Default)]
    struct Line {
        number: i64,
        text: String,
    }
    for codec in codecs() {
        let mut line = Line { number: 1, text: "some text".into() };
        let (sink, options) = (Vec::with_capacity(1 << 20), WriteOptions::new().codec(codec));
        let mut writer = Writer::<Line, _>::with_options(sink, options).unwrap();
        let writing = allocation_counter::measure(|| writer.write_all([&line; 20_000]).unwrap());
        let file = writer.finish().unwrap();
        let mut reader = Reader::<Line, _>::new(&file[..]).unwrap();
        let reading = allocation_counter::measure(|| while reader.read_into(&mut line).unwrap() {});
        let counts = [writing.count_total, reading.count_total];
        assert!(counts.iter().all(|&count| count < 100), "{codec}: {counts:?}");
    }
}
