//! From binary datums to JSON text.

mod text;

use serde_json::ser::{CompactFormatter, PrettyFormatter};
use text::Text;

use super::Style;
use crate::Result;
use crate::program::Program;
use crate::value::{Datums, Reader};
use crate::wire::Decoder;

/// Turns binary datums into JSON text. It is cheap to clone and to share between threads.
///
/// The text of one datum counts against [`Limits::datum_memory`](crate::Limits::datum_memory). Control characters are escaped,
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
    style: Style,
    pretty: bool,
}

impl Printer {
    /// Prints what `reader` would decode: by its schemas, options and limits.
    pub fn new(reader: Reader) -> Self {
        Self { reader, style: Style::Standard, pretty: false }
    }

    /// Sets the style, which is [`Style::Standard`] at first.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Spreads each datum over several lines, indented.
    pub fn pretty(self, pretty: bool) -> Self {
        Self { pretty, ..self }
    }

    /// Appends the text of a datum to `out`, in UTF-8. After an error `out` is as it was.
    pub fn print(&self, datum: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        self.reader
            .0
            .whole(datum, |program, input| self.write(program, input, out))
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
        datums
            .next(&self.reader.0, |program, input| self.write(program, input, out))
            .inspect_err(|_| out.truncate(start))
    }

    /// As [`print`](Self::print), for the datum that `bytes` start with. Gives its length.
    ///
    /// This serves a stream: after an error of the kind [`Truncated`](crate::ErrorKind::Truncated),
    /// call it again with more bytes.
    #[doc(hidden)]
    pub fn print_prefix(&self, bytes: &[u8], out: &mut Vec<u8>) -> Result<usize> {
        let start = out.len();
        self.reader
            .0
            .prefix(bytes, |program, input| self.write(program, input, out))
            .map(|((), rest)| bytes.len() - rest.len())
            .inspect_err(|_| out.truncate(start))
    }

    fn write(
        &self,
        program: &Program,
        input: &mut Decoder<'_, '_>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (style, most) =
            (self.style, out.len().saturating_add(self.reader.0.limits().datum_memory));
        if self.pretty {
            let formatter = PrettyFormatter::new();
            Text { program, style, formatter, out, most }.value(&program.root, input)
        } else {
            Text { program, style, formatter: CompactFormatter, out, most }
                .value(&program.root, input)
        }
    }
}

fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).expect("JSON is written as UTF-8")
}
