//! Schemas and protocols as IDL, in the forms that Java reads too.

use std::collections::HashSet;

use super::avsc::{alias_texts, order_text};
use super::idl_parts::{
    aliases_property, annotation, doc_comment, is_float, logical_keyword, string_property,
};
use crate::Result;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Definition, Field, Json, Kind, Message, Name, Named, NamedId, Protocol, Span, Table, Type,
};
use crate::json::is_non_finite;
use crate::logical;
use crate::names::{PRIMITIVES, is_name};
use crate::text::quote;

const INDENT: &str = "  ";
const KEYWORDS: [&str; 18] = [
    "protocol",
    "namespace",
    "import",
    "idl",
    "schema",
    "record",
    "error",
    "enum",
    "fixed",
    "array",
    "map",
    "union",
    "decimal",
    "void",
    "oneway",
    "throws",
    "true",
    "false",
];

pub(crate) fn schema_idl(table: &Table, root: Option<&Type>, types: &[NamedId]) -> Result<String> {
    let mut writer = Writer::new(table, types);
    let main = match root.map(|root| &root.kind) {
        Some(Kind::Named(id)) => Some(id),
        _ => types.last(),
    };
    let namespace = main.map_or("", |&id| table[id].name.namespace());
    if let Some(&id) = main.filter(|_| !namespace.is_empty()) {
        writer.out += &format!("namespace {};\n", writer.identifier(namespace, table[id].span)?);
    }
    if let Some(root) = root {
        writer.out += &format!("schema {};\n", writer.ty(root, namespace, false)?);
    }
    types.iter().try_for_each(|&id| writer.named(&table[id], namespace, ""))?;
    Ok(writer.out)
}

pub(crate) fn protocol_idl(
    table: &Table,
    protocol: &Protocol,
    types: &[NamedId],
) -> Result<String> {
    let mut writer = Writer::new(table, types);
    let namespace = protocol.name.namespace();
    let own = (!namespace.is_empty()).then(|| string_property("namespace", namespace));
    writer.heading(protocol.doc.as_deref(), own.iter().chain(&protocol.properties), "");
    writer.out +=
        &format!("protocol {} {{\n", writer.identifier(protocol.name.simple(), Span::default())?);
    types.iter().try_for_each(|&id| writer.named(&table[id], namespace, INDENT))?;
    protocol.messages.iter().try_for_each(|message| writer.message(message, namespace))?;
    Ok(writer.out + "}\n")
}

/// Returns a simple name as IDL spells it, in backticks if it is a keyword, unless it is no name.
pub fn idl_identifier(name: &str) -> Option<String> {
    let mut keywords = KEYWORDS.into_iter().chain(PRIMITIVES).chain(logical::idl_keywords());
    let is_keyword = keywords.any(|keyword| keyword == name);
    is_name(name).then(|| if is_keyword { format!("`{name}`") } else { name.to_owned() })
}

struct Writer<'a> {
    table: &'a Table,
    names: HashSet<&'a Name>,
    out: String,
}

impl<'a> Writer<'a> {
    fn new(table: &'a Table, types: &[NamedId]) -> Self {
        Self { table, names: types.iter().map(|&id| &table[id].name).collect(), out: String::new() }
    }

    fn named(&mut self, named: &Named, namespace: &str, indent: &str) -> Result<()> {
        let own_namespace = named.name.namespace();
        self.identifier(named.name.full(), named.span)?;
        let name = self.identifier(named.name.simple(), named.span)?;
        let mut own = Vec::new();
        own.extend(
            (own_namespace != namespace).then(|| string_property("namespace", own_namespace)),
        );
        own.extend(aliases_property(alias_texts(named).collect()));
        self.blank_line();
        self.heading(named.doc.as_deref(), own.iter().chain(&named.properties), indent);
        match &named.definition {
            Definition::Fixed { size } => self.out += &format!("{indent}fixed {name}({size});\n"),
            Definition::Enum { symbols, default } => {
                let symbols =
                    symbols.iter().map(|symbol| self.simple_identifier(symbol, named.span));
                let symbols = symbols.collect::<Result<Vec<_>>>()?;
                let lines: Vec<_> =
                    symbols.iter().map(|symbol| format!("\n{indent}{INDENT}{symbol}")).collect();
                let default =
                    default.map(|index| format!(" = {};", symbols[index])).unwrap_or_default();
                self.out +=
                    &format!("{indent}enum {name} {{{}\n{indent}}}{default}\n", lines.join(","));
            }
            Definition::Record { fields, is_error } => {
                self.out +=
                    &format!("{indent}{} {name} {{\n", if *is_error { "error" } else { "record" });
                let inner = format!("{indent}{INDENT}");
                for field in fields {
                    self.heading(field.doc.as_deref(), [], &inner);
                    self.out += &format!("{inner}{};\n", self.field(field, own_namespace)?);
                }
                self.out += &format!("{indent}}}\n");
            }
        }
        Ok(())
    }

