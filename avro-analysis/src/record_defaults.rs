//! Finds where defaults name a field. A default of a record's type is an object with the record's
//! fields as its keys, so a key that a rename missed would silently lose its value.

use std::ops::Range;

use avro_idl::ir::{Field, Json, Kind, Literal, Table, Type};
use avro_idl::{Disk, Files};

use crate::check::OWN_SOURCE;
use crate::file::{Declared, File};
use crate::tokens::tokens;
use crate::workspace::Workspace;

impl Workspace {
    /// Returns the keys in the defaults of `file` that stand for `field`, or `None` if an error in
    /// the file makes it impossible to tell.
    pub(crate) fn keys_for(&self, file: &File, field: Declared<'_>) -> Option<Vec<Range<usize>>> {
        let may_have_key = |default: &Range<usize>| {
            let text = &file.as_str()[default.clone()];
            text.contains('{') && (text.contains(&field.name) || text.contains('\\'))
        };
        let holders = file.outline.declarations.iter().filter_map(|holder| {
            Some((holder.name_range.start, holder.default.clone().filter(may_have_key)?))
        });
        let holders: Vec<_> = holders.collect();
        if holders.is_empty() {
            return Some(Vec::new());
        }

        let compilation = self.compile(file).ok()?;
        let table = &**compilation.table();
        let parameters = compilation.messages().iter().flat_map(|message| &message.request);
        let fields = table.named.iter().flat_map(|named| named.fields()).chain(parameters);
        let fields: Vec<_> = fields.filter(|it| it.span.source == OWN_SOURCE).collect();
        let field_file = Disk.name(&field.file.path);
        let is_wanted = |it: &Field| {
            it.span.start == field.name_range.start
                && table.sources[it.span.source].name == field_file
        };

        let mut found = Vec::new();
        for (name_start, default) in holders {
            let holder = fields.iter().find(|it| it.span.start == name_start)?;
            let mut meanings = Vec::new();
            let (json, literal) = (holder.default_json.as_ref()?, holder.default.as_ref()?);
            meanings_of_keys(table, json, Some((&holder.ty, literal)), &mut meanings);
            // They differ if an object gives a key twice.
            let keys = Some(keys_in(file, default)).filter(|keys| keys.len() == meanings.len())?;
            let keys = keys.into_iter().zip(meanings);
            found
                .extend(keys.filter(|(_, field)| field.is_some_and(is_wanted)).map(|(key, _)| key));
        }
        Some(found)
    }
}

fn keys_in(file: &File, value: Range<usize>) -> Vec<Range<usize>> {
    let text = &file.as_str()[value.clone()];
    let tokens = tokens(text);
    let keys = tokens.windows(2).filter(|pair| &text[pair[1].clone()] == ":");
    keys.map(|pair| value.start + pair[0].start..value.start + pair[0].end).collect()
}

/// Adds, for each key of `json` in the order of the text, the field that it stands for. `typed` is
/// what the compiler made of the value, which tells the branch of each union.
fn meanings_of_keys<'a>(
    table: &'a Table,
    json: &Json,
    typed: Option<(&'a Type, &Literal)>,
    meanings: &mut Vec<Option<&'a Field>>,
) {
    let typed = typed.map(|(ty, literal)| match literal {
        Literal::Branch(index, value) => (&ty.branches()[*index].kind, &**value),
        _ => (&ty.kind, literal),
    });
    match json {
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                let typed = match typed {
                    Some((Kind::Array(ty), Literal::Array(values))) => {
                        Some(&**ty).zip(values.get(index))
                    }
                    _ => None,
                };
                meanings_of_keys(table, item, typed, meanings);
            }
        }
        Json::Object(members) => {
            for (index, (key, value)) in members.iter().enumerate() {
                let (field, typed) = match typed {
                    Some((Kind::Named(id), Literal::Record(values))) => {
                        let found =
                            table[*id].fields().iter().zip(values).find(|(it, _)| it.name == *key);
                        found.map(|(field, value)| (field, (&field.ty, value))).unzip()
                    }
                    Some((Kind::Map(ty), Literal::Map(entries))) => {
                        (None, entries.get(index).map(|(_, value)| (&**ty, value)))
                    }
                    _ => (None, None),
                };
                meanings.push(field);
                meanings_of_keys(table, value, typed, meanings);
            }
        }
        _ => {}
    }
}
