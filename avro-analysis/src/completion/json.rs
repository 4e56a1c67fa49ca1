//! What is wanted at a place in a JSON schema or protocol.

use avro_idl::outline::DeclarationKind;

use super::{ORDERS, Wanted};
use crate::file::File;

const FIELD_KEYS: &[&str] = &["name", "type", "doc", "default", "aliases", "order"];
const TYPE_KEYS: &[&str] = &[
    "type",
    "name",
    "namespace",
    "doc",
    "aliases",
    "fields",
    "symbols",
    "default",
    "items",
    "values",
    "size",
    "logicalType",
    "precision",
    "scale",
];
const PROTOCOL_KEYS: &[&str] = &["protocol", "types", "messages"];
const MESSAGE_KEYS: &[&str] = &["doc", "request", "response", "errors", "one-way"];
const COMPLEX_TYPES: &[&str] = &["record", "enum", "array", "map", "fixed", "error"];

/// What a value means. An array means what its items do, which for a type makes it a union.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// A type, or a protocol.
    Root,
    Type,
    Field,
    Messages,
    Message,
    Other,
}

impl Meaning {
    fn of_member(self, key: &str) -> Self {
        match (self, key) {
            (Self::Root | Self::Type, "fields") | (Self::Message, "request") => Self::Field,
            (Self::Root | Self::Type, "items" | "values")
            | (Self::Root, "types")
            | (Self::Field, "type")
            | (Self::Message, "response" | "errors") => Self::Type,
            (Self::Root, "messages") => Self::Messages,
            (Self::Messages, _) => Self::Message,
            _ => Self::Other,
        }
    }
}

/// An array or an object that is open at the cursor.
struct Open<'a> {
    meaning: Meaning,
    is_object: bool,
    /// The key whose value is being written.
    key: Option<&'a str>,
}

impl Open<'_> {
    fn meaning_of_value(&self) -> Meaning {
        match (self.is_object, self.meaning) {
            (true, meaning) => meaning.of_member(self.key.unwrap_or_default()),
            (false, Meaning::Root) => Meaning::Type,
            (false, meaning) => meaning,
        }
    }
}

pub(super) fn wanted<'a>(file: &'a File, tokens: &[&'a str], offset: usize) -> Vec<Wanted<'a>> {
    use Meaning::*;
    use Wanted::*;
    let Some(open) = innermost(tokens) else { return Vec::new() };
    if !matches!(tokens.last(), Some(&("{" | "[" | "," | ":"))) {
        return Vec::new();
    }
    match (open.meaning, open.key) {
        _ if open.meaning_of_value() == Type => vec![BuiltInTypes, NamedTypes],
        _ if !open.is_object => Vec::new(),
        (Root, None) => vec![Strings(TYPE_KEYS), Strings(PROTOCOL_KEYS)],
        (Type, None) => vec![Strings(TYPE_KEYS)],
        (Field, None) => vec![Strings(FIELD_KEYS)],
        (Message, None) => vec![Strings(MESSAGE_KEYS)],
        (Root | Type, Some("type")) => vec![Strings(COMPLEX_TYPES), BuiltInTypes],
        (Root | Type, Some("logicalType")) => vec![LogicalTypes],
        (Field, Some("order")) => vec![Strings(ORDERS)],
        (Root | Type | Field, Some("default")) => defaults(file, offset),
        _ => Vec::new(),
    }
}

fn innermost<'a>(tokens: &[&'a str]) -> Option<Open<'a>> {
    let mut open: Vec<Open<'a>> = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        match (token, open.last_mut()) {
            ("{" | "[", outer) => {
                let meaning = outer.map_or(Meaning::Root, |outer| outer.meaning_of_value());
                open.push(Open { meaning, is_object: token == "{", key: None });
            }
            ("}" | "]", _) => drop(open.pop()),
            (":", Some(object)) => object.key = Some(tokens[index - 1].trim_matches('"')),
            (",", Some(object)) => object.key = None,
            _ => {}
        }
    }
    open.pop()
}

/// Returns the symbols of the enum at `offset`, or of those that the field there uses or defines.
fn defaults(file: &File, offset: usize) -> Vec<Wanted<'_>> {
    let Some(declared) = file.around(offset).next() else { return Vec::new() };
    if declared.kind != DeclarationKind::Field {
        return vec![Wanted::Symbols(declared, true)];
    }
    let used = file.outline.references.iter().filter(|it| declared.range.contains(&it.range.start));
    let used =
        used.map(|it| Wanted::SymbolsOfWord(file.as_str()[it.range.clone()].trim_matches('"')));
    let defined = declared.members().map(|member| Wanted::Symbols(member, true));
    let null = declared.detail.split([' ', ',']).any(|word| word == "null");
    used.chain(defined).chain(null.then_some(Wanted::Keywords(&["null"]))).collect()
}
