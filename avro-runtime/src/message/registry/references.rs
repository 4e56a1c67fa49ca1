//! A schema whose named types are defined under other subjects.

use std::collections::HashSet;

use super::address::subject_path;
use super::http::Http;
use super::reply::{Reference, Stored};
use crate::error::Limit;
use crate::{Error, ErrorKind, Result, Schema};

/// Each costs a request, so even small ones need a bound.
const MAX_REFERENCES: usize = 1000;

/// Parses `stored`, with all that it refers to, however indirectly. Each is fetched once, so a
/// cycle ends.
pub(super) fn link(http: &Http, stored: Stored) -> Result<Schema> {
    let mut texts = Vec::new();
    let mut size = stored.text.len();
    let (mut seen, mut pending) = (HashSet::new(), Vec::new());
    let mut found = stored.references;
    loop {
        pending.extend(found.into_iter().filter(|reference| seen.insert(reference.clone())));
        if seen.len() > MAX_REFERENCES {
            let why = format!("the schema refers to more than {MAX_REFERENCES} others");
            return Err(Error::new(ErrorKind::Schema, why));
        }
        let Some(reference) = pending.pop() else { break };
        let Stored { text, references } = fetch(http, &reference).map_err(broken)?;
        size += text.len() + references.iter().map(|next| next.subject.len()).sum::<usize>();
        if size > http.limits.schema_size {
            let error = Error::limit(Limit::SchemaSize).under(&http.limits);
            return Err(error.context("with its references"));
        }
        texts.push(text);
        found = references;
    }
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();
    Ok(Schema::parse_with_references(&stored.text, &texts, &http.limits)?)
}

fn fetch(http: &Http, Reference { subject, version }: &Reference) -> Result<Stored> {
    let subject = subject_path(subject).map_err(|why| Error::new(ErrorKind::Schema, why))?;
    // Old messages outlive the soft deletion of what their schema refers to.
    http.get(&format!("{subject}/versions/{version}?deleted=true"), Stored::read)
}

fn broken(error: Error) -> Error {
    match error.kind() {
        // The schema that was asked for does exist.
        ErrorKind::UnknownSchema => Error::new(ErrorKind::Schema, error),
        _ => error,
    }
    .context("following a reference")
}
