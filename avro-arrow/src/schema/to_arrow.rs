//! Makes the Arrow schema for an Avro schema.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Fields, Metadata, TimeUnit, UnionFields, UnionMode};
use avro_runtime::schema::{Json, Kind, LogicalType, Record, Type, Union};
use avro_runtime::{Error, ErrorKind, Limits, Result, Schema};

use super::scalar::{scalar_type, underlying_type};
use super::{PLACEHOLDER, column_name, incompatible, key, members, not_null, root_name};

/// What a column is taken to cost, apart from its name and its metadata.
const COLUMN_COST: usize = 256;

/// The choices where an Avro type has several counterparts in Arrow.
#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub(crate) time_zone: Arc<str>,
    pub(crate) views: bool,
    pub(crate) large_types: bool,
    pub(crate) small_decimals: bool,
    pub(crate) logical_types: bool,
    pub(crate) for_parquet: bool,
}

impl Mapping {
    pub(crate) fn schema(&self, avro: &Schema, limits: &Limits) -> Result<arrow_schema::Schema> {
        let budget = limits.schema_size.saturating_mul(4);
        let mut mapper = Mapper { mapping: self, open: Vec::new(), levels: limits.nesting, budget };
        let root = mapper.field("value", avro.root(), Metadata::default());
        let root = root.map_err(|error| error.in_field(root_name(avro)))?;
        let mut schema = match (avro.root().kind(), root.data_type()) {
            (Kind::Record(record), DataType::Struct(fields)) => {
                let mut metadata = named(record.name(), record.namespace());
                metadata.extend(record.doc().map(|doc| (key::DOC, doc)));
                arrow_schema::Schema::new_with_metadata(fields.clone(), metadata)
            }
            _ => arrow_schema::Schema::new(vec![root]),
        };
        schema.metadata.insert(key::SCHEMA, avro.to_json());
        Ok(schema)
    }

    fn scalar(&self, ty: Type<'_>) -> Option<DataType> {
        let usual = match self.logical_types {
            true => scalar_type(ty, &self.time_zone)?,
            false => underlying_type(ty)?,
        };
        Some(match usual {
            DataType::Utf8 if self.views => DataType::Utf8View,
            DataType::Binary if self.views => DataType::BinaryView,
            DataType::Utf8 if self.large_types => DataType::LargeUtf8,
            DataType::Binary if self.large_types => DataType::LargeBinary,
            DataType::Decimal128(precision @ ..=9, scale) if self.small_decimals => {
                DataType::Decimal32(precision, scale)
            }
            DataType::Decimal128(precision @ ..=18, scale) if self.small_decimals => {
                DataType::Decimal64(precision, scale)
            }
            DataType::Interval(_) if self.for_parquet => underlying_type(ty)?,
            DataType::FixedSizeBinary(0) if self.for_parquet => DataType::Binary,
            usual => usual,
        })
    }
}

struct Mapper<'a> {
    mapping: &'a Mapping,
    /// The full names of the records that the walk is inside of.
    open: Vec<&'a str>,
    /// How many more records, arrays and maps may nest.
    levels: usize,
    /// How many more bytes the Arrow schema may take. It spells out each use of a named type, so it
    /// can be exponentially larger than the Avro schema.
    budget: usize,
}

impl<'a> Mapper<'a> {
    /// Makes the field for `declared`. The `metadata` of its place wins over that of the type.
    fn field(&mut self, name: &str, declared: Type<'a>, metadata: Metadata) -> Result<Field> {
        let ty = not_null(declared);
        let data_type = self.data_type(ty)?;
        let has_no_values =
            matches!(ty.kind(), Kind::Enum(symbols) if symbols.symbols().len() == 0);
        let is_nullable = has_no_values
            || data_type == DataType::Null
            || matches!(declared.kind(), Kind::Union(union) if union.null_position().is_some());
        let mut all = type_metadata(ty, &data_type);
        all.extend(metadata);

        let size: usize = all.iter().map(|(key, value)| key.len() + value.len()).sum();
        self.budget = self.budget.checked_sub(COLUMN_COST + name.len() + size).ok_or_else(|| {
            let why = "the schema has too many columns; select some fields, or raise `Limits::schema_size`";
            Error::new(ErrorKind::Limit, why)
        })?;
        Ok(Field::new(name, data_type, is_nullable).with_metadata(all))
    }

    fn data_type(&mut self, ty: Type<'a>) -> Result<DataType> {
        match ty.kind() {
            Kind::Union(union) => self.union(union),
            Kind::Record(record) => self.nested(|mapper| mapper.record(record)),
            Kind::Array(items) => self.nested(|mapper| {
                let items = mapper.field("item", items, field_id(ty.property("element-id")))?;
                Ok(match mapper.mapping.large_types {
                    true => DataType::LargeList(items.into()),
                    false => DataType::List(items.into()),
                })
            }),
            Kind::Map(values) => self.nested(|mapper| {
                let keys = Field::new("key", DataType::Utf8, false);
                let keys = keys.with_metadata(field_id(ty.property("key-id")));
                let values = mapper.field("value", values, field_id(ty.property("value-id")))?;
                let entries = Field::new_struct("entries", vec![keys, values], false);
                Ok(DataType::Map(entries.into(), false))
            }),
            _ => self.mapping.scalar(ty).ok_or_else(|| {
                incompatible(format_args!("`{ty}` is larger than a fixed can be in Arrow"))
            }),
        }
    }

