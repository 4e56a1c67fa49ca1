//! The options for messages: datums that start with the id of their schema.

use avro_idl::{Limits, Schema};
use avro_runtime::message::registry::Registry;
use avro_runtime::message::{SchemaId, SchemaSource};

use crate::failure::{Failure, Result};
use crate::registry::RegistryArgs;

#[derive(clap::Args)]
pub(super) struct FramingArgs {
    /// Each datum is a message, which starts with its schema's id [default: confluent, with --registry]
    #[arg(long)]
    framing: Option<Framing>,
    #[command(flatten)]
    pub(super) registry: RegistryArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Framing {
    /// C3 01 and the schema's fingerprint
    SingleObject,
    /// 00 and a 4-byte id, or 01 and a GUID
    Confluent,
}

impl FramingArgs {
    pub(super) fn is_given(&self) -> bool {
        self.framing.is_some() || self.registry.is_given()
    }

    fn framing(&self) -> Result<Framing> {
        match self.framing {
            Some(Framing::SingleObject) if self.registry.is_given() => {
                Err(Failure::usage("a registry has no fingerprints: use --framing confluent"))
            }
            framing => Ok(framing.unwrap_or(Framing::Confluent)),
        }
    }

    /// Says where the schemas of messages that are read come from: `schema`, or else the registry.
    pub(super) fn writers(&self, schema: Option<Schema>, limits: &Limits) -> Result<Writers> {
        let framing = self.framing()?;
        let source = match (schema, self.registry.client(limits)?) {
            (Some(schema), None) => Source::Given(schema, None),
            (None, Some(registry)) => Source::Registry(registry),
            (None, None) => {
                return Err(Failure::usage("give the schema, with --schema-file or --registry"));
            }
            (Some(_), Some(_)) => {
                return Err(Failure::usage(
                    "the schema is given twice: by --registry, and by an option",
                ));
            }
        };
        Ok(Writers { framing, source })
    }
}

/// Finds the schema of each message that is read.
pub(super) struct Writers {
    framing: Framing,
    source: Source,
}

enum Source {
    Registry(Registry),
    /// With the id of the first message, which it is taken to be.
    Given(Schema, Option<SchemaId>),
}

impl Writers {
    pub(super) fn schema(&mut self, id: SchemaId) -> std::result::Result<Schema, String> {
        let (found, name) = match id {
            SchemaId::Fingerprint(_) => (Framing::SingleObject, "single-object"),
            _ => (Framing::Confluent, "confluent"),
        };
        if found != self.framing {
            return Err(format!("the message has the other framing: use --framing {name}"));
        }
        match &mut self.source {
            Source::Registry(registry) => match registry.schema(id) {
                Ok(found) => found.ok_or_else(|| format!("the registry has no schema with {id}")),
                Err(error) => Err(error.to_string()),
            },
            Source::Given(schema, _) if found == Framing::SingleObject => {
                match SchemaId::Fingerprint(schema.fingerprint()) {
                    own if own == id => Ok(schema.clone()),
                    own => Err(format!("the message has {id}, and the given schema has {own}")),
                }
            }
            Source::Given(schema, first) => match *first.get_or_insert(id) {
                first if first == id => Ok(schema.clone()),
                first => Err(format!("the schema changes from {first} to {id}: use --registry")),
            },
        }
    }
}

/// Which id the messages that are written get.
#[derive(clap::Args)]
pub(super) struct IdArgs {
    /// Write with the newest version of this subject or, if a schema is given, with its id there
    #[arg(long, requires = "registry", conflicts_with = "schema_id")]
    subject: Option<String>,
    /// The id to write in Confluent's framing: a number or a GUID
    #[arg(long, value_name = "ID", value_parser = parse_id)]
    schema_id: Option<SchemaId>,
}

impl IdArgs {
    /// Returns the id to write, if there is a framing, and the schema. Nothing is ever registered.
    pub(super) fn choose(
        &self,
        args: &FramingArgs,
        schema: Option<Schema>,
        limits: &Limits,
    ) -> Result<(Option<SchemaId>, Schema)> {
        let framing = args.is_given().then(|| args.framing()).transpose()?;
        let (id, schema) = match (framing, self.schema_id, schema) {
            (None | Some(Framing::SingleObject), Some(_), _) => {
                return Err(Failure::usage("--schema-id goes with --framing confluent"));
            }
            (None, None, Some(schema)) => return Ok((None, schema)),
            (Some(Framing::SingleObject), None, Some(schema)) => {
                (SchemaId::Fingerprint(schema.fingerprint()), schema)
            }
            (_, Some(id), schema) => {
                (id, args.writers(schema, limits)?.schema(id).map_err(Failure::input)?)
            }
            (_, None, schema) => {
                let missing = "give the id, with --schema-id or with --registry and --subject";
                let registry = args.registry.client(limits)?;
                let (registry, subject) =
                    registry.zip(self.subject.as_ref()).ok_or_else(|| Failure::usage(missing))?;
                under_subject(&registry, subject, schema)?
            }
        };
        Ok((Some(id), schema))
    }
}

fn under_subject(
    registry: &Registry,
    subject: &str,
    schema: Option<Schema>,
) -> Result<(SchemaId, Schema)> {
    let Some(schema) = schema else {
        let latest = registry.latest(subject)?;
        return Ok((SchemaId::Id(latest.id), latest.schema));
    };
    match registry.lookup(subject, &schema)? {
        Some(found) => Ok((SchemaId::Id(found.id), schema)),
        None => Err(Failure::input(format!("the schema is no version of the subject `{subject}`"))),
    }
}

fn parse_id(text: &str) -> std::result::Result<SchemaId, &'static str> {
    let id = text.parse().map(SchemaId::Id).or_else(|_| text.parse().map(SchemaId::Guid));
    id.map_err(|_| "expected a number below 2^32, or a GUID")
}
