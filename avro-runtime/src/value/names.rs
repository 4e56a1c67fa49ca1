//! The names of a schema's fields and symbols, indexed when first needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use avro_idl::ir::{Definition, Kind, Named, NamedId, Table, Type};

use super::logical::fixed_size;
use crate::Schema;
use crate::error::excerpt;

/// The names of a record's fields, or the symbols of an enum.
pub(crate) fn members(named: &Named) -> impl Iterator<Item = &str> {
    let symbols = match &named.definition {
        Definition::Enum { symbols, .. } => symbols.as_slice(),
        _ => &[],
    };
    named.fields().iter().map(|field| &field.name).chain(symbols).map(String::as_str)
}

/// What the path in an error starts with.
pub(crate) fn root_name(schema: &Schema) -> &str {
    match schema.root_type().kind {
        Kind::Named(id) => schema.table()[id].name.simple(),
        _ => "",
    }
}

/// `ty` for a message: short, and escaped, since the names in a file's schema may hold anything.
#[cold]
pub(crate) fn describe(table: &Table, ty: &Type) -> String {
    let text = match fixed_size(table, ty) {
        Some(size) => format!("{} (a fixed of size {size})", table.display(ty)),
        None => table.display(ty),
    };
    avro_idl::clip(&text).escape_debug().to_string()
}

/// Says that there is no `what` called `name`, and which of the `known` may be meant.
#[cold]
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut message = format!("unknown {what} {}", excerpt(name));
    if let Some(near) = avro_idl::suggest(name, known) {
        message += &format!("; did you mean {}?", excerpt(near));
    }
    message
}

/// Something for each named type of a table, made on first use.
pub(crate) struct PerType<T>(OnceLock<Box<[OnceLock<T>]>>);

impl<T> Default for PerType<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> PerType<T> {
    #[inline]
    fn get(&self, table: &Table, id: NamedId, make: impl FnOnce(&Named) -> T) -> &T {
        let cells = self.0.get_or_init(|| table.ids().map(|_| OnceLock::new()).collect());
        cells[id.0].get_or_init(|| make(&table[id]))
    }
}

/// The names that values share.
pub(crate) type SharedNames = PerType<Box<[Arc<str>]>>;

impl SharedNames {
    #[inline]
    pub(crate) fn of(&self, table: &Table, id: NamedId) -> &[Arc<str>] {
        self.get(table, id, |named| members(named).map(Arc::from).collect())
    }
}

/// Where each field or symbol is in its type.
pub(crate) type Positions = PerType<HashMap<String, usize>>;

impl Positions {
    /// A type with no more members than this is searched, not indexed.
    const FEW: usize = 16;

    /// Finds a field by its name or an alias, or a symbol.
    pub(crate) fn find(&self, table: &Table, id: NamedId, name: &str) -> Option<usize> {
        let near_start = members(&table[id]).take(Self::FEW).position(|member| member == name);
        near_start.or_else(|| self.get(table, id, Self::index).get(name).copied())
    }

    fn index(named: &Named) -> HashMap<String, usize> {
        let fields = named.fields().iter().enumerate();
        let aliases =
            fields.flat_map(|(at, field)| field.aliases.iter().map(move |name| (name.clone(), at)));
        // Names come last, so that one wins over another field's alias.
        aliases.chain(members(named).map(str::to_owned).zip(0..)).collect()
    }
}
