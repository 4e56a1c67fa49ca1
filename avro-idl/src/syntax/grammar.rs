//! Runs the grammar, and words its failures in Avro's terms.

use std::borrow::Cow;
use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pairs;

use super::Reader;
use super::pieces::BRACKETS_PER_PIECE;
use super::scan::{self, Lexeme};
use crate::diagnostic::Diagnostic;
use crate::ir::Span;
use crate::limits::Limit;
use crate::names;
use crate::text::{quote, suggest};

/// A level of nesting takes up to four brackets: a union, a record, its `fields` and one field.
const BRACKETS_PER_LEVEL: usize = 4;
/// For a protocol around the types, and for properties inside the deepest of them.
const SPARE_BRACKETS: usize = 16;
/// JSON with no blanks and the shortest of fields has about this many bytes for each part.
const SCHEMA_BYTES_PER_PART: usize = 8;
/// So that a low `Limits::schema_size` refuses no text for its density alone.
const MIN_PARTS: usize = 1 << 16;
/// Each repair costs another parse of the text.
pub(super) const MAX_REPAIRS: usize = 10;

#[derive(pest_derive::Parser)]
#[grammar = "syntax/avro.pest"]
pub(super) struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Returns the parts of `pair` that carry meaning.
pub(super) fn parts(pair: Pair<'_>) -> impl Iterator<Item = Pair<'_>> {
    use Rule::*;
    pair.into_inner().filter(|part| {
        !matches!(
            part.as_rule(),
            comment
                | semicolon
                | comma
                | colon
                | open_brace
                | open_paren
                | close_brace
                | close_bracket
                | close_paren
                | close_angle
                | skipped_field
                | skipped_symbol
        )
    })
}

/// Returns the bytes of the parsed text that `pair` covers.
pub(super) fn range_of(pair: &Pair<'_>) -> Range<usize> {
    let span = pair.as_span();
    span.start()..span.end()
}

/// One byte to overwrite, after which parsing can go on to further errors.
type Repair = (usize, &'static str);

impl Reader<'_> {
    /// Returns how many brackets may be open within one record, or within one default or property.
    pub(super) fn max_brackets(&self) -> usize {
        self.limits.nesting.saturating_mul(BRACKETS_PER_LEVEL).saturating_add(SPARE_BRACKETS)
    }

    pub(super) fn report_too_deep(&mut self, span: Span) {
        let error = self.at(span, "the schema is nested too deeply");
        self.report.error(error.limit(Limit::Nesting, self.limits));
    }

    /// Refuses a text that is too deep or too dense to parse. Returns a depth that its brackets
    /// don't exceed.
    pub(super) fn check_size(&mut self) -> Option<usize> {
        let source = self.source;
        // Counting is many times faster than following the nesting, and for most texts it will do.
        let brackets = match scan::count_brackets(&source.text) {
            count if count <= BRACKETS_PER_PIECE.min(self.max_brackets()) => Ok(count),
            _ => scan::depth(&source.text, self.max_brackets(), self.is_idl),
        };
        let brackets = brackets.map_err(|at| self.report_too_deep(self.range(at..at + 1))).ok()?;
        let parts = MIN_PARTS.max(self.limits.schema_size / SCHEMA_BYTES_PER_PART);
        if let Some(at) = scan::too_dense(&source.text, parts) {
            let message = format!("the schema has more than {parts} values, names and comments");
            let error = self.at(self.range(at..at + 1), message);
            self.report.error(error.limit(Limit::SchemaSize, self.limits));
            return None;
        }
        Some(brackets)
    }

    /// Parses `text` as `rule`, and hands the result to `read` unless it is beyond repair. The
    /// repairs that were made stay in `text`.
    pub(super) fn parse<T>(
        &mut self,
        rule: Rule,
        text: &mut Cow<'_, str>,
        read: impl FnOnce(&mut Self, Pairs<'_, Rule>) -> T,
    ) -> Option<T> {
        for _ in 0..MAX_REPAIRS {
            let error = match Grammar::parse(rule, text) {
                Ok(pairs) => return Some(read(self, pairs)),
                Err(error) => error,
            };
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let ErrorVariant::ParsingError { positives, .. } = error.variant else {
                let error =
                    Diagnostic::error("the schema is nested too deeply for this thread's stack");
                self.report.error(error.help("use a larger stack, or lower `Limits::nesting`"));
                return None;
            };
            self.last_syntax_error = Some(at);
            let (error, repair) = self.explain(text, at, &positives);
            self.report.error(error);
            let (at, replacement) = repair?;
            text.to_mut().replace_range(at..=at, replacement);
        }
        None
    }

    /// Reports the first fault of the declaration at `start`.
    pub(super) fn report_fault_of_declaration(&mut self, text: &str, start: usize) {
        if let Err(error) = Grammar::parse(Rule::declaration, &text[start..])
            && let InputLocation::Pos(at) = error.location
            && let ErrorVariant::ParsingError { positives, .. } = error.variant
            // After an unclosed quote, there is no telling strings from the rest.
            && self.unclosed_token(text, start).is_none()
        {
            self.report.error(self.explain(text, start + at, &positives).0);
        }
    }

    fn explain(&self, text: &str, at: usize, rules: &[Rule]) -> (Diagnostic, Option<Repair>) {
        if let Some(error) = self.unclosed_token(text, at) {
            return (error, None);
        }
        let token = token_at(text, at);
        let found = &text[token.clone()];
        let previous = scan::tokens(&text[..at]).last();
        if let (Some((Lexeme::Byte(b','), comma)), "}" | "]" | ")" | ";") = (&previous, found) {
            let error = self.at(self.range(comma.clone()), format!("a comma before `{found}`"));
            return (error.help("remove the comma").replace_with(""), Some((comma.start, " ")));
        }

        let found_text =
            if found.is_empty() { "the end of the text".to_owned() } else { quote(found) };
        let end = previous.map_or(0, |(_, range)| range.end);
        let starts_item = found.starts_with(|c: char| c.is_alphabetic() || "\"{[@`".contains(c));
        let missing =
            if rules.contains(&Rule::semicolon) && (starts_item || matches!(found, "}" | "")) {
                Some(";")
            } else {
                (rules.contains(&Rule::comma) && starts_item).then_some(",")
            };
        if let Some(missing) = missing.filter(|_| text[end..at].contains('\n')) {
            let message = format!("expected `{missing}`, found {found_text}");
            let label = format!("add `{missing}` here");
            let error = Diagnostic::error(message).mark(self.source, self.range(end..end), label);
            let has_room = text.as_bytes()[end].is_ascii_whitespace();
            return (error.replace_with(missing), has_room.then_some((end, missing)));
        }

        let span = self.range(if found.is_empty() { end..end } else { token });
        let error = self.at(span, format!("expected {}, found {found_text}", expectation(rules)));
        (self.advise(error, text, at, rules), None)
    }

    /// Reports a string or a comment that is not closed, which derails the parser far from its
    /// cause.
    fn unclosed_token(&self, text: &str, at: usize) -> Option<Diagnostic> {
        scan::lexemes(text).take_while(|(_, range)| range.start <= at).find_map(
            |(lexeme, range)| {
                let message = match lexeme {
                    Lexeme::OpenComment => "this comment has no closing `*/`",
                    Lexeme::OpenString => "this string has no closing quote",
                    Lexeme::String if text[range.clone()].contains('\n') => {
                        "this string has no closing quote on its line"
                    }
                    _ => return None,
                };
                Some(self.at(self.range(range), message))
            },
        )
    }

    fn advise(&self, error: Diagnostic, text: &str, at: usize, rules: &[Rule]) -> Diagnostic {
        let found = &text[token_at(text, at)];
        let wants_declaration =
            rules.iter().any(|rule| matches!(rule, Rule::declaration | Rule::k_record));
        match found {
            "" => match innermost_open_bracket(text) {
                Some(open) => error.mark(self.source, self.range(open), "this is never closed"),
                None => error,
            },
            "'" | "“" | "”" => error.help("strings take plain double quotes"),
            "{" if rules.contains(&Rule::semicolon) => error.help(
                "in IDL, a record or an enum is declared outside other records, and used by name",
            ),
            "{" if rules == [Rule::open_paren] => error.help(
                "this is read as a message; a type's declaration starts with `record`, `error` or `enum`",
            ),
            "#" => error.help("a comment starts with `//`"),
            ";" if wants_declaration => error.help("remove the `;`").replace_with(""),
            "namespace" | "schema" if wants_declaration => error.help(
                "a file starts with one `namespace` line, then one `schema` line, then the rest",
            ),
            _ if wants_declaration && names::primitive(found).is_some() => error.help(format!(
                "as a whole schema, write `\"{found}\"` in JSON or `schema {found};` in IDL"
            )),
            _ if wants_declaration => {
                let keywords = [
                    "protocol",
                    "namespace",
                    "schema",
                    "import",
                    "record",
                    "error",
                    "enum",
                    "fixed",
                ];
                error.did_you_mean(suggest(found, keywords).filter(|&keyword| keyword != found))
            }
            _ => match found.chars().next() {
                Some(c) if !c.is_ascii() && !c.is_alphanumeric() => {
                    error.help(format!("this is the character U+{:04X}", u32::from(c)))
                }
                _ => error,
            },
        }
    }
}

/// Returns the word, string or single character at `at`.
fn token_at(text: &str, at: usize) -> Range<usize> {
    let rest = &text[at..];
    let length = match rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()) {
        0 if rest.starts_with('"') => scan::lexemes(rest).next().map_or(0, |(_, range)| range.end),
        0 => rest.chars().next().map_or(0, char::len_utf8),
        word => word,
    };
    at..at + length
}

fn innermost_open_bracket(text: &str) -> Option<Range<usize>> {
    let mut open = Vec::new();
    for (lexeme, range) in scan::tokens(text) {
        match lexeme {
            Lexeme::Byte(b'{' | b'[' | b'<') => open.push(range),
            Lexeme::Byte(b'}' | b']' | b'>') => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

fn expectation(rules: &[Rule]) -> String {
    let mut phrases = Vec::new();
    for &rule in rules {
        let phrase = match rule {
            Rule::string | Rule::word if rules.contains(&Rule::object) => "a JSON value",
            Rule::json_file | Rule::json | Rule::object | Rule::list => "a JSON value",
            Rule::string => "a string in double quotes",
            Rule::word => "a number",
            Rule::name | Rule::variable if !rules.contains(&Rule::array) => "a name",
            Rule::full_type | Rule::array => "a type",
            Rule::protocol | Rule::k_protocol => "`protocol`",
            Rule::declaration | Rule::k_record | Rule::record => "`record`, `enum`, `fixed`",
            Rule::import | Rule::k_import => "`import`",
            Rule::import_kind => "`idl`, `protocol`, `schema`",
            Rule::field => "a field",
            Rule::symbol => "a symbol",
            Rule::message => "a message",
            Rule::parameter => "a parameter",
            Rule::k_oneway => "`oneway`",
            Rule::throws | Rule::k_throws => "`throws`",
            Rule::semicolon => "`;`",
            Rule::comma => "`,`",
            Rule::colon => "`:`",
            Rule::open_brace => "`{`",
            Rule::open_paren => "`(`",
            Rule::close_brace => "`}`",
            Rule::close_bracket => "`]`",
            Rule::close_paren => "`)`",
            Rule::close_angle => "`>`",
            // Optional parts, which are rarely what was meant.
            _ => continue,
        };
        for phrase in phrase.split(", ") {
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
    }
    match phrases.split_last() {
        None => "the end of the text".to_owned(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}
