//! Prints what `check`, `lint`, `diff` and `compat` find: as text, as JSON, or for GitHub.

mod diagnostics;
mod github;

use std::io::{ErrorKind, Write};
use std::path::Path;

pub(crate) use diagnostics::Diagnostics;
pub(crate) use github::{Annotation, Level};

use crate::failure::{Failure, Result};
use crate::io;

/// The result of a command, in each format.
pub(crate) trait Printable {
    /// Returns the text for a person, with colours.
    fn text(&self) -> String;

    fn json(&self) -> String;

    fn annotations(&self) -> Vec<Annotation<'_>>;

    /// Returns the line that follows the annotations in the log.
    fn summary(&self) -> String;
}

#[derive(clap::Args)]
pub(crate) struct FormatArgs {
    /// How to print the report
    #[arg(long, default_value = "text")]
    pub(crate) format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For a person
    Text,
    /// One object
    Json,
    /// Annotations, which GitHub Actions shows in a pull request
    Github,
}

impl Format {
    /// Prints a report. Unlike other output, this goes on after a closed pipe, since the exit
    /// status is the verdict.
    pub(crate) fn print(self, report: &impl Printable) -> Result {
        let text = match self {
            Self::Text => report.text(),
            Self::Json => report.json(),
            Self::Github => {
                let lines = report.annotations().into_iter().map(|line| format!("{line}\n"));
                lines.chain([report.summary()]).collect()
            }
        };
        match writeln!(anstream::stdout(), "{text}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(io::cannot_write(Path::new("<stdout>"), error))
            }
            _ => Ok(()),
        }
    }

    /// If `failure` is that of invalid schemas, prints their errors in this format too, and returns
    /// it. Every failure goes to standard error as text.
    pub(crate) fn print_errors(self, failure: Failure) -> Failure {
        match failure.diagnostics().filter(|_| self != Self::Text) {
            Some(errors) => self.print(&Diagnostics::new(errors, false)).err().unwrap_or(failure),
            None => failure,
        }
    }
}
