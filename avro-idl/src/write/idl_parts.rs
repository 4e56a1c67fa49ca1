//! The parts of IDL that carry a schema's own text: doc comments and annotations.

use crate::ir::{Json, Literal, Logical, Type};
use crate::json;
use crate::names::is_name;

pub(super) fn doc_comment(doc: &str, indent: &str) -> String {
    let doc = doc.replace("\r\n", "\n");
    if !doc.contains('\n') && !doc.starts_with(|c: char| c == '*' || c.is_whitespace()) {
        return format!("{indent}/** {} */\n", comment_text(&doc));
    }
    // With a star on each line, a reader strips that margin and nothing of the text.
    let lines = doc.split('\n').map(|line| match line {
        "" => format!("{indent} *\n"),
        _ => format!("{indent} * {}\n", comment_text(line)),
    });
    format!("{indent}/**\n{}{indent} */\n", lines.collect::<String>())
}

/// Comments have no escapes, so this changes the text, as little as it can.
fn comment_text(line: &str) -> String {
    let mut out = String::new();
    json::escape_unprintable(&mut out, &line.replace("*/", "*\\/"));
    out
}

/// Returns an annotation, or a comment that shows the property if its key is no identifier.
pub(super) fn annotation((key, value): &(String, Json)) -> String {
    let mut json = String::new();
    value.write(&mut json, " ");
    if key.split(['.', '-']).all(is_name) {
        return format!("@{key}({json})");
    }
    let mut quoted = String::new();
    json::write_string(&mut quoted, key);
    format!("/* IDL cannot name this property: {} */", comment_text(&format!("{quoted}: {json}")))
}

pub(super) fn string_property(key: &str, value: &str) -> (String, Json) {
    (key.to_owned(), Json::String(value.to_owned()))
}

pub(super) fn aliases_property(aliases: Vec<String>) -> Option<(String, Json)> {
    (!aliases.is_empty()).then(|| {
        ("aliases".to_owned(), Json::Array(aliases.into_iter().map(Json::String).collect()))
    })
}

/// Returns the keyword for a logical type, and the keys of the properties that it stands for.
pub(super) fn logical_keyword(ty: &Type) -> Option<(String, &'static [&'static str])> {
    match ty.logical? {
        decimal @ Logical::Decimal { .. } => {
            Some((decimal.to_string(), &["logicalType", "precision", "scale"]))
        }
        logical => Some((logical.row().idl_keyword?.to_owned(), &["logicalType"])),
    }
}

pub(super) fn is_float(value: &Literal) -> bool {
    match value {
        Literal::Branch(_, value) => is_float(value),
        _ => matches!(value, Literal::Float(_) | Literal::Double(_)),
    }
}
