//! The words and punctuation of a text, for where the parser has found no structure.

use std::ops::Range;

use avro_idl::{Lexeme, lexemes};

/// Returns whether a byte can be a part of a name, with its namespace.
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || matches!(byte, b'_' | b'.' | b'-' | b'`')
}

/// Returns the word that a cursor at `offset` touches. It may be empty.
pub(crate) fn word_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let back = before.iter().rev().take_while(|&&byte| is_in_word(byte)).count();
    let forward = after.iter().take_while(|&&byte| is_in_word(byte)).count();
    before.len() - back..before.len() + forward
}

/// Returns each word, string and mark of punctuation.
pub(crate) fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    let mut word_end = None;
    for (lexeme, range) in lexemes(text) {
        let is_word = matches!(lexeme, Lexeme::Byte(byte) if is_in_word(byte));
        match (lexeme, tokens.last_mut()) {
            (Lexeme::Comment | Lexeme::DocComment | Lexeme::OpenComment, _) => {}
            (_, Some(word)) if is_word && word_end == Some(range.start) => word.end = range.end,
            _ => tokens.push(range.clone()),
        }
        word_end = is_word.then_some(range.end);
    }
    tokens
}

/// Returns the indentation of the line, if nothing else comes before `offset` on it.
pub(crate) fn indentation_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then(|| &text[before.len()..offset])
}
