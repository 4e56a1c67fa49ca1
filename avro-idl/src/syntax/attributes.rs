//! The parts of definitions that JSON and IDL spell alike.

use super::Reader;
use super::value::{Member, Node, find};
use crate::diagnostic::Diagnostic;
use crate::ir::{Definition, Field, Name, Named, Order, Span, Type};
use crate::names::{Word, reserved, reserved_keys};

impl Reader<'_> {
    pub(super) fn wrong_value(&self, node: &Node<'_>, what: &str, wanted: &str) -> Diagnostic {
        self.at(node.span, format!("{what} must be {wanted}, not {}", node.describe()))
    }

    /// Returns the namespace that `members` set, if any.
    pub(super) fn namespace<'n>(
        &mut self,
        members: &'n [Member<'_>],
        name: &str,
    ) -> Option<&'n str> {
        let node = find(members, "namespace")?;
        match node.as_str() {
            // A dotted name overrides the namespace, whatever that is.
            Some(_) if name.contains('.') => {}
            Some(namespace) => self.names().check_namespace(namespace, node.span),
            None if self.is_idl => {
                self.report.invalid(self.wrong_value(node, "a namespace", "a string"))
            }
            None if matches!(node.value, super::value::Value::Null) => {}
            None => self.report.warn(self.wrong_value(node, "a namespace", "a string")),
        }
        node.as_str()
    }

    /// Returns the full name that a definition gives itself.
    pub(super) fn type_name(&mut self, text: &str, span: Span, namespace: &str) -> Name {
        let name = self.full_name(text, namespace, span);
        self.names().check_type_name(&name, (text, span));
        name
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
        let properties = self.properties(members, reserved_keys(&definition));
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
        self.names().check_name(name, span, "field name");
        if let Some(default) = default {
            self.uses.default_spans.insert(span, default.span);
        }
        Field {
            name: name.to_owned(),
            ty,
            doc,
            default_json: default.map(|node| self.json(node)),
            default: None,
            order: find(members, "order").map_or(Order::Ascending, |node| self.order(node)),
            aliases: self.aliases(members).into_iter().map(str::to_owned).collect(),
            properties: self.properties(members, reserved::FIELD),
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

    /// Reads `aliases`. Any string may be an alias, so that a schema with a bad name can be mended.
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
}
