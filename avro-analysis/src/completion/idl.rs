//! What is wanted at a place in IDL.

use avro_idl::outline::DeclarationKind;

use super::{ORDERS, Wanted};
use crate::file::File;
use crate::tokens::indentation_before;

const FILE_KEYWORDS: &[&str] = &["namespace", "schema", "protocol"];
const ITEM_KEYWORDS: &[&str] = &["record", "enum", "fixed", "error", "import"];
const ANNOTATIONS: &[&str] =
    &["aliases", "logicalType", "namespace", "order", "precision", "scale"];

/// What a pair of brackets holds.
#[derive(Clone, Copy, PartialEq)]
enum Inside<'a> {
    File,
    Protocol,
    Record,
    /// The types of a union, an array or a map, or the parameters of a message.
    Types,
    Annotation(&'a str),
    Other,
}

pub(super) fn wanted<'a>(file: &'a File, tokens: &[&'a str], offset: usize) -> Vec<Wanted<'a>> {
    use Wanted::*;
    let (inside, item) = innermost(tokens);
    let starts_line = indentation_before(file.as_str(), offset).is_some();
    match (inside, &item[..]) {
        (_, [.., "@"]) => vec![Keywords(ANNOTATIONS)],
        (Inside::Annotation("logicalType"), []) => vec![LogicalTypes],
        (Inside::Annotation("order"), []) => vec![Strings(ORDERS)],
        (Inside::Annotation(_) | Inside::Other, _) => Vec::new(),
        (_, ["import"]) => vec![Keywords(&["idl", "protocol", "schema"])],
        (_, ["import", _]) => vec![Files],
        (_, ["="]) => {
            let enums = file.declarations().filter(|it| it.kind == DeclarationKind::Enum);
            Vec::from_iter(
                enums.rev().find(|it| it.range.start < offset).map(|it| Symbols(it, false)),
            )
        }
        (_, [ty @ .., _, "="]) => {
            let defaults = ty.iter().map(|&word| match word {
                "null" | "?" => Keywords(&["null"]),
                "boolean" => Keywords(&["true", "false"]),
                _ => SymbolsOfWord(word),
            });
            defaults.collect()
        }
        (Inside::File, []) => vec![Keywords(ITEM_KEYWORDS), Keywords(FILE_KEYWORDS)],
        (Inside::Protocol, []) => {
            vec![Keywords(ITEM_KEYWORDS), Keywords(&["void"]), BuiltInTypes, NamedTypes]
        }
        (Inside::Protocol, [.., ")"]) => vec![Keywords(&["throws", "oneway"])],
        (Inside::Protocol, item) if item.contains(&"throws") => vec![NamedTypes],
        (Inside::Record | Inside::Types, []) | (Inside::File, ["schema"]) => {
            vec![BuiltInTypes, NamedTypes]
        }
        // The field on the line above lacks its `;`.
        (Inside::Record, [_, _, ..]) if starts_line => vec![BuiltInTypes, NamedTypes],
        _ => Vec::new(),
    }
}

/// Returns what the innermost open bracket holds, and the tokens of the item that has been started
/// there, without its annotations.
fn innermost<'a>(tokens: &[&'a str]) -> (Inside<'a>, Vec<&'a str>) {
    let (mut inside, mut item) = (Inside::File, Vec::new());
    let mut outer: Vec<(Inside<'a>, Vec<&'a str>)> = Vec::new();
    for &token in tokens {
        match token {
            "{" | "(" | "<" | "[" => {
                let opened = match (&item[..], token) {
                    ([.., "@", name], "(") => Inside::Annotation(name),
                    ([.., "record" | "error", _], "{") => Inside::Record,
                    ([.., "protocol", _], "{") => Inside::Protocol,
                    ([.., "union"], "{") | (_, "<") => Inside::Types,
                    (["fixed", _] | [.., "decimal"], "(") => Inside::Other,
                    (_, "(") => Inside::Types,
                    _ => Inside::Other,
                };
                outer.push((std::mem::replace(&mut inside, opened), std::mem::take(&mut item)));
            }
            "}" | ")" | ">" | "]" => {
                let (closed, last) = (inside, std::mem::take(&mut item));
                (inside, item) = outer.pop().unwrap_or((Inside::File, Vec::new()));
                match closed {
                    Inside::Annotation(_) => item.truncate(item.len() - 2),
                    Inside::Record | Inside::Protocol => item.clear(),
                    _ if matches!(item[..], [.., "enum", _]) => item.clear(),
                    // The branches of a union tell which defaults it can have.
                    Inside::Types if token == "}" => item.extend(last),
                    _ => item.push(token),
                }
            }
            ";" => {
                // No bracket inside an item is still open at its end.
                while !matches!(inside, Inside::Protocol | Inside::Record)
                    && let Some((around, _)) = outer.pop()
                {
                    inside = around;
                }
                item.clear();
            }
            _ => item.push(token),
        }
    }
    if inside == Inside::Types {
        item.drain(..item.iter().rposition(|&token| token == ",").map_or(0, |comma| comma + 1));
    }
    (inside, item)
}
