//! Opens an input, and writes a whole output.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use crate::failure::{Failure, Result};
use crate::output::{self, Output};
pub(crate) use crate::paths::{cannot_read, cannot_write, file_path, input_name};

const BUFFER_SIZE: usize = 64 << 10;

/// Fails if standard output goes to this input. Appending would damage it, and might never end.
pub(crate) fn refuse_stdout(input: Option<&Path>) -> Result {
    if output::is_stdout(input) {
        let name = input_name(input);
        return Err(Failure::usage(format!("`{name}` is both an input and standard output")));
    }
    Ok(())
}

pub(crate) fn open(path: Option<&Path>) -> Result<Box<dyn BufRead + Send>> {
    refuse_stdout(path)?;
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
