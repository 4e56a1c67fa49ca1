//! A hex dump with a label on each byte range.

use std::io::{self, Write};
use std::path::PathBuf;

use avro_idl::Limits;
use avro_runtime::message::SchemaId;
use avro_runtime::value::explain::{self, Span};

use super::args::DataSchema;
use super::framing::FramingArgs;
use super::lines::to_stdout;
use super::stream;
use super::unframed::Lookalike;
use crate::failure::{Failure, Result, with_flags};

const ROW: usize = 16;

#[derive(clap::Args)]
pub(crate) struct Explain {
    /// A container file or, with a schema or a registry, one binary datum or message
    #[arg(default_value = "-", hide_default_value = true)]
    input: PathBuf,
    #[command(flatten)]
    schema: DataSchema,
    #[command(flatten)]
    framing: FramingArgs,
}

impl Explain {
    pub(super) fn run(self, limits: &Limits) -> Result {
        if self.framing.is_given() {
            return self.message(limits);
        }
        if !self.schema.is_given() {
            let file = crate::io::open(Some(&self.input))?;
            return to_stdout(|output| Ok(explain::file(file, limits, |span| show(span, output))?));
        }
        let schema = self.schema.load(Some(&self.input), limits)?;
        let datum = stream::read_one(&self.input, limits)?;
        let shown = to_stdout(|output| {
            Ok(explain::datum(&datum, &schema, limits, |span| show(span, output))?)
        });
        Lookalike::explain(Lookalike::of(&datum, &schema, limits), shown)
    }

    fn message(&self, limits: &Limits) -> Result {
        let schema = self.schema.is_given().then(|| self.schema.load(Some(&self.input), limits));
        let mut writers = self.framing.writers(schema.transpose()?, limits)?;
        let message = stream::read_one(&self.input, limits)?;
        to_stdout(|output| {
            let mut buffer = Vec::new();
            let (frame, after_compressed) = match writers.split(&message, &mut buffer) {
                Ok(split) => split,
                Err(error) => {
                    let start = &message[..message.len().min(ROW)];
                    rows(0, false, start, &format!("<-- FAULT: {error}"), output)?;
                    return Err(error.into());
                }
            };
            let start = show_id(frame.id(), &message, output)?;
            let writer = writers.schema(frame.id()).map_err(Failure::input)?;
            if frame.id().is_raw(&writer) {
                return Ok(rows(start, false, frame.body(), "bytes, with no length", output)?);
            }
            if let Some(rest) = after_compressed {
                let stored = &message[start as usize..message.len() - rest.len()];
                rows(start, false, stored, "zlib data", output)?;
            }
            explain::datum(frame.body(), &writer, limits, |mut span| {
                span.is_decompressed = after_compressed.is_some();
                span.offset += if span.is_decompressed { 0 } else { start };
                show(span, output)
            })?;
            match after_compressed.map_or(0, <[u8]>::len) {
                0 => Ok(()),
                len => Err(Failure::input(format!("{len} bytes left over after the zlib data"))),
            }
        })
    }
}

/// Shows what comes before a message's datum, and returns its length.
fn show_id(id: SchemaId, message: &[u8], output: &mut impl Write) -> io::Result<u64> {
    let (len, label) = match id {
        SchemaId::Fingerprint(_) => (2, "frame: single-object marker"),
        SchemaId::Glue(_) if message[1] == 0 => (2, "frame: AWS Glue, not compressed"),
        SchemaId::Glue(_) => (2, "frame: AWS Glue, compressed with zlib"),
        SchemaId::ApicurioGlobal(_) | SchemaId::ApicurioContent(_) => {
            (1, "frame: Apicurio magic byte")
        }
        _ => (1, "frame: Confluent magic byte"),
    };
    let bytes = &message[..id.to_bytes().len()];
    rows(0, false, &bytes[..len], label, output)?;
    rows(len as u64, false, &bytes[len..], &format!("frame: schema {id}"), output)?;
    Ok(bytes.len() as u64)
}

fn show(span: Span<'_>, output: &mut impl Write) -> io::Result<()> {
    let label = match span {
        Span { is_fault: true, meaning, .. } => format!("<-- FAULT: {}", with_flags(meaning)),
        Span { path: "", meaning, .. } => meaning.to_owned(),
        Span { path, meaning, .. } => format!("{path}: {meaning}"),
    };
    rows(span.offset, span.is_decompressed, span.bytes, &label, output)
}

/// Prints `bytes` in rows. The first row has the label, and the others have their bytes as text. An
/// offset in a decompressed block starts with `+`.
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
