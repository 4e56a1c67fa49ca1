//! The command that adds a schema to a registry.

use std::path::PathBuf;

use avro_idl::{Limits, Schema};
use avro_runtime::message::registry::{Registry, imports};

use crate::failure::{Failure, Result, note};
use crate::io;
use crate::registry::RegistryArgs;
use crate::schema_args::SchemaArgs;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  avroc register --registry http://localhost:8081 --subject orders-value order.avdl"
)]
pub(crate) struct Register {
    /// An .avdl, .avsc or .avpr file, or a folder of them
    schema: Option<PathBuf>,
    /// First register each type from another file under its full name, and refer to it
    #[arg(long)]
    references: bool,
    /// Only ask whether the registry would accept it
    #[arg(long)]
    dry_run: bool,
    /// Have the registry normalize the schema, so that its spelling does not count
    #[arg(long)]
    normalize: bool,
    #[command(flatten)]
    registry: RegistryArgs,
    #[command(flatten)]
    args: SchemaArgs,
}

impl Register {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        let registry =
            self.registry.client_with(limits, |client| client.normalize(self.normalize))?;
        let (Some(registry), Some(subject)) = (registry, &self.registry.subject) else {
            return Err(Failure::usage("say where to register, with --registry and --subject"));
        };
        let schema = self.args.load(self.schema.as_deref(), limits)?;
        let registered = match (self.dry_run, self.references) {
            (true, _) => return self.check(&registry, subject, &schema),
            (false, true) => registry.register_with_references(subject, &schema)?,
            (false, false) => registry.register(subject, &schema)?,
        };
        io::write(None, format!("{}\n", registered.id))
    }

    /// Prints the schema's id if it has one already, and fails if the registry would refuse it.
    fn check(&self, registry: &Registry, subject: &str, schema: &Schema) -> Result {
        let found = match self.references {
            true => registry.lookup_with_references(subject, schema)?,
            false => registry.lookup(subject, schema)?,
        };
        if let Some(found) = found {
            note(format_args!("`{subject}` has this schema already"));
            return io::write(None, format!("{}\n", found.id));
        }
        if self.references {
            for (subject, import) in imports(subject, schema)? {
                // An old version needs no new one, whatever the subject has become since.
                match registry.lookup(&subject, &import)? {
                    Some(_) => note(format_args!("`{subject}` has this schema already")),
                    None => check_one(registry, &subject, &import)?,
                }
            }
        }
        check_one(registry, subject, schema)
    }
}

/// Asks about the schema with all its types written out, since its imports may have no versions yet.
fn check_one(registry: &Registry, subject: &str, schema: &Schema) -> Result {
    let verdict = registry.check_registration(subject, schema)?;
    if verdict.is_compatible {
        note(format_args!("`{subject}` would accept this schema"));
        return Ok(());
    }
    let refusal = Failure::input(format!("`{subject}` would refuse this schema"));
    Err(verdict.messages.iter().fold(refusal, Failure::help))
}
