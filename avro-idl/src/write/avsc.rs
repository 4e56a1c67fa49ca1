//! Schemas as JSON, with keys in Java's order, and the parsing canonical form.

use std::collections::HashSet;

use crate::ir::{Definition, Field, Kind, Name, Named, NamedId, Order, Properties, Table, Type};
use crate::json;
use crate::names::PRIMITIVES;

pub(crate) fn json(table: &Table, ty: &Type) -> String {
    Writer::new(table, Style::SelfContained).finish(Step::Type(ty, ""))
}

pub(crate) fn canonical(table: &Table, ty: &Type) -> String {
    Writer::new(table, Style::Canonical).finish(Step::Type(ty, ""))
}

impl Table {
    /// Returns one named type under its full name, with each named type inside it as a reference by
    /// full name. Linking all definitions gives back the same schema.
    pub fn definition_json(&self, id: NamedId) -> String {
        Writer::new(self, Style::Flat).finish(Step::Definition(&self[id], ""))
    }

    /// Returns `ty` as a schema that only names the types that are `defined` elsewhere.
    pub fn json_naming(&self, ty: &Type, defined: &[NamedId]) -> String {
        let mut writer = Writer::new(self, Style::SelfContained);
        writer.defined.extend(defined.iter().map(|&id| self[id].name.full()));
        writer.finish(Step::Type(ty, ""))
    }

