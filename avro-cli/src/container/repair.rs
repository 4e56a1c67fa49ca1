//! The command that saves what it can of a damaged file.

use std::io::Write;
use std::path::{Path, PathBuf};

use avro_idl::{Limits, printable};
use avro_runtime::file::{Keep, RawReader, RawWriter, RepairReport, WriteOptions};

use super::inputs::in_file;
use super::progress;
use super::write_args::MarkerArgs;
use crate::failure::{Failure, Result, eprint};
use crate::io;
use crate::output::{Output, OverwriteArgs, is_same_file};

#[derive(clap::Args)]
pub(crate) struct Repair {
    /// Which records to save
    #[arg(short = 'o', long = "option", value_enum, default_value_t = Saved::All)]
    saved: Saved,
    /// A damaged container file
    input: Option<PathBuf>,
    /// The file to write
    output: Option<PathBuf>,
    #[command(flatten)]
    marker: MarkerArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Saved {
    /// As many as possible
    All,
    /// Those before the first damage
    Prior,
    /// Those after the first damage
    After,
    /// None: only print the report
    Report,
}

impl Repair {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (input, output) = (self.input.as_deref(), self.output.as_deref());
        let keep = match self.saved {
            Saved::All => Keep::All,
            Saved::Prior => Keep::Before,
            Saved::After => Keep::After,
            Saved::Report => Keep::Nothing,
        };
        let options = self.marker.options(limits);
        if keep == Keep::Nothing {
            let report = repair(input, std::io::sink(), keep, options, limits)?;
            return io::write(None, summary(input, &report) + "\n");
        }
        if io::file_path(output).is_some_and(|output| is_same_file(input, output)) {
            return Err(Failure::usage(
                "the output is the input, and what can't be saved would be lost: name another",
            ));
        }
        self.overwrite.check_data(input.as_slice(), output)?;
        let mut file = Output::binary(output)?;
        let report = repair(input, &mut file, keep, options, limits)?;
        file.finish()?;
        let text =
            format!("{}\n  Number of records written {}", summary(input, &report), report.written);
        match io::file_path(output) {
            Some(_) => io::write(None, text + "\n")?,
            None => eprint(&text),
        }
        Ok(())
    }
}

fn repair(
    input: Option<&Path>,
    sink: impl Write,
    keep: Keep,
    options: WriteOptions,
    limits: &Limits,
) -> Result<RepairReport> {
    let source = progress::reading(input)?;
    let bar = source.bar();
    let reader = RawReader::with_limits(source, *limits).map_err(in_file(input))?;
    let mut writer = RawWriter::like(sink, reader.header(), options).map_err(in_file(input))?;
    let report = reader.repair(&mut writer, keep, |damage| {
        bar.suspend(|| eprint(&format!("damaged: {}", printable(&damage.to_string()))));
    });
    let report = report.map_err(in_file(input))?;
    writer.finish()?;
    Ok(report)
}

/// Words the report as avro-tools does, since that is what scripts look for.
fn summary(input: Option<&Path>, report: &RepairReport) -> String {
    let RepairReport { blocks, damaged_blocks, records, damaged_records, .. } = report;
    format!(
        "Recovering file: {}\nFile Summary: \n  \
         Number of blocks: {blocks} Number of corrupt blocks: {damaged_blocks}\n  \
         Number of records: {records} Number of corrupt records: {damaged_records}",
        printable(&io::input_name(input))
    )
}
