//! Finds the Avro names that the generator has to number, since another has their Rust name.

use std::collections::HashMap;

use avro_idl::Compilation;
use avro_idl::ir::{Definition, Kind, NamedId, Span};

use crate::Config;
use crate::generate::check_namespaces;
use crate::ident::{camel, snake};
use crate::model::{Body, Item, Model};
use crate::options::Options;

/// Something in a schema that gets a Rust name.
#[derive(Clone, Copy, Debug)]
pub enum Declaration {
    /// A named type.
    Named(NamedId),
    /// The field of a record at this position.
    Field(NamedId, usize),
    /// The symbol of an enum at this position.
    Symbol(NamedId, usize),
    /// A union, or a top-level type with no name.
    Unnamed(Span),
}

/// Two declarations that ask for one Rust name.
#[derive(Clone, Debug)]
pub struct Collision {
    /// The one that gets the name.
    pub first: Declaration,
    /// The one that gets a number.
    pub second: Declaration,
    /// The name that both ask for.
    pub wanted: String,
    /// The name that the second gets.
    pub given: String,
}

/// Returns the collisions in the code that the default options generate. Schemas for which no code
/// can be generated have none.
pub fn collisions(schemas: &Compilation) -> Vec<Collision> {
    let config = Config::new();
    let Ok(options) = check_namespaces(schemas).and_then(|()| Options::new(&config)) else {
        return Vec::new();
    };
    let model = Model::new(schemas, &options);
    let mut found = among_items(&model);
    for item in &model.items {
        let Kind::Named(id) = item.avro.kind else { continue };
        match (&item.body, &model.table[id].definition) {
            (Body::Record(fields), _) => {
                let names = fields.iter().map(|field| (snake(&field.avro.name), &*field.name));
                found.extend(among_members(names.collect(), |at| Declaration::Field(id, at)));
            }
            (Body::Enum(variants), Definition::Enum { symbols, .. }) => {
                let names = symbols.iter().zip(variants).map(|(avro, rust)| (camel(avro), &**rust));
                found.extend(among_members(names.collect(), |at| Declaration::Symbol(id, at)));
            }
            _ => {}
        }
    }
    found
}

fn among_items(model: &Model<'_>) -> Vec<Collision> {
    let declaration = |item: &Item<'_>| match item.avro.kind {
        Kind::Named(id) => Declaration::Named(id),
        _ => Declaration::Unnamed(item.avro.span),
    };
    let owners: HashMap<_, _> =
        model.items.iter().map(|item| ((&item.module, &item.name), item)).collect();
    let collision = |item: &Item<'_>| {
        let wanted = model.modules.get(&item.module)?.displaced.get(&item.name)?;
        Some(Collision {
            first: declaration(owners.get(&(&item.module, wanted))?),
            second: declaration(item),
            wanted: wanted.clone(),
            given: item.name.clone(),
        })
    };
    model.items.iter().filter_map(collision).collect()
}

/// `names` has, for each field or symbol, the name that it asks for and the one that it gets.
fn among_members(
    names: Vec<(String, &str)>,
    declaration: impl Fn(usize) -> Declaration,
) -> Vec<Collision> {
    let mut owners = HashMap::new();
    let mut found = Vec::new();
    for (at, (wanted, given)) in names.into_iter().enumerate() {
        if let Some(&owner) = owners.get(&*wanted) {
            let (first, second) = (declaration(owner), declaration(at));
            found.push(Collision { first, second, wanted, given: given.to_owned() });
        }
        owners.insert(given, at);
    }
    found
}
