//! The commands that make a new file from others.

use std::io::Write;
use std::path::{Path, PathBuf};

use avro_idl::{Limits, printable};
use avro_runtime::file::{Codec, Keep, RawReader, RawWriter, RepairReport, Sample, WriteOptions};

use super::CodecArgs;
use super::inputs::{expand, in_file, open};
use super::progress::{self, Reading};
use crate::failure::{Failure, Result, eprint};
use crate::io::{self, Output};

#[derive(clap::Args)]
pub(crate) struct Cat {
    /// Container files or folders of them, and last the file to write
    #[arg(required = true, num_args = 2.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How many records to skip first
    #[arg(long, default_value_t = 0)]
    offset: u64,
    /// The most records to copy
    #[arg(long)]
    limit: Option<u64>,
    /// The share of the records to copy, from 0 to 1
    #[arg(long, default_value_t = 1.0, value_parser = share)]
    samplerate: f64,
}

fn share(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or("not a number from 0 to 1")
}

impl Cat {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let limit = self.limit.unwrap_or(u64::MAX);
        let mut sample = Sample::new().offset(self.offset).limit(limit).rate(self.samplerate);
        let (output, inputs) = output_and_inputs(&self.files);
        let mut written = 0;
        rewrite(inputs, output, kept_codec(limits), limits, |reader, writer| {
            sample.copy(reader, writer).map(|records| written += records)
        })?;
        eprint(&format!("{written} records written."));
        Ok(())
    }
}

#[derive(clap::Args)]
pub(crate) struct Concat {
    /// Container files or folders of them, and last the file to write. One alone is an input, and
    /// the result goes to standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Concat {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (output, inputs) = output_and_inputs(&self.files);
        rewrite(inputs, output, kept_codec(limits), limits, |reader, writer| writer.concat(reader))
    }
}

#[derive(clap::Args)]
pub(crate) struct Recodec {
    /// A container file
    input: Option<PathBuf>,
    /// The file to write
    output: Option<PathBuf>,
    #[command(flatten)]
    codec: CodecArgs,
}

impl Recodec {
    pub(super) fn run(self, limits: &Limits) -> Result {
        let (options, output) = (self.codec.options(Codec::Null, limits)?, self.output.as_deref());
        rewrite(self.input.as_slice(), output, options, limits, |reader, writer| {
            reader.par_map(Ok).try_for_each(|block| writer.write_block(&block?))
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct Repair {
    /// Which records to save
    #[arg(short = 'o', long = "option", value_enum, default_value_t = Saved::All)]
    saved: Saved,
    /// A damaged container file
    input: Option<PathBuf>,
    /// The file to write
    output: Option<PathBuf>,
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
        if keep == Keep::Nothing {
            let report = repair(input, std::io::sink(), keep, limits)?;
            return io::write(None, summary(input, &report) + "\n");
        }
        if is_same_file(input, output) {
            return Err(Failure::usage(
                "the output is the input, and what can't be saved would be lost: name another",
            ));
        }
        let mut file = create(output)?;
        let report = repair(input, &mut file, keep, limits)?;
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
    limits: &Limits,
) -> Result<RepairReport> {
    let source = progress::reading(input)?;
    let bar = source.bar();
    let reader = RawReader::with_limits(source, *limits).map_err(in_file(input))?;
    let mut writer =
        RawWriter::like(sink, reader.header(), kept_codec(limits)).map_err(in_file(input))?;
    let report = reader.repair(&mut writer, keep, |damage| {
        bar.suspend(|| eprint(&format!("damaged: {}", printable(&damage.to_string()))));
    });
    let report = report.map_err(in_file(input))?;
    writer.finish()?;
    Ok(report)
}

/// In avro-tools' words, which scripts look for.
fn summary(input: Option<&Path>, report: &RepairReport) -> String {
    let RepairReport { blocks, damaged_blocks, records, damaged_records, .. } = report;
    format!(
        "Recovering file: {}\nFile Summary: \n  \
         Number of blocks: {blocks} Number of corrupt blocks: {damaged_blocks}\n  \
         Number of records: {records} Number of corrupt records: {damaged_records}",
        printable(&io::input_name(input))
    )
}

fn is_same_file(a: Option<&Path>, b: Option<&Path>) -> bool {
    let real = |path| io::file_path(path)?.canonicalize().ok();
    real(a).is_some_and(|a| Some(a) == real(b))
}

/// Options that leave the codec to the first input.
fn kept_codec(limits: &Limits) -> WriteOptions {
    WriteOptions::new().limits(*limits).parallel(true)
}

/// The last of several paths is the output.
fn output_and_inputs(files: &[PathBuf]) -> (Option<&Path>, &[PathBuf]) {
    match files {
        [inputs @ .., output] if !inputs.is_empty() => (Some(output), inputs),
        _ => (None, files),
    }
}

fn create(output: Option<&Path>) -> Result<Output> {
    io::refuse_terminal(output)?;
    Output::create(output)
}

/// Makes a file like the first of `inputs`, and calls `copy` for each of them.
fn rewrite(
    inputs: &[PathBuf],
    output: Option<&Path>,
    options: WriteOptions,
    limits: &Limits,
    mut copy: impl FnMut(RawReader<Reading>, &mut RawWriter<Output>) -> avro_runtime::Result<()>,
) -> Result {
    // Folders are listed before the output's temporary file may appear in one.
    let inputs = expand(inputs)?;
    let mut inputs = inputs.iter().map(|path| Some(path.as_path()));
    let (first, output) = (inputs.next().flatten(), create(output)?);
    let reader = open(first, limits)?;
    let mut writer = RawWriter::like(output, reader.header(), options).map_err(in_file(first))?;
    copy(reader, &mut writer).map_err(in_file(first))?;
    for path in inputs {
        copy(open(path, limits)?, &mut writer).map_err(in_file(path))?;
    }
    writer.finish()?.finish()
}