    fn nested(&mut self, map: impl FnOnce(&mut Self) -> Result<DataType>) -> Result<DataType> {
        self.levels = self.levels.checked_sub(1).ok_or_else(|| {
            let why = "records, arrays and maps nest too deep; raise `Limits::nesting`";
            Error::new(ErrorKind::Limit, why)
        })?;
        map(self).inspect(|_| self.levels += 1)
    }

    fn record(&mut self, record: Record<'a>) -> Result<DataType> {
        if self.open.contains(&record.full_name()) {
            return Err(incompatible(format_args!(
                "the record `{}` is recursive, which no Arrow type is; select fields that leave this one out",
                record.name().escape_debug()
            )));
        }
        self.open.push(record.full_name());
        let mut columns = Vec::new();
        for field in record.fields() {
            let mut metadata = field_id(field.property("field-id"));
            metadata.extend(as_text(field.properties()));
            metadata.extend(field.doc().map(|doc| (key::DOC, doc)));
            metadata.extend(field.default().map(|default| (key::DEFAULT, default.to_string())));
            let column = self.field(column_name(field), field.ty(), metadata);
            columns.push(column.map_err(|error| error.in_field(field.name()))?);
        }
        self.open.pop();
        if columns.is_empty() && self.mapping.for_parquet {
            columns.push(Field::new(PLACEHOLDER, DataType::Boolean, true));
        }
        Ok(DataType::Struct(columns.into()))
    }

    fn union(&mut self, union: Union<'a>) -> Result<DataType> {
        let (names, for_parquet) = (branch_names(union), self.mapping.for_parquet);
        let mut branch = |(at, ty): (usize, _)| self.field(&names[at], ty, Metadata::default());
        // A branch of Arrow's is told by an `i8`.
        if !for_parquet && (1..=128).contains(&names.len()) {
            let fields = union.branches().enumerate().map(branch).collect::<Result<Vec<_>>>()?;
            let fields: UnionFields = (0..=i8::MAX).zip(fields.into_iter().map(Arc::new)).collect();
            return Ok(DataType::Union(fields, UnionMode::Dense));
        }
        let fields = members(union).map(|member| Ok(branch(member)?.with_nullable(true)));
        let fields: Fields = fields.collect::<Result<_>>()?;
        Ok(if fields.is_empty() { DataType::Null } else { DataType::Struct(fields) })
    }
}

/// Returns a different name for each branch: the full name of a named type, and else its kind.
pub(crate) fn branch_names(union: Union<'_>) -> Vec<String> {
    let mut taken = HashSet::new();
    let distinct = |(at, ty)| match branch_name(ty) {
        name if taken.insert(name.clone()) => name,
        name => format!("{name} {at}"),
    };
    union.branches().enumerate().map(distinct).collect()
}

fn branch_name(ty: Type<'_>) -> String {
    let logical = match ty.kind() {
        Kind::Record(record) => return record.full_name().into(),
        Kind::Enum(symbols) => return symbols.full_name().into(),
        Kind::Fixed(fixed) => return fixed.full_name().into(),
        _ => ty.logical_type().filter(|&logical| logical != LogicalType::BigDecimal),
    };
    match (logical, scalar_type(ty, "")) {
        (Some(_), Some(DataType::Timestamp(unit, zone))) => {
            let unit = match unit {
                TimeUnit::Microsecond => "micros",
                TimeUnit::Nanosecond => "nanos",
                _ => "millis",
            };
            format!("timestamp_{unit}_{}", if zone.is_some() { "utc" } else { "local" })
        }
        (Some(logical), _) => logical.name().replace('-', "_"),
        (None, _) => ty.type_name().into(),
    }
}

fn type_metadata(ty: Type<'_>, data_type: &DataType) -> Metadata {
    let mut metadata: Metadata = as_text(ty.properties()).collect();
    match ty.kind() {
        Kind::Record(record) => {
            metadata.extend(as_text(record.properties()));
            metadata.extend(named(record.name(), record.namespace()));
        }
        Kind::Enum(symbols) => {
            metadata.extend(as_text(symbols.properties()));
            metadata.extend(named(symbols.name(), symbols.namespace()));
            metadata.insert(key::SYMBOLS, symbols.symbols().collect::<Json>().to_string());
        }
        Kind::Fixed(fixed) => {
            metadata.extend(as_text(fixed.properties()));
            metadata.extend(named(fixed.name(), fixed.namespace()));
            if let Some(LogicalType::Decimal { .. }) = ty.logical_type() {
                metadata.insert(key::SIZE, fixed.size().to_string());
            }
        }
        _ => {}
    }
    if ty.logical_type() == Some(LogicalType::Uuid) && *data_type == DataType::FixedSizeBinary(16) {
        metadata.extend([(key::LOGICAL_TYPE, "uuid"), (key::EXTENSION, "arrow.uuid")]);
    } else if data_type.is_primitive() {
        // The Arrow type says as much.
        metadata.remove(key::LOGICAL_TYPE);
    }
    metadata
}

/// Returns properties with their values as JSON text.
fn as_text<'a>(
    properties: impl Iterator<Item = (&'a str, &'a Json)>,
) -> impl Iterator<Item = (&'a str, String)> {
    properties.map(|(key, value)| (key, value.to_string()))
}

fn named(name: &str, namespace: Option<&str>) -> Metadata {
    [(key::NAME, name)].into_iter().chain(namespace.map(|space| (key::NAMESPACE, space))).collect()
}

fn field_id(id: Option<&Json>) -> Metadata {
    id.and_then(Json::as_i64).map(|id| (key::FIELD_ID, id.to_string())).into_iter().collect()
}
