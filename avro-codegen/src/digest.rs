//! A number for each type that is equal for two types only if their data is the same, down to the
//! last nested name and logical type. With it the compiler checks a struct against a schema file.
//!
//! The canonical form won't do: it drops logical types, and takes quadratic time for all types.

use std::hash::Hasher;

use avro_idl::ir::{Definition, Kind, NamedId, Table, Type};
use fnv::FnvHasher;
use proc_macro2::TokenStream;
use quote::quote;

use crate::builtin::leaf_marker;
use crate::graph;

/// The digests of a table's types.
pub struct Digests<'t> {
    table: &'t Table,
    /// For each named type: a hash of every definition that it reaches.
    reached: Vec<u64>,
}

impl<'t> Digests<'t> {
    pub fn new(table: &'t Table) -> Self {
        let mut digests = Self { table, reached: vec![0; table.named.len()] };
        for mut cycle in graph::of_named_types(table) {
            cycle.sort_by_key(|&id| &table.named[id].name);
            // Within the cycle a reference counts by its name alone, since `reached` is still 0.
            let text: String = cycle.iter().map(|&id| digests.definition(NamedId(id))).collect();
            let reached = hash(&text);
            cycle.into_iter().for_each(|id| digests.reached[id] = reached);
        }
        digests
    }

    /// The digest of `ty`, as a literal.
    pub fn of(&self, ty: &Type) -> TokenStream {
        let literal = format!("{:#018x}", hash(&self.text(ty)));
        literal.parse().unwrap_or_default()
    }

    /// What a Rust type for the named type or the union `ty` has to fit.
    pub fn pattern(&self, ty: &Type) -> TokenStream {
        let digest = self.of(ty);
        let null = match &ty.kind {
            Kind::Union(branches) => branches.iter().position(|ty| matches!(ty.kind, Kind::Null)),
            _ => None,
        };
        match (leaf_marker(self.table, ty), null.map(proc_macro2::Literal::usize_unsuffixed)) {
            (Some(fixed), _) => quote!(_avro::Declared<#digest, #fixed>),
            (_, Some(null)) => quote!(_avro::Declared<#digest, _avro::NullAt<#null>>),
            _ => quote!(_avro::Declared<#digest>),
        }
    }

    fn definition(&self, id: NamedId) -> String {
        let body = match &self.table[id].definition {
            Definition::Record { fields, .. } => fields
                .iter()
                .map(|field| format!("{}:{};", field.name, self.text(&field.ty)))
                .collect(),
            Definition::Enum { symbols, .. } => format!("enum {}", symbols.join(",")),
            Definition::Fixed { size } => format!("fixed {size}"),
        };
        format!("{}{{{body}}}", self.text(&Kind::Named(id).into()))
    }

    fn text(&self, ty: &Type) -> String {
        let detail = match &ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.text(inner),
            Kind::Union(branches) => branches.iter().map(|ty| self.text(ty)).collect(),
            Kind::Named(id) => self.reached[id.0].to_string(),
            _ => String::new(),
        };
        let logical = self.table.logical(ty).map(|logical| logical.to_string()).unwrap_or_default();
        format!("{} {logical}({detail})", self.table.branch_name(ty))
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}
