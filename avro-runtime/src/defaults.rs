//! Field defaults in the binary encoding, so that any Rust type reads them as it reads data.

use std::collections::BTreeMap;

use avro_idl::ir::{Definition, Kind, Literal, NamedId, Table, Type};

use crate::wire::{Decoder, Encoder};
use crate::{Limits, Result};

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

    /// Returns the default of a field that has one.
    #[inline]
    pub(crate) fn get(&self, record: NamedId, field: usize) -> &[u8] {
        &self.0[record.0][field]
    }
}

/// Returns the datum of a default.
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

/// Reads a datum of `ty` as a default. A map's keys are sorted and there is only one NaN, so that a
/// Rust value always gives the same schema.
pub(crate) fn decode(table: &Table, ty: &Type, datum: &[u8]) -> Result<Literal> {
    let mut input = Decoder::new(datum, &Limits::DEFAULT);
    let value = read(table, ty, &mut input)?;
    input.finish().map(|()| value)
}

fn read(table: &Table, ty: &Type, input: &mut Decoder<'_, '_>) -> Result<Literal> {
    Ok(match &ty.kind {
        Kind::Null => Literal::Null,
        Kind::Boolean => Literal::Boolean(input.boolean()?),
        Kind::Int => Literal::Int(input.int()?),
        Kind::Long => Literal::Long(input.long()?),
        Kind::Float => {
            Literal::Float(Some(input.float()?).filter(|x| !x.is_nan()).unwrap_or(f32::NAN))
        }
        Kind::Double => {
            Literal::Double(Some(input.double()?).filter(|x| !x.is_nan()).unwrap_or(f64::NAN))
        }
        Kind::Bytes => Literal::Bytes(input.bytes()?.to_vec()),
        Kind::String => Literal::String(input.string()?),
        Kind::Array(ty) => {
            Literal::Array(read_blocks(input, table.is_empty(ty), |input| read(table, ty, input))?)
        }
        Kind::Map(ty) => {
            let entries =
                read_blocks(input, false, |input| Ok((input.string()?, read(table, ty, input)?)))?;
            Literal::Map(BTreeMap::from_iter(entries).into_iter().collect())
        }
        Kind::Union(branches) => {
            let index = input.branch_index(branches.len())?;
            Literal::Branch(index, Box::new(read(table, &branches[index], input)?))
        }
        Kind::Named(id) => match &table[*id].definition {
            Definition::Fixed { size } => Literal::Fixed(input.take(*size)?.to_vec()),
            Definition::Enum { symbols, .. } => Literal::Symbol(input.symbol_index(symbols.len())?),
            Definition::Record { fields, .. } => {
                input.enter()?;
                let values = fields.iter().map(|field| read(table, &field.ty, input));
                let values = values.collect::<Result<_>>()?;
                input.leave();
                Literal::Record(values)
            }
        },
    })
}

fn read_blocks<T>(
    input: &mut Decoder<'_, '_>,
    are_empty: bool,
    read: impl Fn(&mut Decoder<'_, '_>) -> Result<T>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    input.blocks(are_empty, |input, count| {
        (0..count).try_for_each(|_| read(input).map(|item| items.push(item)))
    })?;
    Ok(items)
}
