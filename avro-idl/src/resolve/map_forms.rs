//! The two forms in which Iceberg stores a map with string keys.
//!
//! It is either Avro's map, or an array of records with a `key` and a `value`. Both have the same
//! bytes. So where the writer has one form and the reader the other, the writer's schema is
//! rewritten to the reader's form, and the rules need no case for it.

use std::collections::HashMap;
use std::sync::Arc;

use super::pairing::Matching;
use crate::Schema;
use crate::field_ids::{self, FIELD_ID, MAP_IDS};
use crate::ir::{Definition, Field, Kind, Name, Named, NamedId, Order, Table, Type};
use crate::logical::name_in;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Map,
    Array,
}

/// The ids of a map's key and value, which tell it from all others in a schema.
type MapIds = [i32; 2];

/// Returns `writer` with each map in the form that `reader` has for the same ids.
pub(super) fn align(writer: &Schema, reader: &Schema, matching: Matching) -> Schema {
    if !matching.by_id {
        return writer.clone();
    }
    let (wanted, table) = (forms(reader), writer.table());
    if forms(writer).iter().all(|(ids, form)| wanted.get(ids).is_none_or(|other| other == form)) {
        return writer.clone();
    }
    let mut rewriter = Rewriter { table, wanted, entries: Vec::new() };
    let (mut named, mut root) = (table.named.clone(), writer.root_type().clone());
    rewriter.rewrite(&mut root);
    // Only the records that are still in use, since an entry that became a map no longer is.
    let (mut pending, mut is_seen) = (Vec::new(), vec![false; named.len()]);
    root.references(&mut |id| pending.push(id));
    while let Some(NamedId(at)) = pending.pop() {
        if let Some(entry) = at.checked_sub(named.len()).map(|at| &rewriter.entries[at]) {
            entry.fields()[1].ty.references(&mut |id| pending.push(id));
        } else if !std::mem::replace(&mut is_seen[at], true) {
            for field in named[at].fields_mut() {
                rewriter.rewrite(&mut field.ty);
                field.ty.references(&mut |id| pending.push(id));
            }
        }
    }
    named.extend(rewriter.entries);
    Schema::new(Arc::new(Table { named, sources: table.sources.clone() }), root)
}

/// Returns the form of each map with string keys that `schema` has ids for.
fn forms(schema: &Schema) -> HashMap<MapIds, Form> {
    let (table, mut forms) = (schema.table(), HashMap::new());
    let fields = table.reachable(schema.root_type()).into_iter().flat_map(|id| table[id].fields());
    let mut pending: Vec<_> = fields.map(|field| &field.ty).chain([schema.root_type()]).collect();
    while let Some(ty) = pending.pop() {
        forms.extend(as_map(table, ty).map(|(ids, form, _)| (ids, form)));
        match &ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => pending.push(inner),
            Kind::Union(branches) => pending.extend(branches),
            _ => {}
        }
    }
    forms
}

/// Returns the ids, the form and the type of the values, if `ty` is such a map.
fn as_map<'a>(table: &'a Table, ty: &'a Type) -> Option<(MapIds, Form, &'a Type)> {
    match &ty.kind {
        Kind::Map(values) => {
            let [key, value] = MAP_IDS.map(|key| field_ids::id(&ty.properties, key));
            Some(([key?, value?], Form::Map, values))
        }
        Kind::Array(entry) if name_in(&ty.properties) == Some("map") => {
            let [key, value] = table[entry.named_id()?].fields() else { return None };
            let id = |field: &Field| field_ids::id(&field.properties, FIELD_ID);
            let is_text = matches!(key.ty.kind, Kind::String) && key.ty.logical.is_none();
            is_text.then_some(([id(key)?, id(value)?], Form::Array, &value.ty))
        }
        _ => None,
    }
}

struct Rewriter<'a> {
    table: &'a Table,
    wanted: HashMap<MapIds, Form>,
    /// The new records, which go at the end of the table.
    entries: Vec<Named>,
}

impl Rewriter<'_> {
    /// Rewrites the maps in `ty`. An id is rewritten once at most, which bounds the work for a
    /// schema that repeats ids, or has an entry inside itself.
    fn rewrite(&mut self, ty: &mut Type) {
        if let Some((ids, form, values)) = as_map(self.table, ty)
            && self.wanted.get(&ids).is_some_and(|&wanted| wanted != form)
        {
            self.wanted.remove(&ids);
            let mut values = values.clone();
            self.rewrite(&mut values);
            *ty = match form {
                Form::Array => map_of(ids, values, ty),
                Form::Map => self.array_of(ids, values, ty),
            };
            return;
        }
        match &mut ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.rewrite(inner),
            Kind::Union(branches) => branches.iter_mut().for_each(|ty| self.rewrite(ty)),
            _ => {}
        }
    }

    fn array_of(&mut self, [key, value]: MapIds, values: Type, map: &Type) -> Type {
        let field = |name: &str, id: i32, ty| Field {
            name: name.to_owned(),
            ty,
            doc: None,
            default_json: None,
            default: None,
            order: Order::Ascending,
            aliases: Vec::new(),
            properties: vec![(FIELD_ID.to_owned(), id.into())],
            span: map.span,
        };
        let fields = vec![field("key", key, Kind::String.into()), field("value", value, values)];
        let entry = Kind::Named(NamedId(self.table.named.len() + self.entries.len()));
        self.entries.push(Named {
            name: Name::new(&format!("k{key}_v{value}"), ""),
            definition: Definition::Record { fields, is_error: false },
            doc: None,
            aliases: Vec::new(),
            logical: None,
            properties: Vec::new(),
            is_empty: false,
            span: map.span,
        });
        Type { span: map.span, ..Kind::Array(Box::new(entry.into())).into() }
    }
}

fn map_of(ids: MapIds, values: Type, array: &Type) -> Type {
    let properties = MAP_IDS.into_iter().zip(ids).map(|(key, id)| (key.to_owned(), id.into()));
    Type {
        properties: properties.collect(),
        span: array.span,
        ..Kind::Map(Box::new(values)).into()
    }
}
