//! The workflow commands by which a step of GitHub Actions annotates a file.

use std::path::Path;
use std::{env, fmt};

use avro_idl::{Diagnostic, Location};

#[derive(Clone, Copy)]
pub(crate) enum Level {
    Notice,
    Warning,
    Error,
}

/// It displays as one line, such as `::error file=a.avdl,line=1,col=5,title=avroc::unknown type`.
pub(crate) struct Annotation<'a> {
    pub(crate) level: Level,
    pub(crate) title: String,
    pub(crate) message: String,
    pub(crate) start: Option<&'a Location>,
    /// The place just after the last character.
    pub(crate) end: Option<&'a Location>,
}

impl<'a> From<&'a Diagnostic> for Annotation<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let helps = diagnostic.helps().iter().map(|help| format!("\nhelp: {help}"));
        Self {
            level: if diagnostic.is_error() { Level::Error } else { Level::Warning },
            title: diagnostic.rule().map_or("avroc".to_owned(), |rule| format!("avroc: {rule}")),
            message: diagnostic.message().to_owned() + &helps.collect::<String>(),
            start: diagnostic.location(),
            end: diagnostic.end(),
        }
    }
}

impl fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.level {
            Level::Notice => "::notice ",
            Level::Warning => "::warning ",
            Level::Error => "::error ",
        })?;
        if let Some(Location { file, line, column, .. }) = self.start {
            write!(f, "file={},line={line},", escape_property(&in_workspace(file)))?;
            // GitHub takes columns only within one line.
            match self.end {
                Some(end) if end.line > *line => write!(f, "endLine={},", end.line)?,
                Some(end) if end.column > *column => {
                    write!(f, "col={column},endColumn={},", end.column - 1)?
                }
                _ => write!(f, "col={column},")?,
            }
        }
        write!(f, "title={}::{}", escape_property(&self.title), escape_message(&self.message))
    }
}

/// GitHub finds a file by its path from the top of the checkout, wherever the step runs.
fn in_workspace(file: &str) -> String {
    let from_top = || {
        let top = Path::new(&env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(Path::new(file).canonicalize().ok()?.strip_prefix(top).ok()?.display().to_string())
    };
    let path =
        from_top().unwrap_or_else(|| file.to_owned()).replace(std::path::MAIN_SEPARATOR, "/");
    path.trim_start_matches("./").to_owned()
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
