//! A text as its tokens and comments, with nothing lost, for the formatter.

use std::borrow::Cow;
use std::ops::Range;

use pest::iterators::Pairs;

pub(crate) use super::grammar::Rule;
use super::grammar::{Pair, parts};
use super::{Format, Reader, Uses};
use crate::diagnostic::{Diagnostic, Error, Report, Result};
use crate::ir::Source;
use crate::limits::Limits;

/// What old systems end a text with. All that follows it is one token.
pub(crate) const END_OF_TEXT: char = '\x1A';

/// The syntax of one text. Every byte that is not white space is in one token or one comment.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) tokens: Vec<Range<usize>>,
    pub(crate) comments: Vec<Comment>,
    /// The top-level items of IDL. For JSON, whose brackets are all its structure, there is `None`.
    pub(crate) items: Option<Vec<Node>>,
}

pub(crate) struct Comment {
    pub(crate) range: Range<usize>,
    pub(crate) is_doc: bool,
}

/// A rule of IDL, with its parts but for punctuation. A JSON value has no parts here.
pub(crate) struct Node {
    pub(crate) rule: Rule,
    pub(crate) parts: Vec<Node>,
}

impl Tree {
    /// Parses `source`, and fails on syntax errors alone: the schema need not be valid.
    pub(crate) fn parse(source: &Source, format: Format, limits: &Limits) -> Result<Self> {
        let (mut uses, mut report) = (Uses::default(), Report::default());
        let is_idl = format.is_idl(&source.text);
        let mut reader = Reader::new(source, 0, is_idl, limits, &mut uses, &mut report);
        reader.leaves = Some(Vec::new());
        let items = if is_idl { reader.idl_nodes() } else { reader.json_document().and(None) };
        let mut leaves = reader.leaves.take().unwrap_or_default();
        drop(reader);
        let mut errors = report.into_sorted();
        errors.retain(Diagnostic::is_error);
        if !errors.is_empty() {
            return Err(Error::new(errors, Vec::new()));
        }

        // The pieces of a deep text are parsed innermost first.
        leaves.sort_unstable_by_key(|(_, span)| span.start);
        let (mut tree, mut end) = (Self { items, ..Self::default() }, 0);
        for (rule, span) in leaves {
            end = tree.add_literals(&source.text, end..span.start);
            if end > span.start {
                break;
            }
            let range = span.start..span.end;
            match rule {
                Rule::doc_comment | Rule::plain_comment => {
                    tree.comments.push(Comment { range, is_doc: rule == Rule::doc_comment });
                }
                _ => tree.tokens.push(range),
            }
            end = span.end;
        }
        tree.add_literals(&source.text, end..source.text.len());
        Ok(tree)
    }

    /// Adds the tokens that the grammar spells with no rule: punctuation, and words such as `map`.
    /// Returns where it stopped.
    fn add_literals(&mut self, text: &str, range: Range<usize>) -> usize {
        let mut at = range.start;
        while at < range.end {
            let rest = &text.as_bytes()[at..range.end];
            let length = match text[at..].starts_with(END_OF_TEXT) {
                true => text.len() - at,
                false => rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count().max(1),
            };
            if !rest[0].is_ascii_whitespace() {
                self.tokens.push(at..at + length);
            }
            at += length;
        }
        at
    }
}

impl Reader<'_> {
    /// Keeps the tokens and comments that have a rule, if a tree is being made.
    pub(super) fn keep_leaves(&mut self, file: &Pairs<'_, Rule>) {
        use Rule::*;
        let Some(mut leaves) = self.leaves.take() else { return };
        for pair in file.clone().flatten() {
            if let rule @ (name | string | word | doc_comment | plain_comment) = pair.as_rule() {
                leaves.push((rule, self.span(&pair)));
            }
        }
        self.leaves = Some(leaves);
    }

    fn idl_nodes(&mut self) -> Option<Vec<Node>> {
        self.check_size()?;
        self.parse(Rule::idl_file, &mut Cow::from(&self.source.text), |reader, file| {
            reader.keep_leaves(&file);
            let items = file.filter(|pair| !matches!(pair.as_rule(), Rule::comment | Rule::EOI));
            items.map(|item| reader.idl_node(item)).collect()
        })
    }

    fn idl_node(&mut self, pair: Pair<'_>) -> Node {
        let mut node = Node { rule: pair.as_rule(), parts: Vec::new() };
        for part in parts(pair) {
            match node.rule {
                // The grammar takes any word for a value. Reading it finds those that are none.
                Rule::json => drop(self.node(part)),
                _ => node.parts.push(self.idl_node(part)),
            }
        }
        node
    }
}
