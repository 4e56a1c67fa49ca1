//! Shows a row as text.

use std::fmt;

use super::cells::Cell;
use super::{Content, Field, Row};
use crate::program::Token;
use crate::text::logical;
use crate::value::display::{list, object, scalar};

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let token = match (self.content(), self.cell) {
            (Content::Array(items), _) => return list(items, f),
            (Content::Map(entries) | Content::Record(entries), _) => return object(entries, f),
            (Content::String(text) | Content::Enum(text), _) => Token::String(text),
            (_, Cell::Boolean(value)) => Token::Boolean(value),
            (_, Cell::Int(value)) => Token::Int(value),
            (_, Cell::Long(value)) => Token::Long(value),
            (_, Cell::Float(value)) => Token::Float(value),
            (_, Cell::Double(value)) => Token::Double(value),
            (_, Cell::Bytes(bytes)) => Token::Bytes(bytes),
            _ => return scalar(Token::Null, f),
        };
        let mut text = Vec::new();
        match self.node.logical.map(|logical| logical::write(logical, token, &mut text)) {
            Some(Ok(())) => f.pad(&String::from_utf8_lossy(&text)),
            _ => scalar(token, f),
        }
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().fmt(f)
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Row({self})")
    }
}
