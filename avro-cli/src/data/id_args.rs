//! Which id the messages that are written get.

use avro_idl::{Limits, Schema};
use avro_runtime::message::registry::Registry;
use avro_runtime::message::{SchemaId, SchemaSource};

use super::framing::{Framing, FramingArgs};
use crate::failure::{Failure, Result};

#[derive(clap::Args)]
pub(super) struct IdArgs {
    /// The id to write, a number or a UUID [default: that of the schema under --subject, or of the subject's newest version]
    #[arg(long, value_name = "ID")]
    schema_id: Option<String>,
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
        let given = self.schema_id.as_deref().map(|text| parse_id(text, framing)).transpose()?;
        let registry = args.registry.client(limits)?.map(|registry| registry.for_writing());
        let (id, schema) = match (given, registry, schema) {
            (None, None, Some(schema)) if framing.is_none() => return Ok((None, schema)),
            (None, None, Some(schema)) if framing == Some(Framing::SingleObject) => {
                (SchemaId::Fingerprint(schema.fingerprint()), schema)
            }
            (Some(id), None, Some(schema)) => (id, schema),
            (Some(id), Some(registry), None) => {
                let unknown = || Failure::input(format!("the registry has no schema with {id}"));
                (id, registry.schema(id)?.ok_or_else(unknown)?)
            }
            (Some(_), Some(_), Some(_)) => {
                let why = "the schema is given twice: by --registry, and by an option";
                return Err(Failure::usage(why));
            }
            (_, registry, schema) => {
                let why = "give the id, with --schema-id or, in Confluent's framing, with \
                           --registry and --subject";
                let subject = args.registry.subject.as_ref();
                let place = registry.zip(subject).filter(|_| framing == Some(Framing::Confluent));
                let (registry, subject) = place.ok_or_else(|| Failure::usage(why))?;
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

fn parse_id(text: &str, framing: Option<Framing>) -> Result<SchemaId> {
    let (id, expected) = match framing {
        None | Some(Framing::SingleObject) => {
            let why = "--schema-id goes with --framing confluent, or with another registry's";
            return Err(Failure::usage(why));
        }
        Some(Framing::Confluent) => {
            let id = text.parse().map(SchemaId::Id).or_else(|_| text.parse().map(SchemaId::Guid));
            (id.ok(), "a number below 2^32, or a GUID")
        }
        Some(Framing::Glue) => (text.parse().map(SchemaId::Glue).ok(), "a UUID"),
        Some(Framing::ApicurioGlobal) => {
            (text.parse().map(SchemaId::ApicurioGlobal).ok(), "a number")
        }
        Some(Framing::ApicurioContent) => {
            (text.parse().map(SchemaId::ApicurioContent).ok(), "a number")
        }
    };
    id.ok_or_else(|| Failure::usage(format!("--schema-id takes {expected}, not `{text}`")))
}
