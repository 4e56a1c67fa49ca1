//! A quick pass over a text that tells only strings and comments from the rest.
//!
//! It refuses deep or dense text before the parser meets it, and finds what the grammar skips.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Lexeme {
    Comment,
    DocComment,
    OpenComment,
    String,
    OpenString,
    Byte(u8),
}

/// Returns everything in `text` but white space.
pub fn lexemes(text: &str) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        while end < bytes.len() && bytes[end].is_ascii_whitespace() {
            end += 1;
        }
        let start = end;
        let (lexeme, length) = match &bytes[start..] {
            [] => return None,
            rest @ [b'"', ..] => string(rest),
            rest @ [b'/', b'/', ..] => {
                (Lexeme::Comment, text[start..].find(['\n', '\r']).unwrap_or(rest.len()))
            }
            rest @ [b'/', b'*', ..] => match text[start + 2..].find("*/") {
                Some(inner @ 1..) if rest[2] == b'*' => (Lexeme::DocComment, inner + 4),
                Some(inner) => (Lexeme::Comment, inner + 4),
                None => (Lexeme::OpenComment, rest.len()),
            },
            [byte, ..] => (Lexeme::Byte(*byte), 1),
        };
        end += length;
        Some((lexeme, start..end))
    })
}

fn string(bytes: &[u8]) -> (Lexeme, usize) {
    let mut index = 1;
    while index < bytes.len() {
        match bytes[index] {
            b'"' => return (Lexeme::String, index + 1),
            b'\\' => index += 2,
            _ => index += 1,
        }
    }
    (Lexeme::OpenString, bytes.len())
}

/// Returns everything in `text` but white space and comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    lexemes(text).filter(|(lexeme, _)| !matches!(lexeme, Lexeme::Comment | Lexeme::DocComment))
}

/// Returns how many opening brackets `text` has, even in strings and comments.
pub(super) fn count_brackets(text: &str) -> usize {
    // Sums that fit in a byte let the compiler use the widest vectors.
    let is_bracket = |byte: &u8| u8::from(matches!(byte, b'{' | b'[' | b'<'));
    let sums = text.as_bytes().chunks(128).map(|chunk| chunk.iter().map(is_bracket).sum::<u8>());
    sums.map(usize::from).sum()
}

/// Returns how deep the brackets of `text` nest, or else the offset of the first that lies inside
/// `limit` others. In JSON, that count starts anew with the fields of each record.
pub(super) fn depth(text: &str, limit: usize, is_idl: bool) -> Result<usize, usize> {
    let (mut depth, mut deepest) = (0_usize, 0);
    // The depth at which each open list of fields starts.
    let mut field_lists = Vec::new();
    let mut follows_fields_key = false;
    for (lexeme, range) in tokens(text) {
        match lexeme {
            Lexeme::Byte(b':') => continue,
            Lexeme::Byte(bracket @ (b'{' | b'[' | b'<')) => {
                if depth - field_lists.last().unwrap_or(&0) == limit {
                    return Err(range.start);
                }
                if follows_fields_key && bracket == b'[' {
                    field_lists.push(depth);
                }
                depth += 1;
                deepest = deepest.max(depth);
            }
            Lexeme::Byte(b'}' | b']' | b'>') => {
                depth = depth.saturating_sub(1);
                field_lists.pop_if(|start| *start == depth);
            }
            _ => {}
        }
        follows_fields_key = !is_idl && lexeme == Lexeme::String && &text[range] == r#""fields""#;
    }
    Ok(deepest)
}

/// Returns where `text` comes to have more than `limit` parts. Each stands for a few of the
/// parser's tokens and a node or two, which take hundreds of times the memory of their text.
pub(super) fn too_dense(text: &str, limit: usize) -> Option<usize> {
    if text.len() <= limit / 2 {
        return None;
    }
    let mut parts = 0;
    lexemes(text).find_map(|(lexeme, range)| {
        parts += match lexeme {
            Lexeme::Byte(b',' | b'{' | b'[' | b'<' | b'(' | b'@') => 1,
            Lexeme::Comment | Lexeme::DocComment => 1,
            // A field has both a type and a name.
            Lexeme::Byte(b';') => 2,
            _ => 0,
        };
        (parts > limit).then_some(range.start)
    })
}

/// Returns whether `text` starts as IDL does, with a keyword or an annotation.
pub(super) fn is_idl(text: &str) -> bool {
    matches!(tokens(text).next(), Some((Lexeme::Byte(b'@' | b'a'..=b'z' | b'A'..=b'Z'), _)))
}
