//! Finds the places that the IR does not keep, such as a property's key, from those that it does.
//!
//! The text has compiled, so nothing is checked here. All that is needed are its tokens, and which
//! bracket closes which.

use std::ops::Range;

use avro_idl::{Lexeme, lexemes};

const PUNCTUATION: &[u8] = b"{}[]()<>,;:=@?";

struct Token {
    bytes: Range<usize>,
    /// The opening bracket around it. For a closing bracket, that is its own partner.
    parent: Option<usize>,
    /// The last token of the value that it starts: itself, or its closing bracket.
    last: usize,
}

/// The tokens and the comments of one valid text. All positions that it takes and gives are bytes.
pub(crate) struct Tokens<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// Doc comments are among them.
    pub(crate) comments: Vec<Range<usize>>,
    pub(crate) is_idl: bool,
}

/// A member of a JSON object, or an annotation of IDL.
pub(crate) struct Attribute<'a> {
    pub(crate) key: &'a str,
    /// Without its quotes or its `@`.
    pub(crate) key_bytes: Range<usize>,
    pub(crate) value: Range<usize>,
    pub(crate) whole: Range<usize>,
    /// What goes if it is removed: itself, and the comma or the blanks that part it from the next.
    pub(crate) with_separator: Range<usize>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let (mut tokens, mut comments, mut open) = (Vec::<Token>::new(), Vec::new(), Vec::new());
        let mut is_in_word = false;
        for (lexeme, bytes) in lexemes(text) {
            let is_word = matches!(lexeme, Lexeme::Byte(byte) if !PUNCTUATION.contains(&byte));
            let continues = std::mem::replace(&mut is_in_word, is_word) && is_word;
            let (index, parent) = (tokens.len(), open.last().copied());
            match (lexeme, tokens.last_mut()) {
                (Lexeme::Comment | Lexeme::DocComment, _) => {
                    comments.push(bytes);
                    continue;
                }
                (_, Some(word)) if continues && word.bytes.end == bytes.start => {
                    word.bytes.end = bytes.end;
                    continue;
                }
                (Lexeme::Byte(b'{' | b'[' | b'(' | b'<'), _) => open.push(index),
                (Lexeme::Byte(b'}' | b']' | b')' | b'>'), _) => {
                    open.pop().into_iter().for_each(|start| tokens[start].last = index);
                }
                _ => {}
            }
            tokens.push(Token { bytes, parent, last: index });
        }
        let is_json = tokens
            .first()
            .is_some_and(|first| text[first.bytes.start..].starts_with(['{', '[', '"']));
        Self { text, tokens, comments, is_idl: !is_json }
    }

    /// Returns the first token that ends after `offset`.
    fn index(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.bytes.end <= offset)
    }

    fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.bytes.clone()])
    }

    fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        self.tokens[first].bytes.start..self.tokens[last].bytes.end
    }

    /// Returns the last token that ends at or before `offset`.
    pub(crate) fn before(&self, offset: usize) -> Option<Range<usize>> {
        Some(self.tokens[self.index(offset).checked_sub(1)?].bytes.clone())
    }

    /// Returns the first token that ends after `offset`.
    pub(crate) fn after(&self, offset: usize) -> Option<Range<usize>> {
        Some(self.tokens.get(self.index(offset))?.bytes.clone())
    }

    /// Returns whether `offset` lies strictly inside a token or a comment.
    pub(crate) fn is_inside(&self, offset: usize) -> bool {
        let comment = self.comments.get(self.comments.partition_point(|bytes| bytes.end <= offset));
        comment.cloned().into_iter().chain(self.after(offset)).any(|bytes| bytes.start < offset)
    }

    /// Returns the end of the value that starts at `offset`, with all that its brackets hold.
    pub(crate) fn end_of_value(&self, offset: usize) -> Option<usize> {
        Some(self.tokens[self.tokens.get(self.index(offset))?.last].bytes.end)
    }

    /// Returns the first and the last token of each part, between commas, of the bracket `open`.
    fn parts(&self, open: usize) -> Vec<(usize, usize)> {
        let close = self.tokens.get(open).map_or(open, |token| token.last);
        let (mut parts, mut first, mut next) = (Vec::new(), open + 1, open + 1);
        while next <= close {
            if (next == close || self.word(next) == ",") && first < next {
                parts.push((first, next - 1));
                first = next + 1;
            }
            next = self.tokens[next].last + 1;
        }
        parts
    }

    /// Returns the items of the list whose opening bracket is the first token after `offset`.
    pub(crate) fn items(&self, offset: usize) -> Vec<Range<usize>> {
        let parts = self.parts(self.index(offset)).into_iter();
        parts.map(|(first, last)| self.bytes(first, last)).collect()
    }

    /// Returns the attributes of a field, from the start of its name, or those of a type that has no
    /// name, from its start. Of those with one key, the one that counts comes first.
    pub(crate) fn attributes(&self, offset: usize) -> Vec<Attribute<'a>> {
        let index = self.index(offset);
        if self.is_idl {
            return self.annotations_before(index);
        }
        let parent = || self.tokens.get(index)?.parent;
        let object = if self.word(index) == "{" { Some(index) } else { parent() };
        object.filter(|&open| self.word(open) == "{").map_or(Vec::new(), |open| self.members(open))
    }

    /// Returns the attributes of a named type, from the start of its name.
    pub(crate) fn attributes_of_named(&self, offset: usize) -> Vec<Attribute<'a>> {
        let keyword = self.before(offset).filter(|_| self.is_idl);
        self.attributes(keyword.map_or(offset, |keyword| keyword.start))
    }

    fn members(&self, open: usize) -> Vec<Attribute<'a>> {
        let member = |(first, last): (usize, usize)| {
            let quoted = &self.tokens[first].bytes;
            let (key_bytes, whole) = (quoted.start + 1..quoted.end - 1, self.bytes(first, last));
            let with_separator = match first == open + 1 {
                true => {
                    whole.start
                        ..self.tokens.get(last + 2).map_or(whole.end, |next| next.bytes.start)
                }
                false => self.bytes(first - 1, last),
            };
            let (key, value) = (&self.text[key_bytes.clone()], self.bytes(first + 2, last));
            Attribute { key, key_bytes, value, whole, with_separator }
        };
        self.parts(open).into_iter().rev().map(member).collect()
    }

    fn annotations_before(&self, mut next: usize) -> Vec<Attribute<'a>> {
        let mut annotations = Vec::new();
        while let Some(close) = next.checked_sub(1).filter(|&close| self.word(close) == ")")
            && let Some(open) = self.tokens[close].parent
            && let Some(at_sign) = open.checked_sub(2).filter(|&at_sign| self.word(at_sign) == "@")
        {
            let whole = self.bytes(at_sign, close);
            let blanks = self.text[whole.end..].bytes().take_while(|&byte| byte == b' ').count();
            annotations.push(Attribute {
                key: self.word(open - 1),
                key_bytes: self.bytes(open - 1, open - 1),
                value: self.bytes(open + 1, close - 1),
                with_separator: whole.start..whole.end + blanks,
                whole,
            });
            next = at_sign;
        }
        annotations
    }
}

/// Finds the attribute that has `key`.
pub(crate) fn find<'a>(attributes: Vec<Attribute<'a>>, key: &str) -> Option<Attribute<'a>> {
    attributes.into_iter().find(|attribute| attribute.key == key)
}
