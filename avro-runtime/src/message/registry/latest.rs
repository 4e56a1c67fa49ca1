//! Writes records under a subject's newest version, which need not be their own schema.

use std::collections::HashSet;
use std::sync::Arc;

use avro_idl::ir::{Definition, Kind, Named, Type};

use crate::message::SchemaId;
use crate::message::layout::{Layout, Prefix, branches};
use crate::schema::Sameness;
use crate::{Error, ErrorKind, Limits, ResolveOptions, Result, Schema, value};

/// Returns how to write records of the schema `own` as datums of `latest`, whose id is `id`.
pub(super) fn layout(
    own: &Schema,
    latest: &Schema,
    id: SchemaId,
    limits: Limits,
) -> Result<Layout> {
    match own.is_same(latest, Sameness::Meaning) {
        true => Ok(Layout::whole(own, id)),
        false => Layout::per_branch(own, |own| prefix(own, latest, id, limits)),
    }
}

/// Does what [`layout`] does, for a schema that is no union.
pub(super) fn prefix(
    own: &Schema,
    latest: &Schema,
    id: SchemaId,
    limits: Limits,
) -> Result<Prefix> {
    let prefix = Prefix::new(latest, id);
    let is_own = |other: &Schema| own.is_same(other, Sameness::Meaning);
    if is_own(latest) {
        return Ok(prefix);
    }
    if let branch @ Some(_) = branches(latest).and_then(|all| all.iter().position(is_own)) {
        return Ok(Prefix { branch, ..prefix });
    }
    check_nothing_is_lost(own, latest)?;
    let reader = value::Reader::resolving(own, latest, ResolveOptions::new().limits(limits))?;
    Ok(Prefix { conversion: Some(reader), ..prefix })
}

/// Fails if some value of `own` would change when it is resolved to `latest`. Resolution allows
/// more than this: it drops fields, rounds numbers, and replaces symbols by a default.
fn check_nothing_is_lost(own: &Schema, latest: &Schema) -> Result<()> {
    let (ours, theirs) = (&**own.table(), &**latest.table());
    let mut seen = HashSet::new();
    let mut pending = vec![(own.root_type(), latest.root_type(), Arc::<str>::from("the datum"))];
    while let Some((from, to, place)) = pending.pop() {
        for from in from.branches() {
            let lost = || {
                let (from, to) = (ours.display(from), theirs.display(to));
                loss(format!("{place} is `{to}` there, which can't hold every `{from}`"))
            };
            let is_same = |to: &&Type| ours.branch_name(from) == theirs.branch_name(to);
            let to = match to.branches().iter().find(is_same) {
                Some(same) => same,
                None => widened(from, to).ok_or_else(lost)?,
            };
            if ours.logical(from) != theirs.logical(to) {
                return Err(lost());
            }
            match (&from.kind, &to.kind) {
                (Kind::Array(from), Kind::Array(to)) | (Kind::Map(from), Kind::Map(to)) => {
                    pending.push((from, to, Arc::clone(&place)));
                }
                (&Kind::Named(from), &Kind::Named(to)) if seen.insert((from, to)) => {
                    pending.extend(field_pairs(&ours[from], &theirs[to])?);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// Returns the first number among the branches of `to` that `from` is promoted to, if that holds
/// each of its values exactly.
fn widened<'t>(from: &Type, to: &'t Type) -> Option<&'t Type> {
    let is_promotion = |to: &&Type| {
        matches!(
            (&from.kind, &to.kind),
            (Kind::Int, Kind::Long | Kind::Float) | (Kind::Int | Kind::Float, Kind::Double)
        )
    };
    to.branches().iter().find(is_promotion).filter(|to| !matches!(to.kind, Kind::Float))
}

/// Checks that `to` has each symbol and each field of `from`, and returns the types of those fields.
fn field_pairs<'t>(from: &'t Named, to: &'t Named) -> Result<Vec<(&'t Type, &'t Type, Arc<str>)>> {
    let name = from.name.simple();
    if let (Definition::Enum { symbols: ours, .. }, Definition::Enum { symbols: theirs, .. }) =
        (&from.definition, &to.definition)
        && let Some(symbol) = ours.iter().find(|symbol| !theirs.contains(symbol))
    {
        return Err(loss(format!("`{name}` has no symbol `{symbol}` there")));
    }
    let pairs = from.fields().iter().map(|ours| {
        let place = format!("`{name}.{}`", ours.name);
        let same = to.fields().iter().find(|theirs| theirs.name == ours.name);
        match same.or_else(|| to.fields().iter().find(|field| field.aliases.contains(&ours.name))) {
            Some(theirs) => Ok((&ours.ty, &theirs.ty, place.into())),
            None => Err(loss(format!("there is no field {place} there"))),
        }
    });
    pairs.collect()
}

fn loss(why: String) -> Error {
    Error::new(ErrorKind::Incompatible, avro_idl::printable(&why))
}
