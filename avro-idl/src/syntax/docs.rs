//! Doc comments: which declaration each belongs to, and its text.

use std::collections::HashMap;
use std::ops::Range;

use super::scan::{self, Lexeme};

/// The doc comments of a text that no declaration has taken yet.
#[derive(Default)]
pub(super) struct Docs {
    /// The last comment before each token, by the token's offset.
    before: HashMap<usize, Range<usize>>,
    /// Comments that another follows, or nothing.
    orphans: Vec<Range<usize>>,
}

impl Docs {
    pub(super) fn new(text: &str) -> Self {
        let mut docs = Self::default();
        let mut last = None;
        for (lexeme, range) in scan::lexemes(text) {
            match lexeme {
                Lexeme::DocComment => docs.orphans.extend(last.replace(range)),
                Lexeme::Comment => {}
                _ => {
                    if let Some(comment) = last.take() {
                        docs.before.insert(range.start, comment);
                    }
                }
            }
        }
        docs.orphans.extend(last);
        docs
    }

    /// Returns the doc of the declaration that starts at `offset`.
    pub(super) fn take(&mut self, text: &str, offset: usize) -> Option<String> {
        let comment = self.before.remove(&offset)?;
        Some(strip_margin(text[comment.start + 3..comment.end - 2].trim_matches(|c| c <= ' ')))
    }

    pub(super) fn into_unused(self) -> impl Iterator<Item = Range<usize>> {
        self.orphans.into_iter().chain(self.before.into_values())
    }
}

fn is_space(c: char) -> bool {
    c == '\t' || (c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}'))
}

/// Removes what Java does: one or two stars that start every line, or else the indentation that
/// all lines after the first share.
fn strip_margin(doc: &str) -> String {
    for stars in ["**", "*"] {
        let lines = doc.split('\n').map(|line| {
            let line = line.trim_start_matches(is_space).strip_prefix(stars)?;
            Some(line.strip_prefix(is_space).unwrap_or(line))
        });
        if let Some(lines) = lines.collect::<Option<Vec<_>>>() {
            return lines.join("\n");
        }
    }
    let indents = doc
        .split('\n')
        .skip(1)
        .map(|line| &line[..line.find(|c| !is_space(c)).unwrap_or(line.len())]);
    let shared = indents.reduce(|shared, indent| {
        let common = shared.chars().zip(indent.chars()).take_while(|(a, b)| a == b);
        &shared[..common.map(|(c, _)| c.len_utf8()).sum()]
    });
    doc.replace(&format!("\n{}", shared.unwrap_or_default()), "\n")
}

#[cfg(test)]
mod tests {
    use super::strip_margin;

    #[test]
    fn margins_are_stripped_as_in_java() {
        let cases = [
            ("one line", "one line"),
            ("* a\n *   b\n *\n * c", "a\n  b\n\nc"),
            ("** a\n ** b", "a\nb"),
            ("a\n    b\n  c", "a\n  b\nc"),
            ("a\n * b", "a\n* b"),
            ("a\n  b\n\n  c", "a\n  b\n\n  c"),
        ];
        for (comment, doc) in cases {
            assert_eq!(strip_margin(comment), doc);
        }
    }
}
