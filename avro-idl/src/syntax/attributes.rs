//! The parts of definitions that JSON and IDL spell alike.

use std::collections::HashMap;

use super::Reader;
use super::value::{Member, Node, find, properties};
use crate::diagnostic::{Diagnostic, quote, quote_list};
use crate::ir::{Definition, Field, Name, Named, Order, Span, Type};

/// The keys that are no custom properties, of each kind of object.
pub(super) mod reserved {
    pub(in crate::syntax) const ENUM: &[&str] = &[
        "default",
        "type",
        "name",
        "namespace",
        "doc",
        "aliases",
        "fields",
        "items",
        "values",
        "size",
        "symbols",
    ];
    /// Those of an enum, but for `default`.
    pub(in crate::syntax) const TYPE: &[&str] = ENUM.split_at(1).1;
    pub(in crate::syntax) const FIELD: &[&str] =
        &["name", "type", "doc", "default", "order", "aliases"];
    pub(in crate::syntax) const PROTOCOL: &[&str] =
        &["protocol", "namespace", "doc", "types", "messages", "errors"];
    pub(in crate::syntax) const MESSAGE: &[&str] =
        &["doc", "request", "response", "errors", "one-way"];
}

/// A name as it is written, and where.
pub(super) type Word<'t> = (&'t str, Span);

pub(super) fn reserved_keys(definition: &Definition) -> &'static [&'static str] {
    if matches!(definition, Definition::Enum { .. }) { reserved::ENUM } else { reserved::TYPE }
}

impl Reader<'_> {
    pub(super) fn wrong_value(&self, node: &Node<'_>, what: &str, wanted: &str) -> Diagnostic {
        self.at(node.span, format!("{what} must be {wanted}, not {}", node.describe()))
    }

    /// The namespace that `members` set, if any.
    pub(super) fn namespace<'n>(
        &mut self,
        members: &'n [Member<'_>],
        name: &str,
    ) -> Option<&'n str> {
        let node = find(members, "namespace")?;
        match node.as_str() {
            // A dotted name overrides the namespace, whatever that is.
            Some(_) if name.contains('.') => {}
            Some(namespace) => self.check_namespace(namespace, node.span),
            None if self.is_idl => {
                self.report.invalid(self.wrong_value(node, "a namespace", "a string"))
            }
            None if matches!(node.value, super::value::Value::Null) => {}
            None => self.report.warn(self.wrong_value(node, "a namespace", "a string")),
        }
        node.as_str()
    }

    pub(super) fn named(
        &mut self,
        (name, span): (Name, Span),
        definition: Definition,
        doc: Option<String>,
        members: &[Member<'_>],
    ) -> Named {
        let aliases = self.aliases(members).into_iter();
        let aliases = aliases.map(|alias| self.full_name(alias, name.namespace(), span)).collect();
        let properties = properties(members, reserved_keys(&definition));
        Named { name, definition, doc, aliases, logical: None, properties, is_empty: false, span }
    }

    pub(super) fn field(
        &mut self,
        (name, span): Word<'_>,
        ty: Type,
        doc: Option<String>,
        default: Option<&Node<'_>>,
        members: &[Member<'_>],
    ) -> Field {
        self.check_name(name, span, "field name");
        if let Some(default) = default {
            self.uses.default_spans.insert(span, default.span);
        }
        Field {
            name: name.to_owned(),
            ty,
            doc,
            default_json: default.map(Node::to_json),
            default: None,
            order: find(members, "order").map_or(Order::Ascending, |node| self.order(node)),
            aliases: self.aliases(members).into_iter().map(str::to_owned).collect(),
            properties: properties(members, reserved::FIELD),
            span,
        }
    }

    fn order(&mut self, node: &Node<'_>) -> Order {
        match node.as_str().map(str::to_ascii_lowercase).as_deref() {
            Some("ascending") => {}
            Some("descending") => return Order::Descending,
            Some("ignore") => return Order::Ignore,
            _ => {
                let message = r#"a field's order must be "ascending", "descending" or "ignore""#;
                self.report.invalid(self.at(node.span, message));
            }
        }
        Order::Ascending
    }

    /// Any string may be an alias, so that a schema with a bad name can be mended.
    fn aliases<'n>(&mut self, members: &'n [Member<'_>]) -> Vec<&'n str> {
        let Some(node) = find(members, "aliases") else { return Vec::new() };
        let Some(items) = node.as_array() else {
            self.report.invalid(self.wrong_value(node, "`aliases`", "an array of strings"));
            return Vec::new();
        };
        let mut seen = std::collections::HashSet::new();
        let mut aliases = Vec::new();
        for item in items {
            match item.as_str() {
                Some(alias) => aliases.extend(seen.insert(alias).then_some(alias)),
                None => self.report.invalid(self.wrong_value(item, "an alias", "a string")),
            }
        }
        aliases
    }

    pub(super) fn enumeration(
        &mut self,
        symbols: &[Word<'_>],
        default: Option<Word<'_>>,
    ) -> Definition {
        let mut positions = HashMap::with_capacity(symbols.len());
        for (position, &(symbol, span)) in symbols.iter().enumerate() {
            self.check_name(symbol, span, "enum symbol");
            let first = *positions.entry(symbol).or_insert(position);
            if first != position {
                let error = self.at(span, format!("the symbol {} is listed twice", quote(symbol)));
                self.report.invalid(error.mark(self.source, symbols[first].1, "first listed here"));
            }
        }
        let names = symbols.iter().map(|&(symbol, _)| symbol);
        let default = default.and_then(|(symbol, span)| {
            let position = positions.get(symbol).copied();
            if position.is_none() {
                let error = self.at(
                    span,
                    format!("the default {} is not one of the enum's symbols", quote(symbol)),
                );
                self.report.invalid(
                    error.help(format!("the symbols are [{}]", quote_list(names.clone()))),
                );
            }
            position
        });
        Definition::Enum { symbols: names.map(str::to_owned).collect(), default }
    }

    /// Java keeps a size in 32 bits, with a sign.
    pub(super) fn fixed(&mut self, size: Option<&str>, span: Span) -> Option<Definition> {
        let size = size.and_then(|size| usize::try_from(size.parse::<i32>().ok()?).ok());
        if size.is_none() {
            let message =
                format!("the size of a fixed must be a whole number from 0 to {}", i32::MAX);
            self.report.error(self.at(span, message));
        }
        Some(Definition::Fixed { size: size? })
    }
}
