//! Problems and their fixes in words. No text grows with the size of a schema.

use super::budget::MAX_STEPS;
use super::mode::Direction::{self, Backward, Forward};
use super::node::Node;
use super::problem::Problem;
use super::rules::Sides;
use crate::field_ids::{self, FIELD_ID};
use crate::ir::{Definition, Kind, Logical, Name, Table, Type};
use crate::text::printable_name;

/// Returns the first few of `items`, and how many more there are.
pub(super) fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}

/// Describes `ty` as [`Table::display`] does, but in bounded length and with the kind of a named
/// type.
pub(super) fn describe(table: &Table, ty: &Type) -> String {
    fn brief(table: &Table, ty: &Type, depth: usize) -> String {
        match (&ty.kind, depth.checked_sub(1)) {
            (Kind::Array(items), Some(depth)) => format!("array<{}>", brief(table, items, depth)),
            (Kind::Map(values), Some(depth)) => format!("map<{}>", brief(table, values, depth)),
            (Kind::Union(branches), Some(depth)) => {
                let branches = branches.iter().map(|branch| brief(table, branch, depth));
                format!("union {{ {} }}", list(branches, 8))
            }
            _ => ty
                .logical
                .map_or_else(|| printable_name(table.branch_name(ty)), |ty| ty.to_string()),
        }
    }
    let text = brief(table, ty, 2);
    match (&ty.kind, ty.logical) {
        (Kind::Named(id), _) => match table[*id].definition {
            Definition::Record { .. } => format!("record `{text}`"),
            Definition::Enum { .. } => format!("enum `{text}`"),
            Definition::Fixed { .. } => format!("fixed `{text}`"),
        },
        (_, Some(_)) => format!("`{text}` on `{}`", table.branch_name(ty)),
        (_, None) => format!("`{text}`"),
    }
}

pub(super) fn at_path(path: &str, message: &str) -> String {
    if path.is_empty() { message.to_owned() } else { format!("{path}: {message}") }
}

/// Says what each side has where `problem` is.
pub(super) fn message(sides: Sides<'_>, node: &Node<'_>, problem: &Problem<'_>) -> String {
    let (writer, reader) =
        (describe(sides.writer, node.writer), describe(sides.reader, node.reader));
    match problem {
        Problem::Types if matches!(node.reader.kind, Kind::Union(_)) => {
            format!("the writer has {writer}, and the reader's {reader} has no branch for it")
        }
        Problem::Types | Problem::Names(..) => {
            format!("the writer has {writer}, and the reader has {reader}")
        }
        Problem::Sizes(written, read) => {
            format!("the writer's {writer} has size {written}, and the reader's has size {read}")
        }
        Problem::Logicals(written, read) => {
            let are_as_spelt = sides.writer.logical(node.writer) == Some(*written)
                && sides.reader.logical(node.reader) == Some(*read);
            let note = if are_as_spelt { "" } else { ", going by `adjust-to-utc`" };
            format!("the writer has `{written}`, and the reader has `{read}`{note}")
        }
        Problem::Ids(key, [written, read]) => {
            format!("the writer's {writer} has the `{key}` {written}, and the reader's has {read}")
        }
        Problem::InvalidId(field) => {
            format!("the `{FIELD_ID}` of the field `{}` is no `int`", printable_name(&field.name))
        }
        Problem::NoDefault(field) => format!(
            "the writer's {writer} has no field {}, and the reader has no {}default for it",
            match field_ids::id(&field.properties, FIELD_ID).filter(|_| sides.by_id) {
                Some(id) => format!("with the id {id}"),
                None => format!("`{}`", printable_name(&field.name)),
            },
            if field.default_json.is_some() { "valid " } else { "" },
        ),
        Problem::TwoSources { sources: [first, second], target } => {
            let [first, second, target] =
                [first, second, target].map(|field| printable_name(&field.name));
            format!(
                "the writer's fields `{first}` and `{second}` both match the reader's `{target}`"
            )
        }
        Problem::TwoTargets { source, targets: [first, second] } => {
            let [source, first, second] =
                [source, first, second].map(|field| printable_name(&field.name));
            format!(
                "the reader's fields `{first}` and `{second}` both match the writer's `{source}`"
            )
        }
        Problem::Symbols { missing, .. } => missing_symbols(missing, &reader),
        Problem::WiderDecimal(written, read) => format!(
            "the writer's `{written}` is read as `{read}`, which holds every value, but the \
             specification asks for the same precision and other readers may refuse it"
        ),
        Problem::RenamedField { dropped, added } => {
            let [dropped, added] = [dropped, added].map(|field| printable_name(&field.name));
            format!(
                "the writer's field `{dropped}` is dropped, and the reader's `{added}` always takes its default"
            )
        }
        Problem::RenamedSymbol { dropped, added } => format!(
            "the writer's symbol `{}` becomes the default of the reader's {reader}, not its new symbol `{}`",
            printable_name(dropped),
            printable_name(added)
        ),
        Problem::BytesAsString => {
            format!("the writer's {writer} is read as {reader}, which fails unless it is UTF-8")
        }
        Problem::PlainAsLogical(logical) => format!(
            "the writer's plain {writer} is read as `{logical}`, which {}",
            match logical {
                Logical::Decimal { .. } | Logical::BigDecimal | Logical::Uuid => {
                    "fails for a value that is not one"
                }
                _ => "is right only if that is what its values mean",
            }
        ),
        Problem::TwoBranches { source, targets } => {
            let [first, second] = targets.map(|branch| describe(sides.reader, branch));
            let source = describe(sides.writer, source);
            format!("the writer's {source} is read as {first}, though it also matches {second}")
        }
    }
}

