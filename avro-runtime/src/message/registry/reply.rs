//! What a registry answers.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use uuid::Uuid;

use super::http::not_a_registry;
use super::rules::RuleSet;
use crate::error::excerpt;
use crate::{Error, ErrorKind, Result, Schema};

/// Parsed, a set of empty rules takes many times the size of its text.
const MAX_RULE_SET: usize = 1 << 20;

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
    /// Where the registry found it, with the context. It does not always say.
    pub(super) subject: Option<String>,
}

/// A version of a subject that defines a named type for another schema.
#[derive(Deserialize)]
pub(super) struct Reference {
    pub(super) name: Option<String>,
    pub(super) subject: String,
    /// -1 stands for the latest.
    pub(super) version: i64,
}

/// The members of a reply that this client has a use for, still as text. All others are passed
/// over and take no memory, however large they are.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Members<'a> {
    id: Option<&'a RawValue>,
    guid: Option<&'a RawValue>,
    version: Option<&'a RawValue>,
    schema: Option<&'a RawValue>,
    #[serde(rename = "schemaType")]
    schema_type: Option<&'a RawValue>,
    references: Option<&'a RawValue>,
    subject: Option<&'a RawValue>,
    #[serde(rename = "ruleSet")]
    rule_set: Option<&'a RawValue>,
    #[serde(rename = "compatibilityLevel")]
    level: Option<&'a RawValue>,
    /// What some releases of Apicurio call the level.
    compatibility: Option<&'a RawValue>,
    is_compatible: Option<&'a RawValue>,
    messages: Option<&'a RawValue>,
}

impl<'a> Members<'a> {
    fn of(reply: &'a RawValue) -> Result<Self> {
        // serde would take the items of an array for the members, in order.
        if !reply.get().starts_with('{') {
            return Ok(Self::default());
        }
        serde_json::from_str(reply.get()).map_err(|_| not_a_registry("has a bad or repeated key"))
    }
}

impl Registration {
    pub(super) fn read(reply: &RawValue) -> Result<Self> {
        let Members { id, guid, version, .. } = Members::of(reply)?;
        let guid = optional::<String>(guid, "guid")?.map(|guid| guid.parse());
        Ok(Self {
            id: required(id, "id")?,
            guid: guid.transpose().map_err(|_| bad("guid"))?,
            version: optional(version, "version").unwrap_or_default(),
        })
    }
}

impl Verdict {
    pub(super) fn read(reply: &RawValue) -> Result<Self> {
        let Members { is_compatible, messages, .. } = Members::of(reply)?;
        let messages = optional(messages, "messages")?.unwrap_or_default();
        Ok(Self { is_compatible: required(is_compatible, "is_compatible")?, messages })
    }
}

impl Stored {
    pub(super) fn read(reply: &RawValue) -> Result<Self> {
        let Members { schema, schema_type, references, subject, .. } = Members::of(reply)?;
        // The registry leaves the type out for Avro.
        let kind = optional::<String>(schema_type, "schemaType")?;
        if let Some(kind) = kind.filter(|kind| kind != "AVRO") {
            let why = format!("the schema's type is {}, not Avro", excerpt(&kind));
            return Err(Error::new(ErrorKind::Unsupported, why));
        }
        let references = optional(references, "references")?.unwrap_or_default();
        Ok(Self {
            text: required(schema, "schema")?,
            references,
            subject: optional(subject, "subject")?,
        })
    }
}

pub(super) fn rule_set(reply: &RawValue) -> Result<RuleSet> {
    match Members::of(reply)?.rule_set {
        Some(rules) if rules.get().len() > MAX_RULE_SET => {
            Err(Error::new(ErrorKind::Unsupported, "the schema has more than 1 MiB of rules"))
        }
        rules => Ok(optional(rules, "ruleSet")?.unwrap_or_default()),
    }
}

pub(super) fn level_name(reply: &RawValue) -> Result<String> {
    let Members { level, compatibility, .. } = Members::of(reply)?;
    required(level.or(compatibility), "compatibilityLevel")
}

pub(super) fn version_number(reply: &RawValue) -> Result<u32> {
    required(Members::of(reply)?.version, "version")
}

pub(super) fn version_numbers(reply: &RawValue) -> Result<Vec<u32>> {
    let mut numbers: Vec<u32> = serde_json::from_str(reply.get())
        .map_err(|_| not_a_registry("is not a list of versions"))?;
    numbers.sort_unstable();
    Ok(numbers)
}

fn required<T: DeserializeOwned>(member: Option<&RawValue>, key: &str) -> Result<T> {
    optional(member, key)?.ok_or_else(|| not_a_registry(&format!("has no `{key}`")))
}

fn optional<T: DeserializeOwned>(member: Option<&RawValue>, key: &str) -> Result<Option<T>> {
    member.map(|member| serde_json::from_str(member.get()).map_err(|_| bad(key))).transpose()
}

fn bad(key: &str) -> Error {
    not_a_registry(&format!("has a bad `{key}`"))
}
