//! The old and new versions that `compat` and `diff` compare: files, or the same files at a commit.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use avro_idl::{Compilation, Disk, Files, Limits};

use crate::failure::{Failure, Result, note};
use crate::git::Commit;
use crate::io;
use crate::report::Format;
use crate::schema_args::SchemaArgs;

pub(super) struct Versions {
    pub(super) old: Vec<Compilation>,
    pub(super) new: Compilation,
    /// Whether the paths stand for all their types, and not for one schema.
    are_sets: bool,
}

/// Reads the value of `--against`.
pub(super) fn parse_revision(text: &str) -> std::result::Result<String, &'static str> {
    let revision = text.strip_prefix("git:").filter(|revision| !revision.is_empty());
    revision
        .map(str::to_owned)
        .ok_or("write `git:` and then a commit, a branch or a tag, as in `git:main`")
}

impl Versions {
    /// Compiles `paths`, of which the last is the new version. If there are `revisions`, all of them
    /// together are the new version, and the old ones are the same paths at those commits.
    pub(super) fn load(
        paths: &[PathBuf],
        revisions: &[String],
        args: &SchemaArgs,
        format: Format,
        limits: &Limits,
    ) -> Result<Self> {
        let from_stdin = paths.iter().filter(|path| io::file_path(Some(path)).is_none()).count();
        let versions = match (revisions, from_stdin) {
            ([], 0 | 1) => Self::from_files(paths, args, limits),
            ([], _) => Err(Failure::usage("only one schema can come from standard input")),
            (_, 0) => Self::from_git(paths, revisions, args, limits),
            _ => Err(Failure::usage("with --against, name a file or a folder in a git repository")),
        };
        // In JSON, these commands print either their own object or nothing.
        versions.map_err(|failure| {
            if format == Format::Github { format.print_errors(failure) } else { failure }
        })
    }

    fn from_files(paths: &[PathBuf], args: &SchemaArgs, limits: &Limits) -> Result<Self> {
        let compiled = paths.iter().map(|path| args.compile.compile(&[path], limits));
        let mut old = compiled.collect::<Result<Vec<_>>>()?;
        let new = old.pop().expect("the commands require a path");
        Ok(Self { old, new, are_sets: paths.iter().any(|path| path.is_dir()) })
    }

    fn from_git(
        paths: &[PathBuf],
        revisions: &[String],
        args: &SchemaArgs,
        limits: &Limits,
    ) -> Result<Self> {
        let compiler = args.compile.compiler(limits);
        let present = with_schemas(&Disk, paths)?;
        let mut are_sets = paths.len() > 1 || present.is_empty() || paths[0].is_dir();
        let (mut old, mut known) = (Vec::new(), present.clone());
        for revision in revisions {
            let commit = open(revision, paths, args)?;
            let past = with_schemas(&commit, paths)?;
            for path in present.iter().filter(|path| !past.contains(path)) {
                note(format_args!("`{}` is new since `{revision}`", path.display()));
            }
            for path in past.iter().filter(|path| !present.contains(path)) {
                note(format_args!("`{}` has been deleted since `{revision}`", path.display()));
            }
            are_sets |= past.is_empty();
            // What is committed can't be mended any more, so it gets no warning and the least check.
            let compiled = compiler.clone().lenient(true).compile_from(&commit, &past);
            old.push(compiled.map_err(|error| {
                Failure::input(format!("the schemas at `{revision}` are not valid:\n\n{error}"))
            })?);
            known.extend(past);
        }
        if let Some(path) = paths.iter().find(|path| !known.contains(&path.as_path())) {
            let (path, revisions) = (path.display(), revisions.join("` or `"));
            return Err(Failure::input(format!(
                "there is no schema at `{path}`, now or at `{revisions}`"
            )));
        }
        let new = match present.is_empty() {
            true => compiler.compile(present)?,
            false => args.compile.compile(&present, limits)?,
        };
        Ok(Self { old, new, are_sets })
    }

    /// Returns whether all types are compared, each with its counterpart.
    pub(super) fn go_type_by_type(&self, args: &SchemaArgs) -> bool {
        let has_many =
            |types: &Compilation| types.schemas().len() > 1 && types.main_schema().is_err();
        args.type_name.is_none()
            && (self.are_sets || self.old.iter().chain([&self.new]).any(has_many))
    }
}

fn open(revision: &str, paths: &[PathBuf], args: &SchemaArgs) -> Result<Commit> {
    let mut commit = Commit::open(revision, &paths[0])?;
    for path in paths {
        // Such a path would be compared with itself, and always pass.
        if !commit.covers(path).map_err(|error| io::cannot_read(Some(path), error))? {
            let (path, first) = (path.display(), paths[0].display());
            return Err(Failure::usage(format!(
                "`{path}` leads out of the git repository around `{first}`"
            )));
        }
    }
    args.compile.import_dirs.iter().try_for_each(|folder| commit.keep_if_ignored(folder))?;
    Ok(commit)
}

/// Returns those of `paths` that are a file, or a folder with a schema.
fn with_schemas<'a>(files: &dyn Files, paths: &'a [PathBuf]) -> Result<Vec<&'a Path>> {
    let mut found = Vec::new();
    for path in paths {
        let has_schema = match files.is_dir(path) {
            true => !files.schemas_in(path).is_empty(),
            false => match files.identify(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => false,
                outcome => {
                    outcome.map(|_| true).map_err(|error| io::cannot_read(Some(path), error))?
                }
            },
        };
        found.extend(has_schema.then_some(path.as_path()));
    }
    Ok(found)
}
