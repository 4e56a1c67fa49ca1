//! Field defaults in the binary encoding, so that any Rust type reads them as it reads data.

use avro_idl::ir::{Kind, Literal, NamedId, Table};

use crate::codec::{DecodeAs, Marker, Plain, Route};
use crate::datum::Input;
use crate::wire::Encoder;
use crate::{Limits, describe};

/// The encoded defaults of every record of a schema.
pub(crate) struct Defaults(Vec<Vec<Box<[u8]>>>);

impl Defaults {
    pub(crate) fn new(table: &Table) -> Self {
        let records = table.named.iter().map(|named| {
            let fields = named.fields().iter();
            fields
                .map(|field| field.default.as_ref().map(encode).unwrap_or_default().into())
                .collect()
        });
        Self(records.collect())
    }

    /// The default of a field that has one.
    #[inline]
    pub(crate) fn get(&self, record: NamedId, field: usize) -> &[u8] {
        &self.0[record.0][field]
    }
}

/// The default of field number `field` of the record `R`, for a generated constructor.
///
/// # Panics
/// If the Rust type can't hold it. The generator rules that out, but for a type of the user's.
pub fn default_of<R: Marker, M: Marker, T: DecodeAs<'static, M>>(field: usize) -> T {
    let value = describe::cached::<R>().and_then(|record| {
        let Kind::Named(id) = record.schema.root_type().kind else {
            unreachable!("a record is named")
        };
        let name = &record.schema.table()[id].fields()[field].name;
        Input::Slice(record.defaults().get(id, field)).decode(
            R::NAME,
            &Limits::DEFAULT,
            true,
            |input| Plain::START.read(input).map_err(|error| error.in_field(name).unplaced()),
        )
    });
    value.unwrap_or_else(|error| panic!("a field's default is of no use: {error}"))
}

pub(crate) fn encode(literal: &Literal) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut out = Encoder::new(&mut bytes, &Limits::DEFAULT);
    write(literal, &mut out);
    out.commit();
    bytes
}

fn write(literal: &Literal, out: &mut Encoder<'_, '_>) {
    match literal {
        Literal::Null => {}
        Literal::Boolean(value) => out.boolean(*value),
        Literal::Int(value) => out.int(*value),
        Literal::Long(value) => out.long(*value),
        Literal::Float(value) => out.float(*value),
        Literal::Double(value) => out.double(*value),
        Literal::Bytes(bytes) => out.bytes(bytes),
        Literal::String(text) => out.bytes(text.as_bytes()),
        Literal::Fixed(bytes) => out.raw(bytes),
        Literal::Symbol(index) => out.index(*index),
        Literal::Array(items) => write_block(items, out, write),
        Literal::Map(entries) => write_block(entries, out, |(key, value), out| {
            out.bytes(key.as_bytes());
            write(value, out);
        }),
        Literal::Record(fields) => fields.iter().for_each(|field| write(field, out)),
        Literal::Branch(index, value) => {
            out.index(*index);
            write(value, out);
        }
    }
}

fn write_block<T>(items: &[T], out: &mut Encoder<'_, '_>, write: fn(&T, &mut Encoder<'_, '_>)) {
    if !items.is_empty() {
        out.index(items.len());
        items.iter().for_each(|item| write(item, out));
    }
    out.index(0);
}
