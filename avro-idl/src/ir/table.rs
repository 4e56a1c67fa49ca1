//! The table of named types, and what can be told of a type only with its help.

use std::ops::Index;

use super::{Kind, Logical, Named, NamedId, Type};
use crate::source::{Location, Source, Span};

/// The named types of a compilation, in the order of their definition, and the texts they are from.
#[derive(Debug, Default)]
pub struct Table {
    pub named: Vec<Named>,
    pub sources: Vec<Source>,
}

impl Table {
    pub fn ids(&self) -> impl ExactSizeIterator<Item = NamedId> + use<> {
        (0..self.named.len()).map(NamedId)
    }

    /// Returns the named types that `root` needs, in the order of their definition.
    pub fn reachable(&self, root: &Type) -> Vec<NamedId> {
        let mut found = std::collections::BTreeSet::new();
        let mut pending = vec![root];
        while let Some(ty) = pending.pop() {
            ty.references(&mut |id| {
                if found.insert(id) {
                    pending.extend(self[id].fields().iter().map(|field| &field.ty));
                }
            });
        }
        found.into_iter().collect()
    }

    /// Returns a use of the named type `id`, placed at its definition.
    pub(crate) fn reference(&self, id: NamedId) -> Type {
        Type { span: self[id].span, ..Kind::Named(id).into() }
    }

    /// Returns the logical type of `ty`, which for a fixed is part of its definition.
    pub fn logical(&self, ty: &Type) -> Option<Logical> {
        match ty.kind {
            Kind::Named(id) => self[id].logical,
            _ => ty.logical,
        }
    }

    /// Returns whether a datum of `ty` takes no bytes, so that the input's size puts no bound on a
    /// count.
    pub fn is_empty(&self, ty: &Type) -> bool {
        match ty.kind {
            Kind::Null => true,
            Kind::Named(id) => self[id].is_empty,
            _ => false,
        }
    }

    /// Returns what tells `ty` from the other branches of a union: a full name, or `int`, `array`,
    /// ...
    pub fn branch_name<'a>(&'a self, ty: &Type) -> &'a str {
        ty.branch_name(&|id| self[id].name.full())
    }

    /// Returns `ty` in a few words of IDL, for messages: `array<union { null, timestamp-millis }>`.
    pub fn display(&self, ty: &Type) -> String {
        ty.display(&|id| self[id].name.full())
    }

    /// Returns the file, line and column of `span`, unless it is of a type that has no text.
    pub fn location(&self, span: Span) -> Option<Location> {
        Some(self.source(span)?.location(span.start))
    }

    pub(crate) fn source(&self, span: Span) -> Option<&Source> {
        self.sources.get(span.source).filter(|_| span != Span::default())
    }
}

impl Index<NamedId> for Table {
    type Output = Named;

    #[inline]
    fn index(&self, id: NamedId) -> &Named {
        &self.named[id.0]
    }
}

/// These work before linking too, given what to call each named type.
impl Type {
    fn branch_name<'a>(&self, name_of: &impl Fn(NamedId) -> &'a str) -> &'a str {
        match self.kind {
            Kind::Null => "null",
            Kind::Boolean => "boolean",
            Kind::Int => "int",
            Kind::Long => "long",
            Kind::Float => "float",
            Kind::Double => "double",
            Kind::Bytes => "bytes",
            Kind::String => "string",
            Kind::Array(_) => "array",
            Kind::Map(_) => "map",
            Kind::Union(_) => "union",
            Kind::Named(id) => name_of(id),
        }
    }

    pub(crate) fn display<'a>(&self, name_of: &impl Fn(NamedId) -> &'a str) -> String {
        match (&self.kind, self.logical.or_else(|| self.spelt_logical())) {
            (Kind::Array(items), _) => format!("array<{}>", items.display(name_of)),
            (Kind::Map(values), _) => format!("map<{}>", values.display(name_of)),
            (Kind::Union(branches), _) => {
                let branches: Vec<_> = branches.iter().map(|ty| ty.display(name_of)).collect();
                format!("union {{ {} }}", branches.join(", "))
            }
            (_, Some(logical)) => logical.to_string(),
            (_, None) => self.branch_name(name_of).to_owned(),
        }
    }
}
