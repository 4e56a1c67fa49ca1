//! Kinds of record that another crate defines, in every carrier.

use avro_runtime::file::{ReadOptions, Reader, ValueReader, WriteOptions, Writer};
use avro_runtime::message::{
    Decoder, DecoderOptions, Encoder, SchemaId, SchemaSource, SchemaStore, ValueDecoder,
};
use avro_runtime::record::{Datum, Output, RecordReader, RecordWriter};
use avro_runtime::value::Value;
use avro_runtime::{Error, ErrorKind, ResolveOptions, Result, Schema};

const ID: SchemaId = SchemaId::Id(7);
const NAMES: [&str; 4] = ["ada", "bob", "cy", "di"];

fn schema() -> Schema {
    "record Row { long id; string name; array<int> marks; }".parse().unwrap()
}

/// A row that borrows from its datum.
#[derive(Debug, Default, PartialEq)]
struct Row<'a> {
    id: i64,
    name: &'a str,
    marks: Vec<i32>,
}

fn rows() -> impl Iterator<Item = Row<'static>> {
    (0..).zip(NAMES).map(|(id, name)| Row { id: id.into(), name, marks: (0..id).collect() })
}

/// Columns, to which each datum adds a row.
#[derive(Debug, Default, PartialEq)]
struct Columns {
    ids: Vec<i64>,
    names: String,
}

/// Reads and writes the datums of [`schema`].
struct Table(Schema);

fn prepare(writer: &Schema, _: ResolveOptions) -> Result<Table> {
    if writer.fingerprint() != schema().fingerprint() {
        return Err(Error::new(ErrorKind::Incompatible, "not a table of rows"));
    }
    Ok(Table(writer.clone()))
}

impl<'de> RecordReader<'de, Row<'de>> for Table {
    fn read(&self, datum: impl Datum<'de>) -> Result<Row<'de>> {
        datum.read("Row", |input| {
            let id = input.value()?;
            let name = input.value().map_err(|error| error.in_field("name"))?;
            let mut marks = Vec::new();
            input.items(|input| input.value().map(|mark| marks.push(mark)))?;
            Ok(Row { id, name, marks })
        })
    }
}

impl<'de> RecordReader<'de, Columns> for Table {
    fn read(&self, datum: impl Datum<'de>) -> Result<Columns> {
        let mut columns = Columns::default();
        self.read_into(&mut columns, datum).map(|()| columns)
    }

    fn read_into(&self, columns: &mut Columns, datum: impl Datum<'de>) -> Result<()> {
        let (rows, text) = (columns.ids.len(), columns.names.len());
        let read = datum.read("Row", |input| {
            columns.ids.push(input.value()?);
            columns.names.push_str(input.value()?);
            input.items(|input| input.value::<i32>().map(drop))
        });
        read.inspect_err(|_| {
            columns.ids.truncate(rows);
            columns.names.truncate(text);
        })
    }
}

impl RecordWriter<Row<'_>> for Table {
    fn schema(&self) -> &Schema {
        &self.0
    }

    fn write<'v>(&self, row: &'v Row<'_>, output: &mut Output<'v, '_>) -> Result<()> {
        output.value(&row.id)?;
        if row.name.is_empty() {
            return Err(Error::new(ErrorKind::InvalidValue, "a row needs a name"));
        }
        output.value(row.name)?;
        output.value(&row.marks)
    }
}

/// The rows, in two blocks.
fn file() -> Vec<u8> {
    let options = WriteOptions::new().block_size(10);
    let mut writer =
        Writer::<Row, _, _>::with_writer(Vec::new(), options, Table(schema())).unwrap();
    for row in rows() {
        writer.write(&row).unwrap();
        assert_eq!(writer.write(&Row::default()).unwrap_err().to_string(), "a row needs a name");
    }
    writer.finish().unwrap()
}

fn open<T>(file: &[u8]) -> Reader<T, &[u8], Table> {
    Reader::with_reader(file, ReadOptions::new(), prepare).unwrap()
}

fn store() -> SchemaStore {
    let mut store = SchemaStore::new();
    store.insert(ID, &schema()).unwrap();
    store
}

fn messages() -> Vec<Vec<u8>> {
    let encoder = Encoder::<Row, _>::with_writer(ID, Table(schema()));
    rows().map(|row| encoder.encode_to_vec(&row).unwrap()).collect()
}

#[test]
fn a_reused_row_borrows_from_each_block() {
    let (file, mut expected) = (file(), rows());
    for block in open::<Row<'static>>(&file).blocks() {
        let block = block.unwrap();
        let (mut records, mut row) = (block.iter(), Row::default());
        while records.read_into(&mut row).unwrap() {
            assert!(block.bytes().as_ptr_range().contains(&row.name.as_ptr()));
            assert_eq!(row, expected.next().unwrap());
        }
    }
    assert_eq!(expected.next(), None);
}

