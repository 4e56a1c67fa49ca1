//! Shows a value as text for people.

use std::fmt::{self, Display, Formatter};

use super::Value;
use crate::program::Token;
use crate::text::scalar_text;

/// Shows the value as JSON on one line, with unions bare. Control characters are escaped.
///
/// With no schema at hand, a date is its number. [`Value::view`] shows logical types as text, and
/// [`Value::to_json`] gives text that can be read back.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let token = match self {
            Self::Null => Token::Null,
            Self::Boolean(value) => Token::Boolean(*value),
            Self::Int(value) => Token::Int(*value),
            Self::Long(value) => Token::Long(*value),
            Self::Float(value) => Token::Float(*value),
            Self::Double(value) => Token::Double(*value),
            Self::Bytes(bytes) | Self::Fixed(bytes) => Token::Bytes(bytes),
            Self::String(text) => Token::String(text),
            Self::Enum(symbol) => Token::String(symbol),
            Self::Array(items) => return list(items, f),
            Self::Map(entries) => {
                return object(entries.iter().map(|(key, value)| (&**key, value)), f);
            }
            Self::Record(fields) => {
                return object(fields.iter().map(|(name, value)| (&**name, value)), f);
            }
            Self::Union(_, value) => return value.fmt(f),
        };
        scalar(token, f)
    }
}

pub(crate) fn scalar(token: Token<'_, '_>, f: &mut Formatter<'_>) -> fmt::Result {
    f.pad(&text(token)?)
}

fn text(token: Token<'_, '_>) -> Result<String, fmt::Error> {
    let mut text = Vec::new();
    scalar_text(token, &mut text).map_err(|_| fmt::Error)?;
    String::from_utf8(text).map_err(|_| fmt::Error)
}

pub(crate) fn list(
    items: impl IntoIterator<Item = impl Display>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    f.write_str("[")?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    f.write_str("]")
}

pub(crate) fn object<'a>(
    members: impl Iterator<Item = (&'a str, impl Display)>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    f.write_str("{")?;
    for (index, (key, value)) in members.enumerate() {
        write!(f, "{}{}: {value}", if index == 0 { "" } else { ", " }, text(Token::String(key))?)?;
    }
    f.write_str("}")
}
