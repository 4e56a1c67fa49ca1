//! The file that is being linted, as the rules see it.

use std::ops::Range;

use avro_idl::ir::{Field, Kind, Named, Properties, Span, Table, Type};

use crate::finding::Finding;
use crate::fix::Edit;
use crate::rule::Rule;
use crate::tokens::{self, Attribute, Tokens};

pub(crate) struct File<'a> {
    pub(crate) table: &'a Table,
    /// Its position among the table's sources.
    pub(crate) source: usize,
    pub(crate) text: &'a str,
    pub(crate) tokens: Tokens<'a>,
    /// The named types that it defines.
    pub(crate) types: Vec<&'a Named>,
    /// Its top-level type, if that has no name.
    pub(crate) root: Option<&'a Type>,
    /// The paths of its imports.
    pub(crate) imports: Vec<Span>,
}

/// The declarations that a finding is about, any of which may allow it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Owner<'a> {
    pub(crate) named: Option<&'a Named>,
    pub(crate) field: Option<&'a Field>,
    /// Where an enum's symbol or an import's path starts.
    pub(crate) other: Option<usize>,
}

impl<'a> Owner<'a> {
    pub(crate) fn named(named: &'a Named) -> Self {
        Self { named: Some(named), ..Self::default() }
    }

    pub(crate) fn field(named: &'a Named, field: &'a Field) -> Self {
        Self { field: Some(field), ..Self::named(named) }
    }

    /// Returns where each of the names starts, innermost first.
    pub(crate) fn starts(self) -> impl Iterator<Item = usize> {
        let spans = [self.field.map(|field| field.span), self.named.map(|named| named.span)];
        self.other.into_iter().chain(spans.into_iter().flatten().map(|span| span.start))
    }
}

/// What a rule gives: findings, each with its owner.
pub(crate) type Found<'a> = Vec<(Owner<'a>, Finding)>;

/// Something that has properties.
#[derive(Clone, Copy)]
pub(crate) enum Holder<'a> {
    Named(&'a Named),
    Field(&'a Field),
    Type(&'a Type),
}

impl<'a> Holder<'a> {
    pub(crate) fn properties(self) -> &'a Properties {
        match self {
            Self::Named(named) => &named.properties,
            Self::Field(field) => &field.properties,
            Self::Type(ty) => &ty.properties,
        }
    }

    pub(crate) fn span(self) -> Span {
        match self {
            Self::Named(named) => named.span,
            Self::Field(field) => field.span,
            Self::Type(ty) => ty.span,
        }
    }

    pub(crate) fn property(self, key: &str) -> Option<&'a avro_idl::ir::Json> {
        self.properties().iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }
}

impl<'a> File<'a> {
    pub(crate) fn span(&self, bytes: Range<usize>) -> Span {
        Span { source: self.source, start: bytes.start, end: bytes.end }
    }

    pub(crate) fn finding(&self, rule: Rule, span: Span, message: impl AsRef<str>) -> Finding {
        Finding::new(rule, self.table, span, message)
    }

    /// Returns each field, with its record.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'a Named, &'a Field)> {
        self.types.iter().flat_map(|&named| named.fields().iter().map(move |field| (named, field)))
    }

    /// Returns everything that has at least one property.
    pub(crate) fn holders(&self) -> Vec<(Owner<'a>, Holder<'a>)> {
        let mut types: Vec<_> = self.root.iter().map(|&root| (Owner::default(), root)).collect();
        let mut holders: Vec<_> =
            self.types.iter().map(|named| (Owner::named(named), Holder::Named(named))).collect();
        for (named, field) in self.fields() {
            holders.push((Owner::field(named, field), Holder::Field(field)));
            // In IDL, several fields can share one type, which then belongs to the first.
            if types.last().is_none_or(|(_, previous)| previous.span != field.ty.span) {
                types.push((Owner::field(named, field), &field.ty));
            }
        }
        while let Some((owner, ty)) = types.pop() {
            holders.push((owner, Holder::Type(ty)));
            match &ty.kind {
                Kind::Array(inner) | Kind::Map(inner) => types.push((owner, inner)),
                Kind::Union(branches) => types.extend(branches.iter().map(|ty| (owner, ty))),
                _ => {}
            }
        }
        holders.retain(|(_, holder)| !holder.properties().is_empty());
        holders
    }

    pub(crate) fn attributes(&self, holder: Holder<'_>) -> Vec<Attribute<'a>> {
        match holder {
            Holder::Named(named) => self.tokens.attributes_of_named(named.span.start),
            _ => self.tokens.attributes(holder.span().start),
        }
    }

    /// Finds where `key` is written. A key that is spelt with escapes is not found.
    pub(crate) fn attribute(&self, holder: Holder<'_>, key: &str) -> Option<Attribute<'a>> {
        tokens::find(self.attributes(holder), key)
    }

    /// Returns where each symbol of an enum is.
    pub(crate) fn symbols(&self, named: &Named) -> Vec<Range<usize>> {
        let list = match self.tokens.is_idl {
            true => Some(named.span.end),
            false => self.attribute(Holder::Named(named), "symbols").map(|list| list.value.start),
        };
        let items = list.map(|list| self.tokens.items(list)).unwrap_or_default();
        // In IDL, annotations may come before a symbol.
        items.into_iter().filter_map(|item| self.tokens.before(item.end)).collect()
    }

    /// Returns the blanks before `offset`, if there is nothing else before it on its line.
    pub(crate) fn indentation(&self, offset: usize) -> Option<&'a str> {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..offset])
    }

    /// Adds a member to a JSON object, after its member `previous` and laid out like it.
    pub(crate) fn add_member(&self, previous: &Attribute<'_>, member: &str) -> Edit {
        let text = match self.indentation(previous.whole.start) {
            Some(indentation) => format!(",\n{indentation}{member}"),
            None => format!(", {member}"),
        };
        Edit::insert(previous.whole.end, text)
    }
}
