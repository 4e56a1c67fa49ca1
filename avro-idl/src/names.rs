//! What may be a name, and which names are taken. Schema text and the builder share these rules.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Kind, Name, Source, Span};
use crate::text::{quote, quote_list};

/// The names of the primitive types.
pub const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];

pub(crate) fn primitive(name: &str) -> Option<Kind> {
    Some(match name {
        "null" => Kind::Null,
        "boolean" => Kind::Boolean,
        "int" => Kind::Int,
        "long" => Kind::Long,
        "float" => Kind::Float,
        "double" => Kind::Double,
        "bytes" => Kind::Bytes,
        "string" => Kind::String,
        _ => return None,
    })
}

/// Returns whether `text` is a name by Java's rule: the specification's, with the letters and
/// digits of every script.
pub(crate) fn is_name(text: &str) -> bool {
    name_fault(text).is_none()
}

fn name_fault(text: &str) -> Option<String> {
    match text.chars().find(|&c| !c.is_alphanumeric() && c != '_') {
        Some(' ') => Some("it holds a space".to_owned()),
        Some(c) => Some(format!("it holds `{c}`")),
        None if text.is_empty() => Some("it is empty".to_owned()),
        None if text.starts_with(char::is_numeric) => Some("it starts with a digit".to_owned()),
        None => None,
    }
}

/// The keys that are no custom properties, of each kind of object.
pub(crate) mod reserved {
    pub(crate) const ENUM: &[&str] = &[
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
    pub(crate) const TYPE: &[&str] = ENUM.split_at(1).1;
    pub(crate) const FIELD: &[&str] = &["name", "type", "doc", "default", "order", "aliases"];
    pub(crate) const PROTOCOL: &[&str] =
        &["protocol", "namespace", "doc", "types", "messages", "errors"];
    pub(crate) const MESSAGE: &[&str] = &["doc", "request", "response", "errors", "one-way"];
}

/// A name as it is written, and where.
pub(crate) type Word<'t> = (&'t str, Span);

pub(crate) fn reserved_keys(definition: &Definition) -> &'static [&'static str] {
    if matches!(definition, Definition::Enum { .. }) { reserved::ENUM } else { reserved::TYPE }
}

/// Checks the names and sizes of definitions, which link cannot do, since the IR has no place for each.
pub(crate) struct NameChecker<'a> {
    pub(crate) source: &'a Source,
    pub(crate) report: &'a mut Report,
}

impl NameChecker<'_> {
    pub(crate) fn at(&self, span: Span, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(message).mark(self.source, span, "")
    }

    /// Checks the spelling of a name. `what` is its role, such as "field name".
    pub(crate) fn check_name(&mut self, name: &str, span: Span, what: &str) {
        self.check_spelling(name, name_fault(name), span, what);
    }

    pub(crate) fn check_namespace(&mut self, namespace: &str, span: Span) {
        if !namespace.is_empty() {
            let fault = namespace.split('.').find_map(|part| match part {
                "" => Some("it has an empty part".to_owned()),
                _ => name_fault(part),
            });
            self.check_spelling(namespace, fault, span, "namespace");
        }
    }

    /// Checks a name in IDL that is no part of the data, and so may hold dots and dashes.
    pub(crate) fn check_identifier(&mut self, text: &str, span: Span, what: &str) {
        if let Some(fault) = text.split(['.', '-']).find_map(name_fault) {
            self.check_spelling(text, Some(fault), span, what);
        }
    }

    fn check_spelling(&mut self, name: &str, fault: Option<String>, span: Span, what: &str) {
        if let Some(fault) = fault {
            let error = self.at(span, format!("{} is not a valid {what}: {fault}", quote(name)));
            self.report.invalid(error.help(
                "a name starts with a letter or `_`, and goes on with letters, digits and `_`",
            ));
        } else if !name.is_ascii() {
            let warning = self.at(span, format!("the {what} {} is not ASCII", quote(name)));
            self.report
                .warn(warning.help(
                    "Java accepts it, but the specification and other implementations don't",
                ));
        }
    }

    /// Checks the `name` that a definition gives itself, which it spells as `text`.
    pub(crate) fn check_type_name(&mut self, name: &Name, (text, span): Word<'_>) {
        match text.rsplit_once('.') {
            Some(("", _)) => {
                let warning = self.at(span, format!("the name {} starts with a dot", quote(text)));
                self.report.warn(warning.help("for the null namespace, set the namespace to \"\""));
            }
            Some((namespace, _)) => self.check_namespace(namespace, span),
            None => {}
        }
        self.check_name(name.simple(), span, "type name");
        if PRIMITIVES.contains(&name.simple()) {
            let error =
                self.at(span, format!("`{}` is the name of a primitive type", name.simple()));
            if name.namespace().is_empty() {
                self.report.invalid(error)
            } else {
                self.report.warn(error)
            }
        }
    }

    pub(crate) fn enumeration(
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

    /// Checks the size of a fixed. Java keeps a size in 32 bits, with a sign.
    pub(crate) fn fixed(&mut self, size: Option<&str>, span: Span) -> Option<Definition> {
        let size = size.and_then(|size| usize::try_from(size.parse::<i32>().ok()?).ok());
        if size.is_none() {
            let message =
                format!("the size of a fixed must be a whole number from 0 to {}", i32::MAX);
            self.report.error(self.at(span, message));
        }
        Some(Definition::Fixed { size: size? })
    }
}
