//! Makes the Avro schema for an Arrow schema.

use std::collections::{HashMap, HashSet};

use arrow_schema::{DataType, Field, FieldRef, TimeUnit, UnionFields};
use avro_runtime::schema::{
    EnumBuilder, FieldBuilder, FixedBuilder, LogicalType, RecordBuilder, SchemaBuilder, TypeBuilder,
};
use avro_runtime::{Limits, Result, Schema};

use super::annotations::{annotate, is_optional, symbols, with_id};
use super::fits::schema_fits;
use super::scalar::{custom_types, decimal_shape};
use super::{ORIGINAL_NAME, incompatible, key, root_name};

/// Returns the Avro schema with which batches of an Arrow schema are written.
///
/// If the Arrow schema came from Avro, and its columns are as they were, this is the original.
///
/// # Errors
/// If a column has a type that no Avro type holds. The error names the column.
pub fn to_avro_schema(arrow: &arrow_schema::Schema) -> Result<Schema> {
    derive(arrow, false)
}

/// As [`to_avro_schema`], for reading. Columns have no record's name, so they take the `writer`'s.
pub(crate) fn reader_schema_for(
    arrow: &arrow_schema::Schema,
    writer: Option<&Schema>,
) -> Result<Schema> {
    let mut arrow = arrow.clone();
    if let Some(writer) = writer.filter(|_| !arrow.metadata.contains_key(key::NAME))
        && let name = root_name(writer)
        && !name.is_empty()
    {
        arrow.metadata.insert(key::NAME, name);
    }
    to_avro_schema(&arrow)
}

/// As [`to_avro_schema`]. With `custom_types`, an Arrow type that Avro lacks is not widened.
pub(crate) fn derive(arrow: &arrow_schema::Schema, custom_types: bool) -> Result<Schema> {
    let kept = arrow.metadata.get(key::SCHEMA);
    let kept = kept.and_then(|json| Schema::parse_lenient(json, &Limits::DEFAULT).ok());
    if let Some(kept) = kept.filter(|kept| schema_fits(kept, &arrow.fields)) {
        return Ok(kept);
    }
    let mut deriver = Deriver { custom_types, defined: HashMap::new(), namespace: String::new() };
    let mut root = Field::new_struct("", arrow.fields.clone(), false);
    root.set_metadata(arrow.metadata.clone());
    if !root.metadata().contains_key(key::NAME) {
        root.metadata_mut().insert(key::NAME, "topLevelRecord");
    }
    let root = deriver.named(&root, |deriver, name| {
        let record = deriver.record(name, &arrow.fields)?;
        Ok(arrow.metadata.get(key::DOC).into_iter().fold(record, RecordBuilder::doc).into())
    })?;
    // A default from the metadata may be of a type that the column no longer has.
    Ok(SchemaBuilder::new(root).lenient(true).build()?)
}

struct Deriver {
    custom_types: bool,
    /// What each full name that has been given out stands for: the type, and an enum's symbols.
    defined: HashMap<String, (DataType, Option<String>)>,
    /// The namespace of the enclosing record.
    namespace: String,
}

impl Deriver {
    fn record(&mut self, name: &str, columns: &[FieldRef]) -> Result<RecordBuilder> {
        let mut taken: HashSet<_> = columns.iter().map(|column| column.name().clone()).collect();
        if taken.len() < columns.len() {
            let twice = columns.iter().find(|column| !taken.remove(column.name()));
            let twice = twice.map_or("", |column| column.name());
            return Err(incompatible("two columns have this name").in_field(twice));
        }
        let mut record = RecordBuilder::new(name);
        for column in columns {
            let ty = self.declared(column).map_err(|error| error.in_field(column.name()))?;
            let field = match valid_name(column.name()) {
                name if name == *column.name() => FieldBuilder::new(name, ty),
                name => {
                    let name = unused(&name, |name| taken.insert(name.into()));
                    FieldBuilder::new(name, ty).property(ORIGINAL_NAME, column.name().as_str())
                }
            };
            record = record.field(annotate(field, column));
        }
        Ok(record)
    }

    /// Returns the type of `field`, with null if it may hold one.
    fn declared(&mut self, field: &Field) -> Result<TypeBuilder> {
        let ty = self.ty(field, field.data_type())?;
        Ok(if is_optional(field) { ty.nullable() } else { ty })
    }

