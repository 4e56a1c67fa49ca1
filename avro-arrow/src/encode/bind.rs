//! Pairs arrays with Avro types, down to the scalars.

use std::collections::HashMap;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int16Type, Int32Type, Int64Type, RunEndIndexType};
use arrow_array::{Array, ArrayRef, GenericListViewArray, MapArray, OffsetSizeTrait};
use arrow_schema::{DataType, FieldRef};
use avro_runtime::schema::{
    Field, FieldBuilder, Kind, RecordBuilder, SchemaBuilder, Type, TypeBuilder,
};
use avro_runtime::{Error, ResolveOptions, Result, Schema, value};

use super::convert;
use super::source::{Extents, List, Record, Source, Values, write_null};
use crate::schema::{column_name, incompatible, without_placeholder};

#[derive(Clone, Copy)]
pub(super) struct Binder<'a> {
    pub(super) schema: &'a Schema,
}

impl<'a> Binder<'a> {
    /// Binds `array` to `ty`, which may be a union.
    pub(super) fn source(self, ty: Type<'a>, array: &'a dyn Array) -> Result<Source<'a>> {
        let null_branch =
            if let Kind::Union(union) = ty.kind() { union.null_position() } else { None };
        let source = match (ty.kind(), array.data_type()) {
            (_, DataType::Dictionary(..)) => {
                let dictionary = array.as_any_dictionary();
                let values = dictionary.values();
                let keys =
                    if values.is_empty() { Vec::new() } else { dictionary.normalized_keys() };
                self.indirect(ty, values, move |row| keys[row])?
            }
            (_, DataType::RunEndEncoded(ends, _)) => match ends.data_type() {
                DataType::Int16 => self.runs::<Int16Type>(ty, array)?,
                DataType::Int32 => self.runs::<Int32Type>(ty, array)?,
                _ => self.runs::<Int64Type>(ty, array)?,
            },
            (Kind::Null, DataType::Null) => Source::required(Values::other(|_, _| Ok(()))),
            (Kind::Union(_), DataType::Null) => {
                Source::required(Values::other(move |_, out| write_null(null_branch, out)))
            }
            (Kind::Union(union), _) => self.union(ty, union, array)?,
            _ => Source::required(self.values(ty, array)?),
        };
        Ok(source.with_nulls(array, null_branch))
    }

    /// Binds an array whose rows are positions among `values`.
    fn indirect(
        self,
        ty: Type<'a>,
        values: &'a dyn Array,
        position: impl Fn(usize) -> usize + Send + Sync + 'a,
    ) -> Result<Source<'a>> {
        let values = self.source(ty, values)?;
        Ok(Source::required(Values::other(move |row, out| {
            values.write_out_of_line(position(row), out)
        })))
    }

    fn runs<R: RunEndIndexType>(self, ty: Type<'a>, array: &'a dyn Array) -> Result<Source<'a>> {
        let runs = array.as_run::<R>();
        self.indirect(ty, runs.values(), |row| runs.get_physical_index(row))
    }

    /// Binds the values of `array` that are not null to `ty`, which is no union.
    pub(super) fn values(self, ty: Type<'a>, array: &'a dyn Array) -> Result<Values<'a>> {
        match (ty.kind(), array.data_type()) {
            (Kind::Record(_), DataType::Struct(fields)) => {
                self.record(ty, fields, array.as_struct().columns())
            }
            (Kind::Array(_) | Kind::Map(_), DataType::Map(..)) => self.map(ty, array.as_map()),
            (Kind::Array(items), _) => {
                let (extents, values) = list_parts(array).ok_or_else(|| mismatch(ty, array))?;
                let (are_empty, items) = (self.is_empty(items), self.source(items, values)?);
                Ok(Values::List(Box::new(List { extents, keys: None, items, are_empty })))
            }
            _ => convert::scalar(ty, array).ok_or_else(|| mismatch(ty, array)),
        }
    }

    /// Gives each field of the record `ty` the column of its name or of an alias, or else its default.
    pub(super) fn record(
        self,
        ty: Type<'a>,
        columns: &'a [FieldRef],
        arrays: &'a [ArrayRef],
    ) -> Result<Values<'a>> {
        let Kind::Record(record) = ty.kind() else { unreachable!("the caller has a record") };
        let columns = without_placeholder(record, columns);
        let is_in_order =
            record.fields().map(column_name).eq(columns.iter().map(|column| column.name()));
        let mut unused = HashMap::new();
        for (at, column) in columns.iter().enumerate().filter(|_| !is_in_order) {
            if unused.insert(column.name().as_str(), at).is_some() {
                return Err(incompatible("two columns have this name").in_field(column.name()));
            }
        }
        let mut bind = |field: Field<'a>| {
            let mut names = [column_name(field), field.name()].into_iter().chain(field.aliases());
            match is_in_order
                .then_some(field.position())
                .or_else(|| names.find_map(|name| unused.remove(name)))
            {
                Some(at) => self.source(field.ty(), &arrays[at]),
                None => default_of(field),
            }
        };
        let fields =
            record.fields().map(|field| bind(field).map_err(|error| error.in_field(field.name())));
        let fields = fields.collect::<Result<_>>()?;
        if let Some(&at) = unused.values().min() {
            return Err(incompatible("the Avro record has no field for this column")
                .in_field(columns[at].name()));
        }
        let names = record.fields().map(Field::name).collect();
        Ok(Values::Record(Box::new(Record { fields, names, is_empty: self.is_empty(ty) })))
    }

    /// Binds a map to an Avro map, or to an array of records that each have a key and a value.
    fn map(self, ty: Type<'a>, map: &'a MapArray) -> Result<Values<'a>> {
        let extents = Extents::Offsets(map.value_offsets());
        let list = match ty.kind() {
            Kind::Map(values) if map.key_type().is_string() => {
                let keys = convert::as_is(map.keys()).map(Source::required);
                List { extents, keys, items: self.source(values, map.values())?, are_empty: false }
            }
            Kind::Array(entry) => {
                let pair: Vec<_> = match entry.kind() {
                    Kind::Record(record) if record.fields().len() == 2 => record.fields().collect(),
                    _ => return Err(mismatch(ty, map)),
                };
                let fields = vec![
                    self.source(pair[0].ty(), map.keys())?,
                    self.source(pair[1].ty(), map.values())?,
                ];
                let (names, is_empty) =
                    (vec![pair[0].name(), pair[1].name()], self.is_empty(entry));
                let items =
                    Source::required(Values::Record(Box::new(Record { fields, names, is_empty })));
                List { extents, keys: None, items, are_empty: is_empty }
            }
            _ => return Err(mismatch(ty, map)),
        };
        Ok(Values::List(Box::new(list)))
    }

    fn is_empty(self, ty: Type<'_>) -> bool {
        self.schema.table().is_empty(ty.ir())
    }
}

