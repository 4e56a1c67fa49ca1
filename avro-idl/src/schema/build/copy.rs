//! Builders that start from a part of a finished schema.

use std::sync::Arc;

use super::named::{FieldBuilder, Head, RecordBody, RecordBuilder};
use super::types::{Existing, Shape, TypeBuilder};
use crate::ir::Name;
use crate::schema::handle::Schema;
use crate::schema::view::{Field, Kind, Record, Type};

impl From<&Schema> for TypeBuilder {
    fn from(schema: &Schema) -> Self {
        schema.root().into()
    }
}

impl From<Type<'_>> for TypeBuilder {
    fn from(ty: Type<'_>) -> Self {
        let bare = match ty.kind() {
            Kind::Null => Self::null(),
            Kind::Boolean => Self::boolean(),
            Kind::Int => Self::int(),
            Kind::Long => Self::long(),
            Kind::Float => Self::float(),
            Kind::Double => Self::double(),
            Kind::Bytes => Self::bytes(),
            Kind::String => Self::string(),
            Kind::Array(items) => Self::array(items),
            Kind::Map(values) => Self::map(values),
            Kind::Union(union) => Self::union(union.branches()),
            Kind::Record(_) | Kind::Enum(_) | Kind::Fixed(_) => {
                let id = ty.ty.named_id().expect("these kinds are named");
                Self::of(Shape::Existing(Existing(Arc::clone(ty.table), id)))
            }
        };
        Self { properties: ty.ty.properties.clone(), ..bare }
    }
}

impl From<Record<'_>> for RecordBuilder {
    fn from(record: Record<'_>) -> Self {
        let named = record.named();
        let head = Head {
            name: named.name.absolute(),
            doc: named.doc.clone(),
            aliases: named.aliases.iter().map(Name::absolute).collect(),
            properties: named.properties.clone(),
            is_copied: true,
        };
        let body = RecordBody {
            fields: record.fields().map(FieldBuilder::from).collect(),
            is_error: record.is_error(),
            original: Some(Existing(Arc::clone(record.table), record.id)),
        };
        Self { head, body }
    }
}

impl From<Field<'_>> for FieldBuilder {
    fn from(field: Field<'_>) -> Self {
        let head = Head {
            name: field.name().to_owned(),
            doc: field.field.doc.clone(),
            aliases: field.field.aliases.clone(),
            properties: field.field.properties.clone(),
            is_copied: true,
        };
        Self {
            head,
            ty: field.ty().into(),
            default: field.default().cloned(),
            order: field.order(),
        }
    }
}
