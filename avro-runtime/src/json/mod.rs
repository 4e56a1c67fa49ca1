//! Datums as JSON text, in the specification's encoding or in a plain style.
//!
//! [`Printer`] turns binary datums into text and [`Parser`] turns text into binary datums, with no
//! [`Value`] in between. Rust types and values go through those two.
//!
//! ```
//! use avro_runtime::json::{self, Style};
//!
//! let scores = vec![Some(7_i64), None];
//! assert_eq!(json::to_string(&scores, Style::Standard)?, r#"[{"long":7},null]"#);
//! assert_eq!(json::to_string(&scores, Style::Plain)?, "[7,null]");
//! assert_eq!(json::from_str::<Vec<Option<i64>>>("[7, null]", Style::Plain)?, scores);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod parse;
mod print;

pub use parse::{Parser, Records};
pub use print::Printer;

use crate::program::Checks;
use crate::value::{Reader, Value};
use crate::{DecodeOwned, Encode, Limits, Result, Schema};

/// How a datum is spelt in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// The JSON encoding of the specification, as Java reads and writes it. A union names its
    /// branch, as in `{"string": "x"}`, and a logical type is its underlying value, unchecked.
    #[default]
    Standard,
    /// The JSON that people and `jq` expect. A union is its bare value, and dates, times, decimals,
    /// durations and UUIDs are readable text.
    ///
    /// On input a missing field takes its default, and a value that fits two branches of a union is
    /// an error.
    Plain,
}

/// The JSON text of `value`, on one line.
pub fn to_string<T: Encode + ?Sized>(value: &T, style: Style) -> Result<String> {
    print(&value.encode_to_vec()?, T::try_schema()?, style)
}

/// Reads a JSON text that is one datum of `T`'s schema.
pub fn from_str<T: DecodeOwned>(text: &str, style: Style) -> Result<T> {
    // A place in the binary datum would mean nothing to someone who gave text.
    T::decode(&parse(text, T::try_schema()?, style)?).map_err(crate::Error::unplaced)
}

impl Value {
    /// The JSON text of this value of `schema`, on one line.
    pub fn to_json(&self, schema: &Schema, style: Style) -> Result<String> {
        // A value that was read may hold a decimal of more digits than could be written.
        let mut datum = Vec::new();
        self.append(schema, Checks::UnderlyingOnly, &Limits::DEFAULT, &mut datum)?;
        print(&datum, schema, style).map_err(crate::Error::unplaced)
    }

    /// Reads a JSON text that is one datum of `schema`.
    pub fn from_json(text: &str, schema: &Schema, style: Style) -> Result<Self> {
        Reader::new(schema).decode(&parse(text, schema, style)?).map_err(crate::Error::unplaced)
    }
}

fn print(datum: &[u8], schema: &Schema, style: Style) -> Result<String> {
    Printer::new(Reader::new(schema)).style(style).print_to_string(datum)
}

fn parse(text: &str, schema: &Schema, style: Style) -> Result<Vec<u8>> {
    let mut datum = Vec::new();
    Parser::new(schema).style(style).parse(text, &mut datum)?;
    Ok(datum)
}
