//! Rust identifiers for Avro names.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};
use unicode_security::{GeneralSecurityProfile, is_potential_mixed_script_confusable_char};

/// Of every edition. They are written `r#type`.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// These have no raw form, and are written `self_`.
const PATH_KEYWORDS: &[&str] = &["Self", "crate", "self", "super"];

/// The name of a field or a module.
pub(crate) fn snake(name: &str) -> String {
    legal(&name.to_snake_case(), "unnamed")
}

/// The name of a type or a variant.
pub(crate) fn camel(name: &str) -> String {
    legal(&name.to_upper_camel_case(), "Unnamed")
}

pub(crate) fn ident(name: &str) -> Ident {
    if KEYWORDS.contains(&name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

fn legal(name: &str, fallback: &str) -> String {
    let name = if name.is_ascii() { name.to_owned() } else { without_lookalikes(name) };
    match name.chars().next() {
        None => fallback.to_owned(),
        Some(first) if !unicode_ident::is_xid_start(first) => format!("_{name}"),
        _ if PATH_KEYWORDS.contains(&&*name) => format!("{name}_"),
        _ => name,
    }
}

/// Spells as `u0430` the characters that rustc warns of, since only the crate's root could allow
/// them: uncommon ones, and those of a name that could pass for one in another script.
fn without_lookalikes(name: &str) -> String {
    let is_latin = |c: char| c < '\u{250}';
    let mut foreign = name.chars().filter(|&c| !is_latin(c) && c.identifier_allowed());
    let is_lookalike = foreign.all(is_potential_mixed_script_confusable_char);
    let spell = |c: char| {
        if c.is_ascii() || c.identifier_allowed() && (is_latin(c) || !is_lookalike) {
            c.to_string()
        } else {
            format!("u{:04x}", u32::from(c))
        }
    };
    name.chars().map(spell).collect()
}

/// The names that are taken in a module, a struct or an enum.
///
/// The first to ask for a name keeps it, so what is added later renames nothing.
#[derive(Default)]
pub(crate) struct Scope {
    taken: HashSet<String>,
    /// For a name that was asked for twice, the last number tried.
    numbers: HashMap<String, usize>,
}

impl Scope {
    pub(crate) fn contains(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// `name` if it is free, or else `name_2` or `Name2`, and so on.
    pub(crate) fn claim(&mut self, name: String) -> String {
        let separator = if name.contains(char::is_uppercase) { "" } else { "_" };
        let mut candidate = name.clone();
        while !self.taken.insert(candidate.clone()) {
            let number = self.numbers.entry(name.clone()).or_insert(1);
            *number += 1;
            candidate = format!("{}{separator}{number}", name.trim_end_matches('_'));
        }
        candidate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_an_identifier() {
        let cases = [
            ("userName", "user_name", "UserName"),
            ("HTTP_STATUS", "http_status", "HttpStatus"),
            ("type", "r#type", "Type"),
            ("gen", "r#gen", "Gen"),
            ("self", "self_", "Self_"),
            ("_", "unnamed", "Unnamed"),
            ("_1", "_1", "_1"),
            ("my-org", "my_org", "MyOrg"),
            ("Größe", "größe", "Größe"),
            ("名前", "名前", "名前"),
            ("µs", "u00b5s", "u039cs"),
            ("сор", "u0441u043eu0440", "u0421u043eu0440"),
        ];
        for (name, field, ty) in cases {
            assert_eq!(ident(&snake(name)).to_string(), field);
            assert_eq!(ident(&camel(name)).to_string(), ty);
        }
    }

    #[test]
    fn any_character_may_start_or_continue_a_name() {
        for name in ('\0'..='\u{3400}').flat_map(|c| [format!("{c}"), format!("名{c}")]) {
            for legal in [snake(&name), camel(&name)] {
                assert!(syn::parse_str::<Ident>(&legal).is_ok(), "{name:?} gives {legal:?}");
            }
        }
    }

    #[test]
    fn a_later_name_never_displaces_an_earlier_one() {
        let mut scope = Scope::default();
        let claimed = ["a", "a", "a_2", "a", "B", "B"].map(|name| scope.claim(name.into()));
        assert_eq!(claimed, ["a", "a_2", "a_2_2", "a_3", "B", "B2"]);
    }
}
