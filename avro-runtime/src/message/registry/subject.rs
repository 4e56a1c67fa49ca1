//! Under which subjects a producer's schemas go, and how they get their ids.

use avro_idl::ir::Kind;

use super::address::in_context_of;
use super::{Registration, Registry, Version, latest};
use crate::error::excerpt;
use crate::message::layout::{Layout, Prefix};
use crate::message::{Encoder, SchemaId};
use crate::record::{RecordWriter, TypedWriter};
use crate::{Avro, Error, ErrorKind, Limits, Result, Schema};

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
    /// holds every record with nothing lost.
    ///
    /// It may be a union that has the record as a branch, which costs nothing. It may also have more
    /// fields with defaults, more symbols or branches, wider numbers or another order. Each record
    /// is then converted by way of a `Value`, which is several times slower.
    Latest,
}

/// The settings of [`Registry::encoder_with_options`].
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct EncoderOptions {
    registering: Registering,
    guid: bool,
    references: bool,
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

    /// Registers, or looks up, the types that the schema imports under subjects of their own, as
    /// [`Registry::register_with_references`] does.
    pub fn references(self, references: bool) -> Self {
        Self { references, ..self }
    }

    /// Returns the id to write under `subject`, and makes something of it: with `same` if it stands
    /// for `schema`, and else with `adapt`, which gets the subject's newest version.
    fn with_id<T>(
        self,
        registry: &Registry,
        subject: &str,
        schema: &Schema,
        same: impl FnOnce(&Schema, SchemaId) -> T,
        adapt: impl FnOnce(&Schema, &Schema, SchemaId, Limits) -> Result<T>,
    ) -> Result<T> {
        let about = |what: &str| format!("subject {} {what}", excerpt(subject));
        let choose = |id, guid: Option<_>| match self.guid {
            false => Ok(SchemaId::Id(id)),
            true => guid.map(SchemaId::Guid).ok_or_else(|| {
                let why = about("has no GUID in this registry: use the 4-byte id");
                Error::new(ErrorKind::Unsupported, why)
            }),
        };
        let found = match (self.registering, self.references) {
            (Registering::Automatic, false) => Some(registry.register(subject, schema)?),
            (Registering::Automatic, true) => {
                Some(registry.register_with_references(subject, schema)?)
            }
            (Registering::LookUp, false) => registry.lookup(subject, schema)?,
            (Registering::LookUp, true) => registry.lookup_with_references(subject, schema)?,
            (Registering::Latest, _) => {
                let Version { number, id, guid, schema: latest } = registry.latest(subject)?;
                let why = about(&format!("is at version {number}, which can't hold these records"));
                let adapted = adapt(schema, &latest, choose(id, guid)?, registry.http().limits);
                return adapted.map_err(|error| error.context(why));
            }
        };
        let Registration { id, guid, .. } = found.ok_or_else(|| {
            let why = about("has no version with this schema, and automatic registration is off");
            Error::new(ErrorKind::UnknownSchema, why)
        })?;
        Ok(same(schema, choose(id, guid)?))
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
        let layout = subject.layout(self, T::try_schema()?, options)?;
        Ok(Encoder::with_layout(TypedWriter::NEW, layout))
    }

    /// Does what [`encoder_with_options`](Self::encoder_with_options) does, for the records and the
    /// schema of `writer`. A [`Schema`] is the writer of values and rows.
    pub fn encoder_with_writer<T: ?Sized, P: RecordWriter<T>>(
        &self,
        subject: Subject,
        options: EncoderOptions,
        writer: P,
    ) -> Result<Encoder<T, P>> {
        let layout = subject.layout(self, writer.schema(), options)?;
        Ok(Encoder::with_layout(writer, layout))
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

    /// Puts the subject into one of the registry's contexts, such as `.eu`.
    #[must_use]
    pub fn in_context(self, context: &str) -> Self {
        let holder = format!(":.{}:", context.trim_start_matches([':', '.']));
        Self(match self.0 {
            Naming::Fixed(name) => Naming::Fixed(in_context_of(&holder, &name)),
            Naming::ByRecord(prefix) => Naming::ByRecord(in_context_of(&holder, &prefix)),
        })
    }

    pub(super) fn layout(
        &self,
        registry: &Registry,
        schema: &Schema,
        options: EncoderOptions,
    ) -> Result<Layout> {
        let registry = &registry.for_writing();
        match &self.0 {
            Naming::Fixed(name) => {
                options.with_id(registry, name, schema, Layout::whole, latest::layout)
            }
            Naming::ByRecord(prefix) => {
                require_names(schema)?;
                Layout::per_branch(schema, |record| {
                    let name =
                        format!("{prefix}{}", record.table().branch_name(record.root_type()));
                    options.with_id(registry, &name, record, Prefix::new, latest::prefix)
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
