//! Doc comments: which declaration each belongs to, and its text.

use std::collections::HashMap;
use std::ops::Range;

use pest::iterators::Pairs;

use super::grammar::{Rule, range_of};

/// The doc comments of a text that no declaration has taken yet.
#[derive(Default)]
pub(super) struct Docs {
    /// The last comment before each token, by the token's offset.
    before: HashMap<usize, Range<usize>>,
    /// Doc comments that another follows.
    orphans: Vec<Range<usize>>,
}

impl Docs {
    pub(super) fn new(file: &Pairs<'_, Rule>) -> Self {
        let (mut docs, text) = (Self::default(), file.get_input());
        if !text.contains("/**") {
            return docs;
        }
        // The last doc comment of a run of comments, and where the text goes on after that run.
        let (mut last, mut next) = (None, 0);
        for pair in file.clone().flatten() {
            let rule @ (Rule::doc_comment | Rule::plain_comment) = pair.as_rule() else { continue };
            let range = range_of(&pair);
            if range.start != next {
                docs.before.extend(last.take().map(|comment| (next, comment)));
            }
            next = text.len() - text[range.end..].trim_ascii_start().len();
            if rule == Rule::doc_comment {
                docs.orphans.extend(last.replace(range));
            }
        }
        docs.before.extend(last.map(|comment| (next, comment)));
        docs
    }

    /// Returns the doc of the declaration that starts at `offset`.
    pub(super) fn take(&mut self, text: &str, offset: usize) -> Option<String> {
        self.before.remove(&offset).map(|comment| text_of(&text[comment]))
    }

    pub(super) fn into_unused(self) -> impl Iterator<Item = Range<usize>> {
        self.orphans.into_iter().chain(self.before.into_values())
    }
}

/// Returns the doc that a whole doc comment stands for.
pub(crate) fn text_of(comment: &str) -> String {
    strip_margin(comment[3..comment.len() - 2].trim_matches(|c| c <= ' '))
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
