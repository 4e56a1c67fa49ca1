//! Makes a copy of a schema that has only some of its fields.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::handle::Schema;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Definition, Field, Kind, Literal, Name, Named, NamedId, Table, Type};
use crate::limits::Limits;
use crate::link;
use crate::text::{quote, quote_list, suggest};

impl Schema {
    /// Returns a copy that has only the fields on these paths. As a reader's schema, it skips all
    /// the others.
    ///
    /// A path is the names of fields with dots between them, such as `data_file.record_count`. It
    /// passes through unions, arrays and maps to the records in them, and keeps all that is in its
    /// last field. Fields keep their order, defaults and properties.
    ///
    /// One record may be kept with different fields at two places. Since a name stands for one
    /// definition, the later copies get a longer namespace, such as `shop.part2`, and the original
    /// name as an alias.
    ///
    /// ```
    /// use avro_idl::Schema;
    ///
    /// let full: Schema = "record Order { long id; array<Line> lines; }
    ///                     record Line { string sku; int count; }".parse()?;
    /// let part = "record Order { array<Line> lines; } record Line { int count; }".parse()?;
    /// assert_eq!(full.project(["lines.count"])?, part);
    /// # Ok::<(), avro_idl::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a path names no field, or has more than 128 parts.
    pub fn project(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let table = &**self.table();
        let mut selection = Selection::Fields(BTreeMap::new());
        for path in paths {
            selection.add(&field_names(table, self.root_type(), path.as_ref())?);
        }
        let mut projection = Projection { table, wanted: Vec::new(), ids: HashMap::new() };
        let mut root = self.root_type().clone();
        projection.redirect(&mut root, &selection);
        Ok(Self::new(Arc::new(projection.into_table()), root))
    }
}

/// What to keep of the records at one place.
#[derive(PartialEq, Eq, Hash)]
enum Selection<'a> {
    All,
    Fields(BTreeMap<&'a str, Selection<'a>>),
}

impl<'a> Selection<'a> {
    fn add(&mut self, path: &[&'a str]) {
        match (&mut *self, path) {
            (Self::All, _) => {}
            (_, []) => *self = Self::All,
            (Self::Fields(fields), [first, rest @ ..]) => {
                fields.entry(first).or_insert(Self::Fields(BTreeMap::new())).add(rest);
            }
        }
    }

    fn of_field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::All => Some(self),
            Self::Fields(fields) => fields.get(name),
        }
    }
}

/// Splits `path` into names, and checks that some record at each place has such a field.
fn field_names<'a>(table: &'a Table, root: &'a Type, path: &str) -> Result<Vec<&'a str>> {
    let (mut names, mut types, mut rest) = (Vec::new(), vec![root], Some(path));
    while let Some(tail) = rest {
        if names.len() == Limits::DEFAULT.nesting {
            let message = format!("the path {} has more than {} parts", quote(path), names.len());
            return Err(Diagnostic::error(message).into());
        }
        let mut records = BTreeSet::new();
        types.iter().for_each(|ty| ty.references(&mut |id| _ = records.insert(id)));
        let fields = || records.iter().flat_map(|&id| table[id].fields());
        // A schema that came with data may have a dot in the name of a field.
        let split = tail.split_once('.').filter(|_| fields().all(|field| field.name != tail));
        let name = split.map_or(tail, |(name, _)| name);
        let Some(found) = fields().find(|field| field.name == name) else {
            let known: Vec<_> = fields().map(|field| field.name.as_str()).collect();
            return Err(unknown_field(path, name, &known).into());
        };
        names.push(found.name.as_str());
        types = fields().filter(|field| field.name == name).map(|field| &field.ty).collect();
        rest = split.map(|(_, rest)| rest);
    }
    Ok(names)
}

fn unknown_field(path: &str, name: &str, known: &[&str]) -> Diagnostic {
    let place = if path == name { String::new() } else { format!(" on the path {}", quote(path)) };
    let error = Diagnostic::error(format!("there is no field {}{place}", quote(name)));
    match suggest(name, known.iter().copied()) {
        None if known.is_empty() => error.help("the type at that place has no fields"),
        None => error.help(format!("the fields there are {}", quote_list(known.iter().copied()))),
        near => error.did_you_mean(near),
    }
}

