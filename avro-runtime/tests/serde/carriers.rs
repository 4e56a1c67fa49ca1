//! Serde types in files and messages.

use avro_runtime::file::{self, ReadOptions, WriteOptions};
use avro_runtime::message::{Decoder, DecoderOptions, Encoder, SchemaId, SchemaStore};
use avro_runtime::serde::{Reader, Writer};
use serde::{Deserialize, Serialize};

use crate::schema;

const OLD: &str = "record Order { int id; string note; }";
const NEW: &str = "record Order { long id; string note; boolean gift = true; }";

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Old {
    id: i32,
    note: String,
}

#[derive(Deserialize, Debug, PartialEq)]
struct New<'a> {
    id: i64,
    note: &'a str,
    gift: bool,
}

fn old() -> Old {
    Old { id: 7, note: "fragile".into() }
}

const RESOLVED: New<'_> = New { id: 7, note: "fragile", gift: true };

#[test]
fn a_file_carries_serde_types() {
    let orders = Writer::new(&schema(OLD));
    let mut writer =
        file::Writer::<Old, _, _>::with_writer(Vec::new(), WriteOptions::new(), orders).unwrap();
    writer.write(&old()).unwrap();
    writer.write(&"no order").unwrap_err();
    let file = writer.finish().unwrap();

    let reader =
        file::Reader::<Old, _, _>::with_reader(&file[..], ReadOptions::new(), Reader::as_written);
    assert_eq!(reader.unwrap().map(Result::unwrap).collect::<Vec<_>>(), [old()]);

    let resolving = Reader::resolving_to(&schema(NEW));
    let reader =
        file::Reader::<New<'_>, _, _>::with_reader(&file[..], ReadOptions::new(), resolving);
    let block = reader.unwrap().blocks().next().unwrap().unwrap();
    assert_eq!(block.iter().map(Result::unwrap).collect::<Vec<_>>(), [RESOLVED]);
}

#[test]
fn a_message_carries_serde_types() {
    let (id, mut store) = (SchemaId::Id(1), SchemaStore::new());
    store.insert(id, &schema(OLD)).unwrap();
    let message = Encoder::<Old, _>::with_writer(id, Writer::new(&schema(OLD)))
        .encode_to_vec(&old())
        .unwrap();
    let resolving = Reader::resolving_to(&schema(NEW));
    let decoder = Decoder::<New<'_>, _>::with_reader(store, DecoderOptions::new(), resolving);
    assert_eq!(decoder.decode(&message).unwrap(), RESOLVED);
}
