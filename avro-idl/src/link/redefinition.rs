//! Names that are defined more than once, as self-contained files that share a type must do.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, Report};
use crate::ir::{Definition, Field, Json, Kind, Named, NamedId, Table, Type};
use crate::text::quote;

pub(super) fn check(table: &Table, repeats: &[(NamedId, Named)], report: &mut Report) {
    let mut seen = HashSet::new();
    for (id, again) in repeats {
        let first = &table[*id];
        let name = quote(first.name.full());
        let both = |message: String| {
            Diagnostic::error(message).label(table, again.span, "").label(
                table,
                first.span,
                "first defined here",
            )
        };
        let is_new_to_source =
            seen.insert((*id, again.span.source)) && first.span.source != again.span.source;
        if let Some(difference) = conflict(first, again) {
            report.error(both(format!("{name} has two different definitions")).help(difference));
        } else if let Some(part) = lesser_difference(first, again) {
            report.warn(
                both(format!("the definitions of {name} differ in {part}"))
                    .help("the first one is used"),
            );
        } else if !is_new_to_source {
            report.warn(
                both(format!("{name} is defined twice in one file"))
                    .help("refer to it by name the second time"),
            );
        }
    }
}

/// A difference for which Java refuses the second definition.
fn conflict(a: &Named, b: &Named) -> Option<String> {
    use Definition::{Enum, Fixed, Record};
    let difference = match (&a.definition, &b.definition) {
        (Record { fields: a, .. }, Record { fields: b, .. }) => field_conflict(a, b),
        (Enum { symbols: a, .. }, Enum { symbols: b, .. }) => {
            (a != b).then(|| "their symbols differ".to_owned())
        }
        (Fixed { size: a }, Fixed { size: b }) => {
            (a != b).then(|| format!("their sizes are {a} and {b}"))
        }
        _ => Some("they are different kinds of type".to_owned()),
    };
    difference.or_else(|| {
        (!same_members(&a.properties, &b.properties)).then(|| "their properties differ".to_owned())
    })
}

fn field_conflict(a: &[Field], b: &[Field]) -> Option<String> {
    for (a, b) in a.iter().zip(b) {
        let same_default = match (&a.default_json, &b.default_json) {
            (Some(a), Some(b)) => same_json(a, b),
            (a, b) => a == b,
        };
        let part = if a.name != b.name {
            return Some(format!(
                "the first has the field {} where the second has {}",
                quote(&a.name),
                quote(&b.name)
            ));
        } else if !same_type(&a.ty, &b.ty) {
            "type"
        } else if !same_default {
            "default"
        } else if a.order != b.order || !same_members(&a.properties, &b.properties) {
            "properties"
        } else {
            continue;
        };
        return Some(format!("they differ in the {part} of the field {}", quote(&a.name)));
    }
    let extra = a.get(b.len()).or(b.get(a.len()))?;
    Some(format!("only one has the field {}", quote(&extra.name)))
}

/// A difference that Java overlooks.
fn lesser_difference(a: &Named, b: &Named) -> Option<&'static str> {
    use Definition::{Enum, Record};
    let same_aliases = a.aliases == b.aliases
        && a.fields().iter().zip(b.fields()).all(|(a, b)| a.aliases == b.aliases);
    match (&a.definition, &b.definition) {
        (Enum { default: a, .. }, Enum { default: b, .. }) if a != b => Some("their default"),
        (Record { is_error: a, .. }, Record { is_error: b, .. }) if a != b => {
            Some("being an error")
        }
        _ => (!same_aliases).then_some("their aliases"),
    }
}

fn same_type(a: &Type, b: &Type) -> bool {
    same_members(&a.properties, &b.properties)
        && match (&a.kind, &b.kind) {
            (Kind::Array(a), Kind::Array(b)) | (Kind::Map(a), Kind::Map(b)) => same_type(a, b),
            (Kind::Union(a), Kind::Union(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_type(a, b))
            }
            (Kind::Named(a), Kind::Named(b)) => a == b,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
}

fn same_members(a: &[(String, Json)], b: &[(String, Json)]) -> bool {
    a.len() == b.len() && {
        let b: HashMap<_, _> = b.iter().map(|(key, value)| (key, value)).collect();
        a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same_json(a, b)))
    }
}

fn same_json(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b))
            if [a, b].iter().any(|text| text.contains(['.', 'e', 'E'])) =>
        {
            a.parse().map(f64::to_bits) == b.parse().map(f64::to_bits)
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(a, b))
        }
        (Json::Object(a), Json::Object(b)) => same_members(a, b),
        _ => a == b,
    }
}
