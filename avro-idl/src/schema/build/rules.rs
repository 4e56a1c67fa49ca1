//! The checks that parsing makes as it reads, and that `link` therefore does not repeat.

use std::collections::HashSet;

use super::named::EnumBody;
use crate::ir::{Name, Span};
use crate::json::Json;
use crate::logical::{self, LogicalType, Underlying};
use crate::names::{NameChecker, Word};
use crate::syntax::literal::is_json_number;
use crate::text::quote;

/// A check, or a known fault, that waits until there is an outline for its error to point into.
pub(super) enum Pending<'b> {
    TypeName(Name, Word<'b>),
    FieldName(Word<'b>),
    Symbols(&'b EnumBody, Span),
    Size(usize, Span),
    /// A default, or the value of a property.
    Value(&'b Json, Span),
    ReservedKey(Word<'b>),
    MisplacedProperty(Span),
    InvalidLogical(LogicalType, Option<Underlying>, Span),
}

impl Pending<'_> {
    pub(super) fn run(self, names: &mut NameChecker<'_>) {
        let (span, message) = match self {
            Self::TypeName(name, word) => return names.check_type_name(&name, word),
            Self::FieldName((name, span)) => return names.check_name(name, span, "field name"),
            Self::Symbols(EnumBody { symbols, default }, span) => {
                let words: Vec<_> = symbols.iter().map(|symbol| (symbol.as_str(), span)).collect();
                names.enumeration(&words, default.as_deref().map(|symbol| (symbol, span)));
                return;
            }
            Self::Size(size, span) => return drop(names.fixed(Some(&size.to_string()), span)),
            Self::Value(json, span) => match fault_of_value(json) {
                Some(fault) => (span, fault),
                None => return,
            },
            Self::ReservedKey((key, span)) => (
                span,
                format!("{} is a part of the schema itself, and can't be a property", quote(key)),
            ),
            Self::MisplacedProperty(span) => {
                (span, "a union, or a reference to a named type, can't have a property".to_owned())
            }
            Self::InvalidLogical(logical, ty, span) => {
                let why = logical::fault(logical.name(), ty).unwrap_or_default();
                (span, format!("the logical type `{logical}` is not valid here: {why}"))
            }
        };
        names.report.error(names.at(span, message));
    }
}

/// Says why `json` would not read back as itself once it is written.
fn fault_of_value(json: &Json) -> Option<String> {
    match json {
        Json::Number(text) if !is_json_number(text) => {
            Some(format!("{} is not a JSON number", quote(text)))
        }
        Json::Array(items) => items.iter().find_map(fault_of_value),
        Json::Object(members) => {
            let mut keys = HashSet::new();
            members.iter().find_map(|(key, value)| match keys.insert(key) {
                true => fault_of_value(value),
                false => Some(format!("the key {} is given twice", quote(key))),
            })
        }
        _ => None,
    }
}
