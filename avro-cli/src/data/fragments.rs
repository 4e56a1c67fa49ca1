//! Between JSON and binary datums that have no container.

use std::io::Write;

use avro_idl::{Limits, Schema};
use avro_runtime::json::Printer;

use super::args::{ParserArgs, ReaderArgs, SchemaAndInput, StyleArgs};
use super::framing::FramingArgs;
use super::id_args::IdArgs;
use super::lines::to_stdout;
use super::messages;
use super::stream::{self, Step};
use super::unframed::Lookalike;
use crate::failure::{Failure, Result};
use crate::io;
use crate::output::refuse_terminal;

#[derive(clap::Args)]
pub(crate) struct FragToJson {
    /// Print each datum on one line
    #[arg(long)]
    no_pretty: bool,
    #[command(flatten)]
    style: StyleArgs,
    #[command(flatten)]
    reader: ReaderArgs,
    #[command(flatten)]
    source: SchemaAndInput,
    #[command(flatten)]
    framing: FramingArgs,
}

impl FragToJson {
    pub(super) fn run(self, limits: &Limits) -> Result {
        if self.framing.is_given() {
            self.print_messages(limits)
        } else {
            self.print_datums(limits)
        }
    }

    fn print_datums(&self, limits: &Limits) -> Result {
        let (writer, input) = self.source.load(limits)?;
        let schema = self.reader.load(input, &self.source.schema.args, limits)?;
        let printer = self.printer(&writer, schema.as_ref(), limits)?;
        if writer.table().is_empty(writer.root_type()) {
            // Such datums can't be counted, so the input is one.
            return io::write(
                None,
                printer.print_to_string(&stream::read_one(input, limits)?)? + "\n",
            );
        }
        let mut lookalike = None;
        let printed = stream::print(input, "datum", limits, |bytes, _, text| {
            match lookalike.get_or_insert_with(|| Lookalike::of(bytes, &writer, limits)) {
                Some(Lookalike::OwnSingleObject) => Step::Failed("it is no bare datum".into()),
                _ => printer.print_prefix(bytes, text).map_or_else(Step::from, Step::Printed),
            }
        });
        Lookalike::explain(lookalike.flatten(), printed)
    }

    fn print_messages(&self, limits: &Limits) -> Result {
        let (writer, input) =
            self.source.load_optional(self.framing.registry.is_given(), limits)?;
        let writers = self.framing.writers(writer, limits)?;
        let schema = self.reader.load(input, &self.source.schema.args, limits)?;
        let printer_for = |writer: &Schema| self.printer(writer, schema.as_ref(), limits);
        messages::print(input, writers, limits, printer_for)
    }

    fn printer(
        &self,
        writer: &Schema,
        reader: Option<&Schema>,
        limits: &Limits,
    ) -> avro_runtime::Result<Printer> {
        let reader = self.reader.for_datums(writer, reader, limits)?;
        Ok(Printer::new(reader).style(self.style.style()).pretty(!self.no_pretty))
    }
}

#[derive(clap::Args)]
pub(crate) struct JsonToFrag {
    #[command(flatten)]
    json: ParserArgs,
    #[command(flatten)]
    source: SchemaAndInput,
    #[command(flatten)]
    framing: FramingArgs,
    #[command(flatten)]
    id: IdArgs,
}

impl JsonToFrag {
    pub(super) fn run(self, limits: &Limits) -> Result {
        refuse_terminal(None)?;
        let (schema, input) =
            self.source.load_optional(self.framing.registry.is_given(), limits)?;
        let (id, schema) = self.id.choose(&self.framing, schema, limits)?;
        let parser = self.json.parser(&schema, limits);
        let (mut records, mut datum) = (parser.records(io::open(Some(input))?), Vec::new());
        to_stdout(|output| {
            let mut is_first = true;
            while records.read_next(&mut datum)? {
                match id {
                    None => output.write_all(&datum)?,
                    Some(id) if id.is_raw(&schema) && !is_first => {
                        let why =
                            "a message of raw bytes has no length, so only one can be written";
                        return Err(Failure::input(why));
                    }
                    Some(id) => output.write_all(&id.frame(&schema, &datum)?)?,
                }
                is_first = false;
                datum.clear();
            }
            Ok(())
        })
    }
}
