//! An index of the values in a text that is known to be JSON.

use std::borrow::Cow;
use std::iter;

use super::syntax::{self, Fault};
use crate::error::{Limit, excerpt};
use crate::{Error, ErrorKind};

/// Every value and key of a text, in the order of their first characters.
#[derive(Default)]
pub(super) struct Tree {
    tokens: Vec<Token>,
    /// The arrays and objects that are open while it is built.
    open: Vec<usize>,
}

struct Token {
    start: usize,
    /// Of an array or an object, the number of tokens inside it. Of any other value, its length.
    size: usize,
}

impl Tree {
    /// Indexes `text`, and takes the size of both from `memory`.
    pub(super) fn index<'t>(
        &'t mut self,
        text: &'t str,
        nesting: usize,
        memory: &mut usize,
    ) -> Result<Json<'t>, Fault> {
        let Self { tokens, open } = self;
        tokens.clear();
        open.clear();
        let too_large = |at| Error::limit(Limit::DatumMemory).at(at);
        let room = memory.checked_sub(text.len()).ok_or_else(|| too_large(0))?;

        let (bytes, mut start) = (text.as_bytes(), 0);
        while let Some(first) = bytes.get(start) {
            let size = match first {
                b'"' => string_len(&bytes[start..]),
                b'[' | b'{' => {
                    // Each level of a datum may have a union's wrapper around it.
                    if open.len() > nesting.saturating_mul(2) {
                        return Err(Error::limit(Limit::Nesting).at(start));
                    }
                    open.push(tokens.len());
                    1
                }
                b'-' | b'0'..=b'9' | b'a'..=b'z' => {
                    bytes[start..].iter().take_while(|&&byte| is_bare(byte)).count()
                }
                _ => {
                    if let Some(opening) = open.pop_if(|_| matches!(first, b']' | b'}')) {
                        tokens[opening].size = tokens.len() - opening - 1;
                    }
                    start += 1;
                    continue;
                }
            };
            if tokens.len() >= room / size_of::<Token>() {
                return Err(too_large(start));
            }
            tokens.push(Token { start, size });
            start += size;
        }
        *memory = room - size_of_val(tokens.as_slice());
        Ok(Json { text, tokens })
    }
}

/// Whether `byte` can be part of a number, `true`, `false` or `null`.
pub(super) fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
}

/// The length of the string that `bytes` start with, quotes included.
fn string_len(bytes: &[u8]) -> usize {
    let mut len = 1;
    while let Some(found) = memchr::memchr2(b'"', b'\\', &bytes[len..]) {
        if bytes[len + found] == b'"' {
            return len + found + 1;
        }
        len += found + 2;
    }
    bytes.len()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonKind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

/// A value or a key.
#[derive(Clone, Copy)]
pub(super) struct Json<'t> {
    text: &'t str,
    /// Its own token, and all later ones.
    tokens: &'t [Token],
}

impl<'t> Json<'t> {
    /// Where it starts in the text.
    pub(super) fn start(self) -> usize {
        self.tokens[0].start
    }

    pub(super) fn kind(self) -> JsonKind {
        match self.text.as_bytes()[self.start()] {
            b'n' => JsonKind::Null,
            b't' | b'f' => JsonKind::Boolean,
            b'"' => JsonKind::String,
            b'[' => JsonKind::Array,
            b'{' => JsonKind::Object,
            _ => JsonKind::Number,
        }
    }

    /// The exact text of a value that is no array or object.
    pub(super) fn source(self) -> &'t str {
        &self.text[self.start()..][..self.tokens[0].size]
    }

    /// The contents of a string.
    pub(super) fn string(self) -> Result<Cow<'t, str>, Fault> {
        let quoted = self.source();
        if !quoted.contains('\\') {
            return Ok(quoted[1..quoted.len() - 1].into());
        }
        serde_json::from_str(quoted).map(Cow::Owned).map_err(|error| {
            let why = syntax::reason(&error);
            let message = format_args!("the string has half of a surrogate pair: {why}");
            Error::new(ErrorKind::Malformed, message).at(self.start())
        })
    }

    fn descendants(self) -> usize {
        if matches!(self.kind(), JsonKind::Array | JsonKind::Object) {
            self.tokens[0].size
        } else {
            0
        }
    }

    /// The items of an array, or the keys and values of an object in turn.
    pub(super) fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut tokens = &self.tokens[1..=self.descendants()];
        iter::from_fn(move || {
            let child = tokens.first().map(|_| Self { tokens, ..self })?;
            tokens = &tokens[1 + child.descendants()..];
            Some(child)
        })
    }

    /// The keys of an object, each with its value.
    pub(super) fn members(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        let mut children = self.children();
        iter::from_fn(move || children.next().zip(children.next()))
    }

    /// The key and the value of an object that has just one.
    pub(super) fn only_member(self) -> Option<(Self, Self)> {
        let mut members = self.members();
        members.next().filter(|_| self.kind() == JsonKind::Object && members.next().is_none())
    }

    /// For a message.
    #[cold]
    pub(super) fn describe(self) -> String {
        match self.kind() {
            JsonKind::Array => "an array".into(),
            JsonKind::Object => "an object".into(),
            JsonKind::String => {
                format!("the string {}", excerpt(&self.string().unwrap_or_default()))
            }
            _ if self.source().len() > 48 => format!("{}...", &self.source()[..48]),
            _ => self.source().into(),
        }
    }
}
