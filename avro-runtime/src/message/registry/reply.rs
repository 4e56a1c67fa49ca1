//! What a registry answers.

use serde_json::Value as Json;
use uuid::Uuid;

use super::http::not_a_registry;
use crate::error::excerpt;
use crate::{Error, ErrorKind, Result, Schema};

/// What a registry calls a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Registration {
    /// The schema's id.
    pub id: u32,
    /// The schema's GUID. Older registries give none.
    pub guid: Option<Uuid>,
    /// Its version under the subject. Older registries leave it out of the answer to `register`.
    pub version: Option<u32>,
}

/// One version of a subject.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Version {
    /// The version's number, from 1.
    pub number: u32,
    /// The schema's id.
    pub id: u32,
    /// The schema's GUID. Older registries give none.
    pub guid: Option<Uuid>,
    /// The schema, with all that it refers to.
    pub schema: Schema,
}

/// The outcome of a registry's compatibility check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the subject's compatibility level allows the schema.
    pub is_compatible: bool,
    /// Why not, in the registry's own words, which are not escaped.
    pub messages: Vec<String>,
}

/// A schema as the registry holds it.
pub(super) struct Stored {
    pub(super) text: String,
    pub(super) references: Vec<Reference>,
}

/// A version of a subject that defines a named type for another schema.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Reference {
    pub(super) subject: String,
    /// -1 stands for the latest.
    pub(super) version: i64,
}

impl Registration {
    pub(super) fn read(reply: &Json) -> Result<Self> {
        Ok(Self {
            id: required(reply, "id", number)?,
            guid: optional(reply, "guid", |guid| guid.as_str()?.parse().ok())?,
            version: number(&reply["version"]),
        })
    }
}

impl Verdict {
    pub(super) fn read(reply: Json) -> Result<Self> {
        let messages = optional(&reply, "messages", |list| each(list, text))?.unwrap_or_default();
        Ok(Self { is_compatible: required(&reply, "is_compatible", Json::as_bool)?, messages })
    }
}

impl Stored {
    pub(super) fn read(reply: &Json) -> Result<Self> {
        // The registry leaves the type out for Avro.
        if let Some(kind) = optional(reply, "schemaType", text)?.filter(|kind| kind != "AVRO") {
            let why = format!("the schema's type is {}, not Avro", excerpt(&kind));
            return Err(Error::new(ErrorKind::Unsupported, why));
        }
        let references = optional(reply, "references", |list| each(list, Reference::read))?;
        Ok(Self {
            text: required(reply, "schema", text)?,
            references: references.unwrap_or_default(),
        })
    }
}

impl Reference {
    fn read(json: &Json) -> Option<Self> {
        Some(Self { subject: text(&json["subject"])?, version: json["version"].as_i64()? })
    }
}

pub(super) fn version_numbers(reply: Json) -> Result<Vec<u32>> {
    let mut numbers =
        each(&reply, number).ok_or_else(|| not_a_registry("is not a list of versions"))?;
    numbers.sort_unstable();
    Ok(numbers)
}

pub(super) fn required<T>(reply: &Json, key: &str, read: impl Fn(&Json) -> Option<T>) -> Result<T> {
    optional(reply, key, read)?.ok_or_else(|| not_a_registry(&format!("has no `{key}`")))
}

fn optional<T>(reply: &Json, key: &str, read: impl Fn(&Json) -> Option<T>) -> Result<Option<T>> {
    match &reply[key] {
        Json::Null => Ok(None),
        value => read(value).map(Some).ok_or_else(|| not_a_registry(&format!("has a bad `{key}`"))),
    }
}

fn each<T>(list: &Json, read: impl Fn(&Json) -> Option<T>) -> Option<Vec<T>> {
    list.as_array()?.iter().map(read).collect()
}

fn text(json: &Json) -> Option<String> {
    json.as_str().map(String::from)
}

pub(super) fn number(json: &Json) -> Option<u32> {
    json.as_u64()?.try_into().ok()
}
