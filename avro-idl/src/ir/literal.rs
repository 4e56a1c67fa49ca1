//! Defaults as typed values.

use super::{Definition, Json, Kind, Table, Type};

/// A default value. It has the shape of its type, with logical types as their underlying type.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Bytes(Vec<u8>),
    String(String),
    Fixed(Vec<u8>),
    Symbol(usize),
    Array(Vec<Literal>),
    Map(Vec<(String, Literal)>),
    /// One value for each field, in the record's order.
    Record(Vec<Literal>),
    Branch(usize, Box<Literal>),
}

impl Literal {
    /// Spells this value of `ty` as a schema does for a default: with a union's value bare, and
    /// with one code point for each byte.
    pub fn to_json(&self, table: &Table, ty: &Type) -> Json {
        let definition = ty.named_id().map(|id| &table[id].definition);
        match (self, &ty.kind, definition) {
            (Self::Null, ..) => Json::Null,
            (Self::Boolean(value), ..) => (*value).into(),
            (Self::Int(value), ..) => (*value).into(),
            (Self::Long(value), ..) => (*value).into(),
            (Self::Float(value), ..) => (*value).into(),
            (Self::Double(value), ..) => (*value).into(),
            (Self::String(text), ..) => text.as_str().into(),
            (Self::Bytes(bytes) | Self::Fixed(bytes), ..) => {
                Json::String(bytes.iter().copied().map(char::from).collect())
            }
            (Self::Symbol(index), _, Some(Definition::Enum { symbols, .. })) => {
                symbols[*index].as_str().into()
            }
            (Self::Array(items), Kind::Array(ty), _) => {
                items.iter().map(|item| item.to_json(table, ty)).collect()
            }
            (Self::Map(entries), Kind::Map(ty), _) => {
                let members =
                    entries.iter().map(|(key, value)| (key.clone(), value.to_json(table, ty)));
                Json::Object(members.collect())
            }
            (Self::Record(values), _, Some(Definition::Record { fields, .. })) => {
                let pairs = fields.iter().zip(values);
                let members = pairs
                    .map(|(field, value)| (field.name.clone(), value.to_json(table, &field.ty)));
                Json::Object(members.collect())
            }
            (Self::Branch(index, value), Kind::Union(branches), _) => {
                value.to_json(table, &branches[*index])
            }
            _ => unreachable!("a literal has the shape of its type"),
        }
    }
}
