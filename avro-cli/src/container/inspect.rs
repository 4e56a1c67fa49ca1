//! The commands that print something about a file.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use avro_idl::{Limits, printable};

use super::inputs::{Inputs, in_file, open};
use crate::failure::Result;
use crate::io;

pub(super) fn schema(input: Option<&Path>, limits: &Limits) -> Result {
    let json = open(input, limits)?.header().schema().to_json_pretty();
    print(json.lines().map(|line| for_stdout(line.as_bytes())))
}

pub(super) fn metadata(input: Option<&Path>, key: Option<&str>, limits: &Limits) -> Result {
    let header = open(input, limits)?.header().clone();
    if let Some(key) = key {
        let value = header.get(key).ok_or_else(|| {
            let keys: Vec<_> = header.metadata().take(20).map(|entry| printable(entry.0)).collect();
            in_file(input)(format!("no metadata has the key `{key}`; there is {}", keys.join(", ")))
        })?;
        return print([for_stdout(value)]);
    }
    print(header.metadata().map(|(key, value)| {
        // As in avro-tools, so that the first tab ends the key.
        let escapes = [("\\", r"\\"), ("\t", r"\t"), ("\n", r"\n"), ("\r", r"\r")];
        let key = escapes.iter().fold(key.to_owned(), |key, (from, to)| key.replace(from, to));
        [for_stdout(key.as_bytes()), for_stdout(value)].join(&b'\t')
    }))
}

pub(super) fn count(inputs: &[PathBuf], limits: &Limits) -> Result {
    let mut total = 0_u128;
    for path in Inputs::find(inputs)?.files {
        for count in open(Some(&path), limits)?.par_map(|block| Ok(block.count())) {
            total += u128::from(count.map_err(in_file(Some(&path)))?);
        }
    }
    print([total.to_string().into_bytes()])
}

/// A pipe or a file gets the bytes as they are, and a terminal gets no control characters.
fn for_stdout(bytes: &[u8]) -> Vec<u8> {
    if !std::io::stdout().is_terminal() {
        return bytes.to_vec();
    }
    let chunks = bytes.utf8_chunks();
    let text =
        chunks.map(|part| format!("{}{}", printable(part.valid()), part.invalid().escape_ascii()));
    text.collect::<String>().into_bytes()
}

fn print(lines: impl IntoIterator<Item = Vec<u8>>) -> Result {
    io::write(
        None,
        lines.into_iter().flat_map(|line| line.into_iter().chain(*b"\n")).collect::<Vec<_>>(),
    )
}