#[test]
fn a_fault_in_a_file_has_its_place_and_ends_the_block() {
    let mut file = file();
    let at = file.windows(3).rposition(|bytes| bytes == b"bob").unwrap();
    file[at] = 0xFF;
    let block = open::<Row<'static>>(&file).blocks().next().unwrap().unwrap();
    let mut records = block.iter();
    let error = records.nth(1).unwrap().unwrap_err().to_string();
    assert!(error.contains(", record 2: Row.name: invalid UTF-8 at byte 2"), "{error}");
    assert!(records.next().is_none());
}

#[test]
fn columns_take_back_a_message_with_any_fault() {
    let decoder = Decoder::<Columns, _>::with_reader(store(), DecoderOptions::new(), prepare);
    let mut columns = Columns::default();
    for message in messages() {
        for bad in [&message[..message.len() - 1], &[&message[..], &[0]].concat()] {
            assert!(decoder.decode_in_place(&mut columns, bad).unwrap_err().is_poison());
        }
        decoder.decode_in_place(&mut columns, &message).unwrap();
    }
    assert_eq!(columns, Columns { ids: vec![0, 1, 2, 3], names: NAMES.concat() });
}

#[test]
fn one_decoder_of_rows_serves_messages_of_any_lifetime() {
    let decoder = Decoder::<Row<'static>, _>::with_reader(store(), DecoderOptions::new(), prepare);
    for (message, row) in messages().into_iter().zip(rows()) {
        assert_eq!(decoder.decode(&message).unwrap(), row);
    }
}

#[test]
#[cfg(feature = "rayon")]
fn columns_and_values_are_read_on_threads() {
    let file = file();
    let ids = open::<Columns>(&file).par_map(|block| {
        let (mut records, mut columns) = (block.iter(), Columns::default());
        while records.read_into(&mut columns)? {}
        Ok(columns.ids)
    });
    assert_eq!(ids.collect::<Result<Vec<_>>>().unwrap(), [[0, 1], [2, 3]]);

    let values = || ValueReader::new(&file[..]).unwrap();
    let parallel = values().into_reader().par_records().map(Result::unwrap);
    assert!(parallel.eq(values().map(Result::unwrap)));
}

#[cfg(feature = "tokio")]
#[tokio::test]
async fn values_are_written_and_columns_read_with_tokio() {
    use avro_runtime::file::{AsyncReader, AsyncWriter};
    use futures_util::StreamExt;

    let writer = AsyncWriter::<Value, _, _>::with_writer(Vec::new(), WriteOptions::new(), schema());
    let mut writer = writer.await.unwrap();
    for value in ValueReader::new(&file()[..]).unwrap() {
        writer.write(&value.unwrap()).await.unwrap();
    }
    let copy = writer.finish().await.unwrap();
    let reader = AsyncReader::<Columns, _, _>::with_reader(&copy[..], ReadOptions::new(), prepare);
    let names = reader.await.unwrap().map(|row| row.unwrap().names);
    assert_eq!(names.collect::<Vec<_>>().await, NAMES);

    let value = ValueDecoder::new(store()).unwrap().decode_async(&messages()[1]).await.unwrap();
    assert_eq!(value.get("id"), Some(&Value::Long(1)));
}

#[test]
fn values_travel_in_messages_in_their_own_schema_or_a_readers() {
    let message = &messages()[2];
    let value = ValueDecoder::new(store()).unwrap().decode(message).unwrap();
    assert_eq!(
        &Encoder::<Value, _>::with_writer(ID, schema()).encode_to_vec(&value).unwrap(),
        message
    );

    let names = "record Row { string name; }".parse().unwrap();
    let decoder = ValueDecoder::resolving(store(), &names, DecoderOptions::new()).unwrap();
    let expected = Value::Record(vec![("name".into(), Value::String("cy".into()))]);
    assert_eq!(decoder.decode(message).unwrap(), expected);

    let mut store = SchemaStore::new();
    store.insert(ID, &r#""bytes""#.parse().unwrap()).unwrap();
    let raw = ValueDecoder::new(store).unwrap().decode(b"\0\0\0\0\x07abc").unwrap();
    assert_eq!(raw, Value::Bytes(b"abc".into()));
}

#[test]
fn a_source_of_your_own_can_fail_with_any_kind() {
    struct Failing(ErrorKind);
    impl SchemaSource for Failing {
        fn schema(&self, _: SchemaId) -> Result<Option<Schema>> {
            Err(Error::new(self.0, "no luck"))
        }
    }
    for kind in [ErrorKind::Unavailable, ErrorKind::Refused, ErrorKind::UnknownSchema] {
        let error = Decoder::<i64>::new(Failing(kind)).unwrap().decode(&messages()[0]).unwrap_err();
        assert_eq!((error.kind(), &*error.to_string()), (kind, "no luck"));
    }
}

#[test]
#[should_panic = "must call `Datum::read`"]
fn a_reader_that_ignores_its_datum_does_not_loop_for_ever() {
    struct Idle;
    impl<'de> RecordReader<'de, ()> for Idle {
        fn read(&self, _: impl Datum<'de>) -> Result<()> {
            Ok(())
        }
    }
    Reader::with_reader(&file()[..], ReadOptions::new(), |_, _| Ok(Idle)).unwrap().for_each(drop);
}
