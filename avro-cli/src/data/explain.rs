//! A hex dump with a label on each byte range.

use std::io::{self, Write};
use std::path::PathBuf;

use avro_idl::Limits;
use avro_runtime::value::explain::{self, Span};

use super::args::{self, DataSchema};
use super::output::to_stdout;
use crate::failure::Result;

const ROW: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Explain {
    /// A container file or, with a schema, one binary datum
    #[arg(default_value = "-", hide_default_value = true)]
    input: PathBuf,
    #[command(flatten)]
    schema: DataSchema,
}

impl Explain {
    pub(super) fn run(self, limits: &Limits) -> Result {
        if !self.schema.is_given() {
            let file = crate::io::open(Some(&self.input))?;
            return to_stdout(|output| Ok(explain::file(file, limits, |span| show(span, output))?));
        }
        let schema = self.schema.load(Some(&self.input), limits)?;
        let datum = args::read_all(&self.input)?;
        to_stdout(|output| Ok(explain::datum(&datum, &schema, limits, |span| show(span, output))?))
    }
}

fn show(span: Span<'_>, output: &mut impl Write) -> io::Result<()> {
    let label = match span {
        Span { is_fault: true, meaning, .. } => format!("<-- FAULT: {meaning}"),
        Span { path: "", meaning, .. } => meaning.to_owned(),
        Span { path, meaning, .. } => format!("{path}: {meaning}"),
    };
    rows(span.offset, span.is_decompressed, span.bytes, &label, output)
}

/// The first row has the label, and the others have their bytes as text. An offset in a
/// decompressed block starts with `+`.
fn rows(
    offset: u64,
    is_decompressed: bool,
    bytes: &[u8],
    label: &str,
    output: &mut impl Write,
) -> io::Result<()> {
    for start in (0..bytes.len().max(1)).step_by(ROW) {
        let (row, offset) = (&bytes[start..bytes.len().min(start + ROW)], offset + start as u64);
        match is_decompressed {
            true => write!(output, "{offset:>+8} ")?,
            false => write!(output, "{offset:>8} ")?,
        }
        row.iter().try_for_each(|byte| write!(output, " {byte:02x}"))?;
        let legible = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        let text = match start {
            0 => label,
            _ => &format!("  |{}|", row.iter().map(legible).collect::<String>()),
        };
        writeln!(output, "{:gap$}  {text}", "", gap = 3 * (ROW - row.len()))?;
    }
    Ok(())
}