/// Makes one copy of a named type for each selection that meets it.
struct Projection<'s> {
    table: &'s Table,
    /// What each id of the new table stands for, and the reverse.
    wanted: Vec<(NamedId, &'s Selection<'s>)>,
    ids: HashMap<(NamedId, &'s Selection<'s>), NamedId>,
}

impl<'s> Projection<'s> {
    /// Points the references in `ty` at the new table.
    fn redirect(&mut self, ty: &mut Type, selection: &'s Selection<'s>) {
        match &mut ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.redirect(inner, selection),
            Kind::Union(branches) => {
                branches.iter_mut().for_each(|ty| self.redirect(ty, selection))
            }
            Kind::Named(id) => {
                let keeps_all =
                    |field: &Field| selection.of_field(&field.name) == Some(&Selection::All);
                let is_whole =
                    *selection == Selection::All || self.table[*id].fields().iter().all(keeps_all);
                let key = (*id, if is_whole { &Selection::All } else { selection });
                *id = *self.ids.entry(key).or_insert_with(|| {
                    self.wanted.push(key);
                    NamedId(self.wanted.len() - 1)
                });
            }
            _ => {}
        }
    }

    fn into_table(mut self) -> Table {
        let mut table = Table { named: Vec::new(), sources: self.table.sources.clone() };
        while let Some(&(id, selection)) = self.wanted.get(table.named.len()) {
            table.named.push(self.copy(id, selection));
        }
        rename_copies(&mut table.named);
        link::mark_empty(&mut table);
        // Only now is there a table to spell the defaults by that have lost fields.
        for id in table.ids() {
            for at in 0..table[id].fields().len() {
                let field = &table[id].fields()[at];
                if let (Some(default), None) = (&field.default, &field.default_json) {
                    let json = default.to_json(&table, &field.ty);
                    table.named[id.0].fields_mut()[at].default_json = Some(json);
                }
            }
        }
        table
    }

    fn copy(&mut self, id: NamedId, selection: &'s Selection<'s>) -> Named {
        let mut named = Named { is_empty: false, ..self.table[id].clone() };
        if let Definition::Record { fields, .. } = &mut named.definition {
            fields.retain_mut(|field| {
                let Some(inner) = selection.of_field(&field.name) else { return false };
                if *inner != Selection::All {
                    field.default_json = None;
                    field.default.iter_mut().for_each(|value| self.trim(value, &field.ty, inner));
                }
                self.redirect(&mut field.ty, inner);
                true
            });
        }
        named
    }

    /// Removes from a default the values of the fields that are not kept.
    fn trim(&self, value: &mut Literal, ty: &Type, selection: &Selection<'_>) {
        match (value, &ty.kind) {
            (Literal::Array(items), Kind::Array(ty)) => {
                items.iter_mut().for_each(|item| self.trim(item, ty, selection));
            }
            (Literal::Map(entries), Kind::Map(ty)) => {
                entries.iter_mut().for_each(|(_, value)| self.trim(value, ty, selection));
            }
            (Literal::Branch(index, value), Kind::Union(branches)) => {
                self.trim(value, &branches[*index], selection);
            }
            (Literal::Record(values), Kind::Named(id)) => {
                let pairs = values.drain(..).zip(self.table[*id].fields());
                let kept = pairs.filter_map(|(mut value, field)| {
                    self.trim(&mut value, &field.ty, selection.of_field(&field.name)?);
                    Some(value)
                });
                *values = kept.collect();
            }
            _ => {}
        }
    }
}

/// Gives each later copy of a record a full name of its own. Its simple name stays, so that it
/// matches the same writers' records as the original.
fn rename_copies(types: &mut [Named]) {
    let mut taken: HashSet<_> = types.iter().map(|named| named.name.clone()).collect();
    let mut copies = HashMap::new();
    for named in types {
        let count = copies.entry(named.name.clone()).or_insert(0);
        *count += 1;
        if *count == 1 {
            continue;
        }
        let name = loop {
            let namespace = Name::new(&format!("part{count}"), named.name.namespace());
            let name = Name::new(named.name.simple(), namespace.full());
            if taken.insert(name.clone()) {
                break name;
            }
            *count += 1;
        };
        named.aliases.push(std::mem::replace(&mut named.name, name));
    }
}
