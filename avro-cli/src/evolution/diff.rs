//! The command `diff`.

use std::path::PathBuf;

use avro_idl::Limits;
use avro_idl::resolve::{Change, Diff, Direction, Effect};

use super::versions::{Versions, parse_revision};
use crate::failure::{Failure, Result};
use crate::report::{Annotation, FormatArgs, Level, Printable};
use crate::schema_args::SchemaArgs;

#[derive(clap::Args)]
pub(crate) struct DiffArgs {
    /// The old version, and then the new one: .avdl, .avsc or .avpr files, or folders of them
    #[arg(required = true, value_name = "OLD NEW")]
    versions: Vec<PathBuf>,
    /// Take the old version, and its imports, from a commit; all paths are then the new version
    #[arg(long, value_name = "git:REF", value_parser = parse_revision)]
    against: Option<String>,
    #[command(flatten)]
    output: FormatArgs,
    #[command(flatten)]
    args: SchemaArgs,
}

impl DiffArgs {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let Self { versions, against, output: FormatArgs { format }, args } = self;
        if against.is_none() && versions.len() != 2 {
            return Err(Failure::usage(
                "give the old schema and then the new one, or use --against",
            ));
        }
        let versions = Versions::load(&versions, against.as_slice(), &args, format, limits)?;
        let (old, new) = (&versions.old[0], &versions.new);
        format.print(&match versions.go_type_by_type(&args) {
            true => Diff::for_folders(old, new)?,
            false => Diff::for_schemas(&args.pick(old)?, &args.pick(new)?)?,
        })
    }
}

impl Printable for Diff {
    fn text(&self) -> String {
        self.to_string()
    }

    fn json(&self) -> String {
        self.to_json()
    }

    fn annotations(&self) -> Vec<Annotation<'_>> {
        self.changes().iter().map(annotation).collect()
    }

    fn summary(&self) -> String {
        self.summary()
    }
}

/// No change is an error, since the command does not fail.
fn annotation(change: &Change) -> Annotation<'_> {
    let effects =
        [Direction::Backward, Direction::Forward].map(|direction| change.effect(direction));
    let is_risky =
        effects.iter().any(|effect| matches!(effect, Effect::Break(_) | Effect::Warning(_)));
    Annotation {
        level: if is_risky { Level::Warning } else { Level::Notice },
        title: format!("avroc: {}", change.kind()),
        message: change.to_string(),
        start: change.new_location(),
        end: None,
    }
}
