//! Which definition each reference means, and what to say if there is none.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{NamedId, Table};
use crate::logical::{self, Row};
use crate::names::{PRIMITIVES, is_name};
use crate::syntax::{Reference, Uses, null_namespace_warning};
use crate::text::{quote, suggest};

/// How many pairs of bytes are compared, in all, to find what unknown names were meant to be.
const COMPARISONS: usize = 30_000_000;

pub(super) fn resolve(
    table: &Table,
    ids: &HashMap<String, NamedId>,
    uses: &Uses,
    incomplete: &HashSet<usize>,
    report: &mut Report,
) -> Vec<Option<NamedId>> {
    let names = table.named.iter().map(|named| named.name.full()).chain(PRIMITIVES);
    let name_bytes: usize = names.map(str::len).sum();
    let mut comparisons = 0_usize;
    let resolve_one = |reference: &Reference| {
        let Reference { name, span, .. } = reference;
        if let Some(&id) = ids.get(name.full()) {
            if reference.is_early && table[id].span.source == span.source {
                let warning = Diagnostic::error(format!(
                    "{} is used before its definition",
                    quote(name.full())
                ))
                .label(table, *span, "")
                .label(table, table[id].span, "defined here")
                .help(
                    "Java accepts this, but the specification puts the definition at the first use",
                );
                report.warn(warning);
            }
            return Some(id);
        }
        if let Some(&id) = ids.get(name.simple()).filter(|_| reference.is_short) {
            report.warn(null_namespace_warning(&table.sources[span.source], name, *span));
            return Some(id);
        }
        if !uses.unreadable.contains(name.simple()) {
            let may_search = comparisons < COMPARISONS;
            let cost = name_bytes.saturating_mul(name.simple().len().max(1));
            comparisons = comparisons.saturating_add(cost);
            let advice = advice(reference).or_else(|| {
                let near = may_search.then(|| near_name(table, reference))??;
                Some(Advice::Name(near))
            });
            // The type may well be in the file that could not be imported.
            if advice.is_some() || !incomplete.contains(&span.source) {
                let written = if reference.is_short { name.simple() } else { name.full() };
                let error = Diagnostic::error(format!("unknown type {}", quote(written)))
                    .label(table, *span, "");
                report.error(match advice {
                    Some(Advice::Name(meant)) => error.did_you_mean(Some(meant)),
                    Some(Advice::Help(help)) => error.help(help),
                    None => error
                        .help(format!("define {}, or add the file that does", quote(name.full()))),
                });
            }
        }
        None
    };
    uses.references.iter().map(resolve_one).collect()
}

enum Advice<'a> {
    /// What to write instead.
    Name(&'a str),
    Help(String),
}

/// Returns help for a word that people bring from other languages, or from the other format.
fn advice(reference: &Reference) -> Option<Advice<'static>> {
    let word = Some(reference.name.simple()).filter(|_| reference.is_short)?;
    let meant = match (word, reference.is_idl) {
        ("integer" | "Integer" | "int32" | "i32" | "short", _) => "int",
        ("int64" | "i64" | "bigint", _) => "long",
        ("bool", _) => "boolean",
        ("str" | "text" | "varchar", _) => "string",
        ("binary" | "byte", _) => "bytes",
        ("number" | "float64" | "f64", _) => "double",
        ("timestamp" | "datetime", true) => "timestamp_ms",
        ("time", true) => "time_ms",
        ("void", true) => "null",
        ("decimal", true) => "decimal(precision, scale)",
        ("array" | "list", true) => "array<T>",
        ("map", true) => "map<T>",
        ("array" | "map" | "record" | "enum" | "fixed", false) => {
            return Some(Advice::Help(format!(
                r#"this kind of type is an object of its own: `"type": {{"type": "{word}", ...}}`"#
            )));
        }
        ("union", false) => {
            let help = r#"a union is an array of its branches: `["null", "string"]`"#;
            return Some(Advice::Help(help.to_owned()));
        }
        (_, false) if Row::named(word).is_some() => {
            return Some(Advice::Help(format!(
                r#"a logical type annotates another: `{{"type": ..., "logicalType": "{word}"}}`"#
            )));
        }
        _ => return None,
    };
    Some(match is_name(meant) {
        true => Advice::Name(meant),
        false => Advice::Help(format!("did you mean `{meant}`?")),
    })
}

fn near_name<'a>(table: &'a Table, reference: &Reference) -> Option<&'a str> {
    let wanted = &reference.name;
    let names = || table.named.iter().map(|named| &named.name);
    let keywords = logical::idl_keywords().filter(|_| reference.is_idl);
    let built_in = PRIMITIVES.into_iter().chain(keywords).filter(|_| reference.is_short);
    let simple = suggest(wanted.simple(), names().map(|name| name.simple()).chain(built_in))?;
    let best = names()
        .filter(|name| name.simple() == simple)
        .min_by_key(|name| name.namespace() != wanted.namespace());
    Some(match best {
        Some(name) if !reference.is_short || name.namespace() != wanted.namespace() => name.full(),
        _ => simple,
    })
}
