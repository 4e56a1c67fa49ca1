use avro_runtime::file::{RawWriter, ReadOptions, ValueReader};
use avro_runtime::value::Value;
use avro_runtime::{ErrorKind, Schema};

use crate::*;

fn record(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    Value::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

#[test]
fn values_are_written_and_read_in_their_own_schema_or_a_readers() {
    let schema: Schema = "record Old { int x; string gone; }".parse().unwrap();
    let old = |x| record([("x", Value::Int(x)), ("gone", Value::String("text".into()))]);
    let mut writer = RawWriter::new(Vec::new(), &schema, small_blocks(Codec::Null)).unwrap();
    for x in 0..20 {
        writer.write_value(&old(x)).unwrap();
        let wrong = record([("x", Value::Int(x)), ("gone", Value::Null)]);
        assert_eq!(writer.write_value(&wrong).unwrap_err().path(), "Old.gone");
    }
    let file = writer.finish().unwrap();
    assert!(ValueReader::new(&file[..]).unwrap().map(Result::unwrap).eq((0..20).map(old)));

    let split = |range| ValueReader::new(io::Cursor::new(&file)).unwrap().range(range).unwrap();
    assert!(split(0..200).chain(split(200..9999)).map(Result::unwrap).eq((0..20).map(old)));

    let schema: Schema = "record New { boolean added = true; long x; }".parse().unwrap();
    let new = |x| record([("added", Value::Boolean(true)), ("x", Value::Long(x))]);
    let reader = ValueReader::resolving(&file[..], &schema, ReadOptions::new()).unwrap();
    assert!(reader.map(Result::unwrap).eq((0..20).map(new)));
    let strict =
        ValueReader::resolving(&file[..], &schema, ReadOptions::new().any_root_name(false));
    assert_eq!(strict.unwrap_err().kind(), ErrorKind::Incompatible);
}

#[test]
fn values_and_types_agree_on_damaged_files() {
    let sound = write(&words(14), small_blocks(Codec::Null));
    for at in blocks(&sound)[0].0..sound.len() {
        let mut file = sound.clone();
        file[at] ^= 0x82;
        let typed = Reader::new(&file[..]).unwrap().map(|word| word.map(Value::String));
        let outcomes = [until_error(typed), until_error(ValueReader::new(&file[..]).unwrap())];
        assert_eq!(format!("{:?}", outcomes[0]), format!("{:?}", outcomes[1]));
    }
}
