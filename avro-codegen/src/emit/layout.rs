//! Spaces and line breaks for the hidden impls, chosen from their tokens alone.
//!
//! Those impls are three quarters of the generated code, and to parse them for prettyplease would
//! take most of the generator's time. The rules here suit the few forms that the emitter writes.
//! They only decide on white space, so any other form is at worst less pretty.

use std::fmt::Write;

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};

pub(super) const INDENT: &str = "    ";

/// A list goes on in a new line at its first comma beyond this column.
const WRAP_COLUMN: usize = 80;

/// The keywords that can stand before a bracket, a path or a prefix operator.
const KEYWORDS: &[&str] = &["as", "for", "if", "in", "let", "match", "mut", "return", "use"];

/// Returns the text of one item.
pub(super) fn lay_out(item: TokenStream) -> String {
    let mut page =
        Page { text: String::new(), line_start: 0, depth: 0, last: Last::Prefix, joined: None };
    page.sequence(item, true);
    page.text
}

struct Page {
    text: String,
    line_start: usize,
    /// How many blocks are open.
    depth: usize,
    last: Last,
    /// The last character, if it makes one token with the next, as in `::`, `=>` or `'a`.
    joined: Option<char>,
}

/// What was written last, which decides what stands before the next token.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// Such as `&`, `::` or an opening bracket: the next token touches it.
    Prefix,
    /// A name, a literal or a closing bracket: arguments and generics touch it.
    Operand,
    /// A keyword or an operator: a space follows.
    Separator,
    /// A comma in a list: a space follows, or a new line if this one is long.
    Comma,
    /// A closing brace in a block: a new line follows, unless the statement goes on.
    Block,
    /// The end of a line.
    Statement,
}

/// Where the tokens of one group stand.
struct Place {
    /// Whether the group has a line for each statement, field or arm.
    is_block: bool,
    open_generics: usize,
    is_in_closure_head: bool,
}

impl Place {
    /// Whether a comma or a semicolon here ends a line.
    fn ends_lines(&self) -> bool {
        self.is_block && self.open_generics == 0 && !self.is_in_closure_head
    }
}

