//! Input and output. `-`, or no path, is the standard stream.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, Result};

const BUFFER_SIZE: usize = 64 << 10;

/// `path`, unless it stands for the standard stream.
pub(crate) fn file_path(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}

/// What messages call an input.
pub(crate) fn input_name(path: Option<&Path>) -> String {
    file_path(path).map_or_else(|| "<stdin>".to_owned(), |path| path.display().to_string())
}

pub(crate) fn cannot_read(path: Option<&Path>, error: impl std::fmt::Display) -> Failure {
    Failure::input(format!("cannot read `{}`: {error}", input_name(path)))
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::input(in_output(path, error))
}

fn in_output(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write `{}`: {error}", path.display()))
}

/// Binary output would put raw control characters on a terminal.
pub(crate) fn refuse_terminal(output: Option<&Path>) -> Result {
    if file_path(output).is_none() && io::stdout().is_terminal() {
        return Err(Failure::usage("the output is binary: send it to a file or a pipe"));
    }
    Ok(())
}

pub(crate) fn open(path: Option<&Path>) -> Result<Box<dyn BufRead + Send>> {
    let Some(file) = file_path(path) else {
        return Ok(Box::new(BufReader::with_capacity(BUFFER_SIZE, io::stdin())));
    };
    if file.is_dir() {
        return Err(cannot_read(path, "it is a folder"));
    }
    let file = File::open(file).map_err(|error| cannot_read(path, error))?;
    Ok(Box::new(BufReader::with_capacity(BUFFER_SIZE, file)))
}

/// Writes a whole output at once.
pub(crate) fn write(path: Option<&Path>, contents: impl AsRef<[u8]>) -> Result {
    let mut output = Output::create(path)?;
    output.write_all(contents.as_ref())?;
    output.finish()
}

/// A buffered output. A file appears only on [`finish`](Self::finish), so that a failure leaves
/// what was there before. When the reader of a pipe has seen enough, the program ends quietly.
pub(crate) struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    path: PathBuf,
    temporary: Option<TempPath>,
}

impl Output {
    pub(crate) fn create(path: Option<&Path>) -> Result<Self> {
        match file_path(path) {
            Some(path) => Self::file(path).map_err(|error| cannot_write(path, error)),
            None => Ok(Self::new(io::stdout(), "<stdout>".into(), None)),
        }
    }

    fn new(
        writer: impl Write + Send + 'static,
        path: PathBuf,
        temporary: Option<TempPath>,
    ) -> Self {
        Self { writer: BufWriter::with_capacity(BUFFER_SIZE, Box::new(writer)), path, temporary }
    }

    fn file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        // A device or a pipe cannot be replaced, and a link should be written through.
        let path = match &existing {
            Some(metadata) if !metadata.is_file() => {
                return Ok(Self::new(File::create(path)?, path.to_owned(), None));
            }
            Some(_) => path.canonicalize()?,
            None => path.to_owned(),
        };
        let folder = path.parent().unwrap_or(&path);
        let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let (file, temporary) = temporary.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self::new(file, path, Some(temporary)))
    }

    pub(crate) fn finish(mut self) -> Result {
        self.flush()?;
        drop(self.writer);
        match self.temporary {
            Some(temporary) => {
                temporary.persist(&self.path).map_err(|error| cannot_write(&self.path, error.error))
            }
            None => Ok(()),
        }
    }

    fn fail(&self, error: io::Error) -> io::Error {
        if error.kind() == io::ErrorKind::BrokenPipe {
            std::process::exit(0);
        }
        in_output(&self.path, error)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.fail(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.fail(error))
    }
}
