//! Writes a [`Value`] in the binary encoding, and checks it against the schema on the way.

use std::sync::Arc;

use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};

use super::names::{Positions, describe, members, root_name, unknown};
use super::{Value, logical};
use crate::datum::complete;
use crate::error::excerpt;
use crate::wire::Encoder;
use crate::{Error, Limits, Result, Schema};

pub(super) fn datum(
    value: &Value,
    schema: &Schema,
    buffer: &mut Vec<u8>,
    limits: &Limits,
) -> Result<()> {
    let mut out = Encoder::new(buffer, limits);
    let written = value.write(schema, &mut out);
    written.map_err(|error| complete(error, root_name(schema), 0, limits))?;
    out.commit();
    Ok(())
}

impl Value {
    /// Writes this value as one datum of `schema`. The caller completes an error.
    pub(crate) fn write(&self, schema: &Schema, out: &mut Encoder<'_, '_>) -> Result<()> {
        let writer = Writer { table: schema.table(), positions: Positions::default() };
        writer.value(self, schema.root_type(), out)
    }
}

struct Writer<'a> {
    table: &'a Table,
    positions: Positions,
}

impl Writer<'_> {
    fn value(&self, value: &Value, ty: &Type, out: &mut Encoder<'_, '_>) -> Result<()> {
        match (value, &ty.kind) {
            (Value::Array(items), Kind::Array(ty)) => {
                out.block(self.table.is_empty(ty), items.len(), |out| {
                    items.iter().enumerate().try_for_each(|(index, item)| {
                        self.value(item, ty, out).map_err(|error| error.in_item(index))
                    })
                })
            }
            (Value::Map(entries), Kind::Map(ty)) => out.block(false, entries.len(), |out| {
                entries.iter().try_for_each(|(key, value)| {
                    out.bytes(key.as_bytes());
                    self.value(value, ty, out).map_err(|error| error.in_entry(key))
                })
            }),
            (Value::Union(index, value), Kind::Union(branches)) if *index < branches.len() => {
                out.index(*index);
                self.value(value, &branches[*index], out)
            }
            (Value::Record(fields), &Kind::Named(id))
                if matches!(self.table[id].definition, Definition::Record { .. }) =>
            {
                self.record(fields, id, out)
            }
            _ => self.scalar(value, ty, out),
        }
    }

    fn scalar(&self, value: &Value, ty: &Type, out: &mut Encoder<'_, '_>) -> Result<()> {
        match (value, &ty.kind) {
            (Value::Null, Kind::Null) => {}
            (Value::Boolean(value), Kind::Boolean) => out.boolean(*value),
            (Value::Int(value), Kind::Int) => out.int(*value),
            (Value::Long(value), Kind::Long) => out.long(*value),
            (Value::Float(value), Kind::Float) => out.float(*value),
            (Value::Double(value), Kind::Double) => out.double(*value),
            (Value::Bytes(bytes), Kind::Bytes) => out.bytes(self.checked(bytes, ty)?),
            (Value::String(text), Kind::String) => out.bytes(self.checked(text.as_bytes(), ty)?),
            (_, &Kind::Named(id)) => match (value, &self.table[id].definition) {
                (Value::Fixed(bytes), Definition::Fixed { size }) if bytes.len() == *size => {
                    out.raw(self.checked(bytes, ty)?);
                }
                (Value::Enum(symbol), Definition::Enum { .. }) => {
                    out.index(self.position("symbol", id, symbol)?);
                }
                _ => return Err(self.mismatch(value, ty)),
            },
            _ => return Err(self.mismatch(value, ty)),
        }
        Ok(())
    }

    fn checked<'v>(&self, payload: &'v [u8], ty: &Type) -> Result<&'v [u8]> {
        if let Some(logical) = self.table.logical(ty) {
            logical::check(&ty.kind, logical, payload).map_err(Encoder::invalid)?;
        }
        Ok(payload)
    }

    fn record(
        &self,
        given: &[(Arc<str>, Value)],
        id: NamedId,
        out: &mut Encoder<'_, '_>,
    ) -> Result<()> {
        let named = &self.table[id];
        let is_in_order = given.iter().map(|(name, _)| &**name).eq(members(named));
        let sorted = if is_in_order { Vec::new() } else { self.sorted(given, id)? };
        out.enter_record(named.is_empty, named.fields().len())?;
        for (index, field) in named.fields().iter().enumerate() {
            let value = if is_in_order { &given[index].1 } else { sorted[index] };
            self.value(value, &field.ty, out).map_err(|error| error.in_field(&field.name))?;
        }
        out.leave();
        Ok(())
    }

    /// The value of each field, in the schema's order.
    fn sorted<'v>(&self, given: &'v [(Arc<str>, Value)], id: NamedId) -> Result<Vec<&'v Value>> {
        let fields = self.table[id].fields();
        let mut values = vec![None; fields.len()];
        for (name, value) in given {
            if values[self.position("field", id, name)?].replace(value).is_some() {
                return Err(Encoder::invalid(format_args!("repeated field {}", excerpt(name))));
            }
        }
        let values = values.into_iter().zip(fields).map(|(value, field)| {
            value.ok_or_else(|| Encoder::invalid("the field is missing").in_field(&field.name))
        });
        values.collect()
    }

    fn position(&self, what: &str, id: NamedId, name: &str) -> Result<usize> {
        let position = self.positions.find(self.table, id, name);
        position.ok_or_else(|| Encoder::invalid(unknown(what, name, members(&self.table[id]))))
    }

    #[cold]
    fn mismatch(&self, value: &Value, ty: &Type) -> Error {
        let found = match value {
            Value::Null => "null",
            Value::Boolean(_) => "a boolean",
            Value::Int(_) => "an int",
            Value::Long(_) => "a long",
            Value::Float(_) => "a float",
            Value::Double(_) => "a double",
            Value::Bytes(_) => "bytes",
            Value::String(_) => "a string",
            Value::Fixed(bytes) => &format!("a fixed of size {}", bytes.len()),
            Value::Enum(_) => "a symbol",
            Value::Array(_) => "an array",
            Value::Map(_) => "a map",
            Value::Record(_) => "a record",
            Value::Union(index, _) => &format!("branch {index} of a union"),
        };
        let help = match (&ty.kind, value) {
            (Kind::Union(_), Value::Union(..)) => "",
            (Kind::Union(_), _) => "; name its branch with `Value::Union`",
            _ => "",
        };
        let expected = describe(self.table, ty);
        Encoder::invalid(format_args!("expected {expected}, found {found}{help}"))
    }
}
