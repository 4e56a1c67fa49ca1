//! Commands that compare versions of a schema.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use avro_idl::resolve::{Mode, Report};
use avro_idl::{Compilation, Limits};

use crate::failure::{Failure, Result};
use crate::io;
use crate::schema_args::SchemaArgs;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Checks a new schema against old ones, and lists every break
    ///
    /// Folders, and files with no one main type, are compared type by type.
    #[command(
        override_usage = "avroc compat [OPTIONS] <OLD>... <NEW>",
        after_help = "Example:\n  avroc compat --mode full v1/order.avdl v2/order.avdl order.avdl"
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
        let Some((new, old @ [_, ..])) = self.versions.split_last() else {
            return Err(Failure::usage("give at least one old schema, and then the new one"));
        };
        if self.versions.iter().filter(|path| io::file_path(Some(path)).is_none()).count() > 1 {
            return Err(Failure::usage("only one schema can come from standard input"));
        }
        let compile = |path| self.args.compile.compile(&[path], limits);
        let old = old.iter().map(compile).collect::<Result<Vec<_>>>()?;
        let report = self.compare(&old, &compile(new)?)?;

        print(&match self.format {
            Format::Text => report.to_ansi(),
            Format::Json => report.to_json(),
        })?;
        if report.is_compatible() {
            return Ok(());
        }
        Err(Failure::input(format!("`{}` is a breaking change", io::input_name(Some(new)))))
    }

    fn compare(&self, old: &[Compilation], new: &Compilation) -> Result<Report> {
        let mode = match self.mode {
            ModeArg::Backward => Mode::Backward,
            ModeArg::Forward => Mode::Forward,
            ModeArg::Full => Mode::Full,
        };
        let has_many =
            |types: &Compilation| types.schemas().len() > 1 && types.main_schema().is_err();
        let are_sets =
            self.versions.iter().any(|path| path.is_dir()) || old.iter().chain([new]).any(has_many);
        if are_sets && self.args.type_name.is_none() {
            return Ok(Report::for_folders(mode, old, new));
        }
        let old = old.iter().map(|old| self.args.pick(old)).collect::<Result<Vec<_>>>()?;
        Ok(Report::for_schemas(mode, &old, &self.args.pick(new)?))
    }
}

/// Unlike other output, this goes on after a closed pipe, since the exit status is the verdict.
fn print(text: &str) -> Result {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(io::cannot_write(Path::new("<stdout>"), error))
        }
        _ => Ok(()),
    }
}
