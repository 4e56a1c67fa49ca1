//! Whether the datums of one schema may go into a file of another, as they are.

use std::fmt;

use avro_idl::ir::{Definition, Kind, Named};

use crate::{Error, ErrorKind, Result, Schema};

/// Fails unless a datum of `other` has the same bytes and the same meaning under the `file`'s
/// schema. Docs, defaults, aliases and properties may differ; names and logical types may not.
pub(crate) fn check(file: &Schema, other: &Schema) -> Result<()> {
    let (ours, theirs) = (file.table(), other.table());
    let mut seen = vec![false; ours.named.len()];
    // Each pair has the record and the field that it is in. A list, since types may chain far.
    let mut pending = vec![(file.root_type(), other.root_type(), None)];
    while let Some((a, b, place)) = pending.pop() {
        let differ = |file: String, other: String| {
            let (file, other) = (file.escape_debug(), other.escape_debug());
            let why =
                format!("the schemas differ: the file has {file} where the new data has {other}");
            let error = Error::new(ErrorKind::Incompatible, why);
            Err(match place {
                Some((record, field)) => error.in_field(field).in_root(record),
                None => error,
            })
        };
        let is_alike =
            ours.branch_name(a) == theirs.branch_name(b) && ours.logical(a) == theirs.logical(b);
        match (&a.kind, &b.kind) {
            (Kind::Array(a), Kind::Array(b)) | (Kind::Map(a), Kind::Map(b)) => {
                pending.push((a, b, place));
            }
            (Kind::Union(a), Kind::Union(b)) if a.len() == b.len() => {
                pending.extend(a.iter().zip(b).map(|(a, b)| (a, b, place)));
            }
            (&Kind::Named(a), &Kind::Named(b)) if ours[a].name == theirs[b].name => {
                if std::mem::replace(&mut seen[a.0], true) {
                    continue;
                }
                let (a, b) = (&ours[a], &theirs[b]);
                if Outline::of(a) != Outline::of(b) {
                    return differ(Outline::of(a).to_string(), Outline::of(b).to_string());
                }
                let fields = a.fields().iter().zip(b.fields());
                pending
                    .extend(fields.map(|(x, y)| (&x.ty, &y.ty, Some((a.name.simple(), &*x.name)))));
            }
            (Kind::Named(_) | Kind::Union(_), _) | (_, Kind::Named(_)) => {
                return differ(ours.display(a), theirs.display(b));
            }
            _ if is_alike => {}
            _ => return differ(ours.display(a), theirs.display(b)),
        }
    }
    Ok(())
}

/// A named type without the types of its fields.
#[derive(PartialEq)]
struct Outline<'a> {
    keyword: &'static str,
    name: &'a str,
    members: Vec<String>,
}

impl<'a> Outline<'a> {
    fn of(named: &'a Named) -> Self {
        let (keyword, mut members) = match &named.definition {
            Definition::Record { fields, .. } => {
                ("record", fields.iter().map(|field| field.name.clone()).collect())
            }
            Definition::Enum { symbols, .. } => ("enum", symbols.clone()),
            Definition::Fixed { size } => ("fixed", vec![format!("{size} bytes")]),
        };
        members.extend(named.logical.map(|logical| logical.to_string()));
        Self { keyword, name: named.name.full(), members }
    }
}

impl fmt::Display for Outline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {{ {} }}", self.keyword, self.name, self.members.join(", "))
    }
}
