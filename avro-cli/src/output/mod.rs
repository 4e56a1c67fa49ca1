//! Where a command's result goes: standard output, or a file that appears whole or not at all.

mod overwrite;
mod temporary;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

pub(crate) use overwrite::{OverwriteArgs, is_same_file, is_stdout};
use temporary::Temporary;

use crate::failure::{Failure, Result};
use crate::paths::{cannot_write, file_path, in_output};

const BUFFER_SIZE: usize = 64 << 10;

/// A buffered output. A file appears only on [`finish`](Self::finish), so that a failure leaves
/// what was there before.
pub(crate) struct Output(BufWriter<Sink>);

enum Sink {
    Stdout(io::Stdout),
    /// A device or a pipe, which can't be replaced.
    Special(File, PathBuf),
    /// A file that will take the place of the path.
    Regular(Temporary, PathBuf),
}

impl Output {
    pub(crate) fn create(path: Option<&Path>) -> Result<Self> {
        let sink = match file_path(path) {
            Some(path) => Sink::open(path).map_err(|error| cannot_write(path, error))?,
            None => Sink::Stdout(io::stdout()),
        };
        Ok(Self(BufWriter::with_capacity(BUFFER_SIZE, sink)))
    }

    /// Creates an output for bytes that are not text, and so must not go to a terminal.
    pub(crate) fn binary(path: Option<&Path>) -> Result<Self> {
        refuse_terminal(path)?;
        Self::create(path)
    }

    pub(crate) fn finish(mut self) -> Result {
        self.flush()?;
        match self.0.into_parts().0 {
            Sink::Regular(file, path) => {
                file.persist(&path).map_err(|error| cannot_write(&path, error))
            }
            Sink::Stdout(_) | Sink::Special(..) => Ok(()),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Binary output would put raw control characters on a terminal.
pub(crate) fn refuse_terminal(output: Option<&Path>) -> Result {
    if file_path(output).is_none() && io::stdout().is_terminal() {
        return Err(Failure::usage("the output is binary: send it to a file or a pipe"));
    }
    Ok(())
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Ok(existing) if existing.is_file() => existing,
            Ok(_) => return Ok(Self::Special(File::create(path)?, path.to_owned())),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            // A link is written through, even if its target is yet to be made.
            Err(_) => match fs::read_link(path) {
                Ok(target) => return Self::open(&path.with_file_name("").join(target)),
                Err(_) => return Ok(Self::Regular(Temporary::beside(path)?, path.to_owned())),
            },
        };
        // Renaming asks only for the right to change the folder, so the file's own is checked here.
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        File::options().write(true).open(path)?;
        let path = path.canonicalize()?;
        let temporary = Temporary::beside(&path)?;
        temporary.file().set_permissions(existing.permissions())?;
        Ok(Self::Regular(temporary, path))
    }

    /// Runs `act` on the stream, and says in an error which output that is.
    fn with<T>(&mut self, act: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        match self {
            Self::Stdout(stdout) => act(stdout).map_err(|error| match error.kind() {
                // The reader has seen enough, as `head` has after its lines.
                io::ErrorKind::BrokenPipe => std::process::exit(0),
                _ => in_output(Path::new("<stdout>"), error),
            }),
            Self::Special(file, path) => act(file).map_err(|error| in_output(path, error)),
            Self::Regular(temporary, path) => {
                act(&mut temporary.file()).map_err(|error| in_output(path, error))
            }
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|stream| stream.flush())
    }
}
