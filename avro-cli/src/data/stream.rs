//! Prints datums or messages that lie end to end, each as soon as it has arrived.

use std::io::{BufRead, Read, Write};
use std::path::Path;

use avro_idl::{Limit, Limits};
use avro_runtime::{Error, ErrorKind};

use super::lines::to_stdout;
use crate::failure::{Failure, Result};
use crate::io;

/// An unfinished item up to this long is tried again after each read. A longer one waits until it
/// has doubled, which keeps the work linear.
const SHORT: usize = 1 << 20;

/// What became of the start of the input.
pub(super) enum Step {
    /// So many bytes were an item.
    Printed(usize),
    /// So many bytes lay between items.
    Skipped(usize),
    /// The item goes on. If the input does not, this is what is wrong.
    Short(String),
    Failed(String),
}

impl From<Error> for Step {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Truncated => Self::Short(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Prints each item of the input at `path`. `step` gets the bytes that have come, whether they are
/// the last, and a buffer for its text. Errors call an item a `noun`.
pub(super) fn print(
    path: &Path,
    noun: &str,
    limits: &Limits,
    mut step: impl FnMut(&[u8], bool, &mut Vec<u8>) -> Step,
) -> Result {
    let (mut input, mut bytes, mut text) = (io::open(Some(path))?, Vec::new(), Vec::new());
    let (mut number, mut offset) = (1_u64, 0_u64);
    to_stdout(|output| {
        loop {
            let read = read_more(&mut input, &mut bytes, limits);
            let is_last = read.map_err(|error| io::cannot_read(Some(path), error))? == 0;
            let mut start = 0;
            while start < bytes.len() {
                let fail =
                    |why| Failure::input(format!("{noun} {number} at offset {offset}: {why}"));
                text.clear();
                let len = match step(&bytes[start..], is_last, &mut text) {
                    Step::Printed(len) => {
                        text.push(b'\n');
                        output.write_all(&text)?;
                        number += 1;
                        len
                    }
                    Step::Skipped(len) => len,
                    Step::Short(why) if is_last => return Err(fail(why)),
                    Step::Short(_) if bytes.len() - start > limits.datum_memory => {
                        return Err(fail(too_long(limits)));
                    }
                    Step::Short(_) => break,
                    Step::Failed(why) => return Err(fail(why)),
                };
                (start, offset) = (start + len, offset + len as u64);
            }
            if is_last {
                return Ok(());
            }
            bytes.drain(..start);
            output.flush()?;
        }
    })
}

fn read_more(
    input: &mut impl BufRead,
    bytes: &mut Vec<u8>,
    limits: &Limits,
) -> std::io::Result<usize> {
    let wanted = match bytes.len() {
        ..=SHORT => input.fill_buf()?.len(),
        len => len.min(limits.datum_memory - len + 1),
    };
    input.take(wanted as u64).read_to_end(bytes)
}

/// Reads an input that is one datum or message.
pub(super) fn read_one(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), (limits.datum_memory as u64).saturating_add(1));
    let read = io::open(Some(path))?.take(most).read_to_end(&mut bytes);
    if read.map_err(|error| io::cannot_read(Some(path), error))? > limits.datum_memory {
        return Err(io::cannot_read(Some(path), too_long(limits)));
    }
    Ok(bytes)
}

fn too_long(limits: &Limits) -> String {
    format!("it holds too many bytes; {}", Limit::DatumMemory.advice(Some(limits)))
}