    fn ty(&mut self, field: &Field, data_type: &DataType) -> Result<TypeBuilder> {
        use DataType::*;
        if let Some(symbols) = symbols(field, data_type) {
            return self.named(field, |_, name| Ok(EnumBuilder::new(name, symbols).into()));
        }
        match data_type {
            Struct(columns) => {
                self.named(field, |this, name| Ok(this.record(name, columns)?.into()))
            }
            List(item)
            | LargeList(item)
            | FixedSizeList(item, _)
            | ListView(item)
            | LargeListView(item) => {
                Ok(with_id(TypeBuilder::array(self.declared(item)?), "element-id", item))
            }
            Map(entries, _) => self.map(entries),
            Union(branches, _) => self.union(branches),
            Dictionary(_, values) => self.ty(field, values),
            RunEndEncoded(_, values) => self.ty(field, values.data_type()),
            _ => self.scalar(field, data_type),
        }
    }

    fn map(&mut self, entries: &Field) -> Result<TypeBuilder> {
        let (keys, values) = match entries.data_type() {
            DataType::Struct(pair) if pair.len() == 2 => (&pair[0], &pair[1]),
            _ => return Err(incompatible("the entries of a map must be a key and a value")),
        };
        if keys.data_type().is_string() {
            let map = with_id(TypeBuilder::map(self.declared(values)?), "key-id", keys);
            return Ok(with_id(map, "value-id", values));
        }
        // Other keys are written as Iceberg writes them.
        let pair = [("key", keys), ("value", values)];
        let pair = pair.map(|(name, field)| Field::clone(field).with_name(name).into());
        let entry = self.named(entries, |this, name| Ok(this.record(name, &pair)?.into()))?;
        Ok(TypeBuilder::array(entry).property(key::LOGICAL_TYPE, "map"))
    }

    fn union(&mut self, fields: &UnionFields) -> Result<TypeBuilder> {
        let mut branches = Vec::new();
        for (_, field) in fields.iter() {
            if let DataType::Union(..) = field.data_type() {
                return Err(incompatible("in Avro, a union can't be a branch of another"));
            }
            let branch = self.ty(field, field.data_type())?;
            if !branches.contains(&branch) {
                branches.push(branch);
            }
        }
        let union = TypeBuilder::union(branches);
        Ok(if fields.iter().any(|(_, field)| field.is_nullable()) {
            union.nullable()
        } else {
            union
        })
    }

    fn scalar(&mut self, field: &Field, data_type: &DataType) -> Result<TypeBuilder> {
        use {DataType::*, LogicalType as Logical, TimeUnit::*};
        let has_no_wider = matches!(data_type, Duration(_) | Time64(Nanosecond));
        if (self.custom_types || has_no_wider)
            && let Some(custom) = self.custom(field, data_type)?
        {
            return Ok(custom);
        }
        let says = |key, value| field.metadata().get(key).is_some_and(|text| text == value);
        let is_uuid = says(key::EXTENSION, "arrow.uuid") || says(key::LOGICAL_TYPE, "uuid");
        let is_named = field.metadata().contains_key(key::NAME);
        Ok(match *data_type {
            Null => TypeBuilder::null(),
            Boolean => TypeBuilder::boolean(),
            Int8 | Int16 | Int32 | UInt8 | UInt16 => TypeBuilder::int(),
            Int64 | UInt32 => TypeBuilder::long(),
            UInt64 => Logical::Decimal { precision: 20, scale: 0 }.into(),
            Float16 | Float32 => TypeBuilder::float(),
            Float64 => TypeBuilder::double(),
            Utf8 | LargeUtf8 | Utf8View => TypeBuilder::string(),
            Binary | LargeBinary | BinaryView => TypeBuilder::bytes(),
            FixedSizeBinary(16) if is_uuid && !is_named => Logical::Uuid.into(),
            FixedSizeBinary(size @ 0..) => {
                self.fixed(field, size as usize, (is_uuid && size == 16).then_some(Logical::Uuid))?
            }
            Date32 => Logical::Date.into(),
            Time32(_) => Logical::TimeMillis.into(),
            Time64(_) => Logical::TimeMicros.into(),
            Timestamp(Second | Millisecond, Some(_)) => Logical::TimestampMillis.into(),
            Timestamp(Microsecond, Some(_)) => Logical::TimestampMicros.into(),
            Timestamp(Nanosecond, Some(_)) => Logical::TimestampNanos.into(),
            Date64 | Timestamp(Second | Millisecond, None) => Logical::LocalTimestampMillis.into(),
            Timestamp(Microsecond, None) => Logical::LocalTimestampMicros.into(),
            Timestamp(Nanosecond, None) => Logical::LocalTimestampNanos.into(),
            Interval(_) => self.fixed(field, 12, Some(Logical::Duration))?,
            _ => {
                let no_counterpart =
                    || incompatible(format_args!("Avro has no type for {data_type}"));
                let (precision, scale) = decimal_shape(data_type).ok_or_else(no_counterpart)?;
                // Avro's scale is between 0 and the precision, and Arrow's need not be.
                let zeros = u32::from(scale.min(0).unsigned_abs());
                let scale = u32::from(scale.max(0).unsigned_abs());
                let precision = (u32::from(precision) + zeros).max(scale);
                let decimal = Logical::Decimal { precision, scale };
                match field.metadata().get(key::SIZE).and_then(|size| size.parse().ok()) {
                    Some(size) if is_named => self.fixed(field, size, Some(decimal))?,
                    _ => decimal.into(),
                }
            }
        })
    }

