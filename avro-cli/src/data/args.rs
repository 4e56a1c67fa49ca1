//! The arguments that several of these commands take.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use avro_idl::{Limits, Schema};
use avro_runtime::json::{Parser, Style};
use avro_runtime::{ResolveOptions, value};

use crate::failure::{Failure, Result, note};
use crate::io;
use crate::schema_args::SchemaArgs;

#[derive(clap::Args)]
pub(super) struct StyleArgs {
    /// Plain JSON: no union wrappers, and dates, decimals and UUIDs as text; on input, a missing field takes its default
    #[arg(long)]
    plain: bool,
}

impl StyleArgs {
    pub(super) fn style(&self) -> Style {
        if self.plain { Style::Plain } else { Style::Standard }
    }
}

/// How JSON is read.
#[derive(clap::Args)]
pub(super) struct ParserArgs {
    #[command(flatten)]
    style: StyleArgs,
    /// Drop the keys of a JSON object that its record has no field for, and go on
    #[arg(long)]
    ignore_unknown: bool,
}

impl ParserArgs {
    pub(super) fn parser(&self, schema: &Schema, limits: &Limits) -> Parser {
        let parser = Parser::new(schema).style(self.style.style());
        parser.ignore_unknown(self.ignore_unknown).limits(*limits)
    }
}

/// The schema of the data.
#[derive(clap::Args)]
pub(super) struct DataSchema {
    /// The schema itself, in JSON or IDL
    #[arg(long, value_name = "TEXT", conflicts_with = "schema_file")]
    schema: Option<String>,
    /// An .avdl, .avsc or .avpr file, or a folder of them
    #[arg(long, value_name = "FILE")]
    pub(super) schema_file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) args: SchemaArgs,
}

impl DataSchema {
    pub(super) fn is_given(&self) -> bool {
        self.schema.is_some() || self.schema_file.is_some()
    }

    /// Loads the schema. `input` is where the data comes from, if there is any.
    pub(super) fn load(&self, input: Option<&Path>, limits: &Limits) -> Result<Schema> {
        match (&self.schema, &self.schema_file) {
            (Some(text), _) => inline(text, &self.args, limits),
            (_, Some(file)) => from_file(file, input, &self.args, limits),
            _ => Err(Failure::usage("give the schema, with --schema-file or --schema")),
        }
    }
}

/// avro-tools' `[SCHEMA] INPUT`, where the schema is there unless an option gives it.
#[derive(clap::Args)]
pub(super) struct SchemaAndInput {
    /// The schema itself, unless an option gives it; then the file to read
    #[arg(value_name = "[SCHEMA] INPUT", num_args = 0..=2)]
    operands: Vec<OsString>,
    #[command(flatten)]
    pub(super) schema: DataSchema,
}

impl SchemaAndInput {
    /// Does what [`Self::load`] does. With `has_registry` the schema may be left out, and is never
    /// an operand.
    pub(super) fn load_optional(
        &self,
        has_registry: bool,
        limits: &Limits,
    ) -> Result<(Option<Schema>, &Path)> {
        if !has_registry || self.schema.is_given() {
            return self.load(limits).map(|(schema, input)| (Some(schema), input));
        }
        match &self.operands[..] {
            [] => Ok((None, Path::new("-"))),
            [input] => Ok((None, Path::new(input))),
            _ => Err(Failure::usage("the schema is given twice: by --registry, and inline")),
        }
    }

    /// Returns the schema, and the file to read.
    pub(super) fn load(&self, limits: &Limits) -> Result<(Schema, &Path)> {
        let (text, inputs) = match self.operands.split_first() {
            Some((text, inputs)) if !self.schema.is_given() => (Some(text), inputs),
            _ => (None, &self.operands[..]),
        };
        let input = match inputs {
            [] => Path::new("-"),
            [input] => Path::new(input),
            _ => return Err(Failure::usage("the schema is given twice: by an option, and inline")),
        };
        let schema = match text {
            None => self.schema.load(Some(input), limits)?,
            Some(text) if text == "-" || Path::new(text).is_file() => {
                let (text, help) = (text.display(), "name a schema's file with --schema-file");
                return Err(Failure::usage(format!("expected a schema, found `{text}`; {help}")));
            }
            Some(text) => inline(&text.to_string_lossy(), &self.schema.args, limits)?,
        };
        Ok((schema, input))
    }
}

/// How binary data is read.
#[derive(clap::Args)]
pub(super) struct ReaderArgs {
    /// Read the data as this schema, in JSON or IDL
    #[arg(long, value_name = "TEXT", conflicts_with = "reader_schema_file")]
    reader_schema: Option<String>,
    /// Read the data as the schema in this file or folder
    #[arg(long, value_name = "FILE")]
    reader_schema_file: Option<PathBuf>,
    /// Print U+FFFD for the bytes of a string that are not UTF-8, and go on
    #[arg(long)]
    lossy: bool,
}

impl ReaderArgs {
    /// Loads the reader's schema, if one is given.
    pub(super) fn load(
        &self,
        input: &Path,
        args: &SchemaArgs,
        limits: &Limits,
    ) -> Result<Option<Schema>> {
        match (&self.reader_schema, &self.reader_schema_file) {
            (Some(text), _) => inline(text, args, limits).map(Some),
            (_, Some(file)) => from_file(file, Some(input), args, limits).map(Some),
            _ => Ok(None),
        }
    }

    /// Makes the reader of a file's records. They may have other names than the reader's at any
    /// depth, and each such pair is noted on standard error.
    pub(super) fn for_file(
        &self,
        writer: &Schema,
        reader: Option<&Schema>,
        limits: &Limits,
    ) -> avro_runtime::Result<value::Reader> {
        let options = ResolveOptions::new().any_record_name(true).limits(*limits);
        if let Some(reader) = reader {
            options.pairings(writer, reader)?.into_iter().for_each(note);
        }
        self.prepare(writer, reader, options, limits)
    }

    /// Makes the reader of bare datums. As in Java, the top-level records may differ in name.
    pub(super) fn for_datums(
        &self,
        writer: &Schema,
        reader: Option<&Schema>,
        limits: &Limits,
    ) -> avro_runtime::Result<value::Reader> {
        self.prepare(writer, reader, ResolveOptions::new().any_root_name(true), limits)
    }

    fn prepare(
        &self,
        writer: &Schema,
        reader: Option<&Schema>,
        options: ResolveOptions,
        limits: &Limits,
    ) -> avro_runtime::Result<value::Reader> {
        let options = options.lossy_utf8(self.lossy).limits(*limits);
        match reader {
            None => value::Reader::as_written(writer, options),
            Some(reader) => value::Reader::resolving(writer, reader, options),
        }
    }
}

fn inline(text: &str, args: &SchemaArgs, limits: &Limits) -> Result<Schema> {
    args.pick(&args.compile.compile_text("<schema>", text, limits)?)
}

fn from_file(
    file: &Path,
    input: Option<&Path>,
    args: &SchemaArgs,
    limits: &Limits,
) -> Result<Schema> {
    if io::file_path(Some(file)).is_none() && input == Some(file) {
        return Err(Failure::usage("the schema and the data cannot both be standard input"));
    }
    args.load(Some(file), limits)
}
