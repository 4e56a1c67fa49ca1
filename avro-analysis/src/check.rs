//! Errors, warnings and lints. Each file is compiled by itself, with the files that it needs, so
//! that the versions of a schema can lie in one workspace.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use avro_idl::ir::Span;
use avro_idl::{Compilation, Compiler, Diagnostic, Disk, Files, quote};
use avro_lint::{Config, Linter};

use crate::file::File;
use crate::place::{Edit, Place};
use crate::workspace::Workspace;

/// The position of the checked file among the sources of its compilation.
pub(crate) const OWN_SOURCE: usize = 0;

/// An error, a warning of the compiler, or a finding of the linter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Where the cause is.
    pub range: Range<usize>,
    /// Whether the schema does not compile.
    pub is_error: bool,
    /// The name of the linter's rule, if it comes from one.
    pub rule: Option<&'static str>,
    /// The cause, in one line.
    pub message: String,
    /// Further lines, which give details and say what to do.
    pub notes: Vec<String>,
    /// Other places that are a part of it, each with a label.
    pub related: Vec<(Place, String)>,
    /// The ways to make it go away, best first.
    pub fixes: Vec<Fix>,
}

/// A way to make a [`Problem`] go away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, as a command.
    pub title: String,
    /// The changes to the problem's file.
    pub edits: Vec<Edit>,
    /// Whether it can be applied with no review.
    pub is_safe: bool,
}

impl Workspace {
    /// Returns the problems of a file. One that is not open has only its errors, and only if it
    /// lies under the workspace's folders.
    pub fn problems(&self, path: &Path) -> Vec<Problem> {
        self.check(path).0
    }

    /// Checks one file whose problems may have changed, or returns `None` if there is no such file.
    /// The file that was edited last comes first, and the other open files next.
    pub fn check_next(&mut self) -> Option<(PathBuf, Vec<Problem>)> {
        let open = self.open.iter().rev().find_map(|path| self.stale.take(path));
        let path = open.or_else(|| self.stale.pop_first())?;
        let (problems, read) = self.check(&path);
        for file in read {
            self.dependents.entry(file).or_default().insert(path.clone());
        }
        Some((path, problems))
    }

    pub(crate) fn compile(&self, file: &File) -> avro_idl::Result<Compilation> {
        let compiler = self.import_dirs.iter().fold(Compiler::new(), Compiler::import_dir);
        let files = Overlay { workspace: self, from: file };
        compiler.lenient(self.lenient).limits(self.limits).compile_from(&files, [&file.path])
    }

    /// Returns the problems, and the files that were read to find them.
    fn check(&self, path: &Path) -> (Vec<Problem>, Vec<PathBuf>) {
        let is_open = self.is_open(path);
        let Some(file) = self.files.get(path).filter(|_| is_open || self.is_in_folders(path))
        else {
            return Default::default();
        };
        let compiled = self.compile(file);
        let (diagnostics, read) = match &compiled {
            Ok(compilation) => (compilation.warnings(), compilation.files()),
            Err(error) => (error.diagnostics(), error.files()),
        };
        let to_lint = compiled.as_ref().ok().filter(|_| is_open);
        let shown = diagnostics.iter().filter(|diagnostic| {
            let is_repeated = to_lint.is_some() && avro_lint::supersedes(diagnostic);
            diagnostic.is_error() || (is_open && !is_repeated)
        });
        let mut problems: Vec<_> = shown.filter_map(|found| problem(file, found)).collect();
        problems.extend(to_lint.into_iter().flat_map(|compilation| lint(file, compilation)));
        (problems, read.to_vec())
    }
}

fn lint(file: &File, compilation: &Compilation) -> Vec<Problem> {
    let config = match Config::find(&file.path) {
        Ok(config) => config,
        Err(error) => return vec![Problem { message: error.to_string(), ..Problem::default() }],
    };
    let findings = Linter::new(compilation).lint(&Disk.name(&file.path), &config);
    let to_fix = |fix: &avro_lint::Fix| {
        let edits = fix.edits().iter();
        let edits = edits.map(|edit| Edit { range: edit.range.clone(), text: edit.text.clone() });
        Fix { title: fix.title().to_owned(), edits: edits.collect(), is_safe: fix.is_safe() }
    };
    let problems = findings.iter().filter_map(|found| {
        let fixes = found.fixes().iter().map(to_fix).collect();
        Some(Problem { fixes, ..problem(file, found.diagnostic())? })
    });
    problems.collect()
}

/// Returns nothing for a fault of one other file, since the check of that file shows it.
fn problem(file: &File, diagnostic: &Diagnostic) -> Option<Problem> {
    let range_of = |span: Span| span.start..span.end;
    let mut marks: Vec<_> = diagnostic.marks().collect();
    let mut notes = Vec::new();
    let range = match marks.iter().position(|(span, ..)| span.source == OWN_SOURCE) {
        Some(own) => {
            let (span, _, label) = marks.remove(own);
            notes.extend((!label.is_empty()).then(|| label.to_owned()));
            range_of(span)
        }
        None if marks.is_empty() => 0..0,
        // Two files are in conflict, which this one brings together.
        None if marks.iter().any(|(span, ..)| span.source != marks[0].0.source) => {
            file.outline.imports.last().map_or(0..0, |(_, range)| range.clone())
        }
        None => return None,
    };
    notes.extend(diagnostic.helps().iter().map(|help| format!("help: {help}")));
    let related = marks.into_iter().map(|(span, location, label)| {
        let label = if label.is_empty() { diagnostic.message() } else { label };
        (Place { path: location.file.clone().into(), range: range_of(span) }, label.to_owned())
    });
    let replacement = diagnostic.replacement();
    Some(Problem {
        is_error: diagnostic.is_error(),
        rule: diagnostic.rule(),
        message: diagnostic.message().to_owned(),
        notes,
        related: related.collect(),
        fixes: replacement.and_then(|new| replace(file, range.clone(), new)).into_iter().collect(),
        range,
    })
}

fn replace(file: &File, range: Range<usize>, new: &str) -> Option<Fix> {
    let old = file.as_str().get(range.clone())?;
    let title = match (old, new) {
        ("", _) => format!("Add {}", quote(new)),
        (_, "") => format!("Remove {}", quote(old)),
        _ => format!("Change to {}", quote(new)),
    };
    let text = if old.starts_with('"') { format!("\"{new}\"") } else { new.to_owned() };
    Some(Fix { title, edits: vec![Edit { range, text }], is_safe: false })
}

/// The workspace's texts, as the compiler of one file sees them.
struct Overlay<'a> {
    workspace: &'a Workspace,
    from: &'a File,
}

// What the workspace lacks is left to the disk, for the compiler to say why it can't be read.
impl Files for Overlay<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        match self.workspace.files.contains_key(path) {
            true => Ok(path.to_owned()),
            false if path.metadata()?.is_file() => Disk.identify(path),
            // Reading a pipe or a terminal would stop the editor's server.
            false => Err(io::Error::other("it is not a regular file")),
        }
    }

    fn read(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        match self.workspace.files.get(path).map(File::as_str) {
            Some(text) => Ok(text.as_bytes()[..text.len().min(most)].to_vec()),
            None => Disk.read(path, most),
        }
    }

    fn is_dir(&self, _: &Path) -> bool {
        false
    }

    fn defining(&self, full_name: &str) -> Option<PathBuf> {
        self.workspace.find_type(self.from, full_name).map(|found| found.file.path.clone())
    }

    fn knows_definitions(&self) -> bool {
        true
    }
}
