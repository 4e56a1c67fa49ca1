//! The layout of IDL. Each `out.token()` copies one mark of punctuation, which its comment shows.

use super::json;
use super::layout::Separator::{BlankLine, Line, Nothing, NothingOrLine, Space, SpaceOrLine};
use super::layout::{Layout, Separator};
use crate::syntax::tree::{Node, Rule};

/// Lays out the items of a file, a protocol or a record.
pub(super) fn items(out: &mut Layout<'_>, items: &[Node]) {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.gap(between(&items[index - 1], item));
        }
        node(out, item);
    }
}

/// Items of one kind may stand together, unless they have a body.
fn between(first: &Node, second: &Node) -> Separator {
    let kind = |item: &Node| match (item.rule, item.parts.last()) {
        (Rule::declaration, Some(body)) => body.rule,
        (Rule::main_schema, _) => Rule::namespace,
        (rule, _) => rule,
    };
    let has_body = matches!(kind(first), Rule::record | Rule::enumeration);
    if has_body || kind(first) != kind(second) { BlankLine } else { Line }
}

fn node(out: &mut Layout<'_>, this: &Node) {
    let (annotations, parts) = split_annotations(this);
    match this.rule {
        Rule::namespace | Rule::main_schema | Rule::import => {
            words(out, parts);
            out.token(); // ;
        }
        Rule::declaration => {
            each_followed_by(out, annotations, Line);
            words(out, parts);
        }
        Rule::protocol | Rule::record => {
            each_followed_by(out, annotations, Line);
            each_followed_by(out, &parts[..2], Space);
            out.open(Line, true);
            items(out, &parts[2..]);
            out.close(Line);
        }
        Rule::enumeration => enumeration(out, parts),
        Rule::fixed => {
            words(out, &parts[..2]);
            enclosed(out, &parts[2..]);
            out.token(); // ;
        }
        Rule::field | Rule::parameter => field(out, &parts[0], &parts[1..]),
        Rule::message => {
            each_followed_by(out, annotations, Line);
            message(out, parts);
        }
        Rule::throws => {
            each_followed_by(out, &parts[..1], Space);
            with_commas(out, &parts[1..], Space);
        }
        Rule::full_type | Rule::symbol => {
            each_followed_by(out, annotations, Space);
            each(out, parts);
        }
        Rule::array | Rule::map | Rule::decimal => {
            out.token(); // the keyword
            enclosed(out, parts);
        }
        Rule::union => {
            out.token(); // union
            out.gap(Space);
            list(out, parts, SpaceOrLine);
        }
        Rule::annotation => {
            out.token(); // @
            each(out, &parts[..1]);
            enclosed(out, &parts[1..]);
        }
        Rule::json => json::value(out),
        // A name, a keyword, a number, a string or `?`.
        _ => out.token(),
    }
}

fn split_annotations(node: &Node) -> (&[Node], &[Node]) {
    node.parts.split_at(node.parts.iter().take_while(|part| part.rule == Rule::annotation).count())
}

fn enumeration(out: &mut Layout<'_>, parts: &[Node]) {
    let (heading, rest) = parts.split_at(2);
    let (symbols, default) = rest.split_at(rest.partition_point(|part| part.rule == Rule::symbol));
    each_followed_by(out, heading, Space);
    list(out, symbols, SpaceOrLine);
    if let [default] = default {
        assignment(out, default);
        out.token(); // ;
    }
}

/// Lays out a field or a parameter. If it is too wide, its type's annotations go above it.
fn field(out: &mut Layout<'_>, ty: &Node, variables: &[Node]) {
    let (annotations, ty) = split_annotations(ty);
    out.start_group();
    each_followed_by(out, annotations, SpaceOrLine);
    each(out, ty);
    for (index, each_variable) in variables.iter().enumerate() {
        if index > 0 {
            out.token(); // ,
        }
        variable(out, each_variable);
    }
    if out.peek() == ";" {
        out.token();
    }
    out.end_group();
}

/// Lays out what follows a field's type. If it is too wide, each annotation gets a line.
fn variable(out: &mut Layout<'_>, variable: &Node) {
    let (annotations, parts) = split_annotations(variable);
    if annotations.is_empty() {
        out.gap(Space);
        each(out, &parts[..1]);
    } else {
        out.start_group();
        out.indent();
        out.gap(SpaceOrLine);
        each_followed_by(out, annotations, SpaceOrLine);
        each(out, &parts[..1]);
        out.dedent();
        out.end_group();
    }
    if let [_, default] = parts {
        assignment(out, default);
    }
}

fn message(out: &mut Layout<'_>, parts: &[Node]) {
    let (heading, rest) = parts.split_at(2);
    let count = rest.partition_point(|part| part.rule == Rule::parameter);
    words(out, heading);
    // The group is the whole message, so that what it throws counts towards its width.
    out.open(NothingOrLine, false);
    with_commas(out, &rest[..count], SpaceOrLine);
    out.close_bracket(NothingOrLine);
    if let [ending] = &rest[count..] {
        out.gap(Space);
        node(out, ending);
    }
    out.end_group();
    out.token(); // ;
}

fn assignment(out: &mut Layout<'_>, value: &Node) {
    out.gap(Space);
    out.token(); // =
    out.gap(Space);
    node(out, value);
}

/// Lays out items in brackets: all on one line, or else one on each.
fn list(out: &mut Layout<'_>, items: &[Node], padding: Separator) {
    out.open(padding, false);
    with_commas(out, items, SpaceOrLine);
    out.close(padding);
}

/// Lays out items in brackets that never break.
fn enclosed(out: &mut Layout<'_>, items: &[Node]) {
    out.token(); // ( or <
    out.gap(Nothing);
    with_commas(out, items, Space);
    out.token(); // ) or >
}

fn with_commas(out: &mut Layout<'_>, items: &[Node], after_comma: Separator) {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.token(); // ,
            out.gap(after_comma);
        }
        node(out, item);
    }
}

fn words(out: &mut Layout<'_>, nodes: &[Node]) {
    let (most, last) = nodes.split_at(nodes.len() - 1);
    each_followed_by(out, most, Space);
    each(out, last);
}

fn each(out: &mut Layout<'_>, nodes: &[Node]) {
    nodes.iter().for_each(|each| node(out, each));
}

fn each_followed_by(out: &mut Layout<'_>, nodes: &[Node], separator: Separator) {
    for each in nodes {
        node(out, each);
        out.gap(separator);
    }
}
