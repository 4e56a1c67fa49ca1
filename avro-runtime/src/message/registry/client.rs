//! The routes of the registry's API.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use super::address::subject_path;
use super::http::Http;
use super::references;
use super::reply::{self, Registration, Stored, Verdict, Version};
use crate::message::cache::{Cache, DEFAULT_CAPACITY};
use crate::message::{SchemaId, SchemaSource};
use crate::{ErrorKind, Result, Schema};

/// A blocking client for one schema registry. Clones share its connections and its cache.
///
/// Schemas are cached by id. Whatever is asked by subject can change, and is asked each time.
///
/// # Errors
/// | kind | when |
/// | --- | --- |
/// | [`Unavailable`](ErrorKind::Unavailable) | every attempt met a time-out, a failed connection, or status 408, 429, 500, 502, 503 or 504 |
/// | [`Refused`](ErrorKind::Refused) | the credentials, the URL or the certificate are wrong |
/// | [`UnknownSchema`](ErrorKind::UnknownSchema) | the registry has no such subject, version or schema |
/// | [`Incompatible`](ErrorKind::Incompatible) | the subject's compatibility level forbids the schema |
/// | [`Schema`](ErrorKind::Schema) | a schema is invalid |
/// | [`Unsupported`](ErrorKind::Unsupported) | a schema is not Avro |
/// | [`Limit`](ErrorKind::Limit) | a reply, or a schema with its references, is too large |
#[derive(Clone)]
pub struct Registry(Arc<Shared>);

struct Shared {
    http: Http,
    schemas: Cache<Schema>,
}

impl Registry {
    pub(super) fn with_http(http: Http) -> Self {
        Self(Arc::new(Shared { http, schemas: Cache::new(DEFAULT_CAPACITY) }))
    }

    /// Makes `schema` the next version of `subject`, unless it is one of its versions already.
    pub fn register(&self, subject: &str, schema: &Schema) -> Result<Registration> {
        let path = format!("{}/versions", subject_path(subject)?);
        self.0.http.post(&path, &request(schema), Registration::read)
    }

    /// Finds `schema` among the versions of `subject`.
    pub fn lookup(&self, subject: &str, schema: &Schema) -> Result<Option<Registration>> {
        let path = subject_path(subject)?;
        if_known(self.0.http.post(&path, &request(schema), Registration::read))
    }

    /// Returns the numbers of the versions of `subject`, oldest first.
    pub fn versions(&self, subject: &str) -> Result<Vec<u32>> {
        self.0.http.get(&format!("{}/versions", subject_path(subject)?), reply::version_numbers)
    }

    /// Returns one version of `subject`.
    pub fn version(&self, subject: &str, number: u32) -> Result<Version> {
        self.get_version(subject, number)
    }

    /// Returns the newest version of `subject`.
    pub fn latest(&self, subject: &str) -> Result<Version> {
        self.get_version(subject, "latest")
    }

    /// Asks whether `schema` is compatible with the newest version of `subject`, at the subject's
    /// compatibility level. Nothing is registered.
    pub fn check_compatibility(&self, subject: &str, schema: &Schema) -> Result<Verdict> {
        let path = format!("/compatibility{}/versions/latest?verbose=true", subject_path(subject)?);
        self.0.http.post(&path, &request(schema), Verdict::read)
    }

    fn get_version(&self, subject: &str, version: impl Display) -> Result<Version> {
        let path = format!("{}/versions/{version}", subject_path(subject)?);
        self.0.http.get(&path, |reply| {
            let Registration { id, guid, .. } = Registration::read(reply)?;
            let number = reply::version_number(reply)?;
            Ok(Version { number, id, guid, schema: self.link(reply)? })
        })
    }

    fn link(&self, reply: &RawValue) -> Result<Schema> {
        references::link(&self.0.http, Stored::read(reply)?)
    }

    #[cfg(feature = "tokio")]
    pub(super) fn cached(&self, id: SchemaId) -> Option<Result<Schema>> {
        Some(self.0.schemas.get(id)?.map(|schema| schema.clone()))
    }
}

/// Looks a schema up by id or GUID. Threads that ask for the same one share one request.
impl SchemaSource for Registry {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        let path = match id {
            // A registry's ids are Java's ints, and it takes a larger number for a wrong route.
            SchemaId::Id(id) if i32::try_from(id).is_ok() => format!("/schemas/ids/{id}"),
            SchemaId::Guid(guid) => format!("/schemas/guids/{guid}"),
            SchemaId::Id(_) | SchemaId::Fingerprint(_) => return Ok(None),
        };
        let fetch = || self.0.http.get(&path, |reply| self.link(reply));
        if_known(self.0.schemas.get_or_fetch(id, fetch).map(|schema| schema.clone()))
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry").field("url", &self.0.http.base).finish_non_exhaustive()
    }
}

/// With no `schemaType` the schema is Avro, also to registries older than that field.
fn request(schema: &Schema) -> Json {
    json!({ "schema": schema.to_json() })
}

fn if_known<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::UnknownSchema => Ok(None),
        outcome => outcome.map(Some),
    }
}
