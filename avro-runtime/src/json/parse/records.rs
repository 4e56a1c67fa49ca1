//! JSON texts that follow one another in a stream.

use std::fmt;
use std::io::{self, Read};

use super::Parser;
use super::syntax::{self, BOM, Fault, Place};
use super::tree::{Tree, is_bare};
use crate::error::Limit;
use crate::json::Style;
use crate::program::{Layout, Node, Shape};
use crate::{Error, ErrorKind, Result};

/// How much is asked of the input at once.
const CHUNK: usize = 1 << 16;
/// An unfinished text up to this long is looked at again after each read, so that a record from a
/// slow pipe comes out as soon as it is whole. A longer one waits until it has doubled.
const SHORT: usize = 1 << 12;

/// Reads JSON texts one by one, and holds no more than one of them in memory.
///
/// They may have any white space between them and inside them, and a byte order mark before them.
/// If no datum of the schema is an array, a JSON array is read as a list of datums.
pub struct Records<R> {
    parser: Parser,
    input: R,
    /// The input is `buffer[start..filled]`. A number at its end may not be whole yet, and what
    /// lies before `settled` is free of that doubt.
    buffer: Vec<u8>,
    start: usize,
    settled: usize,
    filled: usize,
    is_exhausted: bool,
    /// Where `start` is.
    place: Place,
    line: u64,
    tree: Tree,
    /// Whether a `[` between datums starts a list of them.
    takes_lists: bool,
    /// What comes next in the list that is open, if one is.
    list: Option<Expected>,
}

/// A place in a JSON array of datums.
#[derive(Clone, Copy)]
enum Expected {
    DatumOrEnd,
    Datum,
    CommaOrEnd,
}

impl<R: Read> Records<R> {
    pub(super) fn new(parser: Parser, input: R) -> Self {
        let layout = Layout::of(&parser.schema);
        let is_array = |node: Node| matches!(node.shape, Shape::Array(_));
        // Only the plain style has a union's array bare.
        let has_arrays = match layout.root.is_union() {
            true => parser.style == Style::Plain && layout.branches(layout.root).any(is_array),
            false => is_array(layout.root),
        };
        Self {
            takes_lists: !has_arrays,
            list: None,
            parser,
            input,
            buffer: Vec::new(),
            start: 0,
            settled: 0,
            filled: 0,
            is_exhausted: false,
            place: Place::START,
            line: 0,
            tree: Tree::default(),
        }
    }

    /// Appends the next datum to `buffer`, or gives `false` at the end of the input.
    ///
    /// # Errors
    /// An error gives the line, the column and the field, and leaves the buffer as it was. If the
    /// text was JSON, the next call goes on after it. If not, no more datums come.
    pub fn read_next(&mut self, buffer: &mut Vec<u8>) -> Result<bool> {
        loop {
            self.skip_punctuation().map_err(|fault| self.give_up(fault))?;
            let (text, place) = (&self.buffer[self.start..self.settled], self.place);
            match syntax::first_value(text) {
                Ok(Some(value)) => {
                    let converted = self.parser.convert(value, &mut self.tree, buffer);
                    let converted = converted.map_err(|fault| fault.located(text, place));
                    (self.line, self.place) = (place.line, place.after(value.as_bytes()));
                    self.start += value.len();
                    self.list = self.list.map(|_| Expected::CommaOrEnd);
                    return converted.map(|()| true);
                }
                Ok(None) if self.is_exhausted && self.list.is_some() => {
                    let why = "the text ends inside the array of records, with no `]`";
                    return Err(self.give_up(Error::new(ErrorKind::Truncated, why).at(0)));
                }
                Ok(None) if self.is_exhausted => return Ok(false),
                Err(fault) if self.is_exhausted || fault.error.kind() != ErrorKind::Truncated => {
                    return Err(self.give_up(fault));
                }
                _ => self.fill().map_err(|error| self.give_up(error.at(0)))?,
            }
        }
    }

    /// The line on which the text that was read last starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Moves past blanks, and the brackets and commas of a list, to the next datum.
    fn skip_punctuation(&mut self) -> Result<(), Fault> {
        let malformed = |why| Error::new(ErrorKind::Malformed, format_args!("invalid JSON: {why}"));
        loop {
            self.skip_blanks();
            let Some(&byte) = self.buffer[self.start..self.settled].first() else { return Ok(()) };
            self.list = match (self.list, byte) {
                (None, b'[') if self.takes_lists => Some(Expected::DatumOrEnd),
                (Some(Expected::DatumOrEnd | Expected::CommaOrEnd), b']') => None,
                (Some(Expected::CommaOrEnd), b',') => Some(Expected::Datum),
                (Some(Expected::CommaOrEnd), _) => {
                    return Err(malformed("expected `,` or `]`").at(0));
                }
                (Some(Expected::Datum), b']') => {
                    return Err(malformed("trailing comma; drop the last comma").at(0));
                }
                (Some(_), b',') => return Err(malformed("expected a record").at(0)),
                _ => return Ok(()),
            };
            self.place = self.place.after(&[byte]);
            self.start += 1;
        }
    }

    fn skip_blanks(&mut self) {
        loop {
            let text = &self.buffer[self.start..self.settled];
            let len = text.iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
            self.place = self.place.after(&text[..len]);
            self.start += len;
            if !text[len..].starts_with(BOM.as_bytes()) {
                return;
            }
            self.start += BOM.len();
        }
    }

    fn fill(&mut self) -> Result<()> {
        self.buffer.copy_within(self.start..self.filled, 0);
        (self.start, self.settled, self.filled) = (0, 0, self.filled - self.start);
        let (pending, most) = (self.filled, self.parser.limits.datum_memory);
        if pending > most {
            return Err(Error::limit(Limit::DatumMemory).under(&self.parser.limits));
        }
        let wanted = if pending > SHORT { most.min(2 * pending) } else { pending } + 1;
        self.buffer.resize(self.buffer.len().max(wanted + CHUNK), 0);
        while self.filled < wanted && !self.is_exhausted {
            match self.input.read(&mut self.buffer[self.filled..]) {
                Ok(len) => (self.filled, self.is_exhausted) = (self.filled + len, len == 0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        // What is not ASCII may be part of a byte order mark.
        let may_go_on = |&&byte: &&u8| !self.is_exhausted && (is_bare(byte) || !byte.is_ascii());
        self.settled =
            self.filled - self.buffer[..self.filled].iter().rev().take_while(may_go_on).count();
        Ok(())
    }

    /// After a fault in the syntax, nothing says where the next text starts.
    #[cold]
    fn give_up(&mut self, mut fault: Fault) -> Error {
        let text = &self.buffer[self.start..self.filled];
        if text.iter().take(fault.at).any(|&byte| byte == b'\n') {
            fault.error =
                fault.error.context(format_args!("in the record from line {}", self.place.line));
        }
        let error = fault.located(text, self.place);
        (self.start, self.settled, self.is_exhausted) = (self.filled, self.filled, true);
        self.list = None;
        error
    }
}

impl<R> fmt::Debug for Records<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").field("line", &self.line).finish_non_exhaustive()
    }
}