/// Returns which items each row of any kind of list has, and all of the items.
fn list_parts(array: &dyn Array) -> Option<(Extents<'_>, &ArrayRef)> {
    fn view<O: OffsetSizeTrait>(list: &GenericListViewArray<O>) -> (Extents<'_>, &ArrayRef) {
        let extent = |row| {
            let start = list.value_offset(row).as_usize();
            start..start + list.value_size(row).as_usize()
        };
        (Extents::Other(Box::new(extent)), list.values())
    }
    Some(match *array.data_type() {
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            (Extents::Offsets(list.value_offsets()), list.values())
        }
        DataType::LargeList(_) => {
            let (list, offsets) = (array.as_list::<i64>(), array.as_list::<i64>().value_offsets());
            (
                Extents::Other(Box::new(|row| offsets[row] as usize..offsets[row + 1] as usize)),
                list.values(),
            )
        }
        DataType::FixedSizeList(_, size) => {
            let extent = move |row| row * size as usize..(row + 1) * size as usize;
            (Extents::Other(Box::new(extent)), array.as_fixed_size_list().values())
        }
        DataType::ListView(_) => view(array.as_list_view::<i32>()),
        DataType::LargeListView(_) => view(array.as_list_view::<i64>()),
        _ => return None,
    })
}

/// Makes the source that writes the default of `field` for each row.
fn default_of(field: Field<'_>) -> Result<Source<'static>> {
    if field.default().is_none() {
        return Err(incompatible("no column has the name of this field, and it has no default"));
    }
    // A record that has only this field, read from one that has none, holds the default.
    let record = || RecordBuilder::new("avro_arrow.Default");
    let build =
        |record: RecordBuilder| SchemaBuilder::new(TypeBuilder::from(record)).lenient(true).build();
    let (without, with) = (build(record())?, build(record().field(FieldBuilder::from(field)))?);
    let value = value::Reader::resolving(&without, &with, ResolveOptions::new())?.decode(&[])?;
    let bytes = value.encode_to_vec(&with)?;
    Ok(Source::required(Values::other(move |_, out| {
        out.raw(&bytes);
        Ok(())
    })))
}

pub(super) fn mismatch(ty: Type<'_>, array: &dyn Array) -> Error {
    incompatible(format_args!("a column of {} can't be written as `{ty}`", array.data_type()))
}
