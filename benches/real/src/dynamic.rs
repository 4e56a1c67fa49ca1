//! avroc's rows and `Value`s.

use std::hint::black_box;

use avro_runtime::file::{RawWriter, ReadOptions, RowReader, ValueReader, WriteOptions, Writer};
use avro_runtime::logical::Decimal;
use avro_runtime::row::{self, Content, Field, FieldWriter, Row};
use avro_runtime::schema::LogicalType;
use avro_runtime::value::Value;
use avro_runtime::{Result, Schema};

use crate::Contenders;
use crate::check::{Digest, values};
use crate::race::{Race, drain};
use crate::workloads::Workload;

pub const CONTENDERS: Contenders = Contenders { read, project, write };

fn read<'a>(race: &mut Race<'a>, Workload { file, digest, .. }: &'a Workload) {
    enter_rows(race, *digest, || RowReader::new(&file[..]).unwrap());
    race.enter("avroc Value", || drain(values(file)));
    let mut reused = Vec::new();
    each_reused_value(file, &mut |value| reused.push(value.clone()));
    assert_eq!(Digest::of(reused), *digest);
    race.enter("avroc Value, reused", || {
        each_reused_value(file, &mut |value| _ = black_box(value))
    });
}

fn project<'a>(race: &mut Race<'a>, Workload { file, two, .. }: &'a Workload, digest: Digest) {
    enter_rows(race, digest, || RowReader::resolving(&file[..], two, ReadOptions::new()).unwrap());
    let values =
        || ValueReader::resolving(&file[..], two, ReadOptions::new()).unwrap().map(Result::unwrap);
    assert_eq!(Digest::of(values()), digest);
    race.enter("avroc Value", move || drain(values()));
}

fn enter_rows<'a>(
    race: &mut Race<'a>,
    digest: Digest,
    open: impl Fn() -> RowReader<&'a [u8]> + 'a,
) {
    let mut values = Vec::new();
    each_row(open(), |row| values.push(row.root().to_value()));
    assert_eq!(Digest::of(values), digest);
    race.enter("avroc rows", move || each_row(open(), |row| _ = black_box(row)));
}

pub fn each_row(mut rows: RowReader<&[u8]>, mut each: impl FnMut(&Row<'_>)) {
    while let Some(row) = rows.next_row().unwrap() {
        each(&row);
    }
}

fn each_reused_value(file: &[u8], each: &mut dyn FnMut(&Value)) {
    let (mut reader, mut value) = (ValueReader::new(file).unwrap(), Value::Null);
    while reader.read_into(&mut value).unwrap() {
        each(&value);
    }
}

fn write<'a>(race: &mut Race<'a>, Workload { schema, file, digest, .. }: &'a Workload) {
    let mut records = Vec::new();
    each_row(RowReader::new(&file[..]).unwrap(), |row| records.push(Own::of(row.root())));
    race.enter_writer("avroc rows", *digest, move |out| write_rows(schema, &records, out));

    let records = Vec::from_iter(values(file));
    race.enter_writer("avroc Value", *digest, move |out| {
        let mut writer = RawWriter::new(out, schema, WriteOptions::new()).unwrap();
        records.iter().for_each(|record| writer.write_value(record).unwrap());
        writer.finish().unwrap();
    });
}

pub fn write_rows(schema: &Schema, records: &[Own], out: &mut Vec<u8>) {
    let mut writer =
        Writer::<Row<'_>, _, _>::with_writer(out, WriteOptions::new(), schema.clone()).unwrap();
    for record in records {
        let Own::Record(fields) = record else { panic!("every workload is a record") };
        writer.write(&row::from_fn(|out| Own::put_all(fields, out))).unwrap();
    }
    writer.finish().unwrap();
}

/// Stands for the type in which a program that writes rows holds values of any schema.
pub enum Own {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Cents(i64),
    Bytes(Box<[u8]>),
    String(Box<str>),
    Array(Box<[Self]>),
    Map(Box<[(String, Self)]>),
    Record(Box<[Self]>),
}

impl Own {
    pub fn of(field: Field<'_>) -> Self {
        match field.content() {
            Content::Null => Self::Null,
            Content::Boolean(value) => Self::Boolean(value),
            Content::Int(value) => Self::Int(value),
            Content::Long(value) => Self::Long(value),
            Content::Float(value) => Self::Float(value),
            Content::Double(value) => Self::Double(value),
            _ if matches!(field.logical_type(), Some(LogicalType::Decimal { .. })) => {
                Self::Cents(field.to::<Decimal<18, 2>>().unwrap().unscaled() as i64)
            }
            Content::Bytes(bytes) | Content::Fixed(bytes) => Self::Bytes(bytes.into()),
            Content::String(text) | Content::Enum(text) => Self::String(text.into()),
            Content::Array(items) => Self::Array(items.map(Self::of).collect()),
            Content::Map(entries) => {
                Self::Map(entries.map(|(key, value)| (key.into(), Self::of(value))).collect())
            }
            Content::Record(fields) => {
                Self::Record(fields.map(|(_, field)| Self::of(field)).collect())
            }
        }
    }

    fn put_all(values: &[Self], out: &mut FieldWriter<'_, '_>) -> Result<()> {
        for value in values {
            match value {
                Self::Null => out.put(()),
                Self::Boolean(value) => out.put(value),
                Self::Int(value) => out.put(value),
                Self::Long(value) => out.put(value),
                Self::Float(value) => out.put(value),
                Self::Double(value) => out.put(value),
                Self::Cents(cents) => out.put(Decimal::<18, 2>::from_unscaled((*cents).into())?),
                Self::Bytes(bytes) => out.put(&**bytes),
                Self::String(text) => out.put(&**text),
                Self::Array(items) => out.array(items.len(), |out| Self::put_all(items, out)),
                Self::Record(fields) => out.record(|out| Self::put_all(fields, out)),
                Self::Map(entries) => out.map(entries.len(), |out| {
                    entries.iter().try_for_each(|(key, value)| {
                        out.key(key)?;
                        Self::put_all(std::slice::from_ref(value), out)
                    })
                }),
            }?;
        }
        Ok(())
    }
}
