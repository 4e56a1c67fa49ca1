//! Changes to the shape of batches: `--fields` for inputs that are not Avro, and one schema for all.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchOptions, StructArray, make_array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use avro_idl::Limits;

type Result<T> = std::result::Result<T, ArrowError>;

/// The key of the metadata in which an Arrow schema keeps the Avro schema that it came from.
const AVRO_SCHEMA: &str = "avro.schema";

/// Paths such as `address.city`, which pass through structs, lists and the values of maps.
pub(super) struct Selection<'a> {
    pub(super) paths: &'a [String],
}

impl<'a> Selection<'a> {
    pub(super) fn new(paths: &'a [String]) -> Self {
        Self { paths }
    }

    pub(super) fn is_all(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether any of the top-level column `name` is kept.
    pub(super) fn has(&self, name: &str) -> bool {
        self.is_all() || self.paths.iter().any(|path| below(path, name).is_some())
    }

    pub(super) fn apply(&self, batch: &RecordBatch) -> Result<RecordBatch> {
        if self.is_all() {
            return Ok(batch.clone());
        }
        let paths: Vec<_> = self.paths.iter().map(String::as_str).collect();
        Ok(keep_fields(&batch.clone().into(), &paths)?.into())
    }

    /// Returns the schema of what is kept. Of the metadata, it has only the same part of the Avro schema.
    pub(super) fn schema(&self, whole: &SchemaRef) -> Result<SchemaRef> {
        let kept = self.apply(&RecordBatch::new_empty(Arc::clone(whole)))?;
        let mut schema = Schema::new(kept.schema().fields().clone());
        let avro = avro_schema(whole).and_then(|avro| avro.project(self.paths).ok());
        schema.metadata.extend(avro.map(|avro| (AVRO_SCHEMA, avro.to_json())));
        Ok(schema.into())
    }
}

/// Returns the Avro schema that `schema` came from, if it says so.
pub(super) fn avro_schema(schema: &Schema) -> Option<avro_idl::Schema> {
    avro_idl::Schema::parse_lenient(schema.metadata.get(AVRO_SCHEMA)?, &Limits::DEFAULT).ok()
}

/// Returns the rest of `path` if it starts with the field `name`. That is empty for the field itself.
fn below<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

fn keep_fields(array: &StructArray, paths: &[&str]) -> Result<StructArray> {
    let names = array.column_names();
    if let Some(path) =
        paths.iter().find(|path| names.iter().all(|name| below(path, name).is_none()))
    {
        let known = names.join("`, `");
        return Err(ArrowError::SchemaError(format!("there is no field `{path}` among `{known}`")));
    }
    let (mut fields, mut columns) = (Vec::new(), Vec::new());
    for (field, column) in array.fields().iter().zip(array.columns()) {
        let inner: Vec<_> = paths.iter().filter_map(|path| below(path, field.name())).collect();
        if !inner.is_empty() {
            let column =
                if inner.contains(&"") { Arc::clone(column) } else { keep(column, &inner)? };
            fields.push(retyped(field, column.data_type()));
            columns.push(column);
        }
    }
    StructArray::try_new(fields.into(), columns, array.nulls().cloned())
}

fn keep(array: &ArrayRef, paths: &[&str]) -> Result<ArrayRef> {
    let data = array.to_data();
    let items = match array.data_type() {
        DataType::Struct(_) => return Ok(Arc::new(keep_fields(array.as_struct(), paths)?)),
        DataType::Map(..) => {
            let (map, names) = (array.as_map(), array.as_map().entries().column_names());
            let paths: Vec<_> = paths.iter().map(|path| format!("{}.{path}", names[1])).collect();
            let paths: Vec<_> = paths.iter().map(String::as_str).chain([names[0]]).collect();
            Arc::new(keep_fields(map.entries(), &paths)?)
        }
        list if list.is_list() => keep(&make_array(data.child_data()[0].clone()), paths)?,
        other => {
            return Err(ArrowError::SchemaError(format!(
                "there is no field `{}` in {other}",
                paths[0]
            )));
        }
    };
    let data_type = map_children(array.data_type(), |field| retyped(field, items.data_type()));
    Ok(make_array(
        data.into_builder().data_type(data_type).child_data(vec![items.to_data()]).build()?,
    ))
}

pub(super) fn retyped(field: &Field, data_type: &DataType) -> FieldRef {
    Arc::new(field.clone().with_data_type(data_type.clone()))
}

/// Replaces each field that lies directly in a struct, a list or a map.
pub(super) fn map_children(data_type: &DataType, map: impl Fn(&Field) -> FieldRef) -> DataType {
    use DataType::*;
    match data_type {
        Struct(fields) => Struct(fields.iter().map(|field| map(field)).collect()),
        List(item) => List(map(item)),
        LargeList(item) => LargeList(map(item)),
        ListView(item) => ListView(map(item)),
        LargeListView(item) => LargeListView(map(item)),
        FixedSizeList(item, size) => FixedSizeList(map(item), *size),
        Map(entries, is_sorted) => Map(map(entries), *is_sorted),
        other => other.clone(),
    }
}

/// Puts the type of its values in place of each dictionary.
pub(super) fn without_dictionaries(schema: &Schema) -> SchemaRef {
    fn plain(field: &Field) -> FieldRef {
        match field.data_type() {
            DataType::Dictionary(_, values) => retyped(field, values),
            other => retyped(field, &map_children(other, plain)),
        }
    }
    let fields: Fields = schema.fields().iter().map(|field| plain(field)).collect();
    Arc::new(Schema::new_with_metadata(fields, schema.metadata.clone()))
}

/// Gives `batch` the output's `schema`, from which its own may differ only in metadata.
pub(super) fn with_schema(batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    let (own, wanted) = (batch.schema_ref().fields(), schema.fields());
    let describe = |field: Option<&FieldRef>| {
        field.map_or("none".into(), |field| format!("`{}` of {}", field.name(), field.data_type()))
    };
    let is_alike = |at: usize| {
        own.get(at).zip(wanted.get(at)).is_some_and(|(own, wanted)| {
            own.data_type() == wanted.data_type() && own.name() == wanted.name()
                || bare(own) == bare(wanted)
        })
    };
    if let Some(at) = (0..own.len().max(wanted.len())).find(|&at| !is_alike(at)) {
        let (own, wanted) = (describe(own.get(at)), describe(wanted.get(at)));
        return Err(ArrowError::SchemaError(format!(
            "column {} is {own}, and in the first file {wanted}",
            at + 1
        )));
    }
    let columns = batch
        .columns()
        .iter()
        .zip(wanted)
        .map(|(column, field)| relabel(column, field.data_type()));
    let options = RecordBatchOptions::new().with_row_count(Some(batch.num_rows()));
    RecordBatch::try_new_with_options(Arc::clone(schema), columns.collect::<Result<_>>()?, &options)
}

/// Returns `field` with no metadata at any depth, and nullable.
fn bare(field: &Field) -> FieldRef {
    Arc::new(Field::new(field.name(), map_children(field.data_type(), bare), true))
}

/// Gives `array` a type that differs from its own only in metadata and in what is nullable.
fn relabel(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
    use DataType::*;
    let fields = match data_type {
        _ if array.data_type() == data_type => return Ok(Arc::clone(array)),
        Struct(fields) => &fields[..],
        List(item)
        | LargeList(item)
        | ListView(item)
        | LargeListView(item)
        | FixedSizeList(item, _)
        | Map(item, _) => std::slice::from_ref(item),
        _ => &[],
    };
    let data = array.to_data();
    let children = data.child_data().iter().zip(fields);
    let children = children.map(|(child, field)| {
        Ok(relabel(&make_array(child.clone()), field.data_type())?.to_data())
    });
    let children = children.collect::<Result<_>>()?;
    Ok(make_array(data.into_builder().data_type(data_type.clone()).child_data(children).build()?))
}
