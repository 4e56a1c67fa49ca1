//! The routes of the registry's API.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde_json::value::RawValue;
use serde_json::{Value as Json, json};

use super::address::{escape, subject_path};
use super::apicurio;
use super::http::Http;
use super::references::link_stored;
use super::reply::{self, Registration, Stored, Version};
use super::rules::{Purpose, Rules};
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
/// | [`Unsupported`](ErrorKind::Unsupported) | a schema is not Avro, or has [`Rules`] that forbid its use |
/// | [`Limit`](ErrorKind::Limit) | a reply, or a schema with its references, is too large |
#[derive(Clone)]
pub struct Registry(Arc<Shared>);

struct Shared {
    http: Arc<Http>,
    settings: Settings,
    schemas: Cache<Schema>,
}

/// What may differ between clients that share their connections.
#[derive(Clone)]
pub(super) struct Settings {
    pub(super) rules: Rules,
    pub(super) normalize: bool,
    pub(super) purpose: Purpose,
    /// What is sent with each id, unless it is empty.
    pub(super) subject: String,
}

impl Registry {
    pub(super) fn with_http(http: Arc<Http>, settings: Settings) -> Self {
        Self(Arc::new(Shared { http, settings, schemas: Cache::new(DEFAULT_CAPACITY) }))
    }

    /// Returns a client that looks ids up as those of `subject`, such as `orders-value`.
    ///
    /// Give this to a decoder if the registry has contexts. Each context numbers its schemas by
    /// itself, and an id alone is taken to be of the default one. `:.eu:orders-value` is a subject
    /// in the context `.eu`, and `:.eu:` is just that context. For a plain subject, the registry
    /// finds the context.
    ///
    /// The new client shares the connections, but has a cache of its own.
    #[must_use]
    pub fn for_subject(&self, subject: &str) -> Self {
        self.with_settings(Settings { subject: subject.to_owned(), ..self.0.settings.clone() })
    }

    /// Returns a client that refuses each schema whose rules forbid writing with it.
    #[doc(hidden)]
    #[must_use]
    pub fn for_writing(&self) -> Self {
        self.with_settings(Settings { purpose: Purpose::Writing, ..self.0.settings.clone() })
    }

    fn with_settings(&self, settings: Settings) -> Self {
        Self::with_http(Arc::clone(&self.0.http), settings)
    }

    /// Makes `schema` the next version of `subject`, unless it is one of its versions already.
    pub fn register(&self, subject: &str, schema: &Schema) -> Result<Registration> {
        self.register_body(subject, &request(schema))
    }

    /// Finds `schema` among the versions of `subject`.
    pub fn lookup(&self, subject: &str, schema: &Schema) -> Result<Option<Registration>> {
        self.lookup_body(subject, &request(schema))
    }

    /// Returns the numbers of the versions of `subject`, oldest first.
    pub fn versions(&self, subject: &str) -> Result<Vec<u32>> {
        self.http().get(&format!("{}/versions", subject_path(subject)?), reply::version_numbers)
    }

    /// Returns one version of `subject`.
    pub fn version(&self, subject: &str, number: u32) -> Result<Version> {
        self.get_version(subject, number)
    }

    /// Returns the newest version of `subject`.
    pub fn latest(&self, subject: &str) -> Result<Version> {
        self.get_version(subject, "latest")
    }

    pub(super) fn register_body(&self, subject: &str, body: &Json) -> Result<Registration> {
        let path = format!("{}/versions{}", subject_path(subject)?, self.normalize_parameter('?'));
        self.http().post(&path, body, |reply| self.registration(reply))
    }

    pub(super) fn lookup_body(&self, subject: &str, body: &Json) -> Result<Option<Registration>> {
        let path = subject_path(subject)? + &self.normalize_parameter('?');
        if_known(self.http().post(&path, body, |reply| self.registration(reply)))
    }

    fn get_version(&self, subject: &str, version: impl Display) -> Result<Version> {
        let path = format!("{}/versions/{version}", subject_path(subject)?);
        self.http().get(&path, |reply| {
            let Registration { id, guid, .. } = self.registration(reply)?;
            let number = reply::version_number(reply)?;
            let schema = link_stored(self.http(), Stored::read(reply)?, subject)?;
            Ok(Version { number, id, guid, schema })
        })
    }

    fn get_by_id(&self, path: &str) -> Result<Schema> {
        self.http().get(path, |reply| {
            self.check_rules(reply)?;
            link_stored(self.http(), Stored::read(reply)?, &self.0.settings.subject)
        })
    }

    /// Reads a reply to a call by subject, whose rules concern only a producer.
    fn registration(&self, reply: &RawValue) -> Result<Registration> {
        if self.0.settings.purpose == Purpose::Writing {
            self.check_rules(reply)?;
        }
        Registration::read(reply)
    }

    fn check_rules(&self, reply: &RawValue) -> Result<()> {
        match self.0.settings {
            Settings { rules: Rules::Ignore, .. } => Ok(()),
            Settings { rules, purpose, .. } => rules.check(&reply::rule_set(reply)?, purpose),
        }
    }

    /// Returns the part of a query that asks for normalizing, after its `separator`.
    pub(super) fn normalize_parameter(&self, separator: char) -> String {
        if self.0.settings.normalize { format!("{separator}normalize=true") } else { String::new() }
    }

    pub(super) fn http(&self) -> &Http {
        &self.0.http
    }

    #[cfg(feature = "tokio")]
    pub(super) fn cached(&self, id: SchemaId) -> Option<Result<Schema>> {
        Some(self.0.schemas.get(id)?.map(|schema| schema.clone()))
    }
}

/// Looks a schema up by one of Confluent's or Apicurio's ids. Threads that ask for the same one
/// share one request.
impl SchemaSource for Registry {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        let in_apicurio = |registry: &Self, path: &str| apicurio::schema(registry.http(), path);
        // A registry's ids are Java's ints or longs, and it takes a larger number for a wrong route.
        let (path, fetch): (_, fn(&Self, &str) -> _) = match id {
            SchemaId::Id(id) if i32::try_from(id).is_ok() => match &*self.0.settings.subject {
                "" => (format!("/schemas/ids/{id}"), Self::get_by_id),
                subject => {
                    (format!("/schemas/ids/{id}?subject={}", escape(subject)), Self::get_by_id)
                }
            },
            SchemaId::Guid(guid) => (format!("/schemas/guids/{guid}"), Self::get_by_id),
            SchemaId::ApicurioGlobal(id) if i64::try_from(id).is_ok() => {
                (format!("/ids/globalIds/{id}"), in_apicurio)
            }
            SchemaId::ApicurioContent(id) if i64::try_from(id).is_ok() => {
                (format!("/ids/contentIds/{id}/"), in_apicurio)
            }
            _ => return Ok(None),
        };
        if_known(
            self.0.schemas.get_or_fetch(id, || fetch(self, &path)).map(|schema| schema.clone()),
        )
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let urls: Vec<_> = self.http().endpoints.iter().map(|endpoint| &*endpoint.base).collect();
        f.debug_struct("Registry").field("url", &urls.join(",")).finish_non_exhaustive()
    }
}

/// With no `schemaType` the schema is Avro, also to registries older than that field.
pub(super) fn request(schema: &Schema) -> Json {
    json!({ "schema": schema.to_json() })
}

pub(super) fn if_known<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::UnknownSchema => Ok(None),
        outcome => outcome.map(Some),
    }
}
