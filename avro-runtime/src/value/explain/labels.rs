//! Cuts bytes into labelled spans, from front to back.

use std::fmt::{Display, Write};
use std::io;

use avro_idl::ir::{Logical, Table};
use avro_idl::{clip, printable};

use super::Span;
use crate::error::excerpt;
use crate::value::names::describe;
use crate::value::sink::{Container, Scalar, Sink, Slot};
use crate::wire::Decoder;
use crate::{Error, ErrorKind, Result, json};

pub(crate) type Visit<'v> = dyn FnMut(Span<'_>) -> io::Result<()> + 'v;

/// How many bytes a fault shows, from the one that is to blame.
const FAULT_LEN: usize = 16;
/// More bytes than the excerpt of a value has room for.
const EXCERPT_LEN: usize = 256;

pub(crate) struct Labels<'a, 'v> {
    /// What a walk's decoder reads: it ends where these do.
    bytes: &'a [u8],
    /// How many of them have a label.
    pub(crate) done: usize,
    /// The offset of the first.
    base: u64,
    pub(crate) is_decompressed: bool,
    table: &'a Table,
    path: String,
    /// How long the path was before each open slot.
    marks: Vec<usize>,
    visit: &'a mut Visit<'v>,
}

impl<'a, 'v> Labels<'a, 'v> {
    pub(crate) fn new(
        bytes: &'a [u8],
        base: u64,
        table: &'a Table,
        visit: &'a mut Visit<'v>,
    ) -> Self {
        let (path, marks) = (String::new(), Vec::new());
        Self { bytes, done: 0, base, is_decompressed: false, table, path, marks, visit }
    }

    /// Labels for other `bytes`, which go to the same visitor.
    pub(crate) fn other<'b>(&'b mut self, bytes: &'b [u8], base: u64) -> Labels<'b, 'v> {
        Labels::new(bytes, base, self.table, self.visit)
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.done..]
    }

    pub(crate) fn offset(&self) -> u64 {
        self.base + self.done as u64
    }

    pub(crate) fn set_path(&mut self, path: &str) {
        self.path = printable(&clip(path)).into();
        self.marks.clear();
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

impl Sink for Labels<'_, '_> {
    fn checks_logical(&self) -> bool {
        false
    }

    fn scalar(
        &mut self,
        scalar: Scalar<'_>,
        logical: Option<Logical>,
        input: &mut Decoder<'_, '_>,
    ) -> Result<()> {
        let meaning = meaning(scalar, logical)?;
        match scalar {
            Scalar::Bytes(bytes) => self.payload(bytes.len(), meaning, input),
            Scalar::String(text) => self.payload(text.len(), meaning, input),
            _ => self.label(self.pending(input), meaning),
        }
    }

    fn open(&mut self, container: Container<'_>, input: &mut Decoder<'_, '_>) -> Result<()> {
        let Container::Branch(index, branch) = container else { return Ok(()) };
        let branch = describe(self.table, branch);
        self.label(self.pending(input), format_args!("branch {index}, {branch}"))
    }

    fn block(&mut self, count: usize, input: &mut Decoder<'_, '_>) -> Result<()> {
        // A negative count, whose first byte is odd, is followed by the block's size.
        let size = if self.rest()[0] % 2 == 1 { ", and their size" } else { "" };
        self.label(self.pending(input), format_args!("{}{size}", counted(count as u64, "item")))
    }

    fn enter(&mut self, slot: Slot<'_>, input: &mut Decoder<'_, '_>) -> Result<()> {
        self.marks.push(self.path.len());
        let dot = if self.path.is_empty() { "" } else { "." };
        match slot {
            Slot::Item(index) => write!(self.path, "[{index}]"),
            Slot::Entry(_, key) => write!(self.path, "[{}]", excerpt(key)),
            Slot::Field(_, field) => write!(self.path, "{dot}{}", printable(&clip(&field.name))),
        }
        .expect("a string takes any text");
        match slot {
            Slot::Entry(_, key) => self.payload(key.len(), "key", input),
            _ => Ok(()),
        }
    }

    fn leave(&mut self, _: Slot<'_>) -> Result<()> {
        self.path.truncate(self.marks.pop().unwrap_or(0));
        Ok(())
    }

    fn close(&mut self, container: Container<'_>, input: &mut Decoder<'_, '_>) -> Result<()> {
        match container {
            Container::Array => self.label(self.pending(input), "end of array"),
            Container::Map => self.label(self.pending(input), "end of map"),
            _ => Ok(()),
        }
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

fn meaning(scalar: Scalar<'_>, logical: Option<Logical>) -> io::Result<String> {
    let mut text = Vec::new();
    let value = match scalar {
        Scalar::String(text) => excerpt(text),
        Scalar::Bytes(bytes) | Scalar::Fixed(bytes) => glimpse(bytes),
        Scalar::Symbol { index, name, .. } => format!("symbol {index}, {}", printable(&clip(name))),
        _ => {
            json::scalar_text(scalar, &mut text).map(|()| String::from_utf8_lossy(&text).into())?
        }
    };
    let Some(logical) = logical else { return Ok(value) };
    text.clear();
    let is_number = matches!(scalar, Scalar::Int(_) | Scalar::Long(_));
    Ok(match json::logical::write(logical, scalar, &mut text) {
        Ok(()) if is_number => format!("{value}, the {logical} {}", text.escape_ascii()),
        Ok(()) => format!("the {logical} {}", text.escape_ascii()),
        Err(why) => format!("{value} ({why})"),
    })
}
