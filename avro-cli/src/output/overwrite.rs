//! Notices a call that would destroy one of the user's inputs by mistake.
//!
//! As in avro-tools, the last file argument is the output. So `avroc concat part*.avro > all.avro`
//! would replace the last part, and leave `all.avro` empty.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use same_file::Handle;

use crate::failure::{Failure, Result};
use crate::paths::file_path;

#[derive(clap::Args)]
pub(crate) struct OverwriteArgs {
    /// Replace the output file even if it looks like an input that a glob has put last
    #[arg(long)]
    force: bool,
}

impl OverwriteArgs {
    /// Checks the `output` of a command that reads container files.
    pub(crate) fn check_data(&self, inputs: &[impl AsRef<Path>], output: Option<&Path>) -> Result {
        self.check(inputs, output, |output| {
            let mut magic = [0; 4];
            let read = File::open(output).and_then(|mut file| file.read_exact(&mut magic));
            read.is_ok() && magic == *b"Obj\x01"
        })
    }

    /// Checks the `output` of a command that reads the schema file `input`.
    pub(crate) fn check_schema(&self, input: Option<&Path>, output: Option<&Path>) -> Result {
        let extension = input.and_then(Path::extension);
        self.check(input.as_slice(), output, |output| {
            extension.is_some() && output.extension() == extension
        })
    }

    /// Checks the `output` of any command, which knows what `looks_like_input`.
    pub(crate) fn check(
        &self,
        inputs: &[impl AsRef<Path>],
        output: Option<&Path>,
        looks_like_input: impl FnOnce(&Path) -> bool,
    ) -> Result {
        let Some(output) = file_path(output).filter(|output| output.is_file()) else {
            return Ok(());
        };
        // No glob names a file twice, so whoever does that means to rewrite it.
        let is_in_place = || inputs.iter().any(|input| is_same_file(Some(input.as_ref()), output));
        if self.force || !is_stdout_a_new_file() || !looks_like_input(output) || is_in_place() {
            return Ok(());
        }
        Err(Failure::usage(format!(
            "the last argument is the output, so `{}` would be replaced, and the file after `>` \
             would not get the result\n\
             name `-` as the output to write to standard output, or give --force to replace it",
            output.display()
        )))
    }
}

/// Whether standard output is an empty file, as the shell's `>` makes it.
fn is_stdout_a_new_file() -> bool {
    let Ok(stdout) = Handle::stdout().and_then(|stdout| stdout.as_file().metadata()) else {
        return false;
    };
    // A file with no name belongs to a program that captures the output.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&stdout) == 0 {
        return false;
    }
    stdout.is_file() && stdout.len() == 0
}

/// Whether `input`, which may be standard input, is the regular file `other` under any name.
pub(crate) fn is_same_file(input: Option<&Path>, other: &Path) -> bool {
    regular_file(input).is_some_and(|input| Some(input) == regular_file(Some(other)))
}

/// Whether `input`, which may be standard input, is a regular file that standard output goes to.
pub(crate) fn is_stdout(input: Option<&Path>) -> bool {
    regular_file(input).is_some_and(|input| Handle::stdout().is_ok_and(|stdout| stdout == input))
}

fn regular_file(path: Option<&Path>) -> Option<Handle> {
    match file_path(path) {
        // Opening a named pipe could wait for ever, so its kind is asked first.
        Some(path) => fs::metadata(path).ok()?.is_file().then(|| Handle::from_path(path).ok())?,
        None => Handle::stdin()
            .ok()
            .filter(|stdin| stdin.as_file().metadata().is_ok_and(|stdin| stdin.is_file())),
    }
}
