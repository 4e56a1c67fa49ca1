//! JSON text. serde_json's own values would lose the order of keys and the digits of numbers.

use std::fmt::Write;

use crate::diagnostic::is_unprintable;
use crate::ir::Json;

/// Appends a string literal that is valid in both JSON and IDL, and safe to print.
pub(super) fn string(out: &mut String, text: &str) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        return out.extend(["\"", text, "\""]);
    }
    escape_unprintable(out, &serde_json::Value::from(text).to_string());
}

pub(super) fn escape_unprintable(out: &mut String, text: &str) {
    for c in text.chars() {
        if is_unprintable(c) && c != '\t' {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
}

/// Appends `json` on one line, with `space` after each comma and colon.
pub(super) fn value(out: &mut String, json: &Json, space: &str) {
    let separate =
        |out: &mut String, index| out.extend(if index == 0 { ["", ""] } else { [",", space] });
    match json {
        Json::Null => out.push_str("null"),
        Json::Boolean(value) => out.push_str(if *value { "true" } else { "false" }),
        Json::Number(digits) => out.push_str(digits),
        Json::String(text) => string(out, text),
        Json::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                separate(out, index);
                value(out, item, space);
            }
            out.push(']');
        }
        Json::Object(members) => {
            out.push('{');
            for (index, (key, member)) in members.iter().enumerate() {
                separate(out, index);
                string(out, key);
                out.extend([":", space]);
                value(out, member, space);
            }
            out.push('}');
        }
    }
}

/// Indents JSON that has no white space between its tokens.
pub(crate) fn pretty(compact: &str) -> String {
    let mut out = String::with_capacity(2 * compact.len());
    let new_line = |out: &mut String, depth| {
        out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)))
    };
    let (mut depth, mut in_string) = (0, false);
    let mut chars = compact.chars().peekable();
    while let Some(c) = chars.next() {
        if !in_string && matches!(c, '}' | ']') {
            depth -= 1;
            new_line(&mut out, depth);
        }
        out.push(c);
        match c {
            '"' => in_string = !in_string,
            '\\' => out.extend(chars.next()),
            _ if in_string => {}
            '{' | '[' => match chars.next_if(|next| matches!(next, '}' | ']')) {
                Some(close) => out.push(close),
                None => {
                    depth += 1;
                    new_line(&mut out, depth);
                }
            },
            ',' => new_line(&mut out, depth),
            ':' => out.push(' '),
            _ => {}
        }
    }
    out
}
