//! Checks that a text is JSON, and says where in it a fault is.

use std::fmt;

use serde_json::value::RawValue;

use crate::{Error, ErrorKind};

pub(super) const BOM: &str = "\u{feff}";

/// An error, and the offset in the text of what is to blame.
pub(super) struct Fault {
    pub(super) error: Error,
    pub(super) at: usize,
}

impl Error {
    pub(super) fn at(self, at: usize) -> Fault {
        Fault { error: self, at }
    }
}

impl Fault {
    /// Puts the line and the column in front of the message. The `text` starts at `start`.
    #[cold]
    pub(super) fn located(self, text: &[u8], start: Place) -> Error {
        self.error.context(start.after(&text[..self.at.min(text.len())]))
    }
}

/// A line, and a column in characters, both counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) line: u64,
    column: u64,
}

impl Place {
    pub(super) const START: Self = Self { line: 1, column: 1 };

    pub(super) fn after(self, text: &[u8]) -> Self {
        let width = |line: &[u8]| line.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u64;
        match memchr::memrchr(b'\n', text) {
            None => Self { column: self.column + width(text), ..self },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', text).count() as u64,
                column: 1 + width(&text[last + 1..]),
            },
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Checks that all of `text` is one JSON value.
pub(super) fn check(text: &str) -> Result<(), Fault> {
    let value = serde_json::from_str::<&RawValue>(text);
    value.map(drop).map_err(|error| fault(&error, text.as_bytes()))
}

/// The JSON value that `text` starts with, or `None` if it has only white space.
pub(super) fn first_value(text: &[u8]) -> Result<Option<&str>, Fault> {
    let value = serde_json::Deserializer::from_slice(text).into_iter::<&RawValue>().next();
    value.transpose().map(|value| value.map(RawValue::get)).map_err(|error| fault(&error, text))
}

#[cold]
fn fault(error: &serde_json::Error, text: &[u8]) -> Fault {
    if error.is_eof() {
        let error = Error::new(ErrorKind::Truncated, "the text ends inside a JSON value");
        return error.at(text.trim_ascii_end().len());
    }
    let lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let at = (lines.map(<[u8]>::len).sum::<usize>() + error.column()).saturating_sub(1);
    let valid = text.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
    if valid <= at && valid < text.len() {
        return Error::new(ErrorKind::Malformed, "the text is not UTF-8").at(valid);
    }
    let (before, rest) = text.split_at(at.min(text.len()));
    let help = match rest {
        [b'}' | b']', ..] if before.trim_ascii_end().ends_with(b",") => "; drop the last comma",
        [b',', ..] if before.is_empty() => "; records have no commas between them",
        [b'\'', ..] => "; strings take double quotes",
        [b'`', ..] => "; drop the code fence",
        [b'N', b'a', b'N', ..] | [b'I', b'n', b'f', ..] => "; put NaN and the infinities in quotes",
        [b'/' | b'#', ..] => "; JSON has no comments",
        [0, ..] => "; the text must be UTF-8",
        _ => "",
    };
    Error::new(ErrorKind::Malformed, format_args!("invalid JSON: {}{help}", reason(error))).at(at)
}

/// serde_json's message without its place, which is relative to the part that it was given.
pub(super) fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason).to_owned()
}