    /// Returns `ty`, with each named type as a reference by full name.
    pub fn type_json(&self, ty: &Type) -> String {
        Writer::new(self, Style::Flat).finish(Step::Type(ty, ""))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Each named type is defined where it is first used.
    SelfContained,
    /// The same, with full names and with nothing that leaves the binary data unchanged.
    Canonical,
    /// Named types are only referred to.
    Flat,
}

/// Something still to write; a `&str` is the enclosing namespace. Steps wait on a stack of their
/// own, since a way through types that refer to each other can be longer than any nesting limit.
pub(super) enum Step<'a> {
    Type(&'a Type, &'a str),
    Definition(&'a Named, &'a str),
    Branches(&'a [Type], &'a str),
    Fields(&'a [Field], &'a str),
    EndOfField(&'a Field),
    EndOfType(&'a Type),
    EndOfDefinition(&'a Named),
}

pub(super) struct Writer<'a> {
    table: &'a Table,
    style: Style,
    pub(super) out: String,
    pub(super) defined: HashSet<&'a str>,
    steps: Vec<Step<'a>>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(table: &'a Table, style: Style) -> Self {
        Self { table, style, out: String::new(), defined: HashSet::new(), steps: Vec::new() }
    }

    fn finish(mut self, step: Step<'a>) -> String {
        self.write(step);
        self.out
    }

    pub(super) fn write(&mut self, first: Step<'a>) {
        self.steps.push(first);
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Type(ty, namespace) => self.ty(ty, namespace),
                Step::Definition(named, namespace) => self.definition(named, namespace),
                Step::Branches([], _) | Step::Fields([], _) => self.out.push(']'),
                Step::Branches([branch, rest @ ..], namespace) => {
                    self.comma();
                    self.steps
                        .extend([Step::Branches(rest, namespace), Step::Type(branch, namespace)]);
                }
                Step::Fields([field, rest @ ..], namespace) => {
                    self.comma();
                    self.out.push('{');
                    self.member("name", &field.name);
                    self.key("type");
                    let ty = Step::Type(&field.ty, namespace);
                    self.steps.extend([Step::Fields(rest, namespace), Step::EndOfField(field), ty]);
                }
                Step::EndOfField(_) | Step::EndOfType(_) | Step::EndOfDefinition(_) => {
                    self.end(&step)
                }
            }
        }
    }

    fn ty(&mut self, ty: &'a Type, namespace: &'a str) {
        let name = self.table.branch_name(ty);
        let inner = match &ty.kind {
            Kind::Named(id) if self.style == Style::Flat || self.defined.contains(name) => {
                return self.reference(&self.table[*id].name, namespace);
            }
            Kind::Named(id) => return self.definition(&self.table[*id], namespace),
            Kind::Union(branches) => {
                self.out.push('[');
                return self.steps.push(Step::Branches(branches, namespace));
            }
            Kind::Array(items) => Some(("items", items)),
            Kind::Map(values) => Some(("values", values)),
            _ if self.style == Style::Canonical || ty.properties.is_empty() => {
                return json::write_string(&mut self.out, name);
            }
            _ => None,
        };
        self.out.push('{');
        self.member("type", name);
        self.steps.push(Step::EndOfType(ty));
        if let Some((key, inner)) = inner {
            self.key(key);
            self.steps.push(Step::Type(inner, namespace));
        }
    }

    fn reference(&mut self, name: &Name, namespace: &str) {
        let simple = name.simple();
        let needs_dot = name.namespace().is_empty()
            && match self.style {
                Style::Canonical => false,
                Style::Flat => true,
                Style::SelfContained => {
                    PRIMITIVES.contains(&simple)
                        || (!namespace.is_empty()
                            && self.defined.contains(Name::new(simple, namespace).full()))
                }
            };
        match self.style {
            _ if needs_dot => json::write_string(&mut self.out, &format!(".{simple}")),
            Style::SelfContained => json::write_string(&mut self.out, shortest(name, namespace)),
            Style::Canonical | Style::Flat => json::write_string(&mut self.out, name.full()),
        }
    }

    fn definition(&mut self, named: &'a Named, namespace: &str) {
        let name = &named.name;
        let is_canonical = self.style == Style::Canonical;
        let keyword = match named.definition {
            Definition::Record { is_error: true, .. } if !is_canonical => "error",
            Definition::Record { .. } => "record",
            Definition::Enum { .. } => "enum",
            Definition::Fixed { .. } => "fixed",
        };
        self.defined.insert(name.full());
        self.out.push('{');
        if is_canonical {
            self.member("name", name.full());
            self.member("type", keyword);
        } else {
            self.member("type", keyword);
            self.member(
                "name",
                if self.style == Style::Flat { name.full() } else { name.simple() },
            );
            if self.style != Style::Flat && name.namespace() != namespace {
                self.member("namespace", name.namespace());
            }
            self.doc(named.doc.as_deref());
        }
        self.steps.push(Step::EndOfDefinition(named));
        match &named.definition {
            Definition::Record { fields, .. } => {
                self.open_array("fields");
                self.steps.push(Step::Fields(fields, name.namespace()));
            }
            Definition::Enum { symbols, default } => {
                self.strings("symbols", symbols);
                if let Some(default) = default.filter(|_| !is_canonical) {
                    self.member("default", &symbols[default]);
                }
            }
            Definition::Fixed { size } => {
                self.key("size");
                self.out.push_str(&size.to_string());
            }
        }
    }

    fn end(&mut self, step: &Step<'_>) {
        match step {
            _ if self.style == Style::Canonical => {}
            Step::EndOfType(ty) => self.properties(&ty.properties),
            Step::EndOfDefinition(named) => {
                self.properties(&named.properties);
                if !named.aliases.is_empty() {
                    self.strings("aliases", alias_texts(named));
                }
            }
            Step::EndOfField(field) => {
                self.doc(field.doc.as_deref());
                if let Some(default) = &field.default_json {
                    self.key("default");
                    default.write(&mut self.out, "");
                }
                if let Some(order) = order_text(field.order) {
                    self.member("order", order);
                }
                if !field.aliases.is_empty() {
                    self.strings("aliases", &field.aliases);
                }
                self.properties(&field.properties);
            }
            _ => {}
        }
        self.out.push('}');
    }

    pub(super) fn comma(&mut self) {
        if !self.out.ends_with(['{', '[']) {
            self.out.push(',');
        }
    }

    pub(super) fn key(&mut self, key: &str) {
        self.comma();
        json::write_string(&mut self.out, key);
        self.out.push(':');
    }

    pub(super) fn open_array(&mut self, key: &str) {
        self.key(key);
        self.out.push('[');
    }

    pub(super) fn member(&mut self, key: &str, value: &str) {
        self.key(key);
        json::write_string(&mut self.out, value);
    }

    pub(super) fn doc(&mut self, doc: Option<&str>) {
        doc.into_iter().for_each(|doc| self.member("doc", doc));
    }

    pub(super) fn properties(&mut self, properties: &Properties) {
        for (key, value) in properties {
            self.key(key);
            value.write(&mut self.out, "");
        }
    }

    fn strings(&mut self, key: &str, items: impl IntoIterator<Item = impl AsRef<str>>) {
        self.open_array(key);
        for item in items {
            self.comma();
            json::write_string(&mut self.out, item.as_ref());
        }
        self.out.push(']');
    }
}

/// Returns the shortest spelling of `name`. As in Java, a name that is also a kind of type keeps
/// its namespace.
fn shortest<'n>(name: &'n Name, namespace: &str) -> &'n str {
    let simple = name.simple();
    let is_keyword = PRIMITIVES.contains(&simple)
        || matches!(simple, "record" | "enum" | "fixed" | "array" | "map" | "union");
    if name.namespace() == namespace && !is_keyword { simple } else { name.full() }
}

/// Returns a type's aliases, each relative to its namespace.
pub(super) fn alias_texts(named: &Named) -> impl Iterator<Item = String> {
    named.aliases.iter().map(|alias| match (alias.namespace(), named.name.namespace()) {
        ("", namespace) if !namespace.is_empty() => format!(".{}", alias.full()),
        (_, namespace) => shortest(alias, namespace).to_owned(),
    })
}

pub(super) fn order_text(order: Order) -> Option<&'static str> {
    match order {
        Order::Ascending => None,
        Order::Descending => Some("descending"),
        Order::Ignore => Some("ignore"),
    }
}
