//! Cuts bytes into labelled spans, from front to back.

use std::fmt::Display;
use std::io;

use avro_idl::{clip, printable};

use super::Span;
use crate::error::excerpt;
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Result};

pub(crate) type Visit<'v> = dyn FnMut(Span<'_>) -> io::Result<()> + 'v;

/// How many bytes a fault shows, from the one that is to blame.
const FAULT_LEN: usize = 16;
/// More bytes than the excerpt of a value has room for.
const EXCERPT_LEN: usize = 256;

pub(crate) struct Labels<'a, 'v> {
    /// What a datum's decoder reads: it ends where these do.
    bytes: &'a [u8],
    /// How many of them have a label.
    pub(crate) done: usize,
    /// The offset of the first.
    base: u64,
    pub(crate) is_decompressed: bool,
    path: String,
    visit: &'a mut Visit<'v>,
}

impl<'a, 'v> Labels<'a, 'v> {
    pub(crate) fn new(bytes: &'a [u8], base: u64, visit: &'a mut Visit<'v>) -> Self {
        Self { bytes, done: 0, base, is_decompressed: false, path: String::new(), visit }
    }

    /// Labels for other `bytes`, which go to the same visitor.
    pub(crate) fn other<'b>(&'b mut self, bytes: &'b [u8], base: u64) -> Labels<'b, 'v> {
        Labels::new(bytes, base, self.visit)
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.done..]
    }

    pub(crate) fn offset(&self) -> u64 {
        self.base + self.done as u64
    }

    pub(crate) fn set_path(&mut self, path: &str) {
        self.path = printable(&clip(path)).into();
    }

    pub(super) fn has_path(&self) -> bool {
        !self.path.is_empty()
    }

    /// Runs `label` with `part` added to the path. After an error the path stays, for the fault.
    pub(super) fn within(
        &mut self,
        part: &str,
        label: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let len = self.path.len();
        self.path.push_str(part);
        label(self).map(|()| self.path.truncate(len))
    }

    /// Labels all that `input` has read and that has no label yet.
    pub(super) fn label_read(
        &mut self,
        input: &Decoder<'_, '_>,
        meaning: impl Display,
    ) -> Result<()> {
        self.label(self.pending(input), meaning)
    }

    /// Labels the next `len` bytes.
    pub(crate) fn label(&mut self, len: usize, meaning: impl Display) -> Result<()> {
        self.show(len, &meaning.to_string(), false)?;
        self.done += len;
        Ok(())
    }

    /// Marks the next bytes as the place of `error`. Its offset, if any, counts from `start`.
    pub(crate) fn fault(&mut self, error: Error, start: usize) -> Error {
        if error.kind() == ErrorKind::Io {
            return error;
        }
        let blamed = self.done.max(start + error.offset().unwrap_or(0));
        let len = self.bytes.len().min(blamed + FAULT_LEN) - self.done;
        let message = error.to_string();
        match self.show(len, &printable(message.lines().next().unwrap_or_default()), true) {
            Ok(()) => error,
            Err(error) => error.into(),
        }
    }

    fn show(&mut self, len: usize, meaning: &str, is_fault: bool) -> io::Result<()> {
        let (offset, bytes) = (self.offset(), &self.rest()[..len]);
        let Self { is_decompressed, ref path, .. } = *self;
        (self.visit)(Span { offset, bytes, path, meaning, is_decompressed, is_fault })
    }

    /// How many bytes `input` has read that have no label yet.
    fn pending(&self, input: &Decoder<'_, '_>) -> usize {
        self.rest().len() - input.rest().len()
    }

    /// Labels a length, and the `len` bytes after it that `input` has just read.
    pub(crate) fn payload(
        &mut self,
        len: usize,
        meaning: impl Display,
        input: &Decoder<'_, '_>,
    ) -> Result<()> {
        self.label(self.pending(input) - len, format_args!("length {len}"))?;
        self.label(len, meaning)
    }
}

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of `bytes`, as text if they are.
pub(crate) fn glimpse(bytes: &[u8]) -> String {
    let start = bytes[..bytes.len().min(EXCERPT_LEN)].utf8_chunks().next();
    match start.map_or("", |start| start.valid()) {
        text if text.len() == bytes.len() || text.len() > EXCERPT_LEN - 4 => excerpt(text),
        _ => counted(bytes.len() as u64, "byte"),
    }
}
