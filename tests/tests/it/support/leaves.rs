//! Compares what a Rust value holds with a `Value`, by way of its `Debug` text. No encoder is
//! involved, so a fault that encoding would undo is seen too.

use avro_runtime::value::Value;

/// Asserts that `debug` shows exactly the numbers, strings and symbols of `value`.
pub(crate) fn assert_holds(debug: &str, value: &Value, context: &str) {
    let (mut expected, mut has_map) = (Vec::new(), false);
    flatten(value, &mut expected, &mut has_map);
    let mut found = tokens(debug);
    // What remains of the names are the symbols.
    found.retain(|token| !token.starts_with(char::is_alphabetic) || expected.contains(token));
    if has_map {
        found.sort();
        expected.sort();
    }
    assert_eq!(found, expected, "{context}: {debug}");
}

fn flatten(value: &Value, leaves: &mut Vec<String>, has_map: &mut bool) {
    let text = match value {
        Value::Boolean(value) => format!("{value:?}"),
        Value::Int(value) => format!("{value:?}"),
        Value::Long(value) => format!("{value:?}"),
        Value::Float(value) => format!("{value:?}"),
        Value::Double(value) => format!("{value:?}"),
        Value::String(value) => format!("{value:?}"),
        Value::Bytes(value) | Value::Fixed(value) => format!("{value:?}"),
        Value::Enum(symbol) => symbol.to_string(),
        Value::Union(_, value) => return flatten(value, leaves, has_map),
        Value::Array(items) => return items.iter().for_each(|v| flatten(v, leaves, has_map)),
        Value::Record(fields) => {
            return fields.iter().for_each(|(_, value)| flatten(value, leaves, has_map));
        }
        Value::Map(entries) => {
            *has_map = true;
            for (key, value) in entries {
                leaves.push(format!("{key:?}"));
                flatten(value, leaves, has_map);
            }
            return;
        }
        _ => return,
    };
    leaves.extend(tokens(&text));
}

/// The strings and words of `text`, but for the names of fields, structs and tuple variants.
fn tokens(mut text: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || "-._".contains(c);
    let mut tokens = Vec::new();
    while let Some(start) = text.find(|c| c == '"' || is_word(c)) {
        text = &text[start..];
        let token;
        if text.starts_with('"') {
            let masked = text.replace(r"\\", "..").replace(r#"\""#, "..");
            (token, text) = text.split_at(masked[1..].find('"').unwrap() + 2);
            tokens.push(token.to_owned());
        } else {
            (token, text) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
            if !text.starts_with([':', '(']) && !text.starts_with(" {") {
                tokens.push(token.replace('_', "").to_lowercase());
            }
        }
    }
    tokens
}