pub(super) fn missing_symbols(symbols: &[&str], reader: &str) -> String {
    let noun = if symbols.len() == 1 { "symbol" } else { "symbols" };
    let symbols = list(symbols.iter().map(|symbol| format!("`{}`", printable_name(symbol))), 50);
    format!(
        "the writer has the {noun} {symbols}, which the reader's {reader} lacks, with no default"
    )
}

pub(super) fn too_large() -> String {
    format!(
        "the schemas take over {MAX_STEPS} steps to match: too many types or uses of an enum differ"
    )
}

/// Says what to do about `problem`. Only the new schema can be edited: backward it reads, forward
/// it writes.
pub(super) fn fix(
    sides: Sides<'_>,
    node: &Node<'_>,
    problem: &Problem<'_>,
    direction: Direction,
) -> Option<String> {
    let lacks_branch = matches!(node.reader.kind, Kind::Union(_));
    Some(match (problem, direction) {
        (Problem::Types, Backward) if lacks_branch => match node.writer.kind {
            Kind::Named(id) => format!(
                "add a branch for it or, if it was renamed, add the alias `{}` to its branch",
                printable_name(sides.writer[id].name.full())
            ),
            _ => "add a branch for it".into(),
        },
        (Problem::Types, Backward) if matches!(node.writer.kind, Kind::Null) => {
            "keep the type nullable".into()
        }
        (Problem::Types, Backward) => {
            "keep the old type, alone or in a union, or add a field with a new name and a default"
                .into()
        }
        (Problem::Types, Forward) => {
            "keep to the old type, and put other values in a field with a new name".into()
        }
        (Problem::Names(writer, reader), Backward) => {
            format!("if the type was renamed, add the alias `{}` to it", alias(writer, reader))
        }
        (Problem::Names(..), Forward) => {
            "keep the old name: an alias helps only the reader that has it".into()
        }
        (Problem::Sizes(..) | Problem::Logicals(..), _) => {
            "keep the old type, and add a field with a new name and a default for the new one"
                .into()
        }
        (Problem::NoDefault(field), Backward) => format!(
            "add a default to `{}` or, if it was renamed, add its old name as an alias",
            printable_name(&field.name)
        ),
        (Problem::NoDefault(field), Forward) => {
            format!("keep `{}` until every reader has a default for it", printable_name(&field.name))
        }
        (Problem::TwoSources { .. } | Problem::TwoTargets { .. }, Backward) => {
            "remove an alias, so that only one pair of fields matches".into()
        }
        (
            Problem::TwoSources { sources: [_, field], .. }
            | Problem::TwoTargets { source: field, .. },
            Forward,
        ) => {
            format!("give `{}` a name that the old schema has no alias for", printable_name(&field.name))
        }
        (Problem::Symbols { .. }, Backward) => {
            "keep every symbol, or add a default to the enum".into()
        }
        (Problem::Symbols { .. }, Forward) => {
            "add no symbol until every reader has a default for the enum".into()
        }
        (Problem::RenamedField { dropped, added }, Backward) => format!(
            "if the field was renamed, add the alias `{}` to `{}`", printable_name(&dropped.name), printable_name(&added.name)
        ),
        (Problem::RenamedField { .. }, Forward) => {
            "if the field was renamed, keep the old name: an alias helps only the reader that has it".into()
        }
        (Problem::RenamedSymbol { .. }, _) => {
            "if the symbol was renamed, keep the old name: a symbol can't have an alias".into()
        }
        (Problem::Ids(..) | Problem::InvalidId(_) | Problem::BytesAsString | Problem::WiderDecimal(..) | Problem::PlainAsLogical(_) | Problem::TwoBranches { .. }, _) => {
            return None;
        }
    })
}

/// Returns how `reader` must spell the alias `name`: one with no dot is taken to be in its own
/// namespace.
pub(super) fn alias(name: &Name, reader: &Name) -> String {
    let needs_dot = name.namespace().is_empty() && !reader.namespace().is_empty();
    format!("{}{}", if needs_dot { "." } else { "" }, printable_name(name.full()))
}
