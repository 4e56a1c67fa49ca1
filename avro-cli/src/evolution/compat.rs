//! The command `compat`.

use std::path::PathBuf;

use avro_idl::resolve::{Finding, Mode, Report};
use avro_idl::{Compilation, Limits, Schema};

use super::versions::{Versions, parse_revision};
use crate::failure::{Failure, Result, note};
use crate::io;
use crate::registry::{RegistryArgs, old_versions};
use crate::report::{Annotation, FormatArgs, Printable};
use crate::schema_args::SchemaArgs;

#[derive(clap::Args)]
pub(crate) struct Compat {
    /// The old versions, and then the new one: .avdl, .avsc or .avpr files, or folders of them
    #[arg(required = true, value_name = "OLD... NEW")]
    versions: Vec<PathBuf>,
    /// Take an old version, and its imports, from a commit; all paths are then the new version
    ///
    /// May be repeated.
    #[arg(long, value_name = "git:REF", value_parser = parse_revision, conflicts_with = "subject")]
    against: Vec<String>,
    /// What the new version must be able to do [default: backward; with --subject, its level]
    ///
    /// With --subject, it is checked against every version of that subject.
    #[arg(long, ignore_case = true)]
    mode: Option<ModeArg>,
    /// Make a warning of the breaks at exactly this path, such as Order.note; may be repeated
    #[arg(long, value_name = "PATH")]
    allow: Vec<String>,
    #[command(flatten)]
    output: FormatArgs,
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

impl Compat {
    pub(super) fn run(self, limits: &Limits) -> Result {
        if self.registry.is_given() && self.registry.subject.is_none() {
            return Err(Failure::usage("with --registry, name the old versions with --subject"));
        }
        if self.versions.len() == 1 && !self.registry.is_given() && self.against.is_empty() {
            return Err(Failure::usage("give at least one old schema, and then the new one"));
        }
        let format = self.output.format;
        let versions = Versions::load(&self.versions, &self.against, &self.args, format, limits)?;
        let mut report = self.compare(&versions, self.registered(limits)?)?;
        for path in self.allow.iter().filter(|path| !report.allow(path)) {
            note(format_args!("there is no break at `{path}` to allow"));
        }

        format.print(&report)?;
        if report.is_compatible() {
            return Ok(());
        }
        let first_new = if self.against.is_empty() { self.versions.len() - 1 } else { 0 };
        let new: Vec<_> =
            self.versions[first_new..].iter().map(|path| io::input_name(Some(path))).collect();
        let failure = Failure::input(format!("`{}` is a breaking change", new.join("` with `")));
        Err(match self.against.is_empty() {
            true => failure,
            false => failure.help("if a break is meant, name its path with `--allow`"),
        })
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
        versions: &Versions,
        (mode, registered): (Mode, Vec<Schema>),
    ) -> Result<Report> {
        let Versions { old, new, .. } = versions;
        if versions.go_type_by_type(&self.args) && !self.registry.is_given() {
            return Ok(Report::for_folders(mode, old, new));
        }
        // A commit that has none of the files has no data to break.
        let is_blank = |old: &&Compilation| !self.against.is_empty() && old.files().is_empty();
        let files = old.iter().filter(|old| !is_blank(old)).map(|old| self.args.pick(old));
        let old = registered.into_iter().map(Ok).chain(files).collect::<Result<Vec<_>>>()?;
        Ok(Report::for_schemas(mode, &old, &self.args.pick(new)?))
    }
}

impl Printable for Report {
    fn text(&self) -> String {
        self.to_ansi()
    }

    fn json(&self) -> String {
        self.to_json()
    }

    fn annotations(&self) -> Vec<Annotation<'_>> {
        self.breaks().chain(self.warnings()).map(annotation).collect()
    }

    fn summary(&self) -> String {
        self.summary()
    }
}

/// Only the new version is in the pull request, so a removed type is annotated in no file.
fn annotation(finding: &Finding) -> Annotation<'_> {
    Annotation { start: finding.new_location(), ..finding.diagnostic().into() }
}
