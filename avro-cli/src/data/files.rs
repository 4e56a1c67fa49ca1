//! Between container files and JSON, and files of random records.

use std::hash::{BuildHasher, RandomState};
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use avro_idl::Limits;
use avro_runtime::file::{Codec, RawReader, RawWriter};
use avro_runtime::json::Printer;
use avro_runtime::value::{self, Datums};

use super::args::{DataSchema, ParserArgs, ReaderArgs, StyleArgs};
use super::lines::{Lines, to_stdout};
use crate::container::{CodecArgs, progress};
use crate::failure::{Failure, Result};
use crate::io;
use crate::output::{Output, OverwriteArgs, refuse_terminal};
use crate::schema_args::SchemaArgs;

const HEAD: u64 = 10;

#[derive(clap::Args)]
pub(crate) struct ToJson {
    /// A container file
    input: Option<PathBuf>,
    /// Spread each record over several lines
    #[arg(long)]
    pretty: bool,
    /// Print only the first records [default: 10]
    #[arg(long, value_name = "COUNT", allow_negative_numbers = true)]
    head: Option<Option<PathBuf>>,
    /// Read only these fields; a dot leads into a nested record, as in `id,customer.name`
    #[arg(long, value_name = "PATHS", value_delimiter = ',')]
    fields: Vec<String>,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    reader: ReaderArgs,
    #[command(flatten)]
    args: SchemaArgs,
}

impl ToJson {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (head, input) = self.head_and_input()?;
        let schema = self.reader.load(input, &self.args, limits)?;
        // Records that scroll by show progress enough, and a bar would be drawn among them.
        let source: Box<dyn Read> = match std::io::stdout().is_terminal() {
            true => io::open(Some(input))?,
            false => Box::new(progress::reading(Some(input))?),
        };
        let mut file = RawReader::with_limits(source, *limits)?;
        let writer = file.header().schema();
        let schema = match self.fields.is_empty() {
            true => schema,
            false => {
                let paths = self.fields.iter().map(|path| path.trim());
                Some(schema.as_ref().unwrap_or(writer).project(paths)?)
            }
        };
        let reader = self.reader.for_file(writer, schema.as_ref(), limits)?;
        let printer = Printer::new(reader).style(self.style.style()).pretty(self.pretty);
        let mut lines = Lines::new(printer, head);
        to_stdout(|output| {
            while lines.left > 0
                && let Some(block) = file.next()
            {
                lines.print(Datums::of(&block?), output)?;
            }
            Ok(())
        })
    }

    /// As in avro-tools, what follows `--head` is the input if it is no number.
    fn head_and_input(&self) -> Result<(Option<u64>, &Path)> {
        let input = self.input.as_deref().unwrap_or(Path::new("-"));
        let Some(Some(value)) = &self.head else {
            return Ok((self.head.as_ref().map(|_| HEAD), input));
        };
        match value.to_string_lossy().parse::<i128>().map(u64::try_from) {
            Ok(Ok(count)) => Ok((Some(count), input)),
            Err(_) if self.input.is_none() => Ok((Some(HEAD), value)),
            _ => Err(Failure::usage(format!("--head takes a count, not `{}`", value.display()))),
        }
    }
}

#[derive(clap::Args)]
#[command(mut_arg("codec", |codec| codec.help("How to compress the blocks [default: null]")))]
pub(crate) struct FromJson {
    /// A file of JSON records, one after another or in one array
    #[arg(default_value = "-", hide_default_value = true)]
    input: PathBuf,
    #[command(flatten)]
    json: ParserArgs,
    #[command(flatten)]
    codec: CodecArgs,
    #[command(flatten)]
    schema: DataSchema,
}

impl FromJson {
    pub(super) fn run(self, limits: &Limits) -> Result {
        refuse_terminal(None)?;
        let schema = self.schema.load(Some(&self.input), limits)?;
        let parser = self.json.parser(&schema, limits);
        let mut records = parser.records(progress::reading(Some(&self.input))?);
        let options = self.codec.options(Codec::Null, limits)?;
        to_stdout(|output| {
            // After an error the writer is dropped, which ends the file after the good records.
            let (mut file, mut datum) = (RawWriter::new(output, &schema, options)?, Vec::new());
            while records.read_next(&mut datum)? {
                let written = file.write_datum(&datum);
                written
                    .map_err(|error| Failure::input(format!("line {}: {error}", records.line())))?;
                datum.clear();
            }
            Ok(file.finish().map(drop)?)
        })
    }
}

#[derive(clap::Args)]
#[command(mut_arg("codec", |codec| codec.help("How to compress the blocks [default: deflate]")))]
pub(crate) struct Random {
    /// The container file to write
    output: Option<PathBuf>,
    /// How many records to write
    #[arg(long)]
    count: u64,
    /// The same seed gives the same records [default: a random one]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<i64>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    codec: CodecArgs,
    #[command(flatten)]
    schema: DataSchema,
}

impl Random {
    pub(super) fn run(self, limits: &Limits) -> Result {
        refuse_terminal(self.output.as_deref())?;
        self.overwrite.check_schema(self.schema.schema_file.as_deref(), self.output.as_deref())?;
        let schema = self.schema.load(None, limits)?;
        let seed = self.seed.map_or_else(|| RandomState::new().hash_one(()), i64::cast_unsigned);
        let mut random = value::Random::with_limits(&schema, seed, *limits)?;
        let options = self.codec.options(Codec::Deflate, limits)?;
        let mut file = RawWriter::new(Output::create(self.output.as_deref())?, &schema, options)?;
        let (mut bar, mut datum) = (progress::counting(self.count), Vec::new());
        for _ in 0..self.count {
            datum.clear();
            random.value()?.encode_with_limits(&schema, &mut datum, limits)?;
            file.write_datum(&datum)?;
            bar.inc(1);
        }
        file.finish()?.finish()
    }
}
