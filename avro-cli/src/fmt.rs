//! `avroc fmt`: formats schema files in place, or shows what would change.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use avro_idl::{Disk, Files, Limits, is_unprintable, printable};
use similar::TextDiff;

use crate::failure::{Failure, Result};
use crate::io;

/// After this long, the search for the shortest diff gives way to a longer one.
const DIFF_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Fmt {
    /// Change nothing: print a diff, and fail if any file is not formatted
    #[arg(long)]
    check: bool,
    /// Files, and folders to search. `-` formats standard input to standard output
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
}

impl Fmt {
    /// Goes on after a file that fails, so that one run formats or reports all.
    pub(crate) fn run(self, limits: &Limits) -> Result {
        let (mut unformatted, mut failed) = (0, 0);
        for file in self.paths.iter().flat_map(|path| files_of(path)) {
            match file.and_then(|file| self.format(&file, limits)) {
                Ok(differs) => unformatted += usize::from(differs && self.check),
                Err(failure) => {
                    failure.report();
                    failed += 1;
                }
            }
        }
        let count = |count| if count == 1 { "1 file".to_owned() } else { format!("{count} files") };
        let faults = [(failed, "could not be formatted"), (unformatted, "would be reformatted")];
        let faults = faults.iter().filter(|(files, _)| *files > 0);
        let faults: Vec<_> =
            faults.map(|(files, fault)| format!("{} {fault}", count(*files))).collect();
        if faults.is_empty() { Ok(()) } else { Err(Failure::input(faults.join(", and "))) }
    }

    /// Returns whether the formatted text differs from the file's.
    fn format(&self, path: &Path, limits: &Limits) -> Result<bool> {
        let (name, file) = (io::input_name(Some(path)), io::file_path(Some(path)));
        let mut bytes = Vec::new();
        // One byte past the limit has the formatter report it.
        io::open(file)?
            .take((limits.schema_size as u64).saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(|error| io::cannot_read(file, error))?;
        let formatted = avro_idl::format(&name, &bytes, limits)?;
        let differs = formatted.as_bytes() != bytes;
        match (self.check, file) {
            (true, _) if differs => {
                print(&diff(&name, &String::from_utf8_lossy(&bytes), &formatted))?
            }
            (false, None) => print(&formatted)?,
            (false, Some(file)) if !file.is_file() => {
                let failure =
                    Failure::input(format!("`{name}` is not a file that can be replaced"));
                return Err(failure.help("pipe the text to `avroc fmt -`"));
            }
            (false, Some(_)) if differs => io::write(file, formatted)?,
            _ => {}
        }
        Ok(differs)
    }
}

fn files_of(path: &Path) -> Vec<Result<PathBuf>> {
    if !io::file_path(Some(path)).is_some_and(Path::is_dir) {
        return vec![Ok(path.to_owned())];
    }
    let files = Disk.schemas_in(path);
    if files.is_empty() {
        let message = format!("there is no .avdl, .avsc or .avpr file in `{}`", path.display());
        return vec![Err(Failure::input(message))];
    }
    files.into_iter().map(|file| file.map_err(|error| io::cannot_read(Some(path), error))).collect()
}

/// Returns a unified diff, which `patch -p0` applies.
fn diff(name: &str, old: &str, new: &str) -> String {
    // `patch` ends a name at its first space, unless a tab follows.
    let name = format!("{}{}", printable(name), if name.contains(' ') { "\t" } else { "" });
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    diff.unified_diff().header(&name, &name).to_string()
}

/// Prints text of the user's, with its control characters escaped for a terminal.
fn print(text: &str) -> Result {
    if !std::io::stdout().is_terminal() {
        return io::write(None, text);
    }
    let mut shown = String::new();
    for c in text.replace("\r\n", "\n").chars() {
        match is_unprintable(c) && !matches!(c, '\n' | '\t') {
            true => shown.extend(c.escape_default()),
            false => shown.push(c),
        }
    }
    io::write(None, shown)
}
