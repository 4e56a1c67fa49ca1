//! From binary datums to JSON text.

mod text;

use avro_idl::ir::{Table, Type};
use serde_json::ser::{CompactFormatter, PrettyFormatter};
pub(crate) use text::scalar_text;
use text::{Spelling, Text};

use super::Style;
use crate::datum::Input;
use crate::value::walk::Walk;
use crate::value::{Datums, Reader};
use crate::{Limits, Result};

/// Turns binary datums into JSON text. It is cheap to clone and to share between threads.
///
/// The text of one datum counts against [`Limits::datum_memory`]. Control characters are escaped,
/// so it is safe to show in a terminal.
///
/// ```
/// use avro_runtime::json::{Printer, Style};
/// use avro_runtime::value::Reader;
///
/// let schema = r#"["null", {"type": "int", "logicalType": "date"}]"#.parse()?;
/// let printer = Printer::new(Reader::new(&schema));
/// assert_eq!(printer.print_to_string(b"\x02\x3e")?, r#"{"int":31}"#);
/// assert_eq!(printer.style(Style::Plain).print_to_string(b"\x02\x3e")?, r#""1970-02-01""#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Printer {
    reader: Reader,
    spelling: Spelling,
    pretty: bool,
}

impl Printer {
    /// Prints what `reader` would decode: by its schemas, options and limits.
    pub fn new(reader: Reader) -> Self {
        Self { reader, spelling: Spelling::Standard, pretty: false }
    }

    /// Sets the style, which is [`Style::Standard`] at first.
    pub fn style(self, style: Style) -> Self {
        let spelling = match style {
            Style::Standard => Spelling::Standard,
            Style::Plain => Spelling::Plain,
        };
        Self { spelling, ..self }
    }

    /// Spreads each datum over several lines, indented.
    pub fn pretty(self, pretty: bool) -> Self {
        Self { pretty, ..self }
    }

    /// Appends the text of a datum to `out`, in UTF-8. After an error `out` is as it was.
    pub fn print(&self, datum: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        match self.pretty {
            true => self.reader.walk(datum, &mut self.text(PrettyFormatter::new(), out)),
            false => self.reader.walk(datum, &mut self.text(CompactFormatter, out)),
        }
        .inspect_err(|_| out.truncate(start))
    }

    /// The text of a datum, in a new string.
    pub fn print_to_string(&self, datum: &[u8]) -> Result<String> {
        let mut out = Vec::new();
        self.print(datum, &mut out).map(|()| into_string(out))
    }

    /// As [`print`](Self::print), for the next of `datums`. Gives `false` at their end.
    pub fn print_next(&self, datums: &mut Datums<'_>, out: &mut Vec<u8>) -> Result<bool> {
        let start = out.len();
        match self.pretty {
            true => self.reader.walk_next(datums, &mut self.text(PrettyFormatter::new(), out)),
            false => self.reader.walk_next(datums, &mut self.text(CompactFormatter, out)),
        }
        .inspect_err(|_| out.truncate(start))
    }

    /// As [`print`](Self::print), for the datum that `bytes` start with. Gives its length.
    ///
    /// This serves a stream: after an error of the kind [`Truncated`](crate::ErrorKind::Truncated),
    /// call it again with more bytes.
    #[doc(hidden)]
    pub fn print_prefix(&self, bytes: &[u8], out: &mut Vec<u8>) -> Result<usize> {
        let start = out.len();
        match self.pretty {
            true => self.reader.walk_prefix(bytes, &mut self.text(PrettyFormatter::new(), out)),
            false => self.reader.walk_prefix(bytes, &mut self.text(CompactFormatter, out)),
        }
        .inspect_err(|_| out.truncate(start))
    }

    fn text<'a, F>(&'a self, formatter: F, out: &'a mut Vec<u8>) -> Text<'a, F> {
        Text::new(self.reader.schema().table(), self.spelling, formatter, self.reader.limits(), out)
    }
}

/// A datum of `ty` as the JSON of a field's default.
pub(crate) fn default_json(table: &Table, ty: &Type, datum: &[u8]) -> Result<String> {
    let (mut out, limits) = (Vec::new(), &Limits::DEFAULT);
    let mut text = Text::new(table, Spelling::Default, CompactFormatter, limits, &mut out);
    Input::Slice(datum)
        .decode("", limits, true, |input| Walk::run(table, ty, None, &mut text, input))?;
    Ok(into_string(out))
}

fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).expect("JSON is written as UTF-8")
}

#[cfg(test)]
mod tests {
    use super::default_json;
    use crate::Schema;

    #[test]
    fn a_default_has_bare_unions_and_sorted_keys() {
        let schema: Schema = r#"{"type": "map", "values": ["float", "bytes"]}"#.parse().unwrap();
        let datum = b"\x06\x02c\x00\x00\x00\x80\x7f\x02a\x02\x02\xe9\x02b\x00\xcd\xcc\xcc\x3d\x00";
        let text = default_json(schema.table(), schema.root_type(), datum).unwrap();
        assert_eq!(text, r#"{"a":"é","b":0.1,"c":"Infinity"}"#);
    }
}
