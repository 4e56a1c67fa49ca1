//! The parts of a JSON schema that hold no other type: names, references, enums and fixed types.

use super::extent::Role;
use super::value::{Node, Value};
use super::{Item, Reader, null_namespace_warning, unlinked};
use crate::ir::{Definition, Field, Kind, Name, Span, Type};
use crate::names::{self, Word};
use crate::text::{quote, suggest};

pub(super) fn doc(node: &Node<'_>) -> Option<String> {
    node.get("doc")?.as_str().map(str::to_owned)
}

impl Reader<'_> {
    pub(super) fn json_file(&mut self, node: &Node<'_>) {
        if node.get("protocol").is_some() && node.get("type").is_none() {
            self.json_protocol(node);
        } else {
            self.document.root = Some(self.json_type(node, ""));
        }
    }

    pub(super) fn not_a_type(&mut self, node: &Node<'_>) -> Type {
        let error = self.wrong_value(node, "a type", "a name, an object or an array of branches");
        if matches!(node.value, Value::Null) {
            self.report.invalid(error.help("the null type is written `\"null\"`, in quotes"));
            return unlinked(Kind::Null, node.span);
        }
        self.broken(error)
    }

    pub(super) fn json_reference(&mut self, text: &str, span: Span, namespace: &str) -> Type {
        if let Some(kind) = names::primitive(text) {
            return unlinked(kind, span);
        }
        let name = self.full_name(text, namespace, span);
        let is_short = !text.contains('.');
        // Java binds a name to what it has seen so far, and writes its own schemas on that footing.
        if is_short && !self.defined.contains(&name) && self.defined.contains(&Name::new(text, ""))
        {
            self.report.warn(null_namespace_warning(self.source, &name, span));
            return self.reference(Name::new(text, ""), false, span);
        }
        self.reference(name, is_short, span)
    }

    /// Reads `{"type": X}` for a named type `X`, whose other keys Java ignores.
    pub(super) fn json_wrapped_reference(
        &mut self,
        node: &Node<'_>,
        (text, span): Word<'_>,
        namespace: &str,
    ) -> Type {
        let shapes = [
            ("fields", "record"),
            ("symbols", "enum"),
            ("size", "fixed"),
            ("items", "array"),
            ("values", "map"),
        ];
        let shape = shapes.into_iter().find(|(key, _)| node.get(key).is_some());
        if let Some(keyword) = suggest(text, shape.map(|(_, keyword)| keyword))
            && let name = self.full_name(text, namespace, span)
            && !self.defined.contains(&name)
        {
            self.unreadable(node);
            let error = self.at(span, format!("unknown type {}", quote(text)));
            return self.broken(error.did_you_mean(Some(keyword)));
        }
        self.json_reference(text, span, namespace)
    }

    pub(super) fn json_type_name(
        &mut self,
        node: &Node<'_>,
        keyword: &str,
        namespace: &str,
    ) -> Option<(Name, Span)> {
        let article = if keyword.starts_with('e') { "an" } else { "a" };
        let (text, span) = self.json_name(node, "name", &format!("{article} {keyword}"))?;
        let namespace = self.namespace(node.members(), text).unwrap_or(namespace);
        let name = self.type_name(text, span, namespace);
        self.defined.insert(name.clone());
        Some((name, span))
    }

    pub(super) fn json_define(
        &mut self,
        node: &Node<'_>,
        (name, span): (Name, Span),
        definition: Option<Definition>,
    ) -> Option<Type> {
        let Some(definition) = definition else {
            self.unreadable(node);
            return None;
        };
        self.declare(Role::Type, span, node.span, node.members());
        let named = self.named((name.clone(), span), definition, doc(node), node.members());
        self.document.items.push(Item::Named(named));
        Some(self.reference(name, false, span))
    }

    /// Keeps the uses of a faulty definition from being reported too.
    fn unreadable(&mut self, node: &Node<'_>) {
        let name = node.get("name").and_then(Node::as_str);
        self.uses.unreadable.extend(name.map(|name| Name::new(name, "").simple().to_owned()));
    }

    pub(super) fn json_field(&mut self, node: &Node<'_>, ty: Type) -> Option<Field> {
        let name = self.json_name(node, "name", "a field")?;
        self.declare(Role::Field, name.1, node.span, node.members());
        Some(self.field(name, ty, doc(node), node.get("default"), node.members()))
    }

    pub(super) fn json_enum(&mut self, node: &Node<'_>) -> Option<Definition> {
        let mut symbols = Vec::new();
        for symbol in self.required_array(node, "symbols", "an enum")? {
            match symbol.as_str() {
                Some(text) => {
                    self.declare(Role::Symbol, symbol.span, symbol.span, &[]);
                    symbols.push((text, symbol.span));
                }
                None => self.report.error(self.wrong_value(symbol, "an enum symbol", "a string")),
            }
        }
        let default = node.get("default").and_then(|default| {
            if default.as_str().is_none() {
                self.report.warn(self.wrong_value(default, "an enum's default", "a string"));
            }
            Some((default.as_str()?, default.span))
        });
        Some(self.names().enumeration(&symbols, default))
    }

    pub(super) fn json_fixed(&mut self, node: &Node<'_>) -> Option<Definition> {
        let size = self.required(node, "size", "a fixed")?;
        let digits = match &size.value {
            Value::Number(digits) => Some(&**digits),
            Value::String(digits) if digits.parse::<i32>().is_ok() => {
                self.report.invalid(self.wrong_value(size, "the size of a fixed", "a number"));
                Some(&**digits)
            }
            _ => None,
        };
        self.names().fixed(digits, size.span)
    }

    pub(super) fn json_name<'n>(
        &mut self,
        node: &'n Node<'_>,
        key: &str,
        what: &str,
    ) -> Option<Word<'n>> {
        let name = self.required(node, key, what)?;
        if name.as_str().is_none() {
            self.report.error(self.wrong_value(name, &format!("the name of {what}"), "a string"));
        }
        Some((name.as_str()?, name.span))
    }

    pub(super) fn required_array<'n, 't>(
        &mut self,
        node: &'n Node<'t>,
        key: &str,
        what: &str,
    ) -> Option<&'n [Node<'t>]> {
        let array = self.required(node, key, what)?;
        if array.as_array().is_none() {
            self.report.error(self.wrong_value(array, &format!("`{key}`"), "an array"));
        }
        array.as_array()
    }

    pub(super) fn required<'n, 't>(
        &mut self,
        node: &'n Node<'t>,
        key: &str,
        what: &str,
    ) -> Option<&'n Node<'t>> {
        let value = node.get(key);
        if value.is_none() {
            let mut error = self.at(node.span, format!("{what} needs the key `{key}`"));
            let near = suggest(key, node.members().iter().map(|member| &*member.key));
            if let Some(member) = node.members().iter().find(|member| Some(&*member.key) == near) {
                error = error.mark(self.source, member.key_span, format!("did you mean `{key}`?"));
            }
            self.report.error(error);
        }
        value
    }
}
