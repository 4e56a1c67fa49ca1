//! The options for messages: datums that start with the id of their schema.

use avro_idl::{Limits, Schema};
use avro_runtime::message::registry::Registry;
use avro_runtime::message::{Frame, SchemaId, SchemaSource};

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
pub(super) enum Framing {
    /// C3 01 and the schema's fingerprint
    SingleObject,
    /// 00 and a 4-byte id, or 01 and a GUID
    Confluent,
    /// 03, a byte for the compression, and the UUID of a schema version in AWS Glue
    Glue,
    /// 00 and Apicurio's 8-byte globalId
    ApicurioGlobal,
    /// 00 and Apicurio's 8-byte contentId
    ApicurioContent,
}

impl FramingArgs {
    pub(super) fn is_given(&self) -> bool {
        self.framing.is_some() || self.registry.is_given()
    }

    pub(super) fn framing(&self) -> Result<Framing> {
        match self.framing {
            Some(Framing::SingleObject) if self.registry.is_given() => {
                Err(Failure::usage("a registry has no fingerprints: use --framing confluent"))
            }
            Some(Framing::Glue) if self.registry.is_given() => Err(Failure::usage(
                "avroc can't ask AWS Glue for a schema: give it with --schema-file",
            )),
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
        Ok(Writers { framing, source, limits: *limits })
    }
}

/// Finds the schema of each message that is read.
pub(super) struct Writers {
    framing: Framing,
    source: Source,
    limits: Limits,
}

enum Source {
    Registry(Registry),
    /// With the id of the first message, which it is taken to be.
    Given(Schema, Option<SchemaId>),
}

impl Writers {
    /// Takes apart the message that `bytes` start with. If it is compressed, its body goes to
    /// `buffer`, and the bytes after the message are returned too.
    pub(super) fn split<'a>(
        &self,
        bytes: &'a [u8],
        buffer: &'a mut Vec<u8>,
    ) -> avro_runtime::Result<(Frame<'a>, Option<&'a [u8]>)> {
        let frame = match self.framing {
            Framing::Glue => return Frame::split_glue_prefix(bytes, buffer, &self.limits),
            Framing::ApicurioGlobal => Frame::split_apicurio(bytes, None, SchemaId::ApicurioGlobal),
            Framing::ApicurioContent => {
                Frame::split_apicurio(bytes, None, SchemaId::ApicurioContent)
            }
            Framing::SingleObject | Framing::Confluent => Frame::split(bytes),
        };
        Ok((frame?, None))
    }

    pub(super) fn schema(&mut self, id: SchemaId) -> std::result::Result<Schema, String> {
        let (found, name) = match id {
            SchemaId::Fingerprint(_) => (Framing::SingleObject, "single-object"),
            SchemaId::Id(_) | SchemaId::Guid(_) => (Framing::Confluent, "confluent"),
            _ => (self.framing, ""),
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
                first if found == Framing::Glue => {
                    Err(format!("the schema changes from {first} to {id}"))
                }
                first => Err(format!("the schema changes from {first} to {id}: use --registry")),
            },
        }
    }
}