    fn custom(&mut self, field: &Field, data_type: &DataType) -> Result<Option<TypeBuilder>> {
        let zone = if let DataType::Timestamp(_, Some(zone)) = data_type { zone } else { "" };
        let row = custom_types(zone).into_iter().find(|row| row.2 == *data_type);
        let Some((logical, underlying, _)) = row else { return Ok(None) };
        let annotated = |ty: TypeBuilder| ty.property(key::LOGICAL_TYPE, logical);
        let size = data_type.primitive_width().unwrap_or(0);
        Ok(Some(match underlying {
            "int" => annotated(TypeBuilder::int()),
            "long" => annotated(TypeBuilder::long()),
            _ => {
                self.named(field, |_, name| Ok(annotated(FixedBuilder::new(name, size).into())))?
            }
        }))
    }

    fn fixed(
        &mut self,
        field: &Field,
        size: usize,
        logical: Option<LogicalType>,
    ) -> Result<TypeBuilder> {
        self.named(field, |_, name| {
            Ok(logical
                .into_iter()
                .fold(FixedBuilder::new(name, size), FixedBuilder::logical_type)
                .into())
        })
    }

    /// Defines the named type of `field` under a full name of its own, or refers to it if the
    /// metadata names a type that is defined already.
    fn named(
        &mut self,
        field: &Field,
        define: impl FnOnce(&mut Self, &str) -> Result<TypeBuilder>,
    ) -> Result<TypeBuilder> {
        let get = |key| field.metadata().get(key);
        let mut name = valid_name(get(key::NAME).unwrap_or(field.name()));
        if get(key::NAME).is_none() {
            // This also keeps it apart from the names of the primitive types.
            name[..1].make_ascii_uppercase();
        }
        let namespace = get(key::NAMESPACE).unwrap_or(&self.namespace).clone();
        let full = if namespace.is_empty() { name } else { format!("{namespace}.{name}") };
        let meaning = (field.data_type().clone(), get(key::SYMBOLS).cloned());
        if get(key::NAME).is_some() && self.defined.get(&full) == Some(&meaning) {
            return Ok(TypeBuilder::named(full));
        }
        let full = unused(&full, |name| !self.defined.contains_key(name));
        self.defined.insert(full.clone(), meaning);
        let outer = std::mem::replace(&mut self.namespace, namespace);
        define(self, &full).inspect(|_| self.namespace = outer)
    }
}

/// Puts `_` in place of what an Avro name can't have, and in front of a leading digit.
fn valid_name(name: &str) -> String {
    let start = name.chars().next().is_none_or(|first| first.is_ascii_digit()).then_some('_');
    let rest = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    start.into_iter().chain(rest).collect()
}

/// Returns the first of `name`, `name_2`, `name_3` and so on that `is_free`.
fn unused(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let (mut candidate, mut number) = (name.to_owned(), 1);
    while !is_free(&candidate) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
}