    fn message(&mut self, message: &Message, namespace: &str) -> Result<()> {
        self.blank_line();
        self.heading(message.doc.as_deref(), &message.properties, INDENT);
        let response = match self.ty(&message.response, namespace, false)? {
            null if null == "null" => "void".to_owned(),
            // An annotation in this place would belong to the message.
            annotated if annotated.starts_with('@') => {
                return Err(self.inexpressible(
                    "properties on the response of a message",
                    message.response.span,
                ));
            }
            plain => plain,
        };
        self.out +=
            &format!("{INDENT}{response} {}(", self.identifier(&message.name, Span::default())?);
        let inner = INDENT.repeat(2);
        for (index, parameter) in message.request.iter().enumerate() {
            self.out += if index == 0 { "\n" } else { ",\n" };
            self.heading(parameter.doc.as_deref(), [], &inner);
            self.out += &format!("{inner}{}", self.field(parameter, namespace)?);
        }
        self.out += if message.one_way { ") oneway" } else { ")" };
        for (index, error) in message.errors.iter().enumerate() {
            self.out += if index == 0 { " throws " } else { ", " };
            self.out += &self.ty(error, namespace, false)?;
        }
        self.out += ";\n";
        Ok(())
    }

    fn field(&self, field: &Field, namespace: &str) -> Result<String> {
        let null_last = field.default_json.as_ref().is_some_and(|default| *default != Json::Null);
        let mut out = self.ty(&field.ty, namespace, null_last)? + " ";
        let order = order_text(field.order).map(|order| string_property("order", order));
        let aliases = aliases_property(field.aliases.clone());
        out.extend(
            order
                .iter()
                .chain(&aliases)
                .chain(&field.properties)
                .map(|property| annotation(property) + " "),
        );
        out += &self.simple_identifier(&field.name, field.span)?;
        if let Some(default) = &field.default_json {
            out += " = ";
            match default {
                Json::String(word)
                    if is_non_finite(word) && field.default.as_ref().is_some_and(is_float) =>
                {
                    out += word
                }
                _ => default.write(&mut out, " "),
            }
        }
        Ok(out)
    }

    /// Spells a type. `null_last` says in which order `T?` would be read here.
    fn ty(&self, ty: &Type, namespace: &str, null_last: bool) -> Result<String> {
        let (keyword, implied) = logical_keyword(ty).unzip();
        let properties =
            ty.properties.iter().filter(|(key, _)| !implied.unwrap_or_default().contains(&&**key));
        let mut out: String = properties.map(|property| annotation(property) + " ").collect();
        out += &match &ty.kind {
            Kind::Array(items) => format!("array<{}>", self.ty(items, namespace, false)?),
            Kind::Map(values) => format!("map<{}>", self.ty(values, namespace, false)?),
            Kind::Union(branches) => self.union(branches, ty.span, namespace, null_last)?,
            Kind::Named(id) => self.reference(&self.table[*id].name, ty.span, namespace)?,
            _ => keyword.unwrap_or_else(|| self.table.branch_name(ty).to_owned()),
        };
        Ok(out)
    }

    fn union(
        &self,
        branches: &[Type],
        span: Span,
        namespace: &str,
        null_last: bool,
    ) -> Result<String> {
        let mut texts = Vec::new();
        for branch in branches {
            texts.push(self.ty(branch, namespace, false)?);
        }
        let (null, other) = if null_last { (1, 0) } else { (0, 1) };
        match texts.len() {
            0 => Err(self.inexpressible("an empty union", span)),
            // Java has no `?` after an array or a map.
            2 if texts[null] == "null" && !texts[other].ends_with('>') => {
                Ok(format!("{}?", texts[other]))
            }
            _ => Ok(format!("union {{ {} }}", texts.join(", "))),
        }
    }

    fn reference(&self, name: &Name, span: Span, namespace: &str) -> Result<String> {
        if name.namespace() == namespace {
            return self.identifier(name.simple(), span);
        }
        let is_captured = name.namespace().is_empty()
            && self.names.contains(&Name::new(name.simple(), namespace));
        Ok(format!("{}{}", if is_captured { "." } else { "" }, self.identifier(name.full(), span)?))
    }

    fn identifier(&self, dotted: &str, span: Span) -> Result<String> {
        if dotted.contains('.') && dotted.split('.').all(is_name) {
            return Ok(dotted.to_owned());
        }
        self.simple_identifier(dotted, span)
    }

    fn simple_identifier(&self, name: &str, span: Span) -> Result<String> {
        idl_identifier(name)
            .ok_or_else(|| self.inexpressible(&format!("the name {}", quote(name)), span))
    }

    fn inexpressible(&self, what: &str, span: Span) -> crate::Error {
        Diagnostic::error(format!("IDL has no way to write {what}"))
            .label(self.table, span, "")
            .into()
    }

    fn blank_line(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("{\n") {
            self.out.push('\n');
        }
    }

    fn heading<'p>(
        &mut self,
        doc: Option<&str>,
        properties: impl IntoIterator<Item = &'p (String, Json)>,
        indent: &str,
    ) {
        self.out.extend(doc.map(|doc| doc_comment(doc, indent)));
        self.out.extend(
            properties.into_iter().map(|property| format!("{indent}{}\n", annotation(property))),
        );
    }
}
