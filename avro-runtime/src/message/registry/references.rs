//! Reads a schema whose named types are defined by other schemas of the registry.

use std::collections::HashSet;

use super::address::{in_context_of, subject_path};
use super::http::Http;
use super::reply::{self, Stored};
use crate::error::Limit;
use crate::{Error, ErrorKind, Limits, Result, Schema};

/// Each costs a request, so even small ones need a bound.
pub(super) const MAX_REFERENCES: usize = 1000;

/// The text of a schema, and where the types that it only names are defined.
pub(super) struct Document {
    pub(super) text: String,
    pub(super) references: Vec<Reference>,
}

pub(super) struct Reference {
    /// What the schema that holds it calls it, which as a rule is the type's full name.
    pub(super) name: String,
    /// The route that has the definition.
    pub(super) path: String,
    /// The subject that has it, with its context.
    pub(super) subject: String,
}

/// Parses a schema of Confluent's API that was asked for under `subject`, with all that it refers
/// to.
pub(super) fn link_stored(http: &Http, stored: Stored, subject: &str) -> Result<Schema> {
    link(document(stored, subject)?, &http.limits, |reference| {
        document(http.get(&reference.path, Stored::read)?, &reference.subject)
    })
}

fn document(stored: Stored, asked_for: &str) -> Result<Document> {
    // A registry may find a plain subject in another context, and then says so.
    let holder = in_context_of(asked_for, stored.subject.as_deref().unwrap_or(asked_for));
    let locate = |reply::Reference { name, subject, version }| {
        let subject = in_context_of(&holder, &subject);
        let path = subject_path(&subject).map_err(|why| Error::new(ErrorKind::Schema, why))?;
        // Old messages outlive the soft deletion of what their schema refers to.
        let path = format!("{path}/versions/{version}?deleted=true");
        Ok(Reference { name: name.unwrap_or_else(|| path.clone()), path, subject })
    };
    let references = stored.references.into_iter().map(locate).collect::<Result<_>>()?;
    Ok(Document { text: stored.text, references })
}

/// Parses `root`, with all that it refers to, however indirectly.
///
/// As in Confluent's registry, the references are walked depth first, and the first of each name
/// wins. That settles which version of a type is meant where two are reached, and ends a cycle.
pub(super) fn link(
    root: Document,
    limits: &Limits,
    fetch: impl Fn(&Reference) -> Result<Document>,
) -> Result<Schema> {
    let (mut texts, mut size) = (Vec::new(), root.text.len());
    let (mut met, mut fetched) = (HashSet::new(), HashSet::new());
    let (mut pending, mut found) = (Vec::new(), root.references);
    loop {
        met.extend(found.iter().map(|reference| reference.name.clone()));
        if met.len() > MAX_REFERENCES {
            return Err(too_many());
        }
        pending.extend(found.into_iter().rev());
        let mut unvisited = std::iter::from_fn(|| pending.pop());
        let Some(next) = unvisited.find(|next| fetched.insert(next.name.clone())) else { break };
        let Document { text, references } = fetch(&next).map_err(broken)?;
        size += text.len();
        size += references.iter().map(|next| next.name.len() + next.subject.len()).sum::<usize>();
        if size > limits.schema_size {
            let error = Error::limit(Limit::SchemaSize).under(limits);
            return Err(error.context("with its references"));
        }
        texts.push(text);
        found = references;
    }
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    Ok(Schema::parse_with_references(&root.text, &texts, limits)?)
}

pub(super) fn too_many() -> Error {
    let why = format!("the schema refers to more than {MAX_REFERENCES} others");
    Error::new(ErrorKind::Schema, why)
}

fn broken(error: Error) -> Error {
    match error.kind() {
        // The schema that was asked for does exist.
        ErrorKind::UnknownSchema => Error::new(ErrorKind::Schema, error),
        _ => error,
    }
    .context("following a reference")
}
