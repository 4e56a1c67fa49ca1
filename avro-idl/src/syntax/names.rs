//! What may be a name, and which names are taken.

use super::Reader;
use crate::diagnostic::quote;
use crate::ir::{Kind, Logical, Name, Span};

pub(crate) const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];

/// The logical types that are one word in IDL, with their underlying types.
pub(crate) const LOGICAL_KEYWORDS: [(&str, Logical, Kind); 5] = [
    ("date", Logical::Date, Kind::Int),
    ("time_ms", Logical::TimeMillis, Kind::Int),
    ("timestamp_ms", Logical::TimestampMillis, Kind::Long),
    ("local_timestamp_ms", Logical::LocalTimestampMillis, Kind::Long),
    ("uuid", Logical::Uuid, Kind::String),
];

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

/// Java's rule, which is the specification's with the letters and digits of every script.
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

impl Reader<'_> {
    /// `what` is the name's role, such as "field name".
    pub(super) fn check_name(&mut self, name: &str, span: Span, what: &str) {
        self.check_spelling(name, name_fault(name), span, what);
    }

    pub(super) fn check_namespace(&mut self, namespace: &str, span: Span) {
        if !namespace.is_empty() {
            let fault = namespace.split('.').find_map(|part| match part {
                "" => Some("it has an empty part".to_owned()),
                _ => name_fault(part),
            });
            self.check_spelling(namespace, fault, span, "namespace");
        }
    }

    /// For what IDL names that is no part of a schema's data, and may hold dots and dashes.
    pub(super) fn check_identifier(&mut self, text: &str, span: Span, what: &str) {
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

    /// The full name that a definition gives itself.
    pub(super) fn type_name(&mut self, text: &str, span: Span, namespace: &str) -> Name {
        let name = self.full_name(text, namespace, span);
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
        name
    }
}
