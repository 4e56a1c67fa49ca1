//! From JSON text to binary datums.
//!
//! serde_json finds where a text ends and checks its syntax. A [`tree`] then indexes it, so that
//! fields may come in any order and a union may try its branches, in time linear in the text.

mod convert;
mod records;
mod scalar;
mod syntax;
mod tree;
mod union;

use std::fmt;
use std::io::Read;

use convert::Converter;
pub use records::Records;
use syntax::{BOM, Fault, Place};
use tree::Tree;

use super::Style;
use crate::datum::{complete, root_name};
use crate::{Limits, Result, Schema};

/// Turns JSON text into binary datums. It is cheap to clone and to share between threads.
///
/// Fields may come in any order, by their names or aliases. A repeated field is an error, and so is
/// an unknown one unless you [ask to drop it](Self::ignore_unknown).
/// The text of one datum and its index count against [`Limits::datum_memory`].
///
/// ```
/// use avro_runtime::json::{Parser, Style};
///
/// let parser = Parser::new(&r#"["null", "int"]"#.parse()?).style(Style::Plain);
/// let (mut records, mut datums) = (parser.records("1\nnull\n".as_bytes()), Vec::new());
/// while records.read_next(&mut datums)? {}
/// assert_eq!(datums, b"\x02\x02\x00");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Parser {
    schema: Schema,
    style: Style,
    limits: Limits,
    ignore_unknown: bool,
}

impl Parser {
    /// Reads datums of `schema`.
    pub fn new(schema: &Schema) -> Self {
        let (schema, style) = (schema.clone(), Style::Standard);
        Self { schema, style, limits: Limits::DEFAULT, ignore_unknown: false }
    }

    /// Sets the style, which is [`Style::Standard`] at first.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Drops the keys of an object that are no fields of its record, which are otherwise an error.
    ///
    /// Of the records in a union, a bare object then goes to the one that drops the fewest keys.
    pub fn ignore_unknown(self, ignore_unknown: bool) -> Self {
        Self { ignore_unknown, ..self }
    }

    /// Sets the limits for each datum.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Appends the datum that is all of `text` to `buffer`. After an error the buffer is as it was.
    pub fn parse(&self, text: &str, buffer: &mut Vec<u8>) -> Result<()> {
        let text = text.strip_prefix(BOM).unwrap_or(text);
        syntax::check(text)
            .and_then(|()| self.convert(text, &mut Tree::default(), buffer))
            .map_err(|fault| fault.located(text.as_bytes(), Place::START))
    }

    /// Reads the JSON texts in `input` one by one. It is buffered here.
    pub fn records<R: Read>(&self, input: R) -> Records<R> {
        Records::new(self.clone(), input)
    }

    /// `text` must be JSON. `tree` is only lent for its memory.
    fn convert(&self, text: &str, tree: &mut Tree, buffer: &mut Vec<u8>) -> Result<(), Fault> {
        let mut memory = self.limits.datum_memory;
        let root = tree.index(text, self.limits.nesting, &mut memory);
        let root = root.map_err(|Fault { error, at }| error.under(&self.limits).at(at))?;
        let name = root_name(&self.schema);
        (Converter::new(self, memory).datum(root, buffer))
            .map_err(|Fault { error, at }| complete(error, name, 0, &self.limits).at(at))
    }
}

impl fmt::Debug for Parser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parser = f.debug_struct("Parser");
        parser.field("schema", &self.schema).field("style", &self.style).finish_non_exhaustive()
    }
}
