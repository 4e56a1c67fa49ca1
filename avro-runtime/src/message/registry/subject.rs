//! Under which subjects a producer's schemas go, and how they get their ids.

use avro_idl::ir::Kind;

use super::{Registration, Registry, Version};
use crate::error::excerpt;
use crate::message::encoder::Layout;
use crate::message::{Encoder, SchemaId};
use crate::schema::Sameness;
use crate::{Avro, Error, ErrorKind, Result, Schema};

/// How the subject of a schema is named: one of Confluent's three strategies, or a name of yours.
///
/// Where the name comes from the record, an enum of records is written record by record, each under
/// its own subject and id. Under one fixed name, the union as a whole is the schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject(Naming);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Naming {
    Fixed(String),
    /// This prefix, then the record's full name.
    ByRecord(String),
}

/// How an encoder gets the id of its schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Registering {
    /// Registers the schema if it is new: Confluent's `auto.register.schemas=true`.
    #[default]
    Automatic,
    /// Looks the schema up, and fails if nobody has registered it: `auto.register.schemas=false`.
    LookUp,
    /// Takes the subject's newest version, like `use.latest.version=true`, and fails unless that
    /// encodes values as the Rust type does. It may differ in docs and defaults, or use references.
    Latest,
}

/// The settings of [`Registry::encoder_with_options`].
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct EncoderOptions {
    registering: Registering,
    guid: bool,
}

impl EncoderOptions {
    /// Makes the default options: automatic registration, and 4-byte ids.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how the encoder gets the id of its schema.
    pub fn registering(self, registering: Registering) -> Self {
        Self { registering, ..self }
    }

    /// Refers to the schema by its GUID, as Confluent's clients do in a header. Older registries
    /// have no GUIDs.
    pub fn guid(self, guid: bool) -> Self {
        Self { guid, ..self }
    }

    fn id(self, registry: &Registry, subject: &str, schema: &Schema) -> Result<SchemaId> {
        let fail =
            |kind, why: &str| Error::new(kind, format!("subject {} {why}", excerpt(subject)));
        let Registration { id, guid, .. } = match self.registering {
            Registering::Automatic => registry.register(subject, schema)?,
            Registering::LookUp => registry.lookup(subject, schema)?.ok_or_else(|| {
                let why = "has no version with this schema, and automatic registration is off";
                fail(ErrorKind::UnknownSchema, why)
            })?,
            Registering::Latest => {
                let Version { number, id, guid, schema: latest } = registry.latest(subject)?;
                if !schema.is_same(&latest, Sameness::Meaning) {
                    let why =
                        format!("is at version {number}, which is not the Rust type's schema");
                    return Err(fail(ErrorKind::Incompatible, &why));
                }
                Registration { id, guid, version: Some(number) }
            }
        };
        match self.guid {
            false => Ok(SchemaId::Id(id)),
            true => guid.map(SchemaId::Guid).ok_or_else(|| {
                fail(ErrorKind::Unsupported, "has no GUID in this registry: use the 4-byte id")
            }),
        }
    }
}

impl Registry {
    /// Makes an encoder for `T`, whose schema is registered now under `subject`.
    pub fn encoder<T: Avro + ?Sized>(&self, subject: Subject) -> Result<Encoder<T>> {
        self.encoder_with_options(subject, EncoderOptions::new())
    }

    /// Does what [`encoder`](Self::encoder) does, with options.
    pub fn encoder_with_options<T: Avro + ?Sized>(
        &self,
        subject: Subject,
        options: EncoderOptions,
    ) -> Result<Encoder<T>> {
        subject.layout(self, T::try_schema()?, options).map(Encoder::with_layout)
    }
}

impl Subject {
    /// Names the subject `<topic>-value`. This is the `TopicNameStrategy`, Confluent's default.
    pub fn value_of(topic: &str) -> Self {
        Self(Naming::Fixed(format!("{topic}-value")))
    }

    /// Names the subject `<topic>-key`. This is the `TopicNameStrategy` for keys.
    pub fn key_of(topic: &str) -> Self {
        Self(Naming::Fixed(format!("{topic}-key")))
    }

    /// Names the subject by the record's full name. This is the `RecordNameStrategy`.
    pub fn record() -> Self {
        Self(Naming::ByRecord(String::new()))
    }

    /// Names the subject `<topic>-<the record's full name>`. This is the `TopicRecordNameStrategy`.
    pub fn topic_record(topic: &str) -> Self {
        Self(Naming::ByRecord(format!("{topic}-")))
    }

    /// Names the subject exactly `name`.
    pub fn named(name: &str) -> Self {
        Self(Naming::Fixed(name.to_owned()))
    }

    pub(super) fn layout(
        &self,
        registry: &Registry,
        schema: &Schema,
        options: EncoderOptions,
    ) -> Result<Layout> {
        match &self.0 {
            Naming::Fixed(name) => Ok(Layout::whole(schema, options.id(registry, name, schema)?)),
            Naming::ByRecord(prefix) => {
                require_names(schema)?;
                Layout::per_branch(schema, |record| {
                    let name = record.table().branch_name(record.root_type());
                    options.id(registry, &format!("{prefix}{name}"), record)
                })
            }
        }
    }
}

/// Checks every branch before any is registered.
fn require_names(schema: &Schema) -> Result<()> {
    let types = match &schema.root_type().kind {
        Kind::Union(branches) => branches.as_slice(),
        _ => std::slice::from_ref(schema.root_type()),
    };
    let Some(unnamed) = types.iter().find(|ty| !matches!(ty.kind, Kind::Named(_))) else {
        return Ok(());
    };
    let why = format!(
        "this subject is named after the record, and `{}` has no name: use `Subject::value_of`, `key_of` or `named`",
        schema.table().display(unnamed)
    );
    Err(Error::new(ErrorKind::Schema, why))
}
