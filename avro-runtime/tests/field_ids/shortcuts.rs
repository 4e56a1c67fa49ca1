//! Nothing takes two schemas for equal whose ids differ.

use std::io::Cursor;

use avro_runtime::file::{ReadOptions, Reader, RowReader, Writer};
use avro_runtime::message::{Decoder, DecoderOptions, SchemaId, SchemaStore};
use avro_runtime::prelude::*;
use avro_runtime::schema::Sameness;
use avro_runtime::{ErrorKind, Resolver};

use crate::{assert_refused, by_id, schema};

#[derive(Avro, Debug, PartialEq)]
#[avro(rename = "R")]
struct Old {
    #[avro(field_id = 1)]
    a: i32,
    #[avro(field_id = 2)]
    b: i32,
}

/// The two columns have swapped their names.
#[derive(Avro, Debug, PartialEq)]
#[avro(rename = "R")]
struct New {
    #[avro(field_id = 2)]
    a: i32,
    #[avro(field_id = 1)]
    b: i32,
}

const OLD: Old = Old { a: 1, b: 2 };

fn old_file() -> Vec<u8> {
    let mut writer = Writer::<Old, _>::new(Vec::new()).unwrap();
    writer.write(&OLD).unwrap();
    writer.finish().unwrap()
}

#[test]
fn a_file_is_read_by_id_only_on_request() {
    let file = old_file();
    for (by_id, expected) in [(false, New { a: 1, b: 2 }), (true, New { a: 2, b: 1 })] {
        let options = ReadOptions::new().match_field_ids(by_id);
        let mut records = Reader::<New, _>::with_options(&file[..], options).unwrap();
        assert_eq!(records.next().unwrap().unwrap(), expected);
        let mut rows = RowReader::resolving(&file[..], New::schema(), options).unwrap();
        assert_eq!(rows.next_row().unwrap().unwrap().get::<i32>("a").unwrap(), expected.a);
    }
}

#[test]
fn a_resolver_reads_by_id_in_place_too() {
    let resolver = Resolver::<New>::with_options(Old::schema(), by_id()).unwrap();
    let mut record = New { a: 0, b: 0 };
    resolver.decode_in_place(&mut record, &OLD.encode_to_vec().unwrap()).unwrap();
    assert_eq!(record, New { a: 2, b: 1 });
}

#[test]
fn a_fingerprint_does_not_stand_for_the_readers_own_ids() {
    let id = SchemaId::Fingerprint(New::schema().fingerprint());
    let message = id.frame(Old::schema(), &OLD.encode_to_vec().unwrap()).unwrap();
    let decode = |store| {
        Decoder::<New>::with_options(store, DecoderOptions::new().resolve(by_id()))?
            .decode(&message)
    };
    let mut store = SchemaStore::new();
    assert_eq!(decode(store.clone()).unwrap_err().kind(), ErrorKind::UnknownSchema);
    store.add(Old::schema()).unwrap();
    assert_refused(store.add(New::schema()), "field ids");
    assert_eq!(decode(store).unwrap(), New { a: 2, b: 1 });
}

#[test]
fn other_ids_are_another_meaning_and_no_ids_are_not() {
    assert!(Old::schema().is_same(New::schema(), Sameness::Encoding));
    assert!(Old::schema().is_same(&schema("record R { int a; int b; }"), Sameness::Meaning));
    assert_refused(
        Writer::<New, _>::append(Cursor::new(old_file())),
        "field-id 2 where the new data has field-id 1",
    );
    for types in [
        ["@element-id(1) array<int>", "@element-id(2) array<int>"],
        ["@adjust-to-utc(true) timestamp_ms", "@adjust-to-utc(false) timestamp_ms"],
    ] {
        let [first, second] = types.map(|ty| schema(&format!("schema {ty};")));
        assert!(!first.is_same(&second, Sameness::Meaning), "{types:?}");
    }
}
