//! `avroc convert`: between container files, Parquet and Arrow's IPC formats.

mod format;
mod int96;
mod parquet_writer;
mod select;
mod sink;
mod source;
mod unwind;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use arrow_schema::ArrowError;
use avro_idl::schema::Sameness;
use avro_idl::{Limits, Schema};
use avro_runtime::file::{self, Header};
use avro_runtime::row::{self, Row};

use self::format::{Compression, CompressionArgs, Format};
use self::sink::Sink;
use self::source::Input;
use crate::container::inputs::{Inputs, in_file};
use crate::failure::{Failure, Result};
use crate::io;
use crate::output::{Output, OverwriteArgs};
use crate::schema_args::SchemaArgs;

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// Files of one format or folders of them, and last the file to write
    #[arg(required = true, num_args = 2.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write [default: the one that the output's extension names]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Keep only these fields, such as `id,address.city`
    #[arg(long, value_name = "PATHS", value_delimiter = ',')]
    fields: Vec<String>,
    /// Read container files as the schema in this file or folder, or else write one with it
    #[arg(long, value_name = "FILE")]
    schema_file: Option<PathBuf>,
    /// Read U+FFFD for the bytes of an Avro string that are not UTF-8, and go on
    #[arg(long)]
    lossy: bool,
    /// How many threads to work on [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    compression: CompressionArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
    #[command(flatten)]
    args: SchemaArgs,
}

/// What the arguments come to.
struct Job<'a> {
    target: Format,
    compression: Compression,
    fields: &'a [String],
    schema: Option<Schema>,
    read: file::ReadOptions,
    limits: &'a Limits,
}

impl Convert {
    pub(crate) fn run(self, limits: &Limits) -> Result {
        let (output, inputs) = self.files.split_last().expect("clap asks for two files");
        let target = self.to.or_else(|| Format::of_extension(output)).ok_or_else(|| {
            let failure = Failure::usage(format!("`{}` names no format", output.display()));
            failure.help("end the output with .avro, .parquet, .arrow or .arrows, or give --to")
        })?;
        let schema = self.schema_file.as_deref().map(|file| self.args.load(Some(file), limits));
        let job = Job {
            target,
            compression: self.compression.for_format(target, limits)?,
            fields: &self.fields,
            schema: schema.transpose()?,
            read: file::ReadOptions::new().lossy_utf8(self.lossy).limits(*limits),
            limits,
        };
        let inputs = Inputs::find(inputs)?;
        inputs.note_if_listed(Some(output));
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, NonZeroUsize::get))
            .stack_size(crate::limits::stack_size(limits))
            .build_global()?;

        let (first, rest) = inputs.files.split_first().expect("a folder with no files is an error");
        let first = Input::open(first)?;
        let format = first.format;
        self.overwrite.check(&inputs.files, Some(output), |path| format.is_that_of_file(path))?;
        let mut output = Output::binary(Some(output))?;
        let rest = rest.iter().map(|path| Input::open(path)?.expect_format(format));
        match (format, &job.compression) {
            (Format::Avro, Compression::Avro(options)) => {
                job.copy_rows(first, rest, options, &mut output)?
            }
            _ => job.copy_batches(first, rest, &mut output)?,
        }
        inputs.note_partitions();
        output.finish()
    }
}

impl Job<'_> {
    fn copy_batches<'p>(
        &self,
        first: Input<'p>,
        rest: impl Iterator<Item = Result<Input<'p>>>,
        output: &mut Output,
    ) -> Result {
        if self.schema.is_some() && first.format != Format::Avro && self.target != Format::Avro {
            return Err(Failure::usage("--schema-file needs Avro as the input or as the output"));
        }
        let (path, source) = (first.path, first.batches(self)?);
        let (schema, avro) = (source.schema.clone(), source.avro.clone());
        let mut sink =
            Sink::new(self, schema.clone(), output).map_err(plain).map_err(in_file(Some(path)))?;
        let rest = rest.map(|input| input.and_then(|input| Ok((input.path, input.batches(self)?))));
        for next in [Ok((path, source))].into_iter().chain(rest) {
            let (path, source) = next?;
            if let Some((first, other)) = avro.as_ref().zip(source.avro.as_ref()) {
                check_same(first, other, path)?;
            }
            for batch in source.batches {
                let batch = batch.and_then(|batch| select::with_schema(&batch, &schema));
                batch
                    .and_then(|batch| sink.write(&batch))
                    .map_err(plain)
                    .map_err(in_file(Some(path)))?;
            }
        }
        sink.finish().map_err(|error| Failure::input(plain(error)))
    }

    /// Avro to Avro needs no columns, so it also takes recursive records.
    fn copy_rows<'p>(
        &self,
        first: Input<'p>,
        rest: impl Iterator<Item = Result<Input<'p>>>,
        options: &file::WriteOptions,
        output: &mut Output,
    ) -> Result {
        let open = |input: Input<'p>| {
            let prepare = |writer: &Schema, options| {
                row::Reader::resolving(writer, &self.reader_schema(writer)?, options)
            };
            let (path, source) = (input.path, input.into_reader());
            let rows = file::Reader::with_reader(source, self.read, prepare)
                .map_err(in_file(Some(path)))?;
            Ok::<_, Failure>((path, file::RowReader::from(rows)))
        };
        let (path, rows) = open(first)?;
        let (schema, entries) = (rows.schema().clone(), self.metadata(rows.header()));
        let options =
            entries.fold(options.clone(), |options, (key, value)| options.metadata(key, value));
        let mut file = file::Writer::<Row, _, _>::with_writer(output, options, schema.clone())?;
        for next in [Ok((path, rows))].into_iter().chain(rest.map(|input| open(input?))) {
            let (path, mut rows) = next?;
            check_same(&schema, rows.schema(), path)?;
            while let Some(row) = rows.next_row().map_err(in_file(Some(path)))? {
                file.write(&row)?;
            }
        }
        Ok(file.finish().map(drop)?)
    }

    /// Returns the schema that a container file of the `writer`'s schema is read as.
    fn reader_schema(&self, writer: &Schema) -> avro_runtime::Result<Schema> {
        let whole = self.schema.as_ref().unwrap_or(writer);
        Ok(if self.fields.is_empty() { whole.clone() } else { whole.project(self.fields)? })
    }

    /// Returns the entries of `header` that the output keeps. They may describe the schema, as
    /// Iceberg's do, so there are none if that changes.
    fn metadata<'h>(
        &self,
        header: &'h Header,
    ) -> impl Iterator<Item = (&'h str, &'h [u8])> + use<'h> {
        let is_whole = self.fields.is_empty() && self.schema.is_none();
        header.metadata().filter(move |(key, _)| is_whole && !key.starts_with("avro."))
    }
}

/// Reading a later file as the first one's schema would silently drop the fields that it adds.
fn check_same(first: &Schema, other: &Schema, path: &Path) -> Result {
    let Some(difference) = first.difference(other, Sameness::Meaning) else { return Ok(()) };
    let name = io::input_name(Some(path));
    let failure =
        Failure::input(format!("{name}: its schema is not the first file's: {difference}"));
    Err(failure.help("give --schema-file to read all of the files as one schema"))
}

/// Returns the message of `error`, without Arrow's words for one that it only passes on.
fn plain(error: ArrowError) -> String {
    match error {
        ArrowError::ExternalError(cause) => cause.to_string(),
        ArrowError::SchemaError(message) => message,
        error => error.to_string(),
    }
}

fn external(error: avro_runtime::Error) -> ArrowError {
    ArrowError::ExternalError(Box::new(error))
}
