//! Commands that compare versions of a schema.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use avro_idl::resolve::{Mode, Report};
use avro_idl::{Compilation, Limits, Schema};

use crate::failure::{Failure, Result};
use crate::io;
use crate::registry::{RegistryArgs, old_versions};
use crate::schema_args::SchemaArgs;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Checks a new schema against old ones, and lists every break
    ///
    /// Folders, and files with no one main type, are compared type by type.
    #[command(
        override_usage = "avroc compat [OPTIONS] <OLD>... <NEW>\n       avroc compat [OPTIONS] --registry <URL> --subject <SUBJECT> <NEW>",
        after_help = "Example:\n  avroc compat --mode full v1/order.avdl v2/order.avdl order.avdl\n  avroc compat --registry http://localhost:8081 --subject orders-value order.avdl"
    )]
    Compat(Compat),
}

#[derive(clap::Args)]
pub(crate) struct Compat {
    /// The old versions, and then the new one: .avdl, .avsc or .avpr files, or folders of them
    #[arg(required = true, value_name = "OLD... NEW")]
    versions: Vec<PathBuf>,
    /// What the new version must be able to do [default: backward; with --subject, its level]
    ///
    /// With --subject, it is checked against every version of that subject.
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    registry: RegistryArgs,
    #[command(flatten)]
    args: SchemaArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModeArg {
    /// NEW reads all data of each OLD
    Backward,
    /// Each OLD reads all data of NEW
    Forward,
    /// Both
    Full,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Command {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        match self {
            Self::Compat(compat) => compat.run(limits),
        }
    }
}

impl Compat {
    fn run(self, limits: &Limits) -> Result {
        if self.registry.is_given() && self.registry.subject.is_none() {
            return Err(Failure::usage("with --registry, name the old versions with --subject"));
        }
        let has_old = self.versions.len() > 1 || self.registry.is_given();
        let Some((new, old)) = self.versions.split_last().filter(|_| has_old) else {
            return Err(Failure::usage("give at least one old schema, and then the new one"));
        };
        if self.versions.iter().filter(|path| io::file_path(Some(path)).is_none()).count() > 1 {
            return Err(Failure::usage("only one schema can come from standard input"));
        }
        let compile = |path| self.args.compile.compile(&[path], limits);
        let old = old.iter().map(compile).collect::<Result<Vec<_>>>()?;
        let report = self.compare(&old, &compile(new)?, self.registered(limits)?)?;

        print(&match self.format {
            Format::Text => report.to_ansi(),
            Format::Json => report.to_json(),
        })?;
        if report.is_compatible() {
            return Ok(());
        }
        Err(Failure::input(format!("`{}` is a breaking change", io::input_name(Some(new)))))
    }

    /// Returns the direction to check in, and the versions of the subject to check against.
    fn registered(&self, limits: &Limits) -> Result<(Mode, Vec<Schema>)> {
        let given = self.mode.map(|mode| match mode {
            ModeArg::Backward => Mode::Backward,
            ModeArg::Forward => Mode::Forward,
            ModeArg::Full => Mode::Full,
        });
        match (self.registry.client(limits)?, &self.registry.subject) {
            (Some(registry), Some(subject)) => old_versions(&registry, subject, given, limits),
            _ => Ok((given.unwrap_or(Mode::Backward), Vec::new())),
        }
    }

    fn compare(
        &self,
        old: &[Compilation],
        new: &Compilation,
        (mode, registered): (Mode, Vec<Schema>),
    ) -> Result<Report> {
        let has_many =
            |types: &Compilation| types.schemas().len() > 1 && types.main_schema().is_err();
        let are_sets =
            self.versions.iter().any(|path| path.is_dir()) || old.iter().chain([new]).any(has_many);
        if are_sets && self.args.type_name.is_none() && !self.registry.is_given() {
            return Ok(Report::for_folders(mode, old, new));
        }
        let files = old.iter().map(|old| self.args.pick(old));
        let old = registered.into_iter().map(Ok).chain(files).collect::<Result<Vec<_>>>()?;
        Ok(Report::for_schemas(mode, &old, &self.args.pick(new)?))
    }
}

/// Prints the report. Unlike other output, this goes on after a closed pipe, since the exit status
/// is the verdict.
fn print(text: &str) -> Result {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(io::cannot_write(Path::new("<stdout>"), error))
        }
        _ => Ok(()),
    }
}
