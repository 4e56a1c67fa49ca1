//! The rule about names that collide in generated code. The generator itself finds them.

use std::collections::HashMap;

use avro_codegen::__private::{Collision, Declaration};
use avro_idl::ir::{Definition, Span, Table};
use avro_idl::quote;

use crate::file::{File, Found, Owner};
use crate::rule::Rule;

/// Sorts collisions by the file of the declaration that gets a number.
pub(crate) fn by_source(table: &Table, all: Vec<Collision>) -> HashMap<usize, Vec<Collision>> {
    let mut sorted = HashMap::<_, Vec<_>>::new();
    for collision in all {
        sorted.entry(span(table, collision.second).source).or_default().push(collision);
    }
    sorted
}

pub(crate) fn report<'a>(file: &File<'a>, collisions: &[Collision]) -> Found<'a> {
    let table = file.table;
    let mut symbols = HashMap::new();
    let mut place = |declaration| match declaration {
        Declaration::Symbol(id, at) => {
            let all = symbols.entry(id).or_insert_with(|| file.symbols(&table[id]));
            all.get(at).map_or(table[id].span, |bytes| file.span(bytes.clone()))
        }
        _ => span(table, declaration),
    };
    let mut fields_by_type = None;
    let mut found = Vec::new();
    for Collision { first, second, wanted, given } in collisions {
        let (first_span, span) = (place(*first), place(*second));
        let owner = match *second {
            Declaration::Named(id) => Owner::named(&table[id]),
            Declaration::Field(id, at) => Owner::field(&table[id], &table[id].fields()[at]),
            Declaration::Symbol(id, _) => {
                Owner { other: Some(span.start), ..Owner::named(&table[id]) }
            }
            Declaration::Unnamed(_) => {
                let owners = fields_by_type.get_or_insert_with(|| owners_by_type(file));
                owners.range(..=span.start).next_back().map(|(_, owner)| *owner).unwrap_or_default()
            }
        };
        let message = format!(
            "{} and {} are both {} in generated code",
            describe(table, *first),
            describe(table, *second),
            quote(wanted)
        );
        let finding = file
            .finding(Rule::NameCollision, span, message)
            .label(table, first_span, "this one keeps the name")
            .help(format!("rename one of them, or else Rust code calls this one {}", quote(given)));
        found.push((owner, finding));
    }
    found
}

/// Returns each field by where its type starts.
fn owners_by_type<'a>(file: &File<'a>) -> std::collections::BTreeMap<usize, Owner<'a>> {
    file.fields().map(|(named, field)| (field.ty.span.start, Owner::field(named, field))).collect()
}

/// A symbol has the span of its enum.
fn span(table: &Table, declaration: Declaration) -> Span {
    match declaration {
        Declaration::Named(id) | Declaration::Symbol(id, _) => table[id].span,
        Declaration::Field(id, at) => table[id].fields()[at].span,
        Declaration::Unnamed(span) => span,
    }
}

fn describe(table: &Table, declaration: Declaration) -> String {
    match declaration {
        Declaration::Named(id) => quote(table[id].name.full()),
        Declaration::Field(id, at) => quote(&table[id].fields()[at].name),
        Declaration::Symbol(id, at) => match &table[id].definition {
            Definition::Enum { symbols, .. } => quote(&symbols[at]),
            _ => unreachable!("only an enum has symbols"),
        },
        Declaration::Unnamed(_) => "a type with no name".to_owned(),
    }
}
