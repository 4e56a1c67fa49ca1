//! Reads what can be read of a text that has a syntax error.
//!
//! The grammar's `damaged_` rules skip what they cannot parse. They run only after the strict rules
//! have failed, so a good text pays nothing for them, and the first error is always the strict one.

use std::ops::Range;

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
    /// Reads the declarations of `text` that are whole, and reports a fault for each other record
    /// or enum.
    pub(super) fn recover_idl(&mut self, text: &str) -> Option<()> {
        let reported = self.last_syntax_error?;
        let file = parse(Rule::damaged_idl, text)?;
        let (mut reports_left, mut has_skipped) = (MAX_REPAIRS, false);
        let mut is_first_in_declaration = false;
        for item in items(file.clone()) {
            let Range { start, end } = range_of(&item);
            match item.as_rule() {
                Rule::damaged_declaration => {
                    is_first_in_declaration |= (start..=end).contains(&reported);
                    if start > reported && reports_left > 0 {
                        reports_left -= 1;
                        self.report_fault_of_declaration(text, start);
                    }
                    self.mark_unreadable(item.as_str());
                }
                // It gets no error, since it is often the rest of what a stray brace has cut short.
                Rule::skipped_item => has_skipped = true,
                _ => {}
            }
        }
        // A fault between declarations may have cost an import or a namespace, and with that the
        // meaning of any name.
        if has_skipped || !is_first_in_declaration {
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

/// Returns the items of a file, and those of its protocol.
fn items(file: Pairs<'_, Rule>) -> impl Iterator<Item = Pair<'_>> {
    file.flat_map(|item| match item.as_rule() {
        Rule::damaged_protocol => item.into_inner().collect(),
        _ => vec![item],
    })
}
