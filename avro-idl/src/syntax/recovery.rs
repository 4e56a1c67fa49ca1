//! Reads what can be read of a text that has a syntax error.
//!
//! The grammar's `damaged_` rules skip what they cannot parse. They run only after the strict rules
//! have failed, so a good text pays nothing for them, and the first error is always the strict one.

use pest::iterators::Pairs;
use pest::{Parser, Token};

use super::Reader;
use super::grammar::{Grammar, MAX_REPAIRS, Pair, Rule, parts, range_of};
use super::value::Node;

/// A longer text gets its first errors only. The checks of depth and density that guard the strict
/// parse go by quotes and brackets, which cannot be trusted here.
const MAX_BYTES: usize = 1 << 20;
/// How deep the rules of a recovered text may nest, since reading them recurses.
const MAX_DEPTH: usize = 256;

impl<'a> Reader<'a> {
    /// Reads the declarations of `text` that are whole, and reports a fault for each of the others.
    pub(super) fn recover_idl(&mut self, text: &str) -> Option<()> {
        let reported = self.last_syntax_error?;
        let file = parse(Rule::damaged_idl, text)?;
        let mut reports_left = MAX_REPAIRS;
        // After some faults, what is skipped next is likely the rest of the same declaration.
        let mut expects_debris = false;
        for (rule, item) in items(file.clone()) {
            let is_skipped = match item.as_rule() {
                Rule::skipped_item => true,
                Rule::damaged_declaration => false,
                _ => continue,
            };
            let start = range_of(&item).start;
            if start > reported && reports_left > 0 && !(is_skipped && expects_debris) {
                reports_left -= 1;
                self.report_fault_from(rule, text, start);
            }
            self.mark_unreadable(item.as_str());
            expects_debris |= is_skipped || !is_closed(&item);
        }
        // An import or a namespace may have been lost, and with it the meaning of any name.
        if expects_debris {
            self.mark_unreadable(text);
        }
        self.idl_items(file);
        self.document.is_partial = true;
        Some(())
    }

    /// Reads the keys and values that can be made out, for an outline. A JSON schema is a single
    /// declaration, so to the compiler none of it is whole.
    pub(super) fn recover_json(&mut self) -> Option<Node<'a>> {
        if !self.is_outlining() || self.last_syntax_error.is_none() {
            return None;
        }
        self.parsed_pieces.clear();
        let value = parse(Rule::damaged_json, &self.source.text)?.flat_map(parts).next()?;
        Some(self.node(value))
    }
}

fn parse(rule: Rule, text: &str) -> Option<Pairs<'_, Rule>> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let file = Grammar::parse(rule, text).ok()?;
    let mut depth = 0;
    let is_shallow = file.clone().tokens().all(|token| {
        depth = if matches!(token, Token::Start { .. }) { depth + 1 } else { depth - 1 };
        depth <= MAX_DEPTH
    });
    is_shallow.then_some(file)
}

/// Returns the items of a file and of its protocol, each with the strict rule that applies there.
fn items(file: Pairs<'_, Rule>) -> Vec<(Rule, Pair<'_>)> {
    let mut items = Vec::new();
    for item in file {
        match item.as_rule() {
            Rule::damaged_protocol => {
                items.extend(item.into_inner().map(|item| (Rule::protocol_rest, item)));
            }
            _ => items.push((Rule::file_rest, item)),
        }
    }
    items
}

fn is_closed(declaration: &Pair<'_>) -> bool {
    let body = parts(declaration.clone()).last();
    body.is_some_and(|body| body.into_inner().any(|part| part.as_rule() == Rule::close_brace))
}
