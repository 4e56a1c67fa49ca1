//! Between JSON and binary datums that have no container.

use std::io::Write;

use avro_idl::Limits;
use avro_runtime::json::{Parser, Printer};
use avro_runtime::value::Datums;

use super::args::{self, ReaderSchema, SchemaAndInput, StyleArgs};
use super::output::{Lines, refuse_terminal, to_stdout};
use crate::failure::Result;
use crate::io;

#[derive(clap::Args)]
pub(crate) struct FragToJson {
    /// Print each datum on one line
    #[arg(long)]
    no_pretty: bool,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    reader: ReaderSchema,
    #[command(flatten)]
    source: SchemaAndInput,
}

impl FragToJson {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (writer, input) = self.source.load(limits)?;
        let schema = self.reader.load(input, &self.source.schema.args, limits)?;
        let reader = args::reader(&writer, schema.as_ref(), limits)?;
        let printer = Printer::new(reader).style(self.style.style()).pretty(!self.no_pretty);
        let bytes = args::read_all(input)?;
        // No bytes are one datum of a type that takes none, and no datum of any other.
        if bytes.is_empty() && writer.table().is_empty(writer.root()) {
            return io::write(None, printer.print_to_string(&bytes)? + "\n");
        }
        to_stdout(|output| Lines::new(printer, None).print(Datums::new(&bytes), output))
    }
}

#[derive(clap::Args)]
pub(crate) struct JsonToFrag {
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    source: SchemaAndInput,
}

impl JsonToFrag {
    pub(super) fn run(self, limits: &Limits) -> Result {
        refuse_terminal(None)?;
        let (schema, input) = self.source.load(limits)?;
        let parser = Parser::new(&schema).style(self.style.style()).limits(*limits);
        let (mut records, mut datum) = (parser.records(io::open(Some(input))?), Vec::new());
        to_stdout(|output| {
            while records.read_next(&mut datum)? {
                output.write_all(&datum)?;
                datum.clear();
            }
            Ok(())
        })
    }
}
