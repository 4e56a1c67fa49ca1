//! JSON values as schemas hold them, in defaults and properties.

use std::fmt::{self, Write};

use crate::text::is_unprintable;

/// A JSON value in a schema: a default, or the value of a custom property.
///
/// It keeps the order of its keys and every digit of its numbers. It displays as JSON on one line,
/// and is made with `From` or `parse`.
///
/// ```
/// use avro_idl::schema::Json;
///
/// let json: Json = r#"{"id": 7, "tags": ["a"]}"#.parse()?;
/// assert_eq!(json.get("id"), Some(&Json::from(7)));
/// assert_eq!(json.to_string(), r#"{"id":7,"tags":["a"]}"#);
/// # Ok::<(), avro_idl::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Json {
    /// `null`.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// A number, as JSON spells it.
    Number(String),
    /// A string, with its escapes resolved.
    String(String),
    /// The items of an array.
    Array(Vec<Json>),
    /// The keys and values of an object, in their order.
    Object(Vec<(String, Json)>),
}

/// Custom properties in source order. `logicalType`, `precision` and `scale` are among them.
pub type Properties = Vec<(String, Json)>;

impl Json {
    /// Returns the text of a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// Returns the value of `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(value) = self { Some(*value) } else { None }
    }

    /// Returns a number that has no fraction and no exponent, if it fits.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Number(digits) = self { digits.parse().ok() } else { None }
    }

    /// Returns the `f64` that is nearest to a number.
    pub fn as_f64(&self) -> Option<f64> {
        if let Self::Number(digits) = self { digits.parse().ok() } else { None }
    }

    /// Returns the value that an object has for `key`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Object(members) = self { member(members, key) } else { None }
    }

    /// Appends the value on one line, with `space` after each comma and colon.
    pub(crate) fn write(&self, out: &mut String, space: &str) {
        let separate =
            |out: &mut String, index| out.extend(if index == 0 { ["", ""] } else { [",", space] });
        match self {
            Self::Null => out.push_str("null"),
            Self::Boolean(value) => out.push_str(if *value { "true" } else { "false" }),
            Self::Number(digits) => out.push_str(digits),
            Self::String(text) => write_string(out, text),
            Self::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    separate(out, index);
                    item.write(out, space);
                }
                out.push(']');
            }
            Self::Object(members) => {
                out.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    separate(out, index);
                    write_string(out, key);
                    out.extend([":", space]);
                    value.write(out, space);
                }
                out.push('}');
            }
        }
    }
}

/// Finds the value for `key` among properties or the members of an object.
pub(crate) fn member<'a>(members: &'a [(String, Json)], key: &str) -> Option<&'a Json> {
    members.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

/// Appends a string literal that is valid in both JSON and IDL, and safe to print.
pub(crate) fn write_string(out: &mut String, text: &str) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        return out.extend(["\"", text, "\""]);
    }
    escape_unprintable(out, &serde_json::Value::from(text).to_string());
}

/// Appends `text`, with JSON's escape for each character that a terminal would act on.
pub(crate) fn escape_unprintable(out: &mut String, text: &str) {
    for c in text.chars() {
        if is_unprintable(c) && c != '\t' {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
}

/// Returns whether `text` is one of the strings that stand for numbers which JSON lacks.
pub(crate) fn is_non_finite(text: &str) -> bool {
    matches!(text, "NaN" | "Infinity" | "-Infinity")
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, "");
        f.write_str(&text)
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Boolean(value)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::String(text)
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Json {
            fn from(number: $integer) -> Self {
                Self::Number(number.to_string())
            }
        }
    )*};
}

from_integers!(i32, i64, u32, u64, usize);

macro_rules! from_floats {
    ($($float:ty),*) => {$(
        /// A number that is not finite becomes `"NaN"`, `"Infinity"` or `"-Infinity"`, as in Java.
        impl From<$float> for Json {
            fn from(number: $float) -> Self {
                match serde_json::to_string(&number) {
                    Ok(digits) if number.is_finite() => Self::Number(digits),
                    _ if number.is_nan() => "NaN".into(),
                    _ if number > 0.0 => "Infinity".into(),
                    _ => "-Infinity".into(),
                }
            }
        }
    )*};
}

from_floats!(f32, f64);

/// Collects the items of an array.
impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}
