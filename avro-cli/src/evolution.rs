//! Commands that compare versions of a schema.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use avro_idl::resolve::{Mode, Report};
use avro_idl::{Compilation, Compiler, Limits, Schema};

use crate::failure::{Failure, Result};
use crate::io;
use crate::registry::RegistryArgs;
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
    /// What the new version must be able to do
    #[arg(long, ignore_case = true, default_value = "backward")]
    mode: ModeArg,
    /// How to print the report
    #[arg(long, default_value = "text")]
    format: Format,
    /// Take every version of this subject in the registry as an OLD
    #[arg(long, requires = "registry")]
    subject: Option<String>,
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
        if self.registry.is_given() && self.subject.is_none() {
            return Err(Failure::usage("with --registry, name the old versions with --subject"));
        }
        let has_old = self.versions.len() > 1 || self.subject.is_some();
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

    /// Fetches the versions of the subject, each as an indented text of its own for a report to
    /// point into.
    fn registered(&self, limits: &Limits) -> Result<Vec<Schema>> {
        let (Some(registry), Some(subject)) = (self.registry.client(limits)?, &self.subject) else {
            return Ok(Vec::new());
        };
        let compiler = Compiler::new().lenient(true).limits(*limits);
        let fetch = |number| {
            let text = registry.version(subject, number)?.schema.to_json_pretty();
            Ok(compiler
                .compile_text(&format!("<{subject} version {number}>"), &text)?
                .main_schema()?)
        };
        registry.versions(subject)?.into_iter().map(fetch).collect()
    }

    fn compare(
        &self,
        old: &[Compilation],
        new: &Compilation,
        registered: Vec<Schema>,
    ) -> Result<Report> {
        let mode = match self.mode {
            ModeArg::Backward => Mode::Backward,
            ModeArg::Forward => Mode::Forward,
            ModeArg::Full => Mode::Full,
        };
        let has_many =
            |types: &Compilation| types.schemas().len() > 1 && types.main_schema().is_err();
        let are_sets =
            self.versions.iter().any(|path| path.is_dir()) || old.iter().chain([new]).any(has_many);
        if are_sets && self.args.type_name.is_none() && self.subject.is_none() {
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