impl Page {
    fn sequence(&mut self, tokens: TokenStream, is_block: bool) {
        let mut place = Place { is_block, open_generics: 0, is_in_closure_head: false };
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.group(group, is_block),
                TokenTree::Punct(punct) => self.punctuation(&punct, &mut place),
                word => self.word(&word),
            }
        }
    }

    /// Writes a name, a keyword or a literal.
    fn word(&mut self, word: &TokenTree) {
        let is_lifetime = self.joined == Some('\'');
        match word {
            TokenTree::Ident(ident) if self.last == Last::Block && ident == "else" => {
                self.text.push(' ');
            }
            _ => self.gap(true),
        }
        let start = self.text.len();
        write!(self.text, "{word}").expect("a string takes any text");
        let wants_space = is_lifetime || KEYWORDS.contains(&&self.text[start..]);
        self.last = if wants_space { Last::Separator } else { Last::Operand };
    }

    fn group(&mut self, group: Group, is_in_block: bool) {
        let (delimiter, tokens) = (group.delimiter(), group.stream());
        // The tokens then have one owner, and are not copied when they are taken.
        drop(group);
        let (open, close) = match delimiter {
            Delimiter::Brace => return self.block(tokens, is_in_block),
            Delimiter::None => return self.sequence(tokens, false),
            Delimiter::Parenthesis => ('(', ')'),
            Delimiter::Bracket => ('[', ']'),
        };
        let is_attribute = self.text.ends_with('#') && self.last == Last::Prefix;
        self.gap(false);
        self.text.push(open);
        self.last = Last::Prefix;
        self.sequence(tokens, false);
        self.text.push(close);
        self.joined = None;
        self.last = match (is_attribute, is_in_block) {
            (true, true) => Last::Statement,
            (true, false) => Last::Separator,
            (false, _) => Last::Operand,
        };
    }

    fn block(&mut self, tokens: TokenStream, is_in_block: bool) {
        self.gap(true);
        self.text.push('{');
        let start = self.text.len();
        self.last = Last::Statement;
        self.depth += 1;
        self.sequence(tokens, true);
        self.depth -= 1;
        match self.text[start..].trim_start() {
            "" => {}
            ".." => self.text.replace_range(start.., " .. "),
            _ => self.new_line(0),
        }
        self.text.push('}');
        self.last = if is_in_block { Last::Block } else { Last::Operand };
    }

    fn punctuation(&mut self, punct: &Punct, place: &mut Place) {
        let (character, is_joint) = (punct.as_char(), punct.spacing() == Spacing::Joint);
        let (joined, follows_operand) = (self.joined, self.last == Last::Operand);
        match character {
            _ if joined.is_some() || self.last == Last::Statement => self.gap(false),
            ',' | ';' | '.' | '?' | '>' => {}
            ':' if !is_joint => {}
            '|' if place.is_in_closure_head => {}
            ':' | '<' | '!' => self.gap(false),
            '=' if self.last == Last::Block => self.text.push(' '),
            _ => self.gap(true),
        }
        self.text.push(character);
        self.joined = is_joint.then_some(character);
        self.last = match (joined, character) {
            (Some(':'), ':') => Last::Prefix,
            (Some('-' | '='), '>') => Last::Separator,
            (_, ';' | ',') if place.ends_lines() => Last::Statement,
            (_, ',') if place.open_generics == 0 => Last::Comma,
            (_, '<') => {
                place.open_generics += 1;
                Last::Prefix
            }
            (_, '>') => {
                place.open_generics = place.open_generics.saturating_sub(1);
                Last::Operand
            }
            (_, '|') => {
                place.is_in_closure_head = !place.is_in_closure_head && !follows_operand;
                if place.is_in_closure_head { Last::Prefix } else { Last::Separator }
            }
            (_, '.' | '#' | '!') => Last::Prefix,
            (_, '&' | '*' | '-') if !follows_operand => Last::Prefix,
            (_, '?') => Last::Operand,
            _ => Last::Separator,
        };
    }

    /// Writes the white space before a token. Some tokens keep away from an operand, and others touch it.
    fn gap(&mut self, keeps_away: bool) {
        if self.joined.take().is_some() {
            return;
        }
        match self.last {
            Last::Statement | Last::Block => self.new_line(0),
            Last::Comma if self.text.len() > self.line_start + WRAP_COLUMN => self.new_line(1),
            Last::Comma | Last::Separator => self.text.push(' '),
            Last::Operand if keeps_away => self.text.push(' '),
            Last::Operand | Last::Prefix => {}
        }
    }

    fn new_line(&mut self, extra_depth: usize) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.extend(std::iter::repeat_n(INDENT, self.depth + extra_depth));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_that_the_emitter_writes_come_out_as_a_person_writes_them() {
        let source = r#"#[allow(unused, clippy::all)]
const _: () = {
    use ::avro_runtime::__private as _avro;
    const NOTE: Field<Nullable<String, 0>> = Field::new("a;b,{c}");
    impl<'de: 'a, 'a> DecodeAs<'de, Vec<&'a [u8]>> for Note<'a> {
        #[inline]
        fn read(&mut self, input: &mut Decoder<'de, '_>) -> Result<()> {
            let (first, second) = (&[-1, 2], input.part(#[inline] |out, at| !out.0));
            let visit = |left, right| *left = &mut right;
            if first.is_at(0) == second? {
                ::core::unreachable!();
            } else {}
            match (mode.branch(), &mut *self) {
                (0, Self::Text { .. }) => {
                    Ok(())
                }
                Self::Null { .. } => mode.body::<Long, _>(input),
            }
        }
    }
};"#;
        assert_eq!(lay_out(source.parse().unwrap()), source);
    }

    #[test]
    fn a_long_list_is_wrapped() {
        let text = lay_out(format!("f({});", "item, ".repeat(100)).parse().unwrap());
        assert!(text.lines().count() > 6 && text.lines().all(|line| line.len() < 90), "{text}");
    }

    #[test]
    fn other_operators_keep_their_meaning() {
        let source = "fn f() { a <= b && c >= d || e != f; g += h << 1 | i >> 2; j..=k; l - -m; }";
        let pretty = |text: &str| prettyplease::unparse(&syn::parse_file(text).unwrap());
        assert_eq!(pretty(&lay_out(source.parse().unwrap())), pretty(source));
    }
}
