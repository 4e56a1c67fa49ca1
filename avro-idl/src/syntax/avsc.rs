//! Schemas in JSON.

use pest::iterators::Pairs;

use super::attributes::{Word, reserved};
use super::grammar::{Rule, parts};
use super::value::{Node, Value, properties};
use super::{BROKEN, Item, Reader, names, null_namespace_warning, unlinked};
use crate::diagnostic::{quote, suggest};
use crate::ir::{Definition, Field, Kind, Name, Span, Type};

pub(super) fn doc(node: &Node<'_>) -> Option<String> {
    node.get("doc")?.as_str().map(str::to_owned)
}

impl Reader<'_> {
    pub(super) fn json_file(&mut self, file: Pairs<'_, Rule>) {
        for value in file.flat_map(parts).take(1) {
            let node = self.node(value);
            if node.get("protocol").is_some() && node.get("type").is_none() {
                self.json_protocol(&node);
            } else {
                self.document.root = Some(self.json_type(&node, ""));
            }
        }
    }

    pub(super) fn json_type(&mut self, node: &Node<'_>, namespace: &str) -> Type {
        let ty = match &node.value {
            Value::String(name) => Some(self.json_reference(name, node.span, namespace)),
            Value::Array(nodes) => {
                let mut branches = Vec::with_capacity(nodes.len());
                for branch in nodes {
                    branches.push(self.json_type(branch, namespace));
                }
                Some(unlinked(Kind::Union(branches), node.span))
            }
            Value::Object(_) => self.json_object(node, namespace),
            _ => Some(self.not_a_type(node)),
        };
        ty.unwrap_or_else(|| Kind::Named(BROKEN).into())
    }

    fn not_a_type(&mut self, node: &Node<'_>) -> Type {
        let error = self.wrong_value(node, "a type", "a name, an object or an array of branches");
        if matches!(node.value, Value::Null) {
            self.report.invalid(error.help("the null type is written `\"null\"`, in quotes"));
            return unlinked(Kind::Null, node.span);
        }
        self.broken(error)
    }

    fn json_reference(&mut self, text: &str, span: Span, namespace: &str) -> Type {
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

    fn json_object(&mut self, node: &Node<'_>, namespace: &str) -> Option<Type> {
        let tag = self.required(node, "type", "a schema")?;
        let kind = match tag.as_str() {
            Some(keyword @ ("record" | "error" | "enum" | "fixed")) => {
                return self.json_named(node, keyword, namespace);
            }
            Some("array") => Kind::Array(self.json_inner(node, "items", "an array", namespace)?),
            Some("map") => Kind::Map(self.json_inner(node, "values", "a map", namespace)?),
            other => match other.and_then(names::primitive) {
                Some(kind) => kind,
                None => return self.json_wrapper(node, tag, namespace),
            },
        };
        Some(Type {
            properties: properties(node.members(), reserved::TYPE),
            ..unlinked(kind, node.span)
        })
    }

    fn json_inner(
        &mut self,
        node: &Node<'_>,
        key: &str,
        what: &str,
        namespace: &str,
    ) -> Option<Box<Type>> {
        let inner = self.required(node, key, what)?;
        Some(Box::new(self.json_type(inner, namespace)))
    }

    /// `{"type": X}` for a named type `X`, whose other keys Java ignores.
    fn json_wrapper(&mut self, node: &Node<'_>, tag: &Node<'_>, namespace: &str) -> Option<Type> {
        let Some(text) = tag.as_str() else {
            let error = self.wrong_value(tag, "`type`", "the name of a type");
            if !matches!(tag.value, Value::Array(_) | Value::Object(_)) {
                return Some(self.broken(error));
            }
            self.report.invalid(error.help("remove the object around it"));
            return Some(self.json_type(tag, namespace));
        };
        let shapes = [
            ("fields", "record"),
            ("symbols", "enum"),
            ("size", "fixed"),
            ("items", "array"),
            ("values", "map"),
        ];
        let shape = shapes.into_iter().find(|(key, _)| node.get(key).is_some());
        if let Some(keyword) = suggest(text, shape.map(|(_, keyword)| keyword))
            && let name = self.full_name(text, namespace, tag.span)
            && !self.defined.contains(&name)
        {
            self.unreadable(node);
            let error = self.at(tag.span, format!("unknown type {}", quote(text)));
            return Some(self.broken(error.did_you_mean(Some(keyword))));
        }
        Some(self.json_reference(text, tag.span, namespace))
    }

    fn json_named(&mut self, node: &Node<'_>, keyword: &str, namespace: &str) -> Option<Type> {
        let (name, span) = self.json_type_name(node, keyword, namespace)?;
        let definition = match keyword {
            "enum" => self.json_enum(node),
            "fixed" => self.json_fixed(node),
            _ => self
                .json_fields(node, "fields", "a record", name.namespace())
                .map(|fields| Definition::Record { fields, is_error: keyword == "error" }),
        };
        self.json_define(node, (name, span), definition)
    }

    fn json_type_name(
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

    fn json_define(
        &mut self,
        node: &Node<'_>,
        (name, span): (Name, Span),
        definition: Option<Definition>,
    ) -> Option<Type> {
        let Some(definition) = definition else {
            self.unreadable(node);
            return None;
        };
        let named = self.named((name.clone(), span), definition, doc(node), node.members());
        self.document.items.push(Item::Named(named));
        Some(self.reference(name, false, span))
    }

    /// Keeps the uses of a faulty definition from being reported too.
    fn unreadable(&mut self, node: &Node<'_>) {
        let name = node.get("name").and_then(Node::as_str);
        self.uses.unreadable.extend(name.map(|name| Name::new(name, "").simple().to_owned()));
    }

    pub(super) fn json_fields(
        &mut self,
        node: &Node<'_>,
        key: &str,
        what: &str,
        namespace: &str,
    ) -> Option<Vec<Field>> {
        let nodes = self.required_array(node, key, what)?;
        let mut fields = Vec::with_capacity(nodes.len());
        for field in nodes {
            if !matches!(field.value, Value::Object(_)) {
                self.report.error(self.wrong_value(field, "a field", "an object"));
            } else if let Some(ty) = self.required(field, "type", "a field") {
                let ty = self.json_type(ty, namespace);
                self.json_field(field, ty, &mut fields);
            }
        }
        Some(fields)
    }

    fn json_field(&mut self, node: &Node<'_>, ty: Type, fields: &mut Vec<Field>) {
        if let Some(name) = self.json_name(node, "name", "a field") {
            fields.push(self.field(name, ty, doc(node), node.get("default"), node.members()));
        }
    }

    fn json_enum(&mut self, node: &Node<'_>) -> Option<Definition> {
        let mut symbols = Vec::new();
        for symbol in self.required_array(node, "symbols", "an enum")? {
            match symbol.as_str() {
                Some(text) => symbols.push((text, symbol.span)),
                None => self.report.error(self.wrong_value(symbol, "an enum symbol", "a string")),
            }
        }
        let default = node.get("default").and_then(|default| {
            if default.as_str().is_none() {
                self.report.warn(self.wrong_value(default, "an enum's default", "a string"));
            }
            Some((default.as_str()?, default.span))
        });
        Some(self.enumeration(&symbols, default))
    }

    fn json_fixed(&mut self, node: &Node<'_>) -> Option<Definition> {
        let size = self.required(node, "size", "a fixed")?;
        let digits = match &size.value {
            Value::Number(digits) => Some(&**digits),
            Value::String(digits) if digits.parse::<i32>().is_ok() => {
                self.report.invalid(self.wrong_value(size, "the size of a fixed", "a number"));
                Some(&**digits)
            }
            _ => None,
        };
        self.fixed(digits, size.span)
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
